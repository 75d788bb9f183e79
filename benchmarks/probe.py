"""Steps a second through the public interface alone, so that cores.py can run this under any release.

python benchmarks/probe.py RECIPE SETTINGS_AS_JSON
"""

import json
import random
import sys
import tempfile
import time

import gymnasium as gym

from clockwork_rl import training


def random_play(env: gym.Env, seconds: float) -> float:
    rng, steps, started = random.Random(0), 0, time.perf_counter()
    while time.perf_counter() - started < seconds:
        done, info = False, env.reset()[1]
        while not done:
            legal = info["action_mask"].nonzero()[0].tolist() if info else [0, 1]
            *_, terminated, truncated, info = env.step(rng.choice(legal))
            done, steps = terminated or truncated, steps + 1
    return steps / (time.perf_counter() - started)


def learning(recipe: str, settings: dict[str, object]) -> float:
    """The first updates and the last, which ends in a checkpoint, are left out."""
    marks = []
    with tempfile.TemporaryDirectory() as out:
        training.train(
            recipe, out=out, settings=settings, on_progress=lambda at: marks.append((at.steps, time.perf_counter()))
        )
    (first, started), (last, ended) = marks[5], marks[-2]
    return (last - first) / (ended - started)


if __name__ == "__main__":
    singles = {"cartpole": gym.make("CartPole-v1"), "cabal": gym.make("clockwork_rl/Cabal-v0")}
    singles |= {name: gym.make("clockwork_rl/AirPirates-v0", opponents=name) for name in ("scripted", "pretrained")}
    for single in singles.values():
        single.reset(seed=0)
        random_play(single, 0.01)  # compiles
    turns = [{name: random_play(single, 0.15) for name, single in singles.items()} for _ in range(5)]
    medians = {name: sorted(turn[name] for turn in turns)[2] for name in singles}
    print(json.dumps(medians | {"ppo": learning(sys.argv[1], json.loads(sys.argv[2]))}))
