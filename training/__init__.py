"""Training and evaluation. torch is imported only once a network is needed."""

from typing import TYPE_CHECKING, Any

from ..agents import resolve_opponents
from ..envs import find_variant
from ..envs.core import Game
from ..envs.core.runtime import SingleAgentBatch
from ..envs.support import lazy_names
from .evaluation.evaluator import Evaluation, evaluate
from .evaluation.scores import Result
from .evaluation.tournaments import Tournament, tournament
from .records import GameRecord, read_record, record_arrays
from .runs.best_response import exploit
from .runs.folder import Run
from .runs.trainer import Progress, train
from .speed import bench
from .sweeps import Sweep, sweep

if TYPE_CHECKING:
    from .ppo.vec_env import GameVecEnv
    from .studies import PersonalityReport, benchmark_personalities
else:
    __getattr__, __dir__ = lazy_names(__name__, ".studies", "PersonalityReport", "benchmark_personalities")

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
    from .ppo.vec_env import GameVecEnv

    variant = find_variant(game, options)
    agent_batch = SingleAgentBatch(
        variant, n_envs, resolve_opponents(opponents, variant), seat, strict, threads=threads
    )
    env = GameVecEnv(agent_batch, render_mode=render_mode)
    if seed is not None:
        env.seed(seed)
    return env
