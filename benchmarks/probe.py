"""Steps a second through the public interface alone, so that cores.py can run this under any release.

It reads the name of a work from each line of stdin, does a short turn of it, and prints the rate.

python benchmarks/probe.py RECIPE SETTINGS_AS_JSON
"""

import json
import random
import sys
import tempfile
import time

import gymnasium as gym

from clockwork_rl import training

SINGLE_SECONDS = 0.1
# The first updates of a turn are not timed: a second worker has run ahead during the pause, then lain idle.
UNTIMED_UPDATES, TIMED_UPDATES = 10, 20


def random_play(env: gym.Env, rng: random.Random) -> float:
    steps, started = 0, time.perf_counter()
    while time.perf_counter() - started < SINGLE_SECONDS:
        done, info = False, env.reset()[1]
        while not done:
            legal = info["action_mask"].nonzero()[0].tolist() if info else [0, 1]
            *_, terminated, truncated, info = env.step(rng.choice(legal))
            done, steps = terminated or truncated, steps + 1
    return steps / (time.perf_counter() - started)


class Turns:
    """A run's `on_progress`. It holds the run between its turns, and gives the single environments theirs."""

    def __init__(self) -> None:
        self._singles = {"cartpole": gym.make("CartPole-v1"), "cabal": gym.make("clockwork_rl/Cabal-v0")}
        for name in ("scripted", "pretrained"):
            self._singles[name] = gym.make("clockwork_rl/AirPirates-v0", opponents=name)
        for single in self._singles.values():
            single.reset(seed=0)
        self._rng, self._marks = random.Random(0), []

    def __call__(self, progress: training.Progress) -> None:
        self._marks.append((progress.steps, time.perf_counter()))
        if len(self._marks) == UNTIMED_UPDATES + TIMED_UPDATES:
            (first, started), (last, ended) = self._marks[UNTIMED_UPDATES - 1], self._marks[-1]
            print((last - first) / (ended - started), flush=True)
            while (name := sys.stdin.readline().strip()) in self._singles:
                print(random_play(self._singles[name], self._rng), flush=True)
            if not name:
                sys.exit()
            self._marks.clear()


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as out:
        training.train(sys.argv[1], out=out, settings=json.loads(sys.argv[2]), on_progress=Turns())
