"""Playing recorded games again, side by side in one batch, and checking each against its file."""

import json
from collections import defaultdict
from collections.abc import Sequence
from itertools import chain, pairwise
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np

from ...envs.core import NOBODY, InputError, Variant
from ...envs.core.runtime import FORFEIT, StateBatch
from .file import CHECK_DIGITS, RecordFile, running_checks

UNKNOWN = -2  # in place of an action whose name the game does not have


class RecordedGame(NamedTuple):
    """A deal and its moves. One that was read from `path` has its `file`, and is yet to be checked."""

    variant: Variant
    deal: int
    names: list[str]
    arrangement: dict[str, Any]
    actions: list[int]
    replies: dict[int, list[str]]
    path: Path | None = None
    file: RecordFile | None = None

    def refusal(self, cause: object) -> InputError:
        return InputError(f"Record {self.path}: {cause}")


class Playback:
    """Plays games of one variant to their last moves, and raises InputError if one does not fit its file.

    `batch` then holds the final positions. The arrays have a row for each move, game after game, and tell of the
    position before it. `observations`, if given, is filled in likewise.
    """

    def __init__(self, games: Sequence[RecordedGame], observations: np.ndarray | None = None) -> None:
        self.batch = batch = dealt(games)
        lengths = np.array([len(game.actions) for game in games])
        starts, moves = lengths.cumsum() - lengths, lengths.sum()
        self.slots = np.repeat(batch.all, lengths)
        self.actions = np.fromiter(chain.from_iterable(game.actions for game in games), np.int64, moves)
        self.seats, self.payoffs = np.empty(moves, np.int64), np.empty((moves, batch.variant.seats))
        self.masks = np.empty((moves, batch.masks.shape[1]), np.int8)
        self._play(np.arange(moves) - starts[self.slots], observations)

        is_legal = (self.actions >= 0) & (self.masks[np.arange(moves), np.maximum(self.actions, 0)] != 0)
        is_playable = (is_legal | ((self.actions == FORFEIT) & (self.seats != NOBODY))).tolist()
        for slot, (game, start) in enumerate(zip(games, starts.tolist(), strict=True)):
            if game.file:
                playable = [*is_playable[start : start + len(game.actions)], False].index(False)
                if fault := self._wrong_move(game.file, start, playable) or self._wrong_ending(game.file, slot):
                    raise game.refusal(fault)

    def _play(self, numbers: np.ndarray, observations: np.ndarray | None) -> None:
        """Play every game's first move, then every second. An illegal one forfeits, and is found afterwards."""
        batch, order = self.batch, np.argsort(numbers, kind="stable")
        all_slots, actions = self.slots[order], np.maximum(self.actions[order], FORFEIT)
        for first, stop in pairwise([0, *np.bincount(numbers).cumsum().tolist()]):
            slots, rows = all_slots[first:stop], order[first:stop]
            self.seats[rows] = seats = batch.to_act[slots]
            self.masks[rows], self.payoffs[rows] = batch.masks.take(slots, 0), batch.payoffs.take(slots, 0)
            if observations is not None:
                observations[rows] = batch.observe(slots, seats)
            batch.move(slots, actions[first:stop])

    def _wrong_move(self, file: RecordFile, start: int, playable: int) -> str | None:
        """Describe the first move that fails its checksum or is not among the `playable` first ones."""
        checks = list(running_checks(file.terms(self.batch.variant), file.actions[:playable]))
        if file.checks is not None and not file.checks.startswith("".join(checks)):
            number = next(n for n, check in enumerate(checks) if not file.checks.startswith(check, n * CHECK_DIGITS))
            return f"Move {number + 1}, {file.actions[number]!r}, is not the one recorded for this deal."
        if playable == len(file.actions):
            return None
        move, names = f"Move {playable + 1}, {file.actions[playable]!r},", self.batch.variant.game.action_names
        if self.seats[start + playable] == NOBODY:
            return f"{move} comes after the end of the game."
        legal = [names[action] for action in np.flatnonzero(self.masks[start + playable])]
        return f"{move} is not legal there. Legal: {', '.join(legal)}."

    def _wrong_ending(self, file: RecordFile, slot: int) -> str | None:
        batch, moves = self.batch, len(file.actions)
        payoffs = batch.payoffs[slot].tolist() if batch.over[slot] else None
        if (file.result and not payoffs) or len(file.checks or "") > moves * CHECK_DIGITS:
            return f"Move {moves + 1} is missing."
        ending = payoffs and (payoffs, bool(batch.truncated[slot]))
        if (file.result and (file.result.payoffs, file.result.truncated)) != ending:
            return f"Its result is not what its {moves} moves lead to, which is {payoffs}."
        return None


def dealt(games: Sequence[RecordedGame]) -> StateBatch:
    batch, arranged_alike = StateBatch(games[0].variant, len(games)), defaultdict(list)
    batch.start(batch.all, np.array([game.deal for game in games]))
    for slot, game in enumerate(games):
        if game.arrangement:
            arranged_alike[json.dumps(game.arrangement)].append(slot)
    for slots in arranged_alike.values():
        game = games[slots[0]]
        if game.file and game.arrangement.keys() - batch.arrangement(slots[0]).keys():
            raise game.refusal(f"Its arrangement has keys that {game.variant.game.name} does not take.")
        try:
            batch.start(np.array(slots), batch.deals[slots], game.arrangement)
        except InputError as error:
            raise game.refusal(error) from None
    return batch
