"""`clockwork sweep`."""

from pathlib import Path
from typing import Annotated

import typer

from ..arguments import AsJson, RayAddress, value_of
from ..tables import print_table
from ..terminal import print_json, print_prose, printable, progress_bar, tell

SOME_FAILED = 1


def sweep(
    file: Annotated[Path, typer.Argument(metavar="SWEEP.toml")],
    out: Annotated[Path | None, typer.Option(metavar="DIR", help="[default: runs/sweep-NAME]")] = None,
    ray: RayAddress = None,
    cores: Annotated[str | None, typer.Option(metavar="N", help="To share among local jobs. [default: all]")] = None,
    as_json: AsJson = False,
) -> None:
    """Train a recipe over a grid of settings and seeds, and compare them. Run it again for what is missing."""
    from ... import training
    from ...training.sweeps import tables

    try:
        with progress_bar("Sweeping") as show:

            def report(ended: int, total: int, news: str) -> None:
                tell(printable(f"[{ended}/{total}] {news}"))
                show(ended, total)

            result = training.sweep(
                file, out=out, ray=ray, cores=None if cores is None else value_of(cores), on_progress=report
            )
    except KeyboardInterrupt as stop:
        stop.add_note("The same command runs what is missing.")
        raise
    if as_json:
        print_json(result.to_dict())
    else:
        print_prose(tables.headline(result))
        for table in tables.tables(result):
            print_table(table.header, table.rows)
        print_prose("", *map(printable, tables.findings(result)), f"The report is {result.folder / 'report.html'}")
    if result.failed:
        raise typer.Exit(SOME_FAILED)
