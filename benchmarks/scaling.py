"""Time and peak memory as slots and games grow tenfold, once compiled. Run it on an idle Linux machine."""

import os
import subprocess
import sys
import time

from clockwork_rl.evaluation.reports.provenance import hardware

CONTESTS = {
    "evaluate cabal scripted": [10_000, 100_000],
    "personalities": [10_000, 100_000],
    "tournament air-pirates pretrained gunner scripted thrifty": [3000, 30_000],
}
STEPPING = """
import sys
from clockwork_rl.envs.catalog import find_game
from clockwork_rl.training.speed import stepping, suite, timing

game = find_game(suite.CONNECT_FOUR if sys.argv[1] == "connect-four" else sys.argv[1])
works = {slots: stepping.batch_work(game, slots, int(sys.argv[2]) or None) for slots in map(int, sys.argv[3:])}
print(*(f"{1000 * slots / rate['steps_per_second']:.3f}" for slots, rate in timing.rates(works, 0.2, 9).items()))
"""


def run(*arguments: object) -> tuple[str, float, str]:
    """Python's output, seconds and peak memory."""
    started = time.perf_counter()
    process = subprocess.Popen([sys.executable, *map(str, arguments)], stdout=subprocess.PIPE, text=True)
    output = process.stdout.read()
    _, status, usage = os.wait4(process.pid, 0)
    if status:
        raise SystemExit(f"{arguments} failed.")
    return output, time.perf_counter() - started, f"{usage.ru_maxrss / 1024:.0f} MiB"


if __name__ == "__main__":
    print(hardware())
    for game in ("connect-four", "cabal"):
        sizes = (1024, 10_240, 102_400)
        times = [run("-c", STEPPING, game, threads, *sizes)[0].split() for threads in (0, 1)]
        for slots, default, single in zip(sizes, *times, strict=True):
            memory = run("-c", STEPPING, game, 0, slots)[2]
            print(f"{game}, {slots:,} slots: {default} ms a step, or {single} on one thread; {memory}")
    for command, sizes in CONTESTS.items():
        clockwork = ["-m", "clockwork_rl.cli", *command.split(), "--games"]
        run(*clockwork, 2)
        for games in sizes:
            print("clockwork {} --games {}: {:.1f} s, {}".format(command, games, *run(*clockwork, games)[1:]))
