"""What is kept of one algorithm's run on one task, and the runs that ship as references."""

import dataclasses
from dataclasses import dataclass
from pathlib import Path
from typing import Any, NamedTuple

from ...envs.support import check_format, read_json
from ...evaluation.reports import MAX_REPORT_BYTES
from .tasks import EVALUATION_SEED, VERSION

FORMAT_VERSION = 1  # of compare.json, and of a job's file
REFERENCES = Path(__file__).with_name("references")
CHECKPOINTS = (1 / 16, 1 / 8, 1 / 4, 1 / 2)  # shares of the budget. The final agent is scored too


class CurvePoint(NamedTuple):
    steps: int
    seconds: float  # of processor time in training, without the evaluations
    result: float  # in the task's own measure
    score: float


@dataclass(frozen=True)
class TaskRun:
    """One seed of one algorithm on one task. If it failed it has an `error`, and no `curve`."""

    algorithm: str
    digest: str  # of the algorithm's code
    task: str
    seed: int
    budget: int
    deals: int = EVALUATION_SEED  # the seed of the evaluation's deals
    curve: tuple[CurvePoint, ...] = ()  # the last point is the final agent's
    illegal_actions: int = 0  # in training
    stopped: bool = False  # it asked for a step past its budget
    hardware: str = ""
    error: str | None = None
    reference: bool = False  # it shipped with the package, and was not made by this comparison

    def to_dict(self) -> dict[str, Any]:
        return dataclasses.asdict(self) | {"curve": [point._asdict() for point in self.curve]}

    @classmethod
    def from_dict(cls, data: dict[str, Any]) -> "TaskRun":
        return dataclasses.replace(cls(**data), curve=tuple(CurvePoint(**point) for point in data["curve"]))


def read_stored(path: Path, kind: str) -> dict[str, Any]:
    stored = read_json(path, kind, MAX_REPORT_BYTES)
    check_format(f"The {kind} {path}", stored.get("format"), FORMAT_VERSION)
    return stored


def reference_runs(budget: str) -> list[TaskRun]:
    """Return the runs of each compare.json in references/ for this budget. The first file with a name keeps it."""
    runs: list[TaskRun] = []
    for path in sorted(REFERENCES.glob("*.json"), key=lambda path: (not path.stem.startswith("built-in"), path)):
        report, taken = read_stored(path, "comparison"), {run.algorithm for run in runs}
        if (report["benchmark"], report["budget"]) == (VERSION, budget):
            new = (run for run in report["runs"] if run["algorithm"] not in taken)
            runs += [TaskRun.from_dict(run | {"reference": True}) for run in new]
    return runs
