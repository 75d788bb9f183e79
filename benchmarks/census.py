"""What the scripts that take a game's census share."""

from typing import Any

import numpy as np

from clockwork_rl.envs.core import Variant
from clockwork_rl.evaluation.matches.arena import Entrant, Outcomes, deal_chunks, play_against
from clockwork_rl.evaluation.statistics.intervals import wilson_interval

SEED = 0


def duel(variant: Variant, first: Any, second: Any, games: int, seed: int = SEED, keep_moves: bool = False) -> Outcomes:
    """On evaluation deals. `first` sits in seat 0 of the even games."""
    [chunk] = deal_chunks(games, seed)
    return play_against(variant, Entrant.of(first, variant), [Entrant.of(second, variant)], chunk, keep_moves)


def rate(happened: np.ndarray) -> dict[str, Any]:
    return {"win_rate": float(happened.mean()), "ci95": wilson_interval(int(happened.sum()), len(happened))}
