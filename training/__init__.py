"""Training and evaluation. torch is imported only once a network is needed."""

from typing import TYPE_CHECKING, Any

from ..envs.catalog import find_variant
from ..envs.core import Game
from ..envs.core.one_seat import OneSeat
from .evaluation import Evaluation, evaluate
from .run_folder import Run
from .scores import Result
from .trainer import Progress, train

if TYPE_CHECKING:
    from .vec_env import GameVecEnv

__all__ = ["Evaluation", "Progress", "Result", "Run", "evaluate", "make_vec_env", "train"]


def make_vec_env(
    game: str | Game,
    n_envs: int,
    *,
    seed: int | None = None,
    strict: bool = False,
    render_mode: str | None = None,
    **options: Any,
) -> "GameVecEnv":
    """`n_envs` games as one Stable-Baselines3 VecEnv, with the masks that MaskablePPO looks for."""
    from .vec_env import GameVecEnv

    env = GameVecEnv(OneSeat(find_variant(game, options), n_envs, strict=strict), render_mode=render_mode)
    if seed is not None:
        env.seed(seed)
    return env
