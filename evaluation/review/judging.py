"""One seat's game: the moves that cost it most, its worst luck, and the others' moves that hurt it most.

Every decision is screened with a few playouts. The worst are measured again on new ones, since the screening's own
figures for them are biased by their selection.
"""

from collections.abc import Iterator
from typing import Any

import numpy as np

from ...envs.core.runtime import FORFEIT, StateBatch, ask, ending_of, events_of, is_neural, known_to
from ...envs.support import blamed_on
from ..records.match import Match
from ..records.narration import move_in_words
from ..statistics import paired_difference
from .playouts import ITS_OWN_MOVE, Playouts, playout_starts

PLAYOUTS = 400
ALTERNATIVES = 8  # moves tried at a decision, at most
COSTLY_MOVES, SETBACKS = 5, 3  # how many of the worst are measured again
SCREENING_SHARE, LEAST_SCREENING = 8, 8
SCREENING_MOVES = 5000  # for each of `playouts`: a long game gets fewer playouts and alternatives

Findings = list[dict[str, Any]]


def judge(match: Match, playouts: Playouts, count: int, rng: np.random.Generator) -> dict[str, Any]:
    """Return JSON values. Moves are numbered from 1, and chances are from 0 to 1."""
    *_, found = judge_in_stages(match, playouts, count, rng)
    return found


def judge_in_stages(match: Match, playouts: Playouts, count: int, rng: np.random.Generator) -> Iterator[dict[str, Any]]:
    """Yield what `judge` has found after the screening, after the costly moves, and at the end."""
    numbers = [
        number
        for number, (action, batch) in enumerate(zip(match.actions, match.history(), strict=False))
        if batch.to_act[0] == playouts.seat and (action == FORFEIT or batch.masks[0].sum() > 1)
    ]
    if not numbers:
        yield _found(match, None, [], [], [])
        return
    game = _Decisions(match, playouts, numbers, count, rng)
    played, best, gains = game.screen()
    yield _found(match, chance := float(game.wins([0], [ITS_OWN_MOVE]).mean()), [], [], [])
    yield _found(match, chance, costly := game.costly_moves(best, gains), [], [])
    yield _found(match, chance, costly, *game.setbacks(played - np.append((played + gains)[1:], 0)))


def _found(match: Match, chance: float | None, costly: Findings, luck: Findings, others: Findings) -> dict[str, Any]:
    lost_by = {
        "luck": sum(one["loss"] for one in luck),
        "choices": sum(one["gain"] for one in costly),
        "others": sum(one["loss"] for one in others),
    }
    return {
        "cause": cause_of(match),
        "chance": chance,
        "costly_moves": costly,
        "bad_luck": luck,
        "others_moves": others,
        **{f"lost_by_{kind}": total for kind, total in lost_by.items()},
        "verdict": max(lost_by, key=lost_by.__getitem__) if any(lost_by.values()) else "unclear",
    }


def cause_of(match: Match) -> str:
    return ending_of(match.variant, match.batch).partition(":")[0] or "Lost"


class _Decisions:
    def __init__(
        self, match: Match, playouts: Playouts, numbers: list[int], count: int, rng: np.random.Generator
    ) -> None:
        self._match, self._playouts, self._numbers, self._count, self._rng = match, playouts, numbers, count, rng
        self._positions, self._played = match.positions(numbers), np.array(match.actions)[numbers]
        self._starts = playout_starts(match, numbers)

    def wins(self, rows: Any, actions: Any) -> np.ndarray:
        return self._playouts.wins(self._starts, np.array(rows), np.array(actions), self._count, self._rng)

    def screen(self) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
        """Return, for each decision, the chance after the move played, the best move tried, and its gain."""
        to_go, budget = len(self._match.actions) - np.array(self._numbers), SCREENING_MOVES * self._count
        most = max(self._count // SCREENING_SHARE, LEAST_SCREENING)
        tried = int(np.clip(2 * budget // (to_go.sum() * most), 1, ALTERNATIVES))
        ranked = _best_first(self._playouts, self._positions, self._rng)[:, :tried]
        chosen = np.zeros(self._positions.masks.shape, bool)
        np.put_along_axis(chosen, ranked, True, axis=1)
        chosen = np.column_stack([chosen & (self._positions.masks > 0), np.zeros(len(chosen), bool)])  # for FORFEIT
        chosen[self._positions.all, self._played] = True
        rows, columns = np.nonzero(chosen)
        actions, chances = np.where(columns == chosen.shape[1] - 1, FORFEIT, columns), np.full(chosen.shape, -1.0)
        count = int(np.clip(budget // to_go[rows].sum(), LEAST_SCREENING, most))
        wins = self._playouts.wins(self._starts, rows, actions, count, self._rng, actions == self._played[rows])
        chances[rows, columns] = wins.mean(axis=1)
        played = chances[self._positions.all, self._played]
        return played, chances.argmax(axis=1), chances.max(axis=1) - played

    def costly_moves(self, best: np.ndarray, gains: np.ndarray) -> Findings:
        found, seat = [], self._playouts.seat
        rows = _highest(gains, COSTLY_MOVES)
        for row, (better, played) in zip(rows, self._pairs(rows, best[rows], self._played[rows]), strict=True):
            gain, interval = _lead(better, played)
            if interval[0] > 0:
                batch = self._positions.copy(np.array([row]))
                made, advised = (move_in_words(batch, int(moves[row]), seat) for moves in (self._played, best))
                move = {"move": self._numbers[row] + 1, "played": made, "better": advised}
                found.append(
                    move | {"better_action": batch.variant.game.action_names[best[row]], "gain": gain, "ci95": interval}
                )
        return sorted(found, key=lambda one: -one["gain"])

    def setbacks(self, falls: np.ndarray) -> tuple[Findings, Findings]:
        """Split the largest falls from a move to the seat's next decision into bad luck and the others' moves."""
        luck, others, match, seat = [], [], self._match, self._playouts.seat
        ends = [*self._numbers[1:], len(match.actions)]
        for row in _highest(falls, SETBACKS):
            position, number = self._positions.copy(np.array([row])), self._numbers[row]
            start, later = self._starts.copy(np.array([row])), playout_starts(match, [ends[row]])
            moves = match.actions[number : ends[row]]
            expected, lucky, real = self._playouts.wins_by_stage(start, moves[0], later, self._count, self._rng)
            for found, (loss, interval) in (luck, _lead(expected, lucky)), (others, _lead(lucky, real)):
                if interval[0] > 0:
                    events = known_to(seat, events_of(position, moves))
                    found.append({"move": number + 1, "events": events, "loss": loss, "ci95": interval})
        return sorted(luck, key=lambda one: -one["loss"]), sorted(others, key=lambda one: -one["loss"])

    def _pairs(self, rows: np.ndarray, actions: np.ndarray, others: np.ndarray) -> np.ndarray:
        if not len(rows):
            return np.empty((0, 2, self._count), bool)
        return self.wins(rows.repeat(2), np.column_stack([actions, others]).ravel()).reshape(len(rows), 2, -1)


def _lead(wins: np.ndarray, others: np.ndarray) -> tuple[float, Any]:
    """Return by how much `wins` exceed `others` in the same playouts, and its interval."""
    return paired_difference(int((wins & ~others).sum()), int((others & ~wins).sum()), len(wins))


def _highest(values: np.ndarray, count: int) -> np.ndarray:
    """Return, in order, the places of the `count` highest of those above 0."""
    places = np.argsort(-values, kind="stable")[:count]
    return np.sort(places[values[places] > 0])


def _best_first(playouts: Playouts, positions: StateBatch, rng: np.random.Generator) -> np.ndarray:
    """Order each position's actions as the adviser would, with the illegal ones last."""
    agent: Any = playouts.adviser.agent
    if is_neural(agent):
        scores = agent.policy(positions.observe(positions.all), positions.masks)[0]
    else:
        scores = rng.random(positions.masks.shape)
        with blamed_on(playouts.adviser.label):
            scores[positions.all, ask(agent, positions, positions.all, rng)] = 1
    return np.argsort(np.where(positions.masks, -scores, 1), axis=1, kind="stable")
