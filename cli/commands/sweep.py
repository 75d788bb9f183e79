"""`clockwork sweep`."""

from pathlib import Path
from typing import Annotated

import typer

from ..arguments import AsJson, Overwrite, RayAddress, Trust, value_of
from ..terminal import print_json, print_summary, printable, progress_bar, tell

SOME_FAILED = 1


def sweep(
    file: Annotated[Path, typer.Argument(metavar="SWEEP.toml")],
    out: Annotated[Path | None, typer.Option(metavar="DIR", help="[default: runs/sweep-NAME]")] = None,
    ray: RayAddress = None,
    cores: Annotated[str | None, typer.Option(metavar="N", help="To share among local jobs. [default: all]")] = None,
    overwrite: Overwrite = False,
    trust: Trust = False,
    as_json: AsJson = False,
) -> None:
    """Train a recipe over a grid or ranges of settings, and compare them. Run it again for what is missing."""
    from ... import training

    try:
        with progress_bar("Sweeping") as show:

            def report(ended: int, total: int, news: str) -> None:
                tell(printable(f"[{ended}/{total}] {news}"))
                show(ended, total)

            count = None if cores is None else value_of(cores)
            result = training.sweep(file, out=out, ray=ray, cores=count, overwrite=overwrite, on_progress=report)
    except KeyboardInterrupt as stop:
        stop.add_note("The same command runs what is missing.")
        raise
    if as_json:
        print_json(result.to_dict())
    else:
        print_summary(result.summarise())
        print(f"\nThe report is {result.folder / 'report.html'}")
        if result.best_recipe:
            print(f"The winner's recipe is {result.best_recipe}")
    if result.failed:
        raise typer.Exit(SOME_FAILED)
