"""A league in which the learner plays, and learns from, the seats of its latest self too."""

from collections.abc import Iterator, Sequence
from itertools import pairwise
from typing import NamedTuple

import numpy as np

from ...envs.core.runtime import CALLER, OpenTransitions, StateBatch, Transitions, ask_movers
from ...envs.support import blamed_on
from .fields import Fields, Readings
from .league import LeagueBatch
from .vec_env import GameVecEnv


class EverySeatBatch(LeagueBatch):
    """`seats` is still the seat that statistics follow, but the caller moves for the latest self as well."""

    def observe(self, slots: np.ndarray) -> np.ndarray:
        return self.batch.observe(slots)

    def _let_others_play(self, slots: np.ndarray) -> None:
        seating = np.where(self.seating == self.league.latest, CALLER, self.seating)
        with blamed_on("An opponent"):
            for _, theirs, actions in ask_movers(self.batch, slots, seating, self._ask, None, self.skip_forced):
                self.batch.move(theirs, actions)

    def move(self, slots: np.ndarray, actions: np.ndarray) -> None:
        """Play the caller's actions, then the opponents' up to any of its seats' next decision."""
        self.batch.move(slots, actions)
        self._let_others_play(slots)


class Completed(NamedTuple):
    transitions: Transitions  # with any further rewards added
    steps: np.ndarray  # of the rollout, at which each began
    restarted: np.ndarray  # the slots that have begun new games


class SeatCollector:
    """Steps the games of `env` for one rollout, and returns transitions seat by seat."""

    def __init__(self, env: GameVecEnv) -> None:
        self._env, self._parts = env, [_PartCollector(part) for part in env.parts]
        self._batches, self._starts = [games.batch for games in env.agent_batches], env.starts

    @property
    def masks(self) -> np.ndarray:
        return np.concatenate([batch.masks for batch in self._batches])

    @property
    def to_act(self) -> np.ndarray:
        return np.concatenate([batch.to_act for batch in self._batches])

    @property
    def waiting(self) -> np.ndarray:
        """The slots in which a transition has yet to end."""
        return np.concatenate([part.waiting + start for part, start in zip(self._parts, self._starts, strict=False)])

    def by_batch(self, slots: np.ndarray) -> Iterator[tuple[StateBatch, np.ndarray]]:
        """Yield each batch that has some of the rising `slots`, and its own numbers for them."""
        return ((self._batches[index], own) for index, own, _ in self._split(slots))

    def decisions(self, slots: np.ndarray) -> tuple[np.ndarray, ...]:
        """Return the observations, masks and seats to act of the rising `slots`."""
        parts = [(batch.observe(own), batch.masks[own], batch.to_act[own]) for batch, own in self.by_batch(slots)]
        return tuple(map(_joined, zip(*parts, strict=True)))

    def decide(self, step: int, observations: np.ndarray, actions: np.ndarray) -> Completed:
        """Begin a transition in every slot."""
        for part, (first, stop) in zip(self._parts, pairwise(self._starts), strict=True):
            part.open(step, observations[first:stop], actions[first:stop])
        return self.play(np.arange(len(actions)), actions)

    def play(self, slots: np.ndarray, actions: np.ndarray) -> Completed:
        """Move without beginning a transition."""
        parts = []
        for index, own, rows in self._split(slots):
            (closed, steps, restarted), start = self._parts[index].play(own, actions[rows]), self._starts[index]
            parts.append((*closed._replace(slots=closed.slots + start), steps, restarted + start))
            if (episodes := self._env.parts[index].episodes) is not self._env.episodes:
                self._env.episodes.take_over(episodes)
        *closed, steps, restarted = map(_joined, zip(*parts, strict=True))
        return Completed(Transitions(*closed), steps, restarted)

    def _split(self, slots: np.ndarray) -> Iterator[tuple[int, np.ndarray, slice]]:
        for index, (first, stop) in enumerate(pairwise(np.searchsorted(slots, self._starts).tolist())):
            if first < stop:
                yield index, slots[first:stop] - self._starts[index], slice(first, stop)


def _joined(arrays: Sequence[np.ndarray]) -> np.ndarray:
    return arrays[0] if len(arrays) == 1 else np.concatenate(arrays)


class _PartCollector:
    """The same for one variant of a `mix`."""

    def __init__(self, env: GameVecEnv) -> None:
        assert isinstance(env.agent_batch, EverySeatBatch)
        self._env, self._games, self._batch = env, env.agent_batch, env.agent_batch.batch
        self._open, self._steps = OpenTransitions(self._batch), np.zeros(self._batch.payoffs.shape, np.int64)
        self._figures = np.zeros((*self._steps.shape, len(env.episodes.figure_names)), np.float32)

    @property
    def waiting(self) -> np.ndarray:
        return np.flatnonzero(self._open.waiting.any(axis=1))

    def open(self, step: int, observations: np.ndarray, actions: np.ndarray) -> None:
        slots, seats = self._batch.all, self._batch.to_act
        self._open.open(slots, observations, actions)
        self._steps[slots, seats] = step
        if self._env.pays_for_figures:
            self._figures[slots, seats] = self._batch.measure(slots, seats)

    def play(self, slots: np.ndarray, actions: np.ndarray) -> Completed:
        episodes = self._env.episodes
        episodes.lengths[slots] += self._batch.to_act[slots] == self._games.seats[slots]
        self._games.move(slots, actions)
        closed = self._with_bonuses(self._open.close())
        finished = slots[self._batch.over[slots]]
        episodes.count_games(finished)
        self._games.restart(finished)
        return Completed(closed, self._steps[closed.slots, closed.seats], finished)

    def _with_bonuses(self, closed: Transitions) -> Transitions:
        if not self._env.bonuses or not closed.slots.size:
            return closed
        earlier = self._figures[closed.slots, closed.seats]
        later = self._batch.measure(closed.slots, closed.seats) if self._env.pays_for_figures else earlier
        readings = Readings(closed.observations, earlier), Readings(closed.next_observations, later)
        fields = [Fields(self._env.fields, one) for one in readings]
        return closed._replace(rewards=sum((bonus.rewards(*fields) for bonus in self._env.bonuses), closed.rewards))
