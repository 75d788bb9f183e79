"""Times what users run, through public names alone, and prints JSON. Run it on an idle machine with two cores.

A ROW is a name such as `train/cabal`, or a group such as `train`. With none, every row runs.
"""

import argparse
import contextlib
import io
import itertools
import json
import math
import os
import statistics
import subprocess
import sys
import tempfile
import time
import tomllib
from collections.abc import Callable, Iterator
from functools import partial
from importlib.metadata import entry_points, version
from pathlib import Path
from typing import Any, NamedTuple
from unittest import mock

import gymnasium
import numpy as np
import torch
from torch.utils.flop_counter import FlopCounterMode

from clockwork_rl import agents, envs, training

ROOT = Path(__file__).parents[1]
IDS = {"cabal": "Cabal-v0", "air-pirates": "AirPirates-v0", "clockworks": "Clockworks-v0"}
IDS |= {"thunderstone-v1": "Thunderstone-v1", "barricades": "Barricades-v0"}
IDS |= {"fleet-v1": "Fleet-v1", "fleet-campaign-v1": "FleetCampaign-v1"}
COMPILED = ("cabal", "thunderstone-v1", "barricades", "fleet-v1", "fleet-campaign-v1")
RECIPES = {"cabal": "cabal", "clockworks": "clockworks", "fleet-v1": "fleet-v1"}
RECIPES |= {"flat": str(ROOT / "benchmarks/recipes/cabal-flat.toml")}
ONE_CORE = {"workers": 1, "threads": 1, "evaluation.checkpoints": 1, "evaluation.selection_games": 64}
FIRST_STEP = """
import sys
from clockwork_rl import envs
batch = envs.make_batch(sys.argv[1], 4, seed=0)
batch.observe(), batch.step(batch.action_masks().argmax(axis=1))
"""
# Torch's counter does not know oneDNN's linear layer, which only some builds have.
ONEDNN_FLOPS = {
    op: lambda inputs, *_, out_shape, **__: 2 * inputs[-1] * math.prod(out_shape)
    for op in filter(None, [getattr(torch.ops.mkldnn, "_linear_pointwise", None)])
}
MATRIX_SIZE, WARM_UPDATES, TRAINING_SECONDS = 2048, 2, 1.0

Figures = Iterator[float]  # one for each turn, for as long as they are asked for


class Row(NamedTuple):
    unit: str
    figures: Callable[[], Figures]
    turns: int = 5


def seconds(work: Callable[..., Any], *arguments: Any, **keywords: Any) -> float:
    started = time.perf_counter()
    work(*arguments, **keywords)
    return time.perf_counter() - started


def repeated(work: Callable[[], Any]) -> Figures:
    """Yield the seconds of each call but the first, which compiles."""
    work()
    while True:
        yield seconds(work)


def single_env(game: str, **options: Any) -> Any:
    return gymnasium.make(f"clockwork_rl/{IDS[game]}", **options).unwrapped


def move(game: str, moves: int = 1000) -> Figures:
    env, agent = single_env(game), agents.load_agent("pretrained", game)

    def play() -> None:
        rng, (observation, info) = np.random.default_rng(0), env.reset(seed=0)
        for _ in range(moves):
            observation, _, *ended, info = env.step(agent.act(observation, info["action_mask"], rng))
            if any(ended):
                observation, info = env.reset()

    return (1000 * taken / moves for taken in repeated(play))


def busy(figures: Callable[[], Figures]) -> Figures:
    """The same while another process keeps a core busy."""
    with subprocess.Popen([sys.executable, "-c", "while True: pass"]) as other:
        try:
            yield from figures()
        finally:
            other.kill()


def search(game: str) -> Figures:
    env, agent = single_env(game), agents.load_agent("search:guide=pretrained", game)

    def play(seed: int) -> None:
        rng, ended = np.random.default_rng(seed), [False]
        env.reset(seed=seed)
        while not any(ended):
            _, _, *ended, _ = env.step(env.ask(agent, rng))

    play(0)
    return (seconds(play, seed) for seed in itertools.count())


def review(game: str) -> Figures:
    def clockwork(*arguments: object) -> None:
        """In this process, so that the imports are not timed."""
        with mock.patch("sys.argv", ["clockwork", *map(str, arguments)]), contextlib.redirect_stdout(io.StringIO()):
            try:
                entry_points(group="console_scripts")["clockwork"].load()()
            except SystemExit as stop:
                if stop.code:
                    raise

    with tempfile.TemporaryDirectory() as folder:
        training.evaluate(game, "scripted", games=100, record=folder, only_losses=True)
        lost = sorted(Path(folder).glob("*.json"))
        clockwork("review", lost[0], "--adviser=pretrained", "--playouts=20", "--json")
        yield from (seconds(clockwork, "review", record, "--adviser=pretrained", "--json") for record in lost)


def arrays(game: str, games: int) -> Figures:
    with tempfile.TemporaryDirectory() as folder:
        training.evaluate(game, "scripted", games=games, record=folder)
        yield from (1000 * taken / games for taken in repeated(partial(training.record_arrays, folder)))


def evaluate(game: str, games: int) -> Figures:
    return (1000 * taken for taken in repeated(partial(training.evaluate, game, "pretrained", games=games)))


def reckless(_view: dict[str, Any], legal: list[str]) -> str:
    """The captain of docs/guides/captains.md."""
    wishes = ["keep", "hide-high", "spend-ammunition", "spend-crew"]
    return next((wish for wish in wishes if wish in legal), legal[0])


def function(game: str, games: int = 500) -> Figures:
    return (
        games / taken for taken in repeated(partial(training.tournament, game, [reckless, "scripted"], games=games))
    )


def frame(game: str, frames: int = 30, moves_between: int = 3) -> Figures:
    """Each turn draws the positions of new games, so that no picture is drawn twice."""
    env, rng = single_env(game, render_mode="rgb_array"), np.random.default_rng(0)

    def milliseconds(seed: int) -> float:
        (_, info), taken = env.reset(seed=seed), 0.0
        for _ in range(frames):
            for _ in range(moves_between):
                _, _, *ended, info = env.step(rng.choice(np.flatnonzero(info["action_mask"])))
                if any(ended):
                    _, info = env.reset()
            taken += seconds(env.render)
        return 1000 * taken / frames

    return itertools.islice(map(milliseconds, itertools.count()), 1, None)


def connect_four(slots: int, steps: int = 200) -> Figures:
    game = f"{ROOT}/examples/connect_four.py:game"
    batch, agent, rng = (
        envs.make_batch(game, slots, seed=0),
        agents.load_agent("random", game),
        np.random.default_rng(0),
    )

    def play() -> None:
        for _ in range(steps):
            batch.step(agent.act(batch.observe(), batch.action_masks(), rng))

    return (steps * slots / taken for taken in repeated(play))


def first_step(game: str, cached: bool) -> Figures:
    run = partial(subprocess.run, [sys.executable, "-c", FIRST_STEP, game], check=True, capture_output=True)
    if cached:
        yield from repeated(run)
    while True:
        with tempfile.TemporaryDirectory() as cache:
            yield seconds(run, env=os.environ | {"NUMBA_CACHE_DIR": cache})


def matrix_product(precision: str) -> Figures:
    """The quicker of torch's usual library and oneDNN, which in `float32` is twice as fast on AMD processors."""
    matrices = torch.rand(2, MATRIX_SIZE, MATRIX_SIZE).to(getattr(torch, precision))
    products = [partial(torch.nn.functional.linear, *matrices)]
    with contextlib.suppress(RuntimeError):  # not every build and processor has it
        products.append(partial(torch.nn.functional.linear, *(matrix.to_mkldnn() for matrix in matrices)))
    threads = torch.get_num_threads()
    torch.set_num_threads(1)
    try:
        yield from (2 * MATRIX_SIZE**3 / min(taken) / 1e9 for taken in zip(*map(repeated, products), strict=True))
    finally:
        torch.set_num_threads(threads)


class Enough(BaseException):
    """Ends a run that is only being timed."""


def train(recipe: str, turns: int) -> dict[str, Any]:
    """Time a run's updates on one core. Then count the arithmetic in the matrix products of one more."""
    rates, facts = [], {}

    def watch() -> Any:
        """Each `yield` waits for the next report of progress. The first comes before any update."""
        for _ in range(WARM_UPDATES + 1):
            progress = yield
        while len(rates) < turns:
            started, first = time.perf_counter(), progress.steps
            while (taken := time.perf_counter() - started) < TRAINING_SECONDS:
                progress = yield
            rates.append((progress.steps - first) / taken)
        with FlopCounterMode(display=False, custom_mapping=ONEDNN_FLOPS) as counter:
            steps = (yield).steps - progress.steps
        facts["flops_per_step"] = round(counter.get_total_flops() / steps)
        facts["precision"] = tomllib.loads(progress.run.recipe_file.read_text())["precision"]
        raise Enough

    next(watcher := watch())
    with tempfile.TemporaryDirectory() as folder, contextlib.suppress(Enough):
        training.train(recipe, out=folder, seed=0, settings=ONE_CORE, on_progress=watcher.send)
    return summary("steps/s", rates) | facts


ROWS = {
    **{f"move/{game}": Row("ms", partial(move, game)) for game in ("cabal", "fleet-v1")},
    **{f"busy-move/{game}": Row("ms", partial(busy, partial(move, game))) for game in ("cabal", "fleet-v1")},
    **{f"search/{game}": Row("s", partial(search, game)) for game in ("cabal", "air-pirates")},
    "review/cabal": Row("s", partial(review, "cabal"), turns=3),
    **{f"arrays/{game}": Row("ms", partial(arrays, game, 300)) for game in ("cabal", "air-pirates", "clockworks")},
    **{f"arrays/{game}": Row("ms", partial(arrays, game, 30)) for game in ("thunderstone-v1", "fleet-v1")},
    "function/air-pirates": Row("games/s", partial(function, "air-pirates")),
    **{f"evaluate/{games}": Row("ms", partial(evaluate, "cabal", games)) for games in (10, 2000)},
    "busy-evaluate/2000": Row("ms", partial(busy, partial(evaluate, "cabal", 2000)), turns=3),
    **{f"frame/{game}": Row("ms", partial(frame, game)) for game in IDS},
    **{f"connect-four/{slots}": Row("steps/s", partial(connect_four, slots)) for slots in (16_384, 65_536)},
    **{f"start/{game}": Row("s", partial(first_step, game, True), turns=3) for game in ("cabal", "fleet-v1")},
    **{f"limit/{kind}": Row("GFLOP/s", partial(matrix_product, kind)) for kind in ("float32", "bfloat16")},
    **{f"compile/{game}": Row("s", partial(first_step, game, False), turns=3) for game in COMPILED},
}
NAMES = [*(f"train/{name}" for name in RECIPES), *ROWS]


def summary(unit: str, figures: list[float]) -> dict[str, Any]:
    median, *extremes = (float(f"{pick(figures):.3g}") for pick in (statistics.median, min, max))
    return {"unit": unit, "median": median, "range": extremes, "turns": len(figures)}


def measure(name: str, turns: int | None) -> dict[str, Any]:
    if name not in ROWS:
        return train(RECIPES[name.removeprefix("train/")], turns or 5)
    row = ROWS[name]
    return summary(row.unit, list(itertools.islice(row.figures(), turns or row.turns)))


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, epilog=f"Rows: {' '.join(NAMES)}")
    parser.add_argument("rows", nargs="*", metavar="ROW")
    parser.add_argument("--skip", nargs="+", default=[], metavar="ROW", help="leave these out")
    parser.add_argument("--turns", type=int, choices=range(1, 21), metavar="N", help="default: 5, or 3 for slow rows")
    asked = parser.parse_args()

    def named(picks: list[str]) -> list[str]:
        return [name for name in NAMES if {name, name.partition("/")[0]} & set(picks)]

    if unknown := [pick for pick in asked.rows + asked.skip if not named([pick])]:
        parser.error(f"There is no row {unknown[0]}. Choose from: {' '.join(NAMES)}")
    rows = {}
    for name in named(asked.rows) or NAMES:
        if name not in named(asked.skip):
            rows[name] = measure(name, asked.turns)
            print(name, rows[name], file=sys.stderr)
    hardware = training.evaluate("cabal", "random", games=1).to_dict()["hardware"]
    versions = {package: version(package) for package in ("clockwork-rl", "numpy", "numba", "torch")}
    print(json.dumps({"hardware": hardware, "versions": versions, "rows": rows}, indent=2))


if __name__ == "__main__":
    main()
