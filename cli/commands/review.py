"""`clockwork review`."""

from pathlib import Path
from typing import Annotated

import typer

from ..arguments import AsJson, Seed, Trust, value_of
from ..terminal import print_result, progress_bar


def review(
    records: Annotated[list[Path], typer.Argument(metavar="RECORDS...", help="Game records, or folders of them.")],
    adviser: Annotated[
        str | None,
        typer.Option(
            metavar="AGENT", help="The agent that plays positions out to the end. [default: the strongest built-in one]"
        ),
    ] = None,
    games: Annotated[str, typer.Option(metavar="N", help="The number of lost games to analyse move by move.")] = "20",
    playouts: Annotated[str, typer.Option(metavar="N", help="The number of playouts behind each estimate.")] = "400",
    seed: Seed = "0",
    game: Annotated[
        str | None, typer.Option(metavar="file.py:name", help="Your own game, if the records are of it.")
    ] = None,
    trust: Trust = False,
    as_json: AsJson = False,
) -> None:
    """Explain why recorded games were lost.

    It counts how the games ended. Then it estimates what the player's moves, the other players and luck each cost.

    Example: clockwork review games
    """
    from ...envs import find_game
    from ...evaluation.review import review as review_records

    own_game = find_game(game) if game else None
    with progress_bar("Reviewing") as show:
        how = {"games": value_of(games), "playouts": value_of(playouts), "seed": value_of(seed)}
        report = review_records(records, adviser, own_game, **how, on_progress=show)
    print_result(report, as_json)
