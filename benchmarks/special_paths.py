"""How many times as fast each special path of the networks and PPO makes a default recipe or call. It needs two cores.

python benchmarks/special_paths.py [inputs] [loss] [numpy] [pairs] [sharing] [float32]
"""

import functools
import json
import statistics
import sys
import time
from collections.abc import Callable
from typing import Any
from unittest import mock

import gymnasium
import numpy as np

from clockwork_rl.agents.neural import inference, network
from clockwork_rl.evaluation.parallel import WorkerGroup, run_together
from clockwork_rl.evaluation.reports.provenance import hardware
from clockwork_rl.training.recipes.machine import fit_to_machine, torch_threads
from clockwork_rl.training.recipes.request import RunRequest
from clockwork_rl.training.runs.learner import Learner
from clockwork_rl.training.runs.pipeline import learner_for

Work = Callable[[], Any]
TURNS, WORKERS, UPDATES_TO_FILL_THE_LEAGUE = 25, 2, 16


def inputs(group: WorkerGroup, precision: str) -> tuple[Work, Work]:
    """Off, torch turns the observations into bfloat16."""
    learner = _learner("fleet", group, precision)

    def in_torch(observations: np.ndarray, _standardiser: object, out: Any) -> Any:
        return out.copy_(learner.network.inputs(observations))

    return learner.update, mock.patch.object(network, "write_bfloat16", in_torch)(learner.update)


def loss(group: WorkerGroup, precision: str) -> tuple[Work, Work]:
    """Off, `PPO.loss` counts as overridden, so autograd differentiates it."""
    learner = _learner("air-pirates-league", group, precision)
    plain = functools.partial(learner.model.loss)
    return learner.update, mock.patch.object(learner.model, "loss", plain)(learner.update)


def numpy(_group: WorkerGroup, _precision: str) -> tuple[Work, Work]:
    """Random moves in a single Air Pirates environment against `pretrained`. Off, its network runs in torch."""
    return _random_play(), mock.patch.object(inference, "has_hooks", bool)(_random_play())  # true of any modules


def pairs(group: WorkerGroup, precision: str) -> tuple[Work, Work]:
    """Off, the workers share each rollout and update."""
    return _learner("cabal", group, precision).update, _learner("cabal", group, precision, overlap=False).update


def sharing(group: WorkerGroup, precision: str) -> tuple[Work, Work]:
    """Off, the workers pair up."""
    shared, paired = (_learner("clockworks", group, precision, overlap=overlap) for overlap in (False, True))
    return shared.update, paired.update


PATHS = {"inputs": inputs, "loss": loss, "numpy": numpy, "pairs": pairs, "sharing": sharing}


def _learner(game: str, group: WorkerGroup, precision: str, **settings: Any) -> Learner:
    learner = learner_for(fit_to_machine(RunRequest.of(game, settings | {"precision": precision}).load()), None, group)
    for _ in range(UPDATES_TO_FILL_THE_LEAGUE if learner.league and learner.recipe.league.past_selves else 0):
        learner.update()
    return learner


def _random_play() -> Work:
    env, rng = gymnasium.make("clockwork_rl/AirPirates-v0", opponents="pretrained"), np.random.default_rng(0)

    def play() -> None:
        for seed in range(20):
            (_, info), ended = env.reset(seed=seed), [False]
            while not any(ended):
                legal = info["action_mask"].nonzero()[0]
                _, _, *ended, info = env.step(legal[int(rng.random() * len(legal))])

    return play


def speedup(group: WorkerGroup, path: str, precision: str) -> dict[str, Any]:
    """Time the path on and off by turns. The first turn compiles, and is left out."""
    with torch_threads(1):
        on, off = PATHS[path](group, precision)
        ratios = [_seconds(off) / _seconds(on) for _ in range(TURNS + 1)][1:]
    low, median, high = (round(ratio, 2) for ratio in statistics.quantiles(ratios))
    return {"speedup": median, "quartiles": [low, high]}


def _seconds(work: Work) -> float:
    started = time.perf_counter()
    work()
    return time.perf_counter() - started


if __name__ == "__main__":
    import special_paths  # by this name the other worker can import it too

    if set(sys.argv[1:]) - {*PATHS, "float32"}:
        raise SystemExit(__doc__)
    precision = "float32" if "float32" in sys.argv else "auto"
    found = {
        path: run_together(1 if path == "numpy" else WORKERS, special_paths.speedup, path, precision)
        for path in [path for path in PATHS if path in sys.argv] or PATHS
    }
    print(json.dumps({"hardware": hardware(), "precision": precision, **found}, indent=2))
