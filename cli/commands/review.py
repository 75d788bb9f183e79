"""`clockwork review`."""

from pathlib import Path
from typing import Annotated

import typer

from ..arguments import AsJson, Seed, Trust, value_of
from ..terminal import print_json, print_summary, progress_bar


def review(
    records: Annotated[list[Path], typer.Argument(metavar="RECORDS...", help="Records, or folders of them.")],
    adviser: Annotated[
        str | None, typer.Option(metavar="AGENT", help="Plays the playouts. [default: the strongest built-in one]")
    ] = None,
    games: Annotated[str, typer.Option(metavar="N", help="Judge the moves of this many lost games.")] = "20",
    playouts: Annotated[str, typer.Option(metavar="N", help="For each figure.")] = "400",
    seed: Seed = "0",
    game: Annotated[str | None, typer.Option(metavar="file.py:name", help="For records of your own game.")] = None,
    trust: Trust = False,
    as_json: AsJson = False,
) -> None:
    """Say why games were lost: their causes, the moves that cost most, the others' play, and bad luck."""
    from ...envs import find_game
    from ...evaluation.review import review as review_records

    own_game = find_game(game) if game else None
    with progress_bar("Reviewing") as show:
        how = {"games": value_of(games), "playouts": value_of(playouts), "seed": value_of(seed)}
        report = review_records(records, adviser, own_game, **how, on_progress=show)
    if as_json:
        return print_json(report.to_dict())
    print_summary(report.summarise())
