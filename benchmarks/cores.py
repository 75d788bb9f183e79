"""What a second core or a GPU gives. Run it on an idle machine.

python benchmarks/cores.py training|threads|gpu
"""

import json
import operator
import sys
import tempfile
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path
from typing import Any

from clockwork_rl import envs
from clockwork_rl.evaluation.reports.provenance import hardware, versions
from clockwork_rl.training.recipes.machine import fit_to_machine, overlaps, settle_workers, torch_threads
from clockwork_rl.training.recipes.request import RunRequest
from clockwork_rl.training.speed import learning
from clockwork_rl.training.speed.stepping import batch_work
from clockwork_rl.training.speed.suite import CONNECT_FOUR
from clockwork_rl.training.speed.timing import Work, rates, samples, speedup

RECIPES = Path(__file__).with_name("recipes")
CABAL, THUNDERSTONE = str(RECIPES / "cabal-short.toml"), str(RECIPES / "thunderstone-gen1.toml")
TRAINED = {"cabal": CABAL, "air-pirates": "air-pirates-league", "thunderstone": THUNDERSTONE}  # a recipe for each
MODELLED_CORES, MODEL_SECONDS = (8, 32), 25
WITH_AND_WITHOUT_MEMORY = {"with": {}, "without": {"network.memory": 0}}
LARGE = {"network.shared": [512, 512, 512], "ppo.slots": 8192, "ppo.batch_size": 16_384}
NET = """
from torch import nn

class Net(nn.Module):
    def __init__(self, observation_size, action_count):
        super().__init__()
        self.body = nn.Sequential(nn.Linear(observation_size, 96), nn.ReLU(), nn.Linear(96, 96), nn.ReLU())
        self.policy, self.value = nn.Linear(96, action_count), nn.Linear(96, 1)

    def forward(self, observations):
        features = self.body(observations)
        return self.policy(features), self.value(features)
"""


def training() -> dict[str, Any]:
    rows = []
    for game in TRAINED:
        recipe = fit_to_machine(RunRequest.of(TRAINED[game]).load())
        smaller = recipe.ppo.model_copy(
            update={"slots": recipe.ppo.slots // 4, "batch_size": recipe.ppo.batch_size // 4}
        )
        timed = learning.timed_updates([recipe, recipe.model_copy(update={"ppo": smaller})], MODEL_SECONDS)
        # The quickest of each, since slow spells would swamp their difference.
        whole, quarter = ({part: min(taken) for part, taken in parts.items()} for parts in timed)
        # Each part's time is taken as a fixed cost, and a cost for each row that the workers share.
        shared = {part: max(whole[part] - quarter[part], 0) * 4 / 3 for part in ("rollout", "update")}
        modelled = {}
        for cores in MODELLED_CORES:
            workers = settle_workers(recipe, cores).worker_count
            ways = workers // 2 if (in_pairs := overlaps(recipe, workers)) else workers
            parts = [whole[part] - shared[part] * (1 - 1 / ways) for part in shared]
            modelled[cores] = (whole["rollout"] + whole["update"]) / (max(parts) if in_pairs else sum(parts))
        fixed = 1 - sum(shared.values()) / (whole["rollout"] + whole["update"])
        measured = learning.by_cores(TRAINED[game], [2], control=True)
        how = {"game": game, "precision": recipe.precision, "overlap": overlaps(recipe, 2)}
        rows.append(how | {"by_cores": measured, "fixed": fixed, "model": modelled})
    return {"rows": rows, "custom": custom_network(), "memory": memory()}


def custom_network() -> dict[str, Any]:
    with tempfile.TemporaryDirectory() as folder, torch_threads(1):
        Path(folder, "net.py").write_text(NET)
        networks = {"built-in": {"shared": [96, 96]}, "custom": {"custom": f"{folder}/net.py:Net", "standardise": True}}
        recipe = RunRequest.of(CABAL).load()
        recipes = {
            name: recipe.model_copy(update={"network": recipe.network.parse(table, name)})
            for name, table in networks.items()
        }
        return rates({name: learning.ppo_benchmark(fit_to_machine(one)) for name, one in recipes.items()}, 1)


def memory() -> dict[str, Any]:
    recipes = {
        name: RunRequest.of("clockworks-memory", given).load() for name, given in WITH_AND_WITHOUT_MEMORY.items()
    }
    with torch_threads(1):
        return rates({name: learning.ppo_benchmark(fit_to_machine(one)) for name, one in recipes.items()}, 1)


def threads() -> dict[str, Any]:
    rows = []
    for game in map(envs.find_game, [CONNECT_FOUR, *envs.game_names()]):
        row: dict[str, Any] = {"game": game.name}
        for slots in (1024, 16_384):
            works = {"one": batch_work(game, slots, 1), str(slots): batch_work(game, slots, 2)}
            if slots > 1024:
                works["separate"] = _side_by_side([batch_work(game, slots // 2, 1) for _ in range(2)])
            timed = samples(works, 0.1, rounds=15) if slots > 1024 else samples(works, 0.03, rounds=45)
            row |= {name: speedup(taken, timed["one"]) for name, taken in timed.items() if name != "one"}
        rows.append(row)
    return {"rows": rows}


def _side_by_side(works: list[Work]) -> Work:
    """Batches that share nothing, a thread each, which shows what the machine's second core is worth."""
    pool = ThreadPoolExecutor(len(works))
    return lambda: sum(pool.map(operator.call, works))


def gpu() -> dict[str, Any]:
    """One worker with its network on the GPU, and on one core of the same machine, by turns."""
    import torch

    rows = []
    for game, settings in [*((game, {}) for game in TRAINED), ("cabal", LARGE)]:
        recipes = {
            device: fit_to_machine(RunRequest.of(TRAINED[game], settings | {"device": device, "workers": 1}).load())
            for device in ("cpu", "cuda")
        }
        with torch_threads(1):
            timed = rates({device: learning.ppo_benchmark(recipe) for device, recipe in recipes.items()}, 1)
        by_device = {device: row | {"precision": recipes[device].precision} for device, row in timed.items()}
        rows.append({"game": game, "settings": settings, "seed": recipes["cpu"].seed, **by_device})
    return {"gpu": torch.cuda.get_device_name(), "versions": versions(), "rows": rows}


if __name__ == "__main__":
    parts = {"training": training, "threads": threads, "gpu": gpu}
    if sys.argv[1:] not in ([name] for name in parts):
        raise SystemExit(__doc__)
    print(json.dumps({"hardware": hardware(), **parts[sys.argv[1]]()}, indent=2))
