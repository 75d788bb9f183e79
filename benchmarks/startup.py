"""Start-up times. Run it on an idle machine: python benchmarks/startup.py [GAME]..."""

import os
import statistics
import subprocess
import sys
import tempfile
import time

from clockwork_rl import envs
from clockwork_rl.training.provenance import hardware

REPEATS = 7
CLOCKWORK = [sys.executable, "-m", "clockwork_rl.cli"]


def seconds(command: list[str], **variables: str) -> float:
    started = time.perf_counter()
    subprocess.run(command, check=True, capture_output=True, env=os.environ | variables)
    return time.perf_counter() - started


def report(what: str, samples: list[float]) -> None:
    spread = f" ({min(samples):.2f} to {max(samples):.2f}, {len(samples)} runs)" if len(samples) > 1 else ""
    print(f"| {what} | {statistics.median(samples):.2f}{spread} |", flush=True)


def main(games: list[str]) -> None:
    print(f"{hardware()}\n\n| Measure | Median (range) |\n|---|---|")
    report("`clockwork --help`, s", [seconds([*CLOCKWORK, "--help"]) for _ in range(REPEATS)])
    for game in games:
        first_step = f"from clockwork_rl import envs; b = envs.make_batch({game!r}, 1); b.observe(); b.step([0])"
        with tempfile.TemporaryDirectory() as cache:
            starts = [seconds([sys.executable, "-c", first_step], NUMBA_CACHE_DIR=cache) for _ in range(4)]
        report(f"{game}: new process to first step, compiling, s", starts[:1])
        report(f"{game}: the same from the cache, s", starts[1:])


if __name__ == "__main__":
    main(sys.argv[1:] or envs.game_names())
