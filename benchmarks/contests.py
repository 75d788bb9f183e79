"""Time and peak memory of the largest contests, once compiled. Run it on an idle Linux machine."""

import os
import subprocess
import sys
import time

from clockwork_rl.training.provenance import hardware

CLOCKWORK = [sys.executable, "-m", "clockwork_rl.cli"]
CAPTAINS = ["pretrained", "gunner", "engineer", "bluffer"] * 2
CONTESTS = [(["personalities"], [10_000, 100_000]), (["tournament", "air-pirates", *CAPTAINS], [10_000])]


def run(command: list[str], games: int) -> str:
    started = time.perf_counter()
    process = subprocess.Popen([*CLOCKWORK, *command, "--games", str(games)], stdout=subprocess.DEVNULL)
    _, status, usage = os.wait4(process.pid, 0)
    if status:
        raise SystemExit(f"clockwork {command[0]} failed.")
    return f"{time.perf_counter() - started:.1f} s, {usage.ru_maxrss / 1024:.0f} MiB"


if __name__ == "__main__":
    print(hardware())
    for command, sizes in CONTESTS:
        run(command, 2)
        for games in sizes:
            print(f"clockwork {' '.join(command)} --games {games}: {run(command, games)}", flush=True)
