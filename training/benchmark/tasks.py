"""The benchmark's tasks: what an algorithm trains on, and how its agent is scored."""

import functools
from pathlib import Path
from typing import Any

import numpy as np

from ...envs import Rules, find_game
from ...envs.core import InputError, Variant
from ...envs.support import Schema, choose_name, read_toml
from ...evaluation.matches import Entrant, deal_chunks, figure_names, play_against
from ..environment import ShapingTerms

VERSION = 1
TASKS_FILE = Path(__file__).with_name(f"tasks-v{VERSION}.toml")
BUDGETS = ("small", "full")
EVALUATION_SEED = 0


class BenchmarkTask(Schema):
    """One task of the benchmark. `training.benchmark_tasks()` has them all.

    Attributes:
        tests: The skill that it tests.
        game: The game, played with `options`.
        version: With `revision`, the rules that the task is frozen under.
        components: The digest of the game's components.
        shaping: The extra rewards in training, like a recipe's `[shaping]`. It never fades.
        opponents: In training, each other seat of each game gets one of these, at random.
        against: The agent in every other seat in the evaluation.
        measure: `win_rate`, or the game's figure whose mean is the task's result.
        games: How many games the evaluation plays.
        steps: The budgets `small` and `full`. A step is a decision of the learner's with more than one legal action.
        random: The result of `random` on the evaluation's deals, which scores 0.
        scripted: That of `scripted`, which scores 1.
        best_known: The best result on them so far, with any budget. `best_agent` got it.

    Example:
        >>> from clockwork_rl import training
        >>> task = training.benchmark_tasks()["air-pirates-2"]
        >>> task.against, task.score(task.random)
        ('scripted', 0.0)
    """

    tests: str
    game: str
    options: dict[str, Any] = {}  # noqa: RUF012 (pydantic copies it)
    version: int
    revision: int
    components: str
    shaping: ShapingTerms = {}  # noqa: RUF012
    opponents: tuple[str, ...] = ()
    against: str | None = None
    measure: str = "win_rate"
    games: int
    steps: dict[str, int]
    random: float
    scripted: float
    best_known: float
    best_agent: str

    def variant(self) -> Variant:
        return Rules(self.version, self.revision).apply_to(find_game(self.game)).configure(self.options)

    def score(self, result: float) -> float:
        """Return a result on the scale from `random`'s 0 to `scripted`'s 1."""
        return (result - self.random) / (self.scripted - self.random)

    def result(self, agent: Any, seed: int = EVALUATION_SEED) -> float:
        """Play the evaluation, and return the agent's `measure`. Tune on a `seed` other than the benchmark's 0.

        Raises:
            InputError: `agent` cannot be loaded, raises, or picks an illegal action.
        """
        variant, values = self.variant(), []
        entrant, others = Entrant.of(agent, variant), [Entrant.of(self.against, variant)] if self.against else []
        for chunk in deal_chunks(self.games, seed):
            played, seats = (
                play_against(variant, entrant, others, chunk, skip_forced=True),
                chunk.numbers % variant.seats,
            )
            if entrant.forfeits:  # a forfeit ends a game early, which could flatter a figure
                fault = entrant.first_error or f"It played {entrant.first_illegal_move}"
                raise InputError(f"Its agent forfeited {entrant.forfeits:,} games of the evaluation. {fault}")
            if self.measure == "win_rate":
                values.append(played.wins[played.batch.all, seats])
            else:
                column = list(figure_names(variant)).index(self.measure)
                values.append(played.batch.measure(played.batch.all, seats)[:, column])
        return float(np.concatenate(values).mean(dtype=np.float64))


@functools.cache
def _tasks() -> dict[str, BenchmarkTask]:
    tables = read_toml(TASKS_FILE, "task list")
    return {name: BenchmarkTask.parse(table, name) for name, table in tables.items()}


def benchmark_tasks() -> dict[str, BenchmarkTask]:
    """Return the tasks of the benchmark, by name.

    Example:
        >>> from clockwork_rl import training
        >>> task = training.benchmark_tasks()["cabal"]
        >>> task.score(task.result("scripted"))
        1.0
    """
    return {name: task.model_copy(deep=True) for name, task in _tasks().items()}


def task_name(name: Any) -> str:
    return choose_name("task", name, list(_tasks()))
