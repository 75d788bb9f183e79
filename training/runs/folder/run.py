"""`Run`: the files of one training run, and what they say."""

import hashlib
import json
from contextlib import suppress
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Any

from ....agents import BEST_AGENT, is_zip, split_name
from ....envs.core import InputError
from ....envs.support import read_json
from ....evaluation.matches import Evaluation
from ....evaluation.reports import RUN_FACTS, Summary, TextTable, fragment, percent, percent_range, signed_range
from ...migrations.run_format_1 import evaluation_notes, training_of, upgraded_facts
from .notes import algorithm_notes, failure_note, training_notes

WARM_START, TARGET = "warm-start", "target.safetensors"  # the second learner of `exploit`, and whom it plays
DEFAULTS = "default-components.toml"
EXTENDED_FROM = "extended_from"  # in run.json: the steps behind evaluation.json, while the run goes on beyond them


@dataclass(frozen=True)
class Run:
    """The files of one training run. It can be passed wherever a path or an agent is expected.

    Attributes:
        folder: The run folder. `Run(Path("runs/cabal-1"))` opens an earlier one.
        best: The agent file of the checkpoint that did best on the selection deals, the run's validation games.
        last: The agent file of the latest checkpoint.
        checkpoints: The agent file of every checkpoint so far, oldest first.
        evaluation: The final `Evaluation` of those two. It raises `InputError` if the run has never finished.
            While a run is being extended, it is the earlier one, with a note that says so.
        notes: Sentences that name your own algorithm, a start agent, a teacher, shaping, and a reported opponent that
            is not held out.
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

    def __post_init__(self) -> None:
        object.__setattr__(self, "folder", Path(self.folder))

    @property
    def recipe_file(self) -> Path:
        return self.folder / "recipe.toml"

    @property
    def facts_file(self) -> Path:
        """Written first: it is what makes a folder a run."""
        return self.folder / RUN_FACTS

    @property
    def facts(self) -> dict[str, Any]:
        return upgraded_facts(read_json(self.facts_file, "run record"), self.folder)

    @property
    def defaults_file(self) -> Path:
        """The game's default components on the day that the run began."""
        return self.folder / DEFAULTS

    @property
    def finished(self) -> bool:
        return self.evaluation_file.exists() and EXTENDED_FROM not in self.facts

    @property
    def is_exploit(self) -> bool:
        return self.facts.get("command") == "exploit"

    @property
    def has_stakes(self) -> bool:
        """Whether the game pays by more than its result. The metrics tell, without loading a user's game."""
        with suppress(OSError), self.metrics.open("rb") as file:
            return b",selection_return" in file.readline(1024)
        return False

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
    def logs(self) -> Path:
        """Where the formats that `logger` names write."""
        return self.folder / "logs"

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
        suffix = ".zip" if is_zip(Path(split_name(agent).core)) else ".safetensors"
        return self.folder / "agents" / f"{hashlib.sha256(agent.encode()).hexdigest()[:12]}{suffix}"

    @property
    def evaluation(self) -> Evaluation:
        """The final evaluation: the best agent, then the last."""
        try:
            evaluation = Evaluation.from_dict(json.loads(self.evaluation_file.read_text(encoding="utf-8")))
        except (OSError, ValueError, KeyError, TypeError):
            raise InputError(f"{self.folder} has no readable evaluation. Finish it with --resume.") from None
        notes = list(evaluation.notes)
        with suppress(InputError, LookupError, TypeError, ValueError, AttributeError):  # it stands without them
            if "training" not in (facts := self.facts):
                notes += evaluation_notes(self, evaluation)
            if EXTENDED_FROM in facts:
                notes.append(f"This evaluation is from step {facts[EXTENDED_FROM]:,}. Finish the run with --resume.")
        return replace(evaluation, notes=notes)

    def response_notes(self, facts: dict[str, Any], tried: list[dict[str, Any]], evaluation: Evaluation) -> list[str]:
        """Return the notes for the pick of `exploit`. `facts` are those of its first learner."""
        if any(one["picked"] and one["start"] == "target" for one in tried):
            facts = facts | {"start": evaluation.against, "teacher": None, "shaping": []}
        return [*filter(None, [failure_note(evaluation, self.has_stakes)]), *training_notes(facts)]

    @property
    def notes(self) -> list[str]:
        if "training" in (facts := self.facts):
            return [*algorithm_notes(facts), *training_notes(facts["training"]), *facts.get("notes", [])]
        return training_notes(training_of(self, self.evaluation.against if self.finished else None))

    @property
    def has_curve(self) -> bool:
        return self.learning_curve.is_file() and not self.learning_curve.is_symlink()

    def summary(self) -> dict[str, Any]:
        """Return the main facts as JSON values, with None for whatever an unfinished or damaged run lacks."""
        facts, result = {}, None
        with suppress(InputError, IndexError):
            facts = self.facts
            evaluation = self.evaluation
            best = evaluation.results[0]
            result = {
                "win_rate": best.win_rate,
                "ci95": best.ci95,
                "mean_return": best.mean_return,
                "return_ci95": best.return_ci95,
                "measure": "mean_return" if self.has_stakes else "win_rate",
                "games": evaluation.games,
                "against": evaluation.against,
                "notes": evaluation.notes,
            }
        return {key: facts.get(key) for key in ("game", "seed", "steps")} | {
            "result": result,
            "has_curve": self.has_curve,
        }

    def summarise_responses(self) -> Summary:
        def ordered(wins: str, mean_return: str) -> list[str]:
            return [mean_return, wins] if self.has_stakes else [wins, mean_return]

        rows = [
            ["{start} weights, {checkpoint} checkpoint, {policy}".format(**one),
             *ordered(percent(one["win_rate"]), f"{one['mean_return']:+.4f}"), "best" * one["picked"]]
            for one in self.responses
        ]  # fmt: skip
        table = TextTable("Responses", ["From", *ordered("Wins", "Mean return"), "Kept as"], rows)
        best = (evaluation := self.evaluation).results[0]
        spread = f" ({signed_range(best.return_ci95)})" if best.return_ci95 else ""
        first, second = ordered(
            f"wins {percent(best.win_rate)} ({percent_range(best.ci95)})",
            f"has a mean return of {best.mean_return:+.4f}{spread}",
        )
        verdict = " It failed, since a baseline does better." if failure_note(evaluation, self.has_stakes) else ""
        found = f"On new deals the best response {first}, and {second}.{verdict}"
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
