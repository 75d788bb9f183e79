"""Measures what each task of the benchmark states: the results of `random`, `scripted` and its best known agent.

python benchmarks/tasks.py
"""

import json

from clockwork_rl import training
from clockwork_rl.evaluation.reports import hardware

if __name__ == "__main__":
    measured = {
        name: task.model_dump(include={"tests", "measure", "against", "games", "best_agent"})
        | {"random": task.result("random"), "scripted": task.result("scripted"), "best": task.result(task.best_agent)}
        for name, task in training.benchmark_tasks().items()
    }
    print(json.dumps({"hardware": hardware(), "tasks": measured}, indent=2))
