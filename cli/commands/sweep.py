"""`clockwork sweep`."""

from pathlib import Path
from typing import Annotated

import typer

from ..arguments import AsJson, Cores, Overwrite, RayAddress, Trust, optional_value
from ..terminal import job_progress, print_json, print_summary

SOME_FAILED = 1


def sweep(
    file: Annotated[Path, typer.Argument(metavar="SWEEP.toml")],
    out: Annotated[Path | None, typer.Option(metavar="DIR", help="[default: runs/sweep-NAME]")] = None,
    ray: RayAddress = None,
    cores: Cores = None,
    overwrite: Overwrite = False,
    trust: Trust = False,
    as_json: AsJson = False,
) -> None:
    """Train a recipe over a grid or ranges of settings, and compare them. Run it again for what is missing."""
    from ... import training

    with job_progress("Sweeping") as report:
        count = optional_value(cores)
        result = training.sweep(file, out=out, ray=ray, cores=count, overwrite=overwrite, on_progress=report)
    if as_json:
        print_json(result.to_dict())
    else:
        print_summary(result.summarise())
        print(f"\nThe report is {result.folder / 'report.html'}")
        if result.best_recipe:
            print(f"The winner's recipe is {result.best_recipe}")
    if result.failed:
        raise typer.Exit(SOME_FAILED)
