"""`clockwork serve`."""

import importlib.util
from pathlib import Path
from typing import Annotated

import typer

from ..arguments import Trust, value_of


def serve(
    games: Annotated[
        list[str] | None, typer.Argument(metavar="[GAME]...", help="Offer only these. [default: the built-in games]")
    ] = None,
    agents: Annotated[
        list[str] | None,
        typer.Option("--agent", metavar="AGENT", help="Offer it beside the built-in ones; repeatable."),
    ] = None,
    records: Annotated[
        list[Path] | None, typer.Option(metavar="FILE|DIR", help="Offer these records; repeatable.")
    ] = None,
    runs: Annotated[Path | None, typer.Option(metavar="DIR", help="List the runs in it. [default: runs]")] = None,
    components: Annotated[Path | None, typer.Option(metavar="FILE", help="For the one GAME given.")] = None,
    port: Annotated[str, typer.Option(metavar="N", help="0 takes any free one.")] = "8000",
    seed: Annotated[str | None, typer.Option(metavar="N", help="Fixes the deals. [default: new ones]")] = None,
    trust: Trust = False,
) -> None:
    """Play, watch and replay games in the browser. It listens on 127.0.0.1 only."""
    from ...envs.core.runtime import check_seed
    from ...envs.support import InputError, whole_number

    if not all(map(importlib.util.find_spec, ("fastapi", "uvicorn"))):
        raise InputError("serve needs FastAPI and uvicorn. In the checkout, install the extra: pip install '.[web]'.")
    from ..web.catalog import Catalog
    from ..web.server import run

    number = whole_number("The port", value_of(port), 0, 65_535)
    catalog = Catalog(games or [], agents or [], records or [], runs, components)
    run(catalog, number, None if seed is None else check_seed(value_of(seed)))
