"""`clockwork train`."""

import shlex
import sys
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Any

import typer

from ..arguments import AsJson, Trust, assignments
from ..terminal import progress_bar, tell
from .evaluate import print_evaluation

if TYPE_CHECKING:
    from ...training import Progress, Run


RunFolder = Annotated[Path | None, typer.Option("--out", metavar="DIR", help="The run folder. [default: in runs/]")]
RunSeed = Annotated[str | None, typer.Option("--seed", metavar="N", help="Replaces the recipe's seed.")]
Steps = Annotated[str | None, typer.Option("--steps", metavar="N", help="Replaces the recipe's steps.")]
Settings = Annotated[
    list[str] | None, typer.Option("--set", metavar="KEY=VALUE", help="Replaces a setting, as in ppo.gamma=0.99.")
]
Resume = Annotated[
    bool, typer.Option("--resume", help="Go on from the last checkpoint; with more --steps, extend the run.")
]


def train(
    recipe: Annotated[
        str, typer.Argument(metavar="GAME|RECIPE.toml", help="A game, file.py:name, a shipped recipe or a recipe file.")
    ],
    out: RunFolder = None,
    seed: RunSeed = None,
    steps: Steps = None,
    settings: Settings = None,
    resume: Resume = False,
    trust: Trust = False,
    as_json: AsJson = False,
) -> None:
    """Train a PPO agent, and print its win rate beside the baselines'."""
    from ... import training

    run = train_with_progress(
        ["train", recipe], training.train, recipe, out=out, settings=overrides(settings, seed, steps), resume=resume
    )
    print_run(run, as_json)


def overrides(settings: list[str] | None, seed: str | None, steps: str | None) -> dict[str, Any]:
    numbers = [f"{key}={text}" for key, text in (("seed", seed), ("steps", steps)) if text is not None]
    return assignments([*(settings or []), *numbers])


def print_run(run: "Run", as_json: bool) -> None:
    from ...training.runs import load_recipe

    print_evaluation(run.evaluation, load_recipe(run.recipe_file).game, as_json)
    if not as_json:
        print(f"\nThe agent and its learning curve are in {run.folder}")


def train_with_progress(command: list[str], trainer: Any, /, *arguments: Any, **options: Any) -> "Run":
    """Call `trainer` under a progress bar. If it is stopped, say how to go on with `command`."""
    from ...agents import is_trusted

    folders: list[Path] = []
    try:
        with progress_bar("Training") as show:

            def report(progress: "Progress") -> None:
                if progress.run.folder not in folders:
                    folders.append(progress.run.folder)
                    if options["resume"] and len(folders) == 1:
                        tell(f"Resuming with the recipe in {progress.run.recipe_file}")
                    tell(f"Training for {progress.total_steps:,} steps in {progress.run.folder}")
                note = "" if progress.win_rate is None else f"win rate {progress.win_rate:.1%}"
                show(progress.steps, progress.total_steps, note)
                if progress.selection_win_rate is not None and not sys.stderr.isatty():
                    tell(f"{progress.steps:>13,} steps: win rate {progress.selection_win_rate:.1%} on selection deals")

            return trainer(*arguments, on_progress=report, **options)
    except (KeyboardInterrupt, OSError) as stop:
        if folders:
            command = ["clockwork", *command, "--out", str(folders[0]), "--resume", *["--trust"] * is_trusted()]
            stop.add_note(f"To go on: {shlex.join(command)}")
        raise
