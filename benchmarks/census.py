"""What the scripts that take a game's census share."""

from typing import Any

import numpy as np

from clockwork_rl.envs.core import Variant
from clockwork_rl.evaluation.matches.arena import Entrant, Outcomes, deal_chunks, play
from clockwork_rl.evaluation.statistics.intervals import wilson_interval

SEED = 0


def duel(variant: Variant, first: Any, second: Any, games: int, seed: int = SEED) -> Outcomes:
    """On evaluation deals. `first` sits in seat 0 of the even games."""
    [chunk] = deal_chunks(games, seed)
    seating = (np.arange(2) != chunk.numbers[:, None] % 2).astype(int)
    return play(variant, [Entrant("first", first), Entrant("second", second)], seating, chunk.deals, chunk.rng())


def rate(happened: np.ndarray) -> dict[str, Any]:
    return {"win_rate": float(happened.mean()), "ci95": wilson_interval(int(happened.sum()), len(happened))}
