"""A run folder: its files, and claiming one."""

import hashlib
import itertools
import json
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from ...agents import BEST_AGENT, is_zip
from ...envs.core import InputError
from ...envs.support import PARTIAL_SUFFIX, read_json, user_path
from ..evaluation.evaluator import Evaluation
from ..reports import Summary, TextTable, percent, percent_range
from ..reports.folder import LOCK, RUN_FACTS, locked
from ..reports.pages import fragment

RUNS = Path("runs")


@dataclass(frozen=True)
class Run:
    """The files of one training run. It can be passed wherever a path or an agent is expected.

    Attributes:
        folder: The run folder. `Run(Path("runs/cabal-1"))` opens an earlier one.
        best: The agent file of the checkpoint that did best on the selection deals.
        last: The agent file of the latest checkpoint.
        checkpoints: The agent file of every checkpoint so far, oldest first.
        evaluation: The final `Evaluation` of those two. It raises `InputError` if the run has not finished.
        responses: For a run of `exploit`, each response that was tried: its `start`, `checkpoint` and `policy`, its
            `win_rate` and `mean_return` on the selection deals, and whether it was `picked`. Otherwise empty.
        metrics: A CSV file with a row for each update. `tensorboard` and `learning_curve` show the same.
        recipe_file: Every setting that the run used.

    Example:
        >>> from clockwork_rl import training
        >>> run = training.train("cabal", steps=4096, settings={"ppo.slots": 32, "evaluation.games": 100})
        >>> run.best.name, run.evaluation.games
        ('best.safetensors', 100)
    """

    folder: Path

    @property
    def recipe_file(self) -> Path:
        return self.folder / "recipe.toml"

    @property
    def facts_file(self) -> Path:
        """Written first: it is what makes a folder a run."""
        return self.folder / RUN_FACTS

    @property
    def checkpoint(self) -> Path:
        return self.folder / "checkpoint.safetensors"

    @property
    def best(self) -> Path:
        return self.folder / BEST_AGENT

    @property
    def last(self) -> Path:
        return self.folder / "last.safetensors"

    @property
    def checkpoints(self) -> list[Path]:
        return sorted(self.folder.glob("checkpoints/step-*.safetensors"))

    def checkpoint_agent(self, steps: int) -> Path:
        return self.folder / "checkpoints" / f"step-{steps:012d}.safetensors"  # padded, so that names sort by age

    @property
    def metrics(self) -> Path:
        return self.folder / "metrics.csv"

    @property
    def tensorboard(self) -> Path:
        return self.folder / "tensorboard"

    @property
    def learning_curve(self) -> Path:
        return self.folder / "learning-curve.png"

    @property
    def evaluation_file(self) -> Path:
        return self.folder / "evaluation.json"

    @property
    def responses_file(self) -> Path:
        return self.folder / "responses.json"

    @property
    def responses(self) -> list[dict[str, Any]]:
        return read_json(self.responses_file, "list of responses")["responses"] if self.responses_file.exists() else []

    def copy_of(self, agent: str) -> Path:
        """Where the run keeps the agent file that its recipe calls `agent`."""
        suffix = ".zip" if is_zip(Path(agent)) else ".safetensors"
        return self.folder / "agents" / f"{hashlib.sha256(agent.encode()).hexdigest()[:12]}{suffix}"

    @property
    def evaluation(self) -> Evaluation:
        """The final evaluation: the best agent, then the last."""
        try:
            return Evaluation.from_dict(json.loads(self.evaluation_file.read_text(encoding="utf-8")))
        except (OSError, ValueError, KeyError, TypeError):
            raise InputError(f"{self.folder} has no readable evaluation. Finish it with --resume.") from None

    @property
    def has_curve(self) -> bool:
        return self.learning_curve.is_file() and not self.learning_curve.is_symlink()

    def summary(self) -> dict[str, Any]:
        """Return the main facts as JSON values, with None for whatever an unfinished or damaged run lacks."""
        facts, result = {}, None
        with suppress(InputError, IndexError):
            facts = read_json(self.facts_file, "run record")
            evaluation = self.evaluation
            best = evaluation.results[0]
            result = {
                "win_rate": best.win_rate,
                "ci95": best.ci95,
                "games": evaluation.games,
                "against": evaluation.against,
            }
        return {key: facts.get(key) for key in ("game", "seed", "steps")} | {
            "result": result,
            "has_curve": self.has_curve,
        }

    def summarise_responses(self) -> Summary:
        rows = [
            ["{start} weights, {checkpoint} checkpoint, {policy}".format(**one), percent(one["win_rate"]),
             f"{one['mean_return']:+.4f}", "best" * one["picked"]]
            for one in self.responses
        ]  # fmt: skip
        best, table = (
            self.evaluation.results[0],
            TextTable("Responses", ["From", "Wins", "Mean return", "Kept as"], rows),
        )
        spread = " ({:+.4f} to {:+.4f})".format(*best.return_ci95) if best.return_ci95 else ""
        found = (
            f"On fresh deals the pick wins {percent(best.win_rate)} ({percent_range(best.ci95)}), "
            f"with a mean return of {best.mean_return:+.4f}{spread}."
        )
        return Summary("The responses that were tried, on selection deals", [table], [found])

    def _repr_html_(self) -> str:
        """Show the learning curve in a notebook, with the evaluation if there is one."""
        curve = {"The learning curve": self.learning_curve.read_bytes()} if self.has_curve else {}
        try:
            summary = self.evaluation.summarise()
        except InputError:
            summary = Summary("It has not finished", [])
        return fragment(summary._replace(headline=f"The run {self.folder}. {summary.headline}"), curve)

    def __fspath__(self) -> str:
        return str(self.folder)

    def __str__(self) -> str:
        return str(self.folder)


def find_runs(folder: Path, depth: int = 4) -> Iterator[Run]:
    """The runs at most `depth` folders down. Links are not followed."""
    with suppress(OSError):
        if Run(folder).facts_file.is_file():
            yield Run(folder)
        elif depth:
            for inner in sorted(path for path in folder.iterdir() if path.is_dir() and not path.is_symlink()):
                yield from find_runs(inner, depth - 1)


def new_default_folder(name: str) -> Path:
    """The first of runs/NAME-1, runs/NAME-2, ... above all that exist; created, so that no one else takes it."""
    for number in itertools.count(_last_number(name) + 1):
        folder = user_path(RUNS) / f"{name}-{number}"
        try:
            folder.mkdir(parents=True)
        except FileExistsError:
            if folder.parent.is_dir():
                continue
            break
        return folder
    raise InputError(f"{RUNS} is a file. Choose a folder with --out.")


def latest_default_folder(name: str) -> Path:
    if not (number := _last_number(name)):
        raise InputError(f"There is no {name} run in {RUNS}/ to resume. Name its folder with --out.")
    return user_path(RUNS) / f"{name}-{number}"


def _last_number(name: str) -> int:
    names = (path.name for path in user_path(RUNS).glob("*"))
    endings = (other.removeprefix(f"{name}-") for other in names if other.startswith(f"{name}-"))
    return max((int(ending) for ending in endings if ending.isdecimal()), default=0)


@contextmanager
def claim(folder: Path, resume: bool) -> Iterator[Run]:
    """Lock `folder` for one run, and refuse it if it holds anything else."""
    run = Run(folder)
    if folder.exists() and not folder.is_dir():
        raise InputError(f"{folder} is a file. Choose a folder for --out.")
    if resume and not folder.exists():
        raise InputError(f"There is no run to resume in {folder}. Check --out, or leave out --resume.")
    if not (folder / LOCK).exists():
        _check_contents(run, resume)  # before adding even the lock to a folder that is not ours
    with locked(folder):
        _check_contents(run, resume)
        for leftover in folder.rglob(f".*{PARTIAL_SUFFIX}"):
            leftover.unlink()
        yield run


def is_empty(folder: Path) -> bool:
    return all(path.name == LOCK or path.suffix == PARTIAL_SUFFIX for path in folder.glob("*"))


def _check_contents(run: Run, resume: bool) -> None:
    if run.facts_file.exists() and not resume:
        raise InputError(f"{run.folder} already holds a run. Add --resume, or choose another --out.")
    if not run.facts_file.exists() and not is_empty(run.folder):
        raise InputError(f"{run.folder} is not empty and holds no run. Choose a new or empty folder for --out.")
