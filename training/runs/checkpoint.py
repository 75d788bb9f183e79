"""A checkpoint: all that a run needs to go on exactly as if it had never stopped."""

import hashlib
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from ...agents import Arrays, read_tensors, with_prefix, write_tensors
from ...envs.core import InputError
from ..ppo.optimizers import moments_of, restore_moments
from .learner import Learner
from .metrics import Metrics

KIND = "checkpoint"
FORMAT_VERSION = 1
MAX_BYTES = 64 << 30


@dataclass
class TrainingState:
    """Everything that training changes."""

    learner: Learner
    metrics: Metrics
    best_weights: Arrays

    @classmethod
    def initial(cls, learner: Learner) -> "TrainingState":
        return cls(learner, Metrics(learner.variant.game.pays_by_result), learner.weights())

    def save(self, path: Path) -> None:
        learner = self.learner
        games = learner.env.snapshot() if learner.plays else {}
        own = {"games": games, "league": learner.league.tallies() if learner.league else {}}
        _, *others = learner.group.all_gather({} if learner.group.leads else own)
        if not learner.group.leads:
            return
        groups = {
            "last": learner.weights(),
            "best": self.best_weights,
            "magnet": learner.model.magnet.snapshot(),
            "metrics": self.metrics.snapshot(),
            "games": games,
            "league": learner.league.snapshot() if learner.league else {},
            **{f"optimizer{index}": moments for index, moments in enumerate(moments_of(learner.model.policy))},
            **{f"worker{rank}/{name}": part[name] for rank, part in enumerate(others, 1) for name in part},
        }
        arrays = {f"{group}/{name}": array for group, named in groups.items() for name, array in named.items()}
        write_tensors(path, KIND, FORMAT_VERSION, arrays, {"state_layout": self._state_layout()})

    def load(self, path: Path) -> None:
        learner, model = self.learner, self.learner.model
        arrays, facts = read_tensors(path, KIND, FORMAT_VERSION, MAX_BYTES)
        own = arrays if learner.group.leads else with_prefix(arrays, f"worker{learner.group.rank}")
        moments = [with_prefix(arrays, f"optimizer{index}") for index, _ in enumerate(model.policy.parameters())]
        try:
            learner.network.load_weights(with_prefix(arrays, "last"))
            restore_moments(model.policy, moments)
            model.magnet.restore(with_prefix(arrays, "magnet"))
            if learner.league:
                learner.league.restore(with_prefix(arrays, "league") | with_prefix(own, "league"))
            # With another number of workers, or a release that lays out states differently, fresh games are dealt.
            if learner.plays and facts["state_layout"] == self._state_layout():
                learner.env.restore(with_prefix(own, "games"))
        except (KeyError, ValueError, RuntimeError):
            raise InputError(
                f"{path} does not fit the recipe beside it. Undo any edits to it, or to its network."
            ) from None
        self.best_weights = with_prefix(arrays, "best")
        self.metrics.restore(with_prefix(arrays, "metrics"))
        learner.updates_done = len(self.metrics.rows)

    def _state_layout(self) -> str:
        layout, workers = str(_in_use(self.learner.env.agent_batch.batch.states.dtype.descr)), self.learner.group.size
        return hashlib.sha256(layout.encode()).hexdigest() + (f" in {workers} parts" if workers > 1 else "")


def updates_in(path: Path) -> int:
    """Return how many updates lie behind a checkpoint."""
    return len(read_tensors(path, KIND, FORMAT_VERSION, MAX_BYTES)[0].get("metrics/steps", ()))


def _in_use(layout: Any) -> Any:
    """Return a dtype's description without its lists of length 0, which only a later version of the game fills."""
    if not isinstance(layout, list):
        return layout
    return [(name, _in_use(kind), *shape) for name, kind, *shape in layout if shape != [(0,)]]
