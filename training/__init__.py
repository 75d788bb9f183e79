"""Training and evaluation. torch is imported only once a network is needed."""

from typing import TYPE_CHECKING, Any

from ..agents.opponents import resolve_opponents
from ..envs.catalog import find_variant
from ..envs.core import Game
from ..envs.core.one_seat import OneSeat
from .evaluation import Evaluation, evaluate
from .exploitation import exploit
from .matches import GameRecord, read_record, record_arrays
from .personalities import PersonalityReport, benchmark_personalities
from .run_folder import Run
from .scores import Result
from .speed import bench
from .sweeps import Sweep, sweep
from .tournaments import Tournament, tournament
from .trainer import Progress, train

if TYPE_CHECKING:
    from .vec_env import GameVecEnv

__all__ = [
    "Evaluation",
    "GameRecord",
    "PersonalityReport",
    "Progress",
    "Result",
    "Run",
    "Sweep",
    "Tournament",
    "bench",
    "benchmark_personalities",
    "evaluate",
    "exploit",
    "make_vec_env",
    "read_record",
    "record_arrays",
    "sweep",
    "tournament",
    "train",
]


def make_vec_env(
    game: str | Game,
    n_envs: int,
    *,
    seed: int | None = None,
    opponents: Any = None,
    seat: int | None = None,
    strict: bool = False,
    threads: int | None = None,
    render_mode: str | None = None,
    **options: Any,
) -> "GameVecEnv":
    """`n_envs` games as one Stable-Baselines3 VecEnv, with the masks that MaskablePPO looks for."""
    from .vec_env import GameVecEnv

    variant = find_variant(game, options)
    table = OneSeat(variant, n_envs, resolve_opponents(opponents, variant), seat, strict, threads=threads)
    env = GameVecEnv(table, render_mode=render_mode)
    if seed is not None:
        env.seed(seed)
    return env
