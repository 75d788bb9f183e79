"""Playing one variant, and counting its results by block of deals, so that memory does not grow with the games."""

from collections import defaultdict
from typing import Any, NamedTuple

import numpy as np

from ...envs.core import Variant
from ...envs.core.runtime import RandomAgent
from ..evaluation.arena import DealChunk, Entrant, Outcomes, deal_chunks, play, play_against
from ..evaluation.scores import figure_names
from ..evaluation.statistics import BLOCKS

WINS, DRAWS, LENGTH, SKILL = (("", name) for name in ("wins", "draws", "length", "skill"))

Key = tuple[str, str]  # a family of measures, and a name in it


class Counts(NamedTuple):
    blocks: dict[Key, np.ndarray]  # for each measure, every block's total and its number of observations
    forfeits: int
    error: str | None
    illegal_move: str | None


def measure(variant: Variant, agent: Any, built_in: str | None, games: int, seed: int) -> Counts:
    """`agent` plays every seat. For its skill, the same deals are played against `random`, or by it alone."""
    entrant, random = Entrant("agent", agent, built_in), Entrant("random", RandomAgent(), "random")
    blocks: dict[Key, np.ndarray] = defaultdict(lambda: np.zeros((2, min(games, BLOCKS))))
    for chunk in deal_chunks(games, seed):
        seating = np.zeros((len(chunk.deals), variant.seats), np.int64)
        outcomes = play(variant, [entrant], seating, chunk.deals, chunk.rng())
        columns = _columns(variant, outcomes) | {SKILL: (_skill(variant, outcomes, entrant, random, chunk), 1)}
        for key, pair in columns.items():
            for sums, values in zip(blocks[key], pair, strict=True):
                np.add.at(sums, chunk.numbers % BLOCKS, np.asarray(values, float))
    return Counts(dict(blocks), entrant.forfeits, entrant.first_error, entrant.first_illegal_move)


def _columns(variant: Variant, outcomes: Outcomes) -> dict[Key, tuple[Any, Any]]:
    """Return each game's total and number of observations, for each measure."""
    batch, wins, seats, faction = outcomes.batch, outcomes.wins, range(variant.seats), variant.game.faction
    draws = ~wins.any(axis=1) & ~outcomes.losses.all(axis=1)
    columns = {WINS: (wins[:, 0], 1), DRAWS: (draws, 1), LENGTH: (outcomes.lengths, 1)}
    figures = sum(batch.measure(batch.all, np.full(len(batch), seat)).astype(float) for seat in seats)
    for name, column in zip(figure_names(variant), np.transpose(figures), strict=True):
        columns["figures", name] = column, variant.seats
    if variant.has_rivals:
        columns |= {("seats", f"player_{seat}"): (wins[:, seat], 1) for seat in seats}
    if faction:
        played = np.array([[faction(s, variant, seat) or "" for seat in seats] for s in batch.states])
        for name in sorted(set(played.ravel().tolist()) - {""}):
            columns["factions", name] = (wins & (played == name)).sum(axis=1), (played == name).sum(axis=1)
    return columns


def _skill(variant: Variant, own: Outcomes, entrant: Entrant, random: Entrant, chunk: DealChunk) -> np.ndarray:
    """Return the agent's win less a random player's, on each deal."""
    if not variant.has_rivals:
        return 1.0 * own.wins[:, 0] - play_against(variant, random, [], chunk).wins[:, 0]
    wins = play_against(variant, entrant, [random], chunk).wins
    ours = wins[np.arange(len(wins)), chunk.numbers % variant.seats]
    return ours - (wins.sum(axis=1) - ours) / (variant.seats - 1)
