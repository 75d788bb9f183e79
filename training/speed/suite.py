"""What `clockwork bench` measures."""

import sys
from collections.abc import Callable
from pathlib import Path
from typing import Any

from ...agents import make_env
from ...envs import find_game
from ...envs.adapters import GameAECEnv
from ...envs.core import Game
from ...envs.core.runtime import usable_cores
from ...evaluation.reports import hardware, versions
from . import peers as others
from .stepping import SEED, aec_work, batch_work, gymnasium_work
from .timing import Work, rates

FORMAT_VERSION = 1
CONNECT_FOUR = f"{Path(__file__).parents[2] / 'examples' / 'connect_four.py'}:game"
SLOTS = (64, 1024, 16_384)
PEER_SLOTS = 1024
US = "clockwork-rl"


def bench(
    game: str | Game | None = None, *, peers: bool = False, on_progress: Callable[[str], None] | None = None
) -> dict[str, Any]:
    """Measure how fast a game steps and trains here. Run it on an idle machine; it takes about a minute.

    Args:
        game: The game to time. By default it is the Connect Four example.
        peers: Also time stock MaskablePPO, and Connect Four in Pgx, OpenSpiel, EnvPool and PettingZoo.
        on_progress: Called with the name of each part as it starts.

    Returns:
        What `clockwork bench --json` prints.

        - `batched`: `steps_per_second` and its `range` for `make_batch`, by `slots` and `threads`.
        - `single`: the same for one environment, by `interface`. Gymnasium counts only its own player's moves.
        - `ppo`: the default recipe's `steps_per_second` on one core. Its `shares` split the time into environment (with
          opponents), inference and update. Its `by_cores` has the rate and `speedup`, by `cores` and `workers`.
        - `peak_memory_mib`: the process's peak memory after `stepping`, and `with_ppo`.
        - `peers`: `batched`, `single` and `ppo` for the other libraries, by `name`.

    Raises:
        InputError: The game is unknown, or `peers` is set without the `bench` extra.

    Example:
        >>> from clockwork_rl import training
        >>> for row in training.bench("cabal")["batched"]:  # doctest: +SKIP
        ...     print(row["slots"], row["threads"], row["steps_per_second"])
    """
    game, peer_versions = find_game(game or CONNECT_FOUR), others.peer_versions() if peers else {}
    report: dict[str, Any] = {"format": FORMAT_VERSION, "game": game.name, "seed": SEED, "hardware": hardware()}
    report["versions"] = versions() | peer_versions
    on_progress = on_progress or (lambda _part: None)
    on_progress("batches")
    report["batched"] = [row for slots in SLOTS for row in _batched(game, slots)]
    on_progress("single environments")
    single = {"Gymnasium": gymnasium_work(make_env(game, _random_opponents(game))), "AEC": aec_work(GameAECEnv(game))}
    report["single"] = _rows("interface", single, 0.1)
    report["peak_memory_mib"] = {"stepping": _peak_memory_mib()}
    on_progress("PPO")
    from . import learning

    report["ppo"] = learning.default_recipe_speed(game, _thread_counts())
    report["peak_memory_mib"]["with_ppo"] = _peak_memory_mib()
    if peers:
        on_progress("peers")
        report["peers"] = {"ppo": learning.against_stock(game, _thread_counts()), **_connect_four_peers()}
    return report


def _random_opponents(game: Game) -> list[str]:
    return ["random"] * (game.configure().seats - 1)


def _thread_counts() -> list[int]:
    cores = usable_cores()
    return sorted({1, min(2, cores), min(cores, 16)})


def _batched(game: Game, slots: int) -> list[dict[str, Any]]:
    works = {threads: batch_work(game, slots, threads) for threads in _thread_counts()}
    return [{"slots": slots, **row} for row in _rows("threads", works, 0.1)]


def _connect_four_peers() -> dict[str, Any]:
    game = find_game(CONNECT_FOUR)
    return {
        "slots": PEER_SLOTS,
        "batched": _rows("name", {US: batch_work(game, PEER_SLOTS, 1), **others.batched_peers(PEER_SLOTS)}, 0.5),
        "single": _rows("name", {US: aec_work(GameAECEnv(game)), **others.single_peers()}, 0.5),
    }


def _rows(column: str, works: dict[Any, Work], seconds: float) -> list[dict[str, Any]]:
    return [{column: key, **rate} for key, rate in rates(works, seconds).items()]


def _peak_memory_mib() -> int | None:
    """Of this process so far; None on Windows."""
    if sys.platform == "win32":
        return None
    import resource

    return resource.getrusage(resource.RUSAGE_SELF).ru_maxrss >> (20 if sys.platform == "darwin" else 10)
