"""Gymnasium's and PettingZoo's own checks."""

import functools
from typing import Any, cast

from gymnasium.utils.env_checker import check_env
from pettingzoo.test import api_test, parallel_api_test, parallel_seed_test, render_test, seed_test

from ..adapters import RENDER_MODES, GameAECEnv, GameParallelEnv
from ..catalog import find_variant
from ..core import Game
from .playing import against_random


def check_gymnasium(game: str | Game, **options: Any) -> None:
    """Gymnasium's own checker passes in every render mode."""
    for mode in RENDER_MODES:
        check_env(against_random(game, options, render_mode=mode))


def check_pettingzoo(game: str | Game, **options: Any) -> None:
    """PettingZoo's own tests pass, including the Parallel ones if moves are simultaneous."""
    api_test(GameAECEnv(game, **options), 300)
    seed_test(lambda: GameAECEnv(game, **options))
    render_test(cast(Any, functools.partial(GameAECEnv, game, **options)))
    if find_variant(game, options).game.simultaneous:
        parallel_api_test(GameParallelEnv(game, **options))
        parallel_seed_test(lambda: GameParallelEnv(game, **options))
