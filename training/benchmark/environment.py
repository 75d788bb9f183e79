"""A task's training environment."""

from collections.abc import Callable
from typing import TYPE_CHECKING, Any

import numpy as np

from ...agents import resolve
from ...envs.core import InputError
from ...envs.core.runtime import Purpose, SingleAgentBatch, Step
from ..environment import Shaping
from .tasks import BenchmarkTask, benchmark_tasks, task_name

if TYPE_CHECKING:
    from ..environment.vec_env import GameVecEnv


class TaskBatch(SingleAgentBatch):
    """A task's training games. `before_step` is called with the number of steps that are about to be taken."""

    before_step: Callable[[int], None] | None = None
    illegal_actions = 0

    def __init__(self, task: BenchmarkTask, slots: int) -> None:
        variant = task.variant()
        pool = [resolve(name, variant) for name in task.opponents]
        super().__init__(variant, slots, pool[:1], skip_forced=True)
        self.opponents = pool

    def __getstate__(self) -> dict[str, Any]:
        if self.before_step:
            raise InputError("The steps of a copy of this environment would not be counted. Train on the one given.")
        return super().__getstate__()

    def choose_opponents(self, slots: np.ndarray) -> np.ndarray:
        return self.rng.integers(max(len(self.opponents), 1), size=(len(slots), self.variant.seats))

    def step(self, slots: np.ndarray, actions: Any) -> Step:
        if self.before_step:
            self.before_step(len(slots))
        step = super().step(slots, actions)
        self.illegal_actions += int(step.illegal_action.sum())
        return step


def make_task(name: str, n_envs: int, seed: int | None = None) -> "GameVecEnv":
    """Make the training environment of a task of the benchmark, as a Stable-Baselines3 VecEnv with action masks.

    It has the task's training reward and opponents. Where only one move is legal, it is played for you. None of its
    games is among those of the evaluation.

    Args:
        name: One of `benchmark_tasks()`.
        n_envs: How many games to play side by side.
        seed: A whole number from 0, which fixes the games from the first `reset` on. By default a new one.

    Returns:
        The VecEnv, as from `make_vec_env`. Its `action_masks()` has a row for each game, with 1 for a legal action.

    Raises:
        InputError: There is no such task, or a number is out of range.

    Example:
        >>> from clockwork_rl import training
        >>> env = training.make_task("air-pirates-2", 8, seed=1)
        >>> observations = env.reset()
        >>> observations, rewards, dones, infos = env.step(env.action_masks().argmax(axis=1))
        >>> rewards.shape
        (8,)
    """
    return task_env(benchmark_tasks()[task_name(name)], n_envs, seed)


def task_env(task: BenchmarkTask, n_envs: int, seed: int | None) -> "GameVecEnv":
    from ..environment.vec_env import GameVecEnv

    games = TaskBatch(task, n_envs)
    env = GameVecEnv(games, Purpose.TRAINING, bonuses=[Shaping(games.variant.game, task.shaping)])
    if seed is not None:
        env.seed(seed)
    return env
