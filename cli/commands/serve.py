"""`clockwork serve`."""

from pathlib import Path
from typing import Annotated

import typer

from ..arguments import Trust, value_of


def serve(
    games: Annotated[
        list[str] | None, typer.Argument(metavar="[GAME]...", help="The games to offer. [default: the built-in ones]")
    ] = None,
    agents: Annotated[
        list[str] | None,
        typer.Option("--agent", metavar="AGENT", help="An agent to offer beside the built-in ones. Repeatable."),
    ] = None,
    records: Annotated[
        list[Path] | None, typer.Option(metavar="FILE|DIR", help="Game records to offer for replay. Repeatable.")
    ] = None,
    runs: Annotated[
        Path | None, typer.Option(metavar="DIR", help="The folder whose training runs are listed. [default: `runs`]")
    ] = None,
    components: Annotated[
        Path | None, typer.Option(metavar="FILE", help="A components file to play with. Requires exactly one GAME.")
    ] = None,
    port: Annotated[str, typer.Option(metavar="N", help="The port to listen on, or 0 for any free one.")] = "8000",
    seed: Annotated[str | None, typer.Option(metavar="N", help="The random seed. [default: a new one]")] = None,
    trust: Trust = False,
) -> None:
    """Play, watch and replay games in the browser.

    The server listens on 127.0.0.1 only. Requires the `web` extra.

    Example: clockwork serve --agent runs/cabal-1
    """
    from ...envs.core.runtime import check_seed
    from ...envs.support import require_extra, whole_number

    require_extra("web", "serve needs FastAPI and uvicorn", "fastapi", "uvicorn")
    from ..web.catalog import Catalog
    from ..web.server import run

    number = whole_number("The port", value_of(port), 0, 65_535)
    catalog = Catalog(games or [], agents or [], records or [], runs, components)
    run(catalog, number, None if seed is None else check_seed(value_of(seed)))
