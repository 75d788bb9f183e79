"""Stepping speed and start-up times. Run it on an idle machine: python benchmarks/speed.py [GAME]..."""

import os
import statistics
import subprocess
import sys
import tempfile
import time

import numpy as np

from clockwork_rl import agents, envs
from clockwork_rl.training.provenance import hardware

SLOTS, STEPS, REPEATS, SEED = 1024, 500, 7, 0
CLOCKWORK = [sys.executable, "-m", "clockwork_rl.cli"]


def steps_per_second(game: str) -> float:
    """Step, autoreset, observation and mask under random legal play. Choosing the actions is not timed."""
    batch, rng = envs.make_batch(game, SLOTS, seed=SEED), np.random.default_rng(SEED)
    agent = agents.load_agent("random", game)
    observations, masks, spent = batch.observe(), batch.action_masks(), 0.0
    for _ in range(STEPS):
        actions = agent.act(observations, masks, rng)
        started = time.perf_counter()
        batch.step(actions)
        observations, masks = batch.observe(), batch.action_masks()
        spent += time.perf_counter() - started
    return SLOTS * STEPS / spent


def seconds(command: list[str], **variables: str) -> float:
    started = time.perf_counter()
    subprocess.run(command, check=True, capture_output=True, env=os.environ | variables)
    return time.perf_counter() - started


def report(what: str, samples: list[float], form: str = ".2f") -> None:
    spread = f" ({min(samples):{form}} to {max(samples):{form}}, {len(samples)} runs)" if len(samples) > 1 else ""
    print(f"| {what} | {statistics.median(samples):{form}}{spread} |", flush=True)


def main(games: list[str]) -> None:
    print(f"{hardware()}; one thread; seed {SEED}\n\n| Measure | Median (range) |\n|---|---|")
    report("`clockwork --help`, s", [seconds([*CLOCKWORK, "--help"]) for _ in range(REPEATS)])
    for game in games:
        first_step = f"from clockwork_rl import envs; b = envs.make_batch({game!r}, 1); b.observe(); b.step([0])"
        with tempfile.TemporaryDirectory() as cache:
            starts = [seconds([sys.executable, "-c", first_step], NUMBA_CACHE_DIR=cache) for _ in range(4)]
        report(f"{game}: new process to first step, compiling, s", starts[:1])
        report(f"{game}: the same from the cache, s", starts[1:])
        report(f"{game}: steps/s at {SLOTS:,} slots", [steps_per_second(game) for _ in range(REPEATS + 1)][1:], ",.0f")
        evaluate = [*CLOCKWORK, "evaluate", game, "scripted", "--games"]
        seconds([*evaluate, "1"])
        report(
            f"{game}: `clockwork evaluate`, 100,000 games each of scripted and random, s",
            [seconds([*evaluate, "100000"]) for _ in range(3)],
        )


if __name__ == "__main__":
    main(sys.argv[1:] or envs.game_names())
