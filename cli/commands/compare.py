"""`clockwork compare`."""

from pathlib import Path
from typing import Annotated

import typer

from ..arguments import AsJson, Cores, Overwrite, RayAddress, optional_value, value_of
from ..command import SOME_FAILED
from ..terminal import job_progress, print_result, report_line


def compare(
    algorithms: Annotated[
        list[str] | None,
        typer.Argument(
            metavar="[ALGORITHM]...",
            help="Each is `ppo`, `ppo-memory`, `maskable-ppo`, `dqn` or file.py:name. That names a Stable-Baselines3 "
            "class, or a function `(env, steps, seed)` that returns an agent.",
        ),
    ] = None,
    tasks: Annotated[str | None, typer.Option(metavar="A,B", help="Run only these tasks. [default: all]")] = None,
    budget: Annotated[
        str, typer.Option(metavar="small|full", help="Which of each task's two training budgets to use.")
    ] = "small",
    steps: Annotated[
        str | None,
        typer.Option(
            metavar="N",
            help="Train for this many steps instead. The scores are then not comparable with published ones.",
        ),
    ] = None,
    seeds: Annotated[str, typer.Option(metavar="N", help="The number of runs of each algorithm on each task.")] = "5",
    deals: Annotated[
        str,
        typer.Option(
            metavar="N", help="The seed of the evaluation games. Published scores use 0, so tune with another."
        ),
    ] = "0",
    out: Annotated[
        Path | None,
        typer.Option(metavar="DIR", help="The folder for the runs and the report. [default: runs/compare-NAME-DIGEST]"),
    ] = None,
    ray: RayAddress = None,
    cores: Cores = None,
    overwrite: Overwrite = False,
    as_json: AsJson = False,
) -> None:
    """Train algorithms on the benchmark's tasks, and compare them.

    With no ALGORITHM, it prints the reference results. To resume a stopped comparison, repeat the command.

    Example: clockwork compare mine.py:MyPPO --seeds 3
    """
    from ... import training

    with job_progress("Comparing") as report:
        result = training.compare(
            algorithms or [], tasks=tasks, budget=budget, steps=optional_value(steps), seeds=value_of(seeds),
            deals=value_of(deals), out=out, ray=ray, cores=optional_value(cores), overwrite=overwrite,
            on_progress=report,
        )  # fmt: skip
    print_result(result, as_json, *report_line(result.folder, ", beside the tables and figures for a paper."))
    if result.failed:
        raise typer.Exit(SOME_FAILED)
