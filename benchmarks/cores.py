"""What a second core gives, and this checkout against an earlier commit. Run it on an idle machine, under Linux.

python benchmarks/cores.py training|threads|versions|compiling|release
"""

import io
import itertools
import json
import operator
import os
import statistics
import subprocess
import sys
import tarfile
import tempfile
import time
from collections import defaultdict
from concurrent.futures import ThreadPoolExecutor
from contextlib import ExitStack, suppress
from pathlib import Path
from subprocess import PIPE
from typing import Any

from clockwork_rl import envs
from clockwork_rl.evaluation.reports.provenance import hardware
from clockwork_rl.training.runs.machine import fit_to_machine, overlaps, settle_workers, torch_threads
from clockwork_rl.training.runs.request import RunRequest
from clockwork_rl.training.speed import learning
from clockwork_rl.training.speed.stepping import batch_work
from clockwork_rl.training.speed.suite import CONNECT_FOUR
from clockwork_rl.training.speed.timing import Work, rates, samples, speedup, summary

ROOT, RELEASE, TURNS = Path(__file__).parents[1], "112609c", 45
PROBED, TRAINING_SEEDS = ("ppo", "cartpole", "cabal", "scripted", "pretrained"), (1, 2, 3)
TRAINED = ("cabal", "air-pirates", "thunderstone", "fleet")
FAMILIES = (
    ("thunderstone", "thunderstone-v1", "barricades"),
    ("fleet", "fleet-v1"),
    ("fleet-campaign", "fleet-campaign-v1"),
)
FIRST_STEP = """
import sys
from clockwork_rl import envs
batch = envs.make_batch(sys.argv[1], 4, seed=0)
batch.observe(), batch.step(batch.action_masks().argmax(axis=1))
"""
MODELLED_CORES, MODEL_SECONDS = (8, 32), 25
# Enough steps that no probe reaches the end of its run between turns.
FLAT = {"ppo.optimizer": "adam", "steps": 100_000_000, "evaluation": {"checkpoints": 1, "selection_games": 8}}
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
        recipe = fit_to_machine(RunRequest.of(game).load())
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
        measured = learning.by_cores(envs.find_game(game), [2], control=True)
        how = {"game": game, "precision": recipe.precision, "overlap": overlaps(recipe, 2)}
        rows.append(how | {"by_cores": measured, "fixed": fixed, "model": modelled})
    return {"rows": rows, "custom": custom_network()}


def custom_network() -> dict[str, Any]:
    with tempfile.TemporaryDirectory() as folder, torch_threads(1):
        Path(folder, "net.py").write_text(NET)
        networks = {"built-in": {"shared": [96, 96]}, "custom": {"custom": f"{folder}/net.py:Net", "standardise": True}}
        recipe = RunRequest.of("cabal").load()
        recipes = {
            name: recipe.model_copy(update={"network": recipe.network.parse(table, name)})
            for name, table in networks.items()
        }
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


def versions() -> dict[str, Any]:
    """Stepping 1,024 slots on one thread, by turns."""
    rows = []
    for family in FAMILIES:
        timed = samples({name: batch_work(envs.find_game(name), 1024, 1) for name in family}, 0.05, rounds=45)
        rows += [
            {"game": name, "base": family[0], **summary(taken), "of_base": speedup(taken, timed[family[0]])}
            for name, taken in timed.items()
        ]
    return {"rows": rows}


def compiling() -> dict[str, Any]:
    """The seconds that a new process with an empty cache takes to observe and step once. Both versions run at once."""

    def seconds(name: str) -> float:
        with tempfile.TemporaryDirectory() as folder:
            return _run(["-c", FIRST_STEP, name], {"NUMBA_CACHE_DIR": folder}, folder)[1]

    with ThreadPoolExecutor(2) as pool:
        return {
            "seconds": {
                name: one
                for family in FAMILIES
                for name, one in zip(family, pool.map(seconds, family[:2]), strict=False)
            }
        }


def release() -> dict[str, Any]:
    """Each figure is a median, of processes that take turns."""
    with tempfile.TemporaryDirectory() as folder:
        archive = subprocess.run(["git", "archive", RELEASE], cwd=ROOT, capture_output=True, check=True).stdout
        with tarfile.open(fileobj=io.BytesIO(archive)) as files:
            files.extractall(f"{folder}/old/clockwork_rl", filter="data")
        places = {RELEASE: {"PYTHONPATH": f"{folder}/old", "NUMBA_CACHE_DIR": f"{folder}/cache"}, "now": {}}
        measured = _probe_by_turns(places, f"{folder}/old/clockwork_rl/configs/cabal.toml", folder)
        for seed in TRAINING_SEEDS:
            for name, variables in places.items():
                train = ["-m", "clockwork_rl.cli", "train", "cabal", f"--seed={seed}", "--json"]
                printed, seconds, memory = _run(train, variables, folder)
                wins = json.loads(printed)["results"][0]["win_rate"]
                for key, value in {"train_seconds": seconds, "train_mib": memory, "train_wins": wins}.items():
                    measured[name][key].append(value)
        league = ["-m", "clockwork_rl.cli", "train", "air-pirates", "--steps=2e6"]
        league_mib = _run(league, {}, folder)[2]
    then, now = ({key: statistics.median(taken) for key, taken in one.items()} for one in measured.values())
    ratios = {key: speedup(measured["now"][key], measured[RELEASE][key]) for key in now}
    return {"release": RELEASE, "then": then, "now": now, "ratios": ratios, "air_pirates_mib": league_mib}


def _probe_by_turns(places: dict[str, dict[str, str]], recipe: str, folder: str) -> dict[str, dict[str, list[float]]]:
    """Keep a probe.py running with each set of environment variables, and time each work in one after the other."""
    command = [sys.executable, ROOT / "benchmarks/probe.py", recipe, json.dumps(FLAT)]
    measured, probes = {name: defaultdict(list) for name in places}, {}
    with ExitStack() as stack:
        for name, variables in places.items():
            probe: Any = subprocess.Popen(command, 0, cwd=folder, env=os.environ | variables, stdin=PIPE, stdout=PIPE)
            probes[name] = stack.enter_context(probe)
            probe.stdout.readline()  # it has compiled
        for _turn, work, name in itertools.product(range(TURNS), PROBED, places):
            probes[name].stdin.write(f"{work}\n".encode())
            measured[name][work].append(float(probes[name].stdout.readline()))
    return dict(measured)


def _run(arguments: list[Any], variables: dict[str, str], folder: str) -> tuple[bytes, float, float]:
    """Return what Python prints, its seconds, and the peak of its and its workers' resident memory in MiB."""
    started, peak = time.perf_counter(), 0.0
    with subprocess.Popen([sys.executable, *arguments], cwd=folder, env=os.environ | variables, stdout=PIPE) as process:
        while process.poll() is None:
            with suppress(OSError):
                workers = Path(f"/proc/{process.pid}/task/{process.pid}/children").read_text().split()
                pages = sum(int(Path(f"/proc/{one}/statm").read_text().split()[1]) for one in [process.pid, *workers])
                peak = max(peak, pages * os.sysconf("SC_PAGE_SIZE") / 2**20)
            time.sleep(0.25)
        if process.returncode:
            raise SystemExit(f"{arguments} failed.")
        return process.communicate()[0], time.perf_counter() - started, peak


if __name__ == "__main__":
    parts = {"training": training, "threads": threads, "versions": versions, "compiling": compiling, "release": release}
    if sys.argv[1:] not in ([name] for name in parts):
        raise SystemExit(__doc__)
    print(json.dumps({"hardware": hardware(), **parts[sys.argv[1]]()}, indent=2))
