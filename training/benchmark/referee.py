"""One algorithm's run on one task: its steps are counted, and its agent is scored on the way and at the end."""

import copy
import inspect
import random
import time
from collections.abc import Generator, Iterator
from contextlib import contextmanager, suppress
from typing import Any, cast

import numpy as np
import torch
from stable_baselines3.common.base_class import BaseAlgorithm
from stable_baselines3.common.utils import set_random_seed

from ...envs.core import InputError
from ...envs.core.runtime import is_agent
from .algorithms.loading import Trainer
from .environment import TaskBatch, task_env
from .runs import CHECKPOINTS, CurvePoint
from .tasks import BenchmarkTask


class BudgetSpent(BaseException):
    """Stops an algorithm that asks for a step too many. Its `except Exception` does not catch this."""


class Referee:
    """After `run`, `curve` has a point for each checkpoint at which there was an agent, and then the final one."""

    def __init__(self, task: BenchmarkTask, budget: int, deals: int) -> None:
        self._task, self._budget, self._deals = task, budget, deals
        self._due = [share * budget for share in CHECKPOINTS]
        self._yielded: Any = None
        self._steps, self._started = 0, 0.0
        self.curve: list[CurvePoint] = []
        self.illegal_actions, self.stopped = 0, False

    def run(self, trainer: Trainer, seed: int) -> None:
        _compile(self._task)
        set_random_seed(seed)
        self._env = task_env(self._task, min(trainer.n_envs, self._budget), seed)
        games = cast(TaskBatch, self._env.agent_batch)
        games.before_step, self._started = self._count, time.process_time()
        try:
            returned = trainer.train(self._env, self._budget, seed)
            agent = self._follow(returned) if isinstance(returned, Generator) else returned
        except BudgetSpent as stop:
            [agent], self.stopped = stop.args, True
        if agent is None and self.stopped:
            raise InputError(
                f"It exceeded its budget of {self._budget:,} steps, and was stopped before it had given an agent. "
                f"Each call of env.step takes {self._env.num_envs}."
            )
        if agent is None:
            raise InputError("It returned no agent.")
        self.illegal_actions = games.illegal_actions
        self._score(agent, time.process_time() - self._started)

    def _follow(self, agents: Generator[Any, None, Any]) -> Any:
        try:
            while True:
                self._yielded = _checked(next(agents))
        except StopIteration as end:
            return self._yielded if end.value is None else end.value

    def _count(self, steps: int) -> None:
        if self._steps + steps > self._budget:
            raise BudgetSpent(self._present_agent())
        while self._due and self._steps >= self._due[0]:
            self._due.pop(0)
            self._checkpoint()
        self._steps += steps

    def _present_agent(self) -> Any:
        """Return what the function last yielded, or else the Stable-Baselines3 model that is stepping the games."""
        frame = inspect.currentframe() if self._yielded is None else None
        while frame and not isinstance(frame.f_locals.get("self"), BaseAlgorithm):
            frame = frame.f_back
        return frame.f_locals["self"] if frame else self._yielded

    def _checkpoint(self) -> None:
        """Score a copy, so that training learns nothing from the evaluation's deals. Loading a model copies it."""
        paused, agent = time.process_time(), self._present_agent()
        # Only the final agent has to play: a function may wrap its model before it returns it.
        with suppress(Exception), _generators_kept():
            if agent is not None:
                own = agent if isinstance(agent, BaseAlgorithm) else copy.deepcopy(agent, {id(self._env): self._env})
                self._score(own, paused - self._started)
        self._started += time.process_time() - paused

    def _score(self, agent: Any, seconds: float) -> None:
        result = self._task.result(_checked(agent), self._deals)
        self.curve.append(CurvePoint(self._steps, round(seconds, 3), result, self._task.score(result)))


def _checked(agent: Any) -> Any:
    if isinstance(agent, torch.nn.Module) and not is_agent(agent):
        raise InputError(
            f"Its {type(agent).__name__} is a network, not an agent. Give it a method act(observations, masks, rng) "
            "that returns actions, or give the whole Stable-Baselines3 model."
        )
    return agent


@contextmanager
def _generators_kept() -> Iterator[None]:
    python, numpy = random.getstate(), np.random.get_state()
    try:
        with torch.random.fork_rng(devices=[]):
            yield
    finally:
        random.setstate(python)
        np.random.set_state(numpy)


def _compile(task: BenchmarkTask) -> None:
    """Play a step, so that compiling the game is not timed."""
    env = task_env(task, 16, 0)
    env.reset()
    for _ in range(8):
        env.step(env.action_masks().argmax(axis=1))
