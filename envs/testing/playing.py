"""Seeded games for the checks to look at."""

from collections.abc import Iterator
from typing import Any

import numpy as np

from ..adapters import GameEnv
from ..catalog import find_variant
from ..core import Game
from ..core.runtime import Agent, RandomAgent, StateBatch, ask, new_deals

MAX_MOVES = 100_000


def dealt(game: str | Game, options: dict[str, Any], size: int, compiled: bool = True) -> StateBatch:
    batch = StateBatch(find_variant(game, options), size, compiled)
    batch.start(batch.all, new_deals(np.random.default_rng(0), size))
    return batch


def play(batch: StateBatch, agent: Agent | None = None) -> Iterator[tuple[np.ndarray, np.ndarray]]:
    """Play every slot to its end. Before each move, yield the unfinished slots and the actions about to be taken."""
    rng = np.random.default_rng(1)
    for _ in range(MAX_MOVES):
        live = np.flatnonzero(~batch.over)
        if not live.size:
            return
        actions = ask(agent or RandomAgent(), batch, live, rng)
        yield live, actions
        batch.move(live, actions)
    raise AssertionError(
        f"`over` is still False after {MAX_MOVES:,} moves. End every game with finish, knock_out or truncate."
    )


def against_random(game: str | Game, options: dict[str, Any], **arguments: Any) -> GameEnv:
    opponents = [RandomAgent()] * (find_variant(game, options).seats - 1)
    return GameEnv(game, opponents=opponents, **arguments, **options)
