"""A checkpoint: all that a run needs to resume exactly as if it had never stopped."""

import hashlib
from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path

import numpy as np
import torch

from ...agents import Arrays, read_tensors, with_prefix, write_tensors
from ...envs.core import InputError
from ...envs.core.runtime import SeatMemory, StateBatch
from ..migrations.checkpoint_states import upgraded_games
from ..ppo.update.optimizers import moments_of, restore_moments, trained_tensors
from .folder.metrics import Metrics
from .learner import Learner
from .own_algorithm import restore_state, saved_state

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
        games = learner.env.snapshot() | self._memories() if learner.plays else {}
        own = {"games": games, "league": learner.league.tallies() if learner.league else {}}
        own["algorithm"] = saved_state(learner.model)
        _, *others = learner.group.all_gather({} if learner.group.leads else own)
        if not learner.group.leads:
            return
        groups = {
            "last": learner.weights(),
            "best": self.best_weights,
            "magnet": learner.model.magnet.snapshot(),
            "metrics": self.metrics.snapshot(),
            "games": games,
            "algorithm": own["algorithm"],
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
        moments = [with_prefix(arrays, f"optimizer{index}") for index, _ in enumerate(trained_tensors(model.policy))]
        try:
            learner.network.load_weights(with_prefix(arrays, "last"))
            restore_moments(model.policy, moments)
            model.magnet.restore(with_prefix(arrays, "magnet"))
            restore_state(model, with_prefix(arrays, "algorithm") | with_prefix(own, "algorithm"))
            if learner.league:
                learner.league.restore(with_prefix(arrays, "league") | with_prefix(own, "league"))
            # With another number of workers, or a release that lays out states differently, fresh games are dealt.
            if learner.plays:
                games, layout = upgraded_games(with_prefix(own, "games"), facts["state_layout"], *self._states())
                if layout == self._state_layout():
                    learner.env.restore(games)
                    self._restore_memories(games)
        except (KeyError, ValueError, RuntimeError):
            raise InputError(
                f"{path} does not fit the recipe beside it. Undo any edits to it, or to its network."
            ) from None
        self.best_weights = with_prefix(arrays, "best")
        self.metrics.restore(with_prefix(arrays, "metrics"))
        learner.updates_done = len(self.metrics.rows)

    def _seat_memories(self) -> Iterator[tuple[str, SeatMemory, StateBatch]]:
        """Yield those of the teacher and the league's members, with each batch of games and a name for the pair."""
        learner = self.learner
        league = learner.league.opponents[: learner.league.latest + 1] if learner.league else []  # selves share theirs
        for number, agent in enumerate([learner.model.teacher, *league]):
            if isinstance(memory := getattr(agent, "seat_memory", None), SeatMemory):
                for part, games in enumerate(learner.env.agent_batches):
                    yield f"memory/{number}/{part}", memory, games.batch

    def _memories(self) -> Arrays:
        """Return the states of all networks with memory in the games in progress."""
        arrays = {name: memory.snapshot(batch) for name, memory, batch in self._seat_memories()}
        recurrence = self.learner.model.recurrence
        return arrays | ({"memory/learner": recurrence.states.cpu().numpy()} if recurrence else {})

    def _restore_memories(self, arrays: Arrays) -> None:
        for name, memory, batch in self._seat_memories():
            memory.restore(batch, arrays[name])
        if recurrence := self.learner.model.recurrence:
            recurrence.states.copy_(torch.tensor(arrays["memory/learner"]))

    def _states(self) -> tuple[np.dtype, str]:
        """Return the layout of a game's state, and a digest of it."""
        layout = self.learner.env.agent_batch.batch.states.dtype
        return layout, hashlib.sha256(str(layout.descr).encode()).hexdigest()

    def _state_layout(self) -> str:
        workers = self.learner.group.size
        return self._states()[1] + (f" in {workers} parts" if workers > 1 else "")


def updates_in(path: Path) -> int:
    """Return how many updates lie behind a checkpoint."""
    return len(read_tensors(path, KIND, FORMAT_VERSION, MAX_BYTES)[0].get("metrics/steps", ()))
