"""Trains the benchmark's reference algorithms, or writes the leaderboard of all the references that ship.

python benchmarks/leaderboard.py small|full|show FOLDER
"""

import shutil
import sys
from pathlib import Path

from clockwork_rl import training
from clockwork_rl.envs.support import write_file
from clockwork_rl.evaluation.reports import png, write_json
from clockwork_rl.training.benchmark.plots import figures
from clockwork_rl.training.benchmark.report import markdown, paper_table
from clockwork_rl.training.benchmark.runs import REFERENCES

ENTRIES = {"small": (["ppo", "ppo-memory", "maskable-ppo", "dqn"], 5), "full": (["ppo"], 3)}


def train(budget: str, folder: Path) -> None:
    algorithms, seeds = ENTRIES[budget]
    result = training.compare(algorithms, budget=budget, seeds=seeds, out=folder, on_progress=print)
    if result.failed:
        raise SystemExit(str(result))
    shutil.copy(folder / "compare.json", REFERENCES / f"built-in-{budget}.json")


def show(folder: Path) -> None:
    for budget in ENTRIES:
        result = training.compare(budget=budget)
        write_json(folder / f"{budget}.json", result.to_dict())
        write_file(folder / f"{budget}.txt", markdown(paper_table(result)).replace(" (reference)", "") + "\n")
    for name, (_, figure) in figures(training.compare()).items():
        write_file(folder / f"{name}.png", png(figure))


if __name__ == "__main__":
    if len(sys.argv) != 3 or sys.argv[1] not in (*ENTRIES, "show"):
        raise SystemExit(__doc__)
    if sys.argv[1] == "show":
        show(Path(sys.argv[2]))
    else:
        train(sys.argv[1], Path(sys.argv[2]))
