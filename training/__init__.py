"""Training and evaluation. torch is imported only once a network is needed."""

from collections.abc import Callable, Mapping
from typing import TYPE_CHECKING, Any

from ..agents import resolve_opponents, trusting
from ..envs import variant_from_keywords
from ..envs.core import Game
from ..envs.core.runtime import SingleAgentBatch
from ..envs.support import lazy_names
from ..evaluation.matches import Evaluation, Result, evaluate
from ..evaluation.records import GameRecord, read_record, record_arrays, record_chats
from ..evaluation.tournaments import CrossPlay, Tournament, tournament
from .balance import Balance, balance
from .benchmark import BenchmarkTask, Comparison, benchmark_tasks, compare, make_task
from .best_responses import exploit
from .environment import League, LeagueBatch, Reward, shaping_from
from .runs import Progress, Run, train
from .speed import bench
from .sweeps import Sweep, sweep

if TYPE_CHECKING:
    from ..evaluation.personalities import PersonalityReport, benchmark_personalities
    from .environment.vec_env import GameVecEnv
    from .ppo.algorithm import PPO
else:
    __getattr__, __dir__ = lazy_names(
        __name__,
        {"..evaluation.personalities": ["PersonalityReport", "benchmark_personalities"], ".ppo.algorithm": ["PPO"]},
    )

__all__ = [
    "PPO",
    "Balance",
    "BenchmarkTask",
    "Comparison",
    "CrossPlay",
    "Evaluation",
    "GameRecord",
    "League",
    "PersonalityReport",
    "Progress",
    "Result",
    "Run",
    "Sweep",
    "Tournament",
    "balance",
    "bench",
    "benchmark_personalities",
    "benchmark_tasks",
    "compare",
    "evaluate",
    "exploit",
    "make_task",
    "make_vec_env",
    "read_record",
    "record_arrays",
    "record_chats",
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
    shaping: Mapping[str, Any] | None = None,
    reward: str | Callable[..., Any] | None = None,
    trust: bool | None = None,
    **options: Any,
) -> "GameVecEnv":
    """Make a Stable-Baselines3 VecEnv of one seat in many games, with the masks that MaskablePPO looks for.

    All the games step in one compiled call. When one ends, its info has the game's `figures`.

    Args:
        game: A name from `envs.game_names()`, `file.py:name` or a `Game`.
        n_envs: How many games to play side by side.
        seed: A whole number from 0, which fixes the games from the first `reset` on. By default a new one.
        opponents: One agent for all other seats, or one for each, clockwise from this one. Each is anything that
            `agents.load_agent` takes. Or a `League`. By default the game's scripted agent.
        seat: The seat to play, from 0. By default it is drawn for each game.
        strict: Raise `IllegalActionError` for an illegal action, which otherwise forfeits that game.
        threads: How many threads share the games. It changes no result. By default it follows the batch's size.
        render_mode: `ansi` (text), `rgb_array` (pictures) or `human` (prints every game at each reset and step).
        shaping: Further rewards, like a recipe's `[shaping]` table: `{"parts_found": 0.3}`. Here they do not fade.
        reward: A function `(before, after)`, or `file.py:name` of one, that returns a further reward for each game.
            Its arguments map the names of the observation's fields and the game's figures to arrays.
        trust: Let opponents' files run code, as in `agents.load_agent`.
        **options: The game's options, which `clockwork games` lists.

    Returns:
        The VecEnv. It also has `action_names` and `action_masks()`.

    Raises:
        InputError: The game or an argument is not valid. For an unknown keyword it is also a `TypeError`.

    Example:
        >>> from sb3_contrib import MaskablePPO
        >>> from clockwork_rl import training
        >>> env = training.make_vec_env("cabal", 8, seed=1)
        >>> MaskablePPO("MlpPolicy", env, n_steps=8, n_epochs=1, device="cpu").learn(64).num_timesteps
        64
    """
    from .environment.vec_env import GameVecEnv

    variant = variant_from_keywords(game, options)
    with trusting(trust):
        how: dict[str, Any] = {"seat": seat, "strict": strict, "threads": threads}
        if isinstance(opponents, League):
            agent_batch = LeagueBatch(opponents, variant, n_envs, **how)
        else:
            agent_batch = SingleAgentBatch(variant, n_envs, resolve_opponents(opponents, variant), **how)
    bonuses = [shaping_from(variant.game, shaping or {}), None if reward is None else Reward(reward)]
    env = GameVecEnv(agent_batch, render_mode=render_mode, bonuses=bonuses)
    if seed is not None:
        env.seed(seed)
    return env
