"""A seat's chance of winning, found by playing on from determinizations of what it cannot know."""

import re
from collections.abc import Sequence

import numpy as np

from ...agents import TextAgent, built_in_name, search_settings
from ...agents.scripted import Script
from ...agents.search import Search
from ...envs.core import InputError, Variant, stream_columns
from ...envs.core.runtime import CALLER, FORFEIT, RandomAgent, StateBatch, ask, ask_movers, has_memory, is_neural
from ...envs.support import blamed_on
from ..matches.arena import Entrant, wins_of
from ..records.match import Match

BYTES_AT_ONCE, GAMES_AT_ONCE = 64 << 20, 8192
ITS_OWN_MOVE = -2
CHECK_EVERY = 10  # playouts of an action, between checks of whether it can still be the better one


def plays_out_quickly(entrant: Entrant) -> bool:
    return isinstance(entrant.agent, Script | RandomAgent) or (
        is_neural(entrant.agent) and not has_memory(entrant.agent)
    )


def playout_starts(match: Match, numbers: Sequence[int]) -> StateBatch:
    """Return the positions that playouts start from, for the decisions after each of `numbers` moves.

    Where seats choose at once, that is before any has chosen. Each then chooses as its player would, whereas a redraw
    could only guess the hidden choices at random.
    """
    if not match.variant.game.simultaneous:
        return match.positions(numbers)
    movers = [int(batch.to_act[0]) for batch in match.history()]

    def round_start(number: int) -> int:
        """Seats are asked in rising order. A forfeit is seen by all, and so is not undone."""
        while number and movers[number - 1] < movers[number] and match.actions[number - 1] != FORFEIT:
            number -= 1
        return number

    return match.positions(list(map(round_start, numbers)))


class Playouts:
    """`adviser` plays on at `seat`, and at any other whose name is not that of a quick agent, built in or `loaded`."""

    def __init__(
        self, variant: Variant, names: Sequence[str], seat: int, adviser: Entrant, loaded: Sequence[Entrant] = ()
    ) -> None:
        if isinstance(adviser.agent, Search):  # too slow, so its guide stands in
            settings = search_settings(adviser.label)
            adviser = Entrant.of(settings.guide if settings else "random", variant)
        if isinstance(adviser.agent, TextAgent):
            raise InputError(f"Playouts would ask {adviser.label} for thousands of replies. Give another adviser.")
        if has_memory(adviser.agent):
            raise InputError(
                f"{adviser.label} has memory, and playouts start from redrawn positions that it has no memory of. "
                "Give an adviser without memory, or none. Its own games can still be reviewed."
            )
        self.seat, self.adviser = seat, adviser
        names = [re.sub(r" #\d+$", "", name) for name in names]  # a tournament numbers namesakes
        # A record must not make us load a file, so only built-in names are taken from it.
        known = {name for at, name in enumerate(names) if at != seat and built_in_name(name, variant.game)}
        rivals = [one for name in sorted(known) if plays_out_quickly(one := Entrant.of(name, variant))]
        rivals += filter(plays_out_quickly, loaded)
        self._players, numbers = [adviser, *rivals], {one.label: number for number, one in enumerate(rivals, 1)}
        self._seating = np.array([0 if at == seat else numbers.get(name, 0) for at, name in enumerate(names)])

    def wins(
        self, positions: StateBatch, rows: np.ndarray, actions: np.ndarray, count: int, rng: np.random.Generator,
        to_beat: np.ndarray | None = None,
    ) -> np.ndarray:  # fmt: skip
        """Return whether the seat wins alone, for each of `actions` and each of `count` determinizations.

        `positions` are from `playout_starts`, and `rows` gives each action's position, in rising order. Actions in the
        same position share their determinizations, coming luck included. An action may be `ITS_OWN_MOVE`.

        `to_beat` marks one action in each position. Another that can no longer win more often than that one may be
        given up, and the rest of its playouts then count as lost.
        """
        at_once = _at_once(positions)
        unique, first, widths = np.unique(rows, return_index=True, return_counts=True)
        per_pass = int(np.clip(at_once // widths.max(), 1, count))
        step, wins = max(at_once // (per_pass * widths.max()), 1), np.empty((len(rows), count), bool)
        for start in range(0, len(unique), step):
            some = slice(first[start], first[start] + widths[start : start + step].sum())
            for done in range(0, count, per_pass):
                more = min(per_pass, count - done)
                leaders = to_beat[some] if to_beat is not None and more == count > CHECK_EVERY else None
                wins[some, done : done + more] = self._play(positions, rows[some], actions[some], more, rng, leaders)
        return wins

    def wins_by_stage(
        self, position: StateBatch, action: int, later: StateBatch, count: int, rng: np.random.Generator
    ) -> np.ndarray:
        """Return `count` wins for each of three games, which tell luck from the others' moves.

        From `position` and `action` to the seat's next decision, the first has redrawn luck and the second the real
        luck, both with the others' moves played anew. The third is the real game, `later`. They share all other
        random numbers, so two that reach the same position have the same wins. `position` and `later` are from
        `playout_starts`.
        """
        parts, at_once, is_simultaneous = [], _at_once(position), position.variant.game.simultaneous
        next_turn = slice(self.seat + 1) if is_simultaneous else self.seat  # the earlier seats are next asked first
        for done in range(0, count, at_once):
            copies = np.zeros(min(at_once, count - done), np.int64)
            redrawn, real = self._determinize(position, copies, rng), position.copy(copies)
            if is_simultaneous:  # its secrets are the others' choices, and no luck
                rng_words, real = stream_columns(position.variant.game.state), redrawn.copy(redrawn.all)
                real.words[:, rng_words] = position.words[0, rng_words]
            until_next, from_there = rng.integers(2**63, size=2)
            for worlds in redrawn, real:
                self._await_turn(worlds, shared := np.random.default_rng(until_next))
                worlds.move(worlds.all, np.full(len(worlds), action))
                self._play_on(worlds, shared, stop_at=next_turn)
            wins, told = [], later.copy(copies)
            is_real = np.array_equal(real.words, told.words)  # as it always is when nobody else moves
            for worlds in (redrawn, real) if is_real else (redrawn, real, told):
                shared = np.random.default_rng(from_there)
                wins.append(self._play_on(self._determinize(worlds, worlds.all, shared), shared))
            parts.append([wins[0], wins[1], wins[-1]])
        return np.concatenate(parts, axis=1)

    def _play(
        self, positions: StateBatch, rows: np.ndarray, actions: np.ndarray, count: int, rng: np.random.Generator,
        to_beat: np.ndarray | None,
    ) -> np.ndarray:  # fmt: skip
        unique, which = np.unique(rows, return_inverse=True)
        determinizations = self._determinize(positions, unique.repeat(count), rng)
        self._await_turn(determinizations, rng)
        wins = np.zeros((len(rows), count), bool)

        def play(some: np.ndarray, columns: np.ndarray) -> None:
            worlds = determinizations.copy((which[some, None] * count + columns).ravel())
            first = actions[some].repeat(columns.shape[-1])
            worlds.move(worlds.all[first != ITS_OWN_MOVE], first[first != ITS_OWN_MOVE])
            wins[some[:, None], columns] = self._play_on(worlds, rng).reshape(len(some), -1)

        play(np.arange(len(rows)) if to_beat is None else np.flatnonzero(to_beat), np.arange(count))
        if to_beat is not None:
            leaders = wins[to_beat][which]
            order = leaders.argsort(axis=1, kind="stable")  # where the leader lost, the others likely lose too
            for done in range(0, count, CHECK_EVERY):
                if (hopeful := np.flatnonzero(~to_beat & (wins.sum(1) + count - done > leaders.sum(1)))).size:
                    play(hopeful, order[hopeful, done : done + CHECK_EVERY])
        return wins

    def _determinize(self, positions: StateBatch, rows: np.ndarray, rng: np.random.Generator) -> StateBatch:
        determinizations = positions.copy(rows)
        live = determinizations.all[determinizations.playing[:, self.seat]]
        determinizations.redraw(live, np.full(len(live), self.seat), rng)
        return determinizations

    def _await_turn(self, worlds: StateBatch, rng: np.random.Generator) -> None:
        """Let the seats choose that are asked before ours, where all choose at once."""
        self._play_on(worlds, rng, stop_at=self.seat, skip_forced=False)

    def _play_on(
        self, worlds: StateBatch, rng: np.random.Generator, stop_at: int | slice | None = None, skip_forced: bool = True
    ) -> np.ndarray:
        """Play until the seat is out, or one of the seats `stop_at` is asked. Return whether the seat has won."""

        def decide(number: int, slots: np.ndarray) -> np.ndarray:
            with blamed_on(self._players[number].label):
                return ask(self._players[number].agent, worlds, slots, rng)

        seating, ours = np.tile(self._seating, (len(worlds), 1)), np.full(len(worlds), self.seat)
        if stop_at is not None:
            seating[:, stop_at] = CALLER
        for _, slots, moves in ask_movers(worlds, worlds.all, seating, decide, ours, skip_forced):
            worlds.move(slots, moves)
        return wins_of(worlds.payoffs)[:, self.seat]


def _at_once(positions: StateBatch) -> int:
    return min(BYTES_AT_ONCE // positions.states.itemsize, GAMES_AT_ONCE)
