"""Playing one variant, and counting its results by block of deals, so that memory does not grow with the games."""

import math
from collections import defaultdict
from collections.abc import Callable, Sequence
from typing import Any, NamedTuple

import numpy as np

from ...envs.core import Variant
from ...envs.core.runtime import RandomAgent
from ...evaluation.matches import DealChunk, Entrant, Outcomes, deal_chunks, figure_names, play, play_against
from ...evaluation.statistics import BLOCKS

WINS, DRAWS, LENGTH, SKILL = (("", name) for name in ("wins", "draws", "length", "skill"))
RETURN, RETURN_SKILL = ("", "mean_return"), ("", "return_over_random")  # only in a game with stakes
ADAPTING_RUNS = 5  # for each variant, with different seeds

Key = tuple[str, str]  # a family of measures, and a name in it


class Counts(NamedTuple):
    blocks: dict[Key, np.ndarray]  # for each measure, every block's total and its number of observations
    forfeits: int
    error: str | None
    illegal_move: str | None


def measure(variant: Variant, agents: Sequence[Any], built_in: str | None, games: int, seed: int) -> Counts:
    """An agent plays every seat. For its skill, the same deals are played against `random`, or by it alone.

    Several `agents` take the deals in turn. Each one's deals are a block, so intervals include how the agents differ.
    """
    entrants = [Entrant("agent", agent, built_in) for agent in agents]
    random = Entrant("random", RandomAgent(), "random")
    count = min(games, BLOCKS) if len(agents) == 1 else min(math.ceil(games / variant.seats), len(agents))
    blocks: dict[Key, np.ndarray] = defaultdict(lambda: np.zeros((2, count)))
    for whole in deal_chunks(games, seed):
        for turn, entrant in enumerate(entrants):
            if not (own := whole.numbers // variant.seats % len(entrants) == turn).any():
                continue
            chunk = DealChunk(whole.numbers[own], whole.deals[own], seed)
            blocks_of_games = chunk.numbers % BLOCKS if len(agents) == 1 else np.full(own.sum(), turn)
            seating = np.zeros((len(chunk.deals), variant.seats), np.int64)
            outcomes = play(variant, [entrant], seating, chunk.deals, chunk.rng())
            for key, pair in (_columns(variant, outcomes) | _skill(variant, outcomes, entrant, random, chunk)).items():
                for sums, values in zip(blocks[key], pair, strict=True):
                    np.add.at(sums, blocks_of_games, np.asarray(values, float))
    worst = max(entrants, key=lambda entrant: entrant.forfeits)
    return Counts(dict(blocks), sum(one.forfeits for one in entrants), worst.first_error, worst.first_illegal_move)


def _columns(variant: Variant, outcomes: Outcomes) -> dict[Key, tuple[Any, Any]]:
    """Return each game's total and number of observations, for each measure."""
    batch, wins, seats, faction = outcomes.batch, outcomes.wins, range(variant.seats), variant.game.faction
    draws = ~wins.any(axis=1) & ~outcomes.losses.all(axis=1)
    columns = {WINS: (wins[:, 0], 1), DRAWS: (draws, 1), LENGTH: (outcomes.lengths, 1)}
    figures = sum(batch.measure(batch.all, np.full(len(batch), seat)).astype(float) for seat in seats)
    for name, column in zip(figure_names(variant), np.transpose(figures), strict=True):
        columns["figures", name] = column, variant.seats
    if not variant.game.pays_by_result:
        columns[RETURN] = outcomes.returns[:, 0], 1
    if variant.has_rivals:
        columns |= {("seats", f"player_{seat}"): (wins[:, seat], 1) for seat in seats}
    if faction:
        played = np.array([[faction(s, variant, seat) or "" for seat in seats] for s in batch.states])
        for name in sorted(set(played.ravel().tolist()) - {""}):
            columns["factions", name] = (wins & (played == name)).sum(axis=1), (played == name).sum(axis=1)
    return columns


def _skill(
    variant: Variant, own: Outcomes, entrant: Entrant, random: Entrant, chunk: DealChunk
) -> dict[Key, tuple[Any, Any]]:
    """Return the agent's win less a random player's on each deal, and with stakes the same for its return."""
    other = play_against(variant, *((entrant, [random]) if variant.has_rivals else (random, [])), chunk)

    def lead(score: Callable[[Outcomes], np.ndarray]) -> tuple[np.ndarray, int]:
        if not variant.has_rivals:
            return 1.0 * score(own)[:, 0] - score(other)[:, 0], 1
        ours = score(other)[other.batch.all, chunk.numbers % variant.seats]
        return ours - (score(other).sum(axis=1) - ours) / (variant.seats - 1), 1

    stakes = {} if variant.game.pays_by_result else {RETURN_SKILL: lead(lambda outcomes: outcomes.returns)}
    return {SKILL: lead(lambda outcomes: outcomes.wins)} | stakes
