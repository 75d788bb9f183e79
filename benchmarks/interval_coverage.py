"""Simulates how often the benchmark's intervals hold the truth.

python benchmarks/interval_coverage.py
"""

import json
from collections.abc import Callable

import numpy as np
from scipy.stats import trim_mean

from clockwork_rl import training
from clockwork_rl.evaluation.statistics import aggregate_iqm, probability_of_improvement, wilson_interval

STUDIES, SEED = 1000, 0
Draw = Callable[[int], np.ndarray]  # the scores of so many seeds


def populations(rng: np.random.Generator) -> dict[str, Draw]:
    """Each task's scores have the mean and spread of `ppo`'s reference runs."""
    scores = next(one for one in training.compare().algorithms if one.name == "ppo").scores
    mean, spread, tasks = scores.mean(axis=0), scores.std(axis=0, ddof=1), scores.shape[1]

    def normal(seeds: int) -> np.ndarray:
        return mean + spread * rng.normal(size=(seeds, tasks))

    return {
        "Normal": normal,
        "Skewed: exponential, to the left": lambda seeds: mean + spread * (1 - rng.exponential(size=(seeds, tasks))),
        "Normal, but one run in five scores 0": lambda seeds: normal(seeds) * (rng.random((seeds, tasks)) > 0.2),
        "Normal, on `cabal` alone": lambda seeds: normal(seeds)[:, :1],
        "Normal, on the two Air Pirates tasks": lambda seeds: normal(seeds)[:, 2:4],
    }


def coverage(draw: Draw, seeds: int) -> dict[str, object]:
    truth, held = trim_mean(draw(200_000), 0.25, axis=None), {"iqm": 0, "improvement": 0}
    for _ in range(STUDIES):
        first, second = draw(seeds), draw(seeds)
        for key, (low, high), value in (
            ("iqm", aggregate_iqm(first)[1], truth),
            ("improvement", probability_of_improvement(first, second)[1], 0.5),
        ):
            held[key] += bool(low <= value <= high)
    return {key: {"rate": count / STUDIES, "ci95": wilson_interval(count, STUDIES)} for key, count in held.items()}


if __name__ == "__main__":
    rows = [
        {"population": name, "seeds": seeds, **coverage(draw, seeds)}
        for name, draw in populations(np.random.default_rng(SEED)).items()
        for seeds in (3, 5)
    ]
    print(json.dumps({"studies": STUDIES, "seed": SEED, "rows": rows}, indent=2))
