"""`clockwork sweep`."""

from pathlib import Path
from typing import Annotated

import typer

from ..arguments import AsJson, Cores, Overwrite, RayAddress, Trust, optional_value
from ..command import SOME_FAILED
from ..terminal import job_progress, print_result, report_line


def sweep(
    file: Annotated[
        Path, typer.Argument(metavar="SWEEP.toml", help="A file with the recipe, the seeds and the settings to try.")
    ],
    out: Annotated[
        Path | None,
        typer.Option(metavar="DIR", help="The folder for the runs and the report. [default: runs/sweep-NAME]"),
    ] = None,
    ray: RayAddress = None,
    cores: Cores = None,
    overwrite: Overwrite = False,
    trust: Trust = False,
    as_json: AsJson = False,
) -> None:
    """Train with many settings and seeds, and compare the settings.

    The settings come from a grid, or from a search of ranges. To resume a stopped sweep, repeat the command.

    Example: clockwork sweep rates.toml --out runs/rates
    """
    from ... import training

    with job_progress("Sweeping") as report:
        count = optional_value(cores)
        result = training.sweep(file, out=out, ray=ray, cores=count, overwrite=overwrite, on_progress=report)
    winner = [f"The winner's recipe is {result.best_recipe}"] if result.best_recipe else []
    print_result(result, as_json, "", *report_line(result.folder), *winner)
    if result.failed:
        raise typer.Exit(SOME_FAILED)
