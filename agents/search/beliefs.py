"""What a seat can infer from how the others have played: a particle filter over the game's own redraws.

A particle is a state that fits all that the seat has observed. It plays each open move, and is weighted by how likely
the guide was to choose that move in it. For a secret move it plays the guide's choice. If the seat would then observe
something else than it did, the particle is dropped. The true states are only redrawn, and observed from that seat.
"""

from typing import NamedTuple

import numpy as np

from ...envs.core import stream_columns
from ...envs.core.runtime import LOGGED_MOVES, StateBatch
from ...envs.support import Picklable
from .guides import Guide

BYTES_AT_ONCE = 16 << 20
FEWEST_KEPT = 1 / 64  # of the particles. So few fit only by chance, as after a roll, and plain redraws serve better
SURPRISE = 0.05  # how often the others are taken to play at random, since they are not the guide


class Particles(NamedTuple):
    """States, as the words in which they differ from the true one. Whoever uses one must give it new streams."""

    columns: np.ndarray
    words: np.ndarray  # a row for each


# A seat's last decision: the deal, the moves until then, the state, and any particles. Plain, since it is pickled.
Memory = tuple[int, int, np.ndarray, tuple[np.ndarray, ...]]


class Beliefs(Picklable):
    """Those of the seats that one agent plays in one batch."""

    def __init__(self, guide: Guide, count: int) -> None:
        self._guide, self._count = guide, count
        self._memories: dict[tuple[int, int], Memory] = {}

    def update(self, batch: StateBatch, slots: np.ndarray, rng: np.random.Generator) -> list[Particles | None]:
        """Return the particles of each seat to act, or None where plain redraws are as good."""
        at_once = max(BYTES_AT_ONCE // (self._count * batch.states.itemsize), 1)
        chunks = (slots[first : first + at_once] for first in range(0, len(slots), at_once))
        return [particles for chunk in chunks for particles in self._catch_up(batch, chunk, rng)]

    def _catch_up(self, batch: StateBatch, slots: np.ndarray, rng: np.random.Generator) -> list[Particles | None]:
        """Play each game again, from the seat's last decision or else from the deal."""
        log, seats, past = batch.keep_log(), batch.to_act[slots], batch.copy(slots)
        keys, now = list(zip(slots.tolist(), seats.tolist(), strict=True)), past.words.copy()
        past.start(past.all, past.deals.copy())
        moves, ends = np.zeros(len(slots), np.int64), log.counts[slots]
        beliefs: list[Particles | None] = [None] * len(slots)
        for row, memory in enumerate(map(self._memories.get, keys)):
            if memory and memory[0] == past.deals[row] and memory[1] < ends[row]:
                _, moves[row], past.words[row], kept = memory
                beliefs[row] = Particles(*kept) if kept else None
        past.refresh(past.all)
        while (rows := np.flatnonzero((moves < ends) & (ends - moves <= LOGGED_MOVES) & ~past.over)).size:
            before, actions = past.copy(rows), log.actions(slots[rows], moves[rows])
            past.move(rows, actions)
            moves[rows] += 1
            found = self._follow(before, past.copy(rows), actions, seats[rows], [beliefs[row] for row in rows], rng)
            for row, particles in zip(rows, found, strict=True):
                beliefs[row] = particles
        for row, key in enumerate(keys):
            if not np.array_equal(past.words[row], now[row]):  # the game was arranged, or began before the log
                beliefs[row] = None
            self._memories[key] = int(past.deals[row]), int(ends[row]), now[row].copy(), tuple(beliefs[row] or ())
        return beliefs

    def _follow(
        self, before: StateBatch, after: StateBatch, actions: np.ndarray, seats: np.ndarray,
        beliefs: list[Particles | None], rng: np.random.Generator,
    ) -> list[Particles | None]:  # fmt: skip
        """Return the particles that fit `after` one move."""
        found: list[Particles | None] = [None] * len(before)
        tells = before.to_act != seats
        has_particles = np.array([particles is not None for particles in beliefs])
        if not (rows := np.flatnonzero((tells | has_particles) & _has_secrets(after, seats, rng))).size:
            return found
        owners = np.repeat(rows, self._count)
        determinizations = before.copy(owners)
        determinizations.redraw(determinizations.all, seats[owners], rng)
        states = determinizations.words.reshape(len(rows), self._count, -1)
        rng_words = stream_columns(before.variant.game.state)
        for block, row in zip(states, rows, strict=True):
            if particles := beliefs[row]:
                streams = block[:, rng_words]
                block[:] = before.words[row]
                block[:, particles.columns] = particles.words
                block[:, rng_words] = streams
        determinizations.refresh(determinizations.all)
        played, weights = actions[owners], np.ones(len(owners))
        if (theirs := np.flatnonzero(determinizations.to_act != seats[owners])).size:
            played[theirs], weights[theirs] = self._sample_hidden_moves(determinizations, theirs, played[theirs], rng)
        determinizations.move(determinizations.all, played)
        weights *= _looks_alike(determinizations, after, rows, seats[rows])
        for block, shares, row in zip(states, weights.reshape(len(rows), -1), rows, strict=True):
            if (shares > 0).mean() >= FEWEST_KEPT:
                kept = block[rng.choice(self._count, self._count, p=shares / shares.sum())]
                differs = (kept != after.words[row]).any(axis=0)
                differs[rng_words] = False
                found[row] = Particles(columns := np.flatnonzero(differs), kept[:, columns])
        return found

    def _sample_hidden_moves(
        self, determinizations: StateBatch, slots: np.ndarray, actions: np.ndarray, rng: np.random.Generator
    ) -> tuple[np.ndarray, np.ndarray]:
        """Return a move that looks like each of `actions` to the other seats, and the chance of any such move."""
        masks, numbers = determinizations.masks[slots], np.arange(determinizations.masks.shape[1])
        priors = self._guide.priors(determinizations, slots, rng)
        chances = (1 - SURPRISE) * priors + SURPRISE * masks / masks.sum(1)[:, None]
        is_open = np.array([determinizations.variant.game.is_open(number) for number in numbers.tolist()])
        so_far = (chances * np.where(is_open[actions, None], numbers == actions[:, None], ~is_open)).cumsum(axis=1)
        return (so_far > rng.random((len(slots), 1)) * so_far[:, -1:]).argmax(axis=1), so_far[:, -1]


def _looks_alike(determinizations: StateBatch, truth: StateBatch, rows: np.ndarray, seats: np.ndarray) -> np.ndarray:
    """Whether each determinization shows its seat what `truth` does. Each of `rows` has equally many, in order."""
    count = len(determinizations) // len(rows)
    seen = determinizations.observe(determinizations.all, seats.repeat(count)).reshape(len(rows), count, -1)
    alike = (seen == truth.observe(rows, seats)[:, None]).all(axis=2).ravel()
    to_act = truth.to_act[rows].repeat(count)
    has_same_choices = (determinizations.masks == truth.masks[rows].repeat(count, axis=0)).all(axis=1)
    return alike & (determinizations.to_act == to_act) & (has_same_choices | (to_act != seats.repeat(count)))


def _has_secrets(batch: StateBatch, seats: np.ndarray, rng: np.random.Generator, tries: int = 16) -> np.ndarray:
    """Whether redraws differ in anything but the luck to come."""
    determinizations = batch.copy(np.tile(batch.all, tries))
    determinizations.redraw(determinizations.all, np.tile(seats, tries), rng)
    rng_words = stream_columns(batch.variant.game.state)
    states = np.delete(determinizations.words, rng_words, axis=1).reshape(tries, len(batch), -1)
    return (states != states[0]).any(axis=(0, 2)) & ~batch.over
