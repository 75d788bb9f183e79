"""`clockwork train`."""

import shlex
import sys
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Any

import typer

from ..arguments import AsJson, Overwrite, Trust, assignments
from ..terminal import progress_bar, tell
from .evaluate import print_evaluation

if TYPE_CHECKING:
    from ...training import Progress, Run


RunFolder = Annotated[
    Path | None, typer.Option("--out", metavar="DIR", help="The run folder. [default: a new one in `runs/`]")
]
RunSeed = Annotated[str | None, typer.Option("--seed", metavar="N", help="The random seed. [default: the recipe's]")]
Steps = Annotated[
    str | None,
    typer.Option("--steps", metavar="N", help="The number of steps to train, such as 2e7. [default: the recipe's]"),
]
Settings = Annotated[
    list[str] | None,
    typer.Option("--set", metavar="KEY=VALUE", help="Override a key of the recipe, as in ppo.gamma=0.99. Repeatable."),
]
Resume = Annotated[
    bool, typer.Option("--resume", help="Resume from the last checkpoint. Add --steps to change the run's length.")
]


def train(
    recipe: Annotated[
        str,
        typer.Argument(
            metavar="GAME|RECIPE.toml",
            help="A game's name or file.py:name, for its default recipe. Or a shipped recipe's name, or a recipe file.",
        ),
    ],
    out: RunFolder = None,
    seed: RunSeed = None,
    steps: Steps = None,
    settings: Settings = None,
    resume: Resume = False,
    overwrite: Overwrite = False,
    trust: Trust = False,
    as_json: AsJson = False,
) -> None:
    """Train an agent with PPO, and compare it with the baselines.

    A recipe is a TOML file with a game and its training settings. The agent and its metrics are saved in a run folder.

    Example: clockwork train cabal --seed 1 --set ppo.gamma=0.999
    """
    from ... import training

    run = train_with_progress(
        ["train", recipe, *override_flags(settings, seed, steps)], training.train, recipe, out=out,
        settings=overrides(settings, seed, steps), resume=resume, overwrite=overwrite,
    )  # fmt: skip
    print_run(run, as_json)


def overrides(settings: list[str] | None, seed: str | None, steps: str | None) -> dict[str, Any]:
    numbers = [f"{key}={text}" for key, text in (("seed", seed), ("steps", steps)) if text is not None]
    return assignments([*(settings or []), *numbers])


def override_flags(settings: list[str] | None, seed: str | None, steps: str | None) -> list[str]:
    """The command that goes on with a stopped run repeats these, since they may name the user's Python files."""
    given = [*(("--set", setting) for setting in settings or []), ("--seed", seed), ("--steps", steps)]
    return [word for flag, text in given if text is not None for word in (flag, text)]


def print_run(run: "Run", as_json: bool) -> None:
    from ...training.recipes import game_in

    print_evaluation(run.evaluation, game_in(run.recipe_file), as_json)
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
                    for note in progress.run.notes:
                        tell(note)
                show(progress.steps, progress.total_steps, _score(progress.win_rate, progress.mean_return))
                score = _score(progress.selection_win_rate, progress.selection_return)
                if score and not sys.stderr.isatty():
                    tell(f"{progress.steps:>13,} steps: {score} on selection deals")

            return trainer(*arguments, on_progress=report, **options)
    except (KeyboardInterrupt, OSError) as stop:
        if folders:
            command = ["clockwork", *command, "--out", str(folders[0]), "--resume", *["--trust"] * is_trusted()]
            stop.add_note(f"To resume: {shlex.join(command)}")
        raise


def _score(win_rate: float | None, mean_return: float | None) -> str:
    if mean_return is not None:
        return f"mean return {mean_return:+.4f}"
    return "" if win_rate is None else f"win rate {win_rate:.1%}"
