"""`clockwork play`."""

from pathlib import Path
from typing import Annotated

import typer

from ..arguments import GameName, GameOptions, Trust, game_options, optional_value


def play(
    game: GameName,
    against: Annotated[
        list[str] | None, typer.Option(metavar="AGENT", help="For all other seats, or repeated for each, clockwise.")
    ] = None,
    seat: Annotated[str | None, typer.Option(metavar="N", help="Your seat. [default: drawn]")] = None,
    seed: Annotated[str | None, typer.Option(metavar="N", help="Fixes the deal. [default: a new one]")] = None,
    adviser: Annotated[
        str | None, typer.Option(metavar="AGENT", help="Gives hints. [default: the strongest built-in one]")
    ] = None,
    resume: Annotated[Path | None, typer.Option(metavar="FILE", help="Go on from a saved game.")] = None,
    options: GameOptions = None,
    trust: Trust = False,
) -> None:
    """Play a game in the terminal."""
    from ...envs import InputError, find_game, find_variant
    from ...evaluation.matches import Entrant
    from ...evaluation.play import default_adviser, seat_person
    from ...training import read_record
    from ..play.prompt import Prompt

    saved = resume and read_record(resume, game)
    if saved and (options or saved.game != find_game(game).name):
        raise InputError(f"{resume} is a game of {saved.game}, and keeps its own options.")
    variant = saved.match.variant if saved else find_variant(game, game_options(game, options))
    session, person = seat_person(variant, against or [], optional_value(seat), optional_value(seed), saved)
    Prompt(session, person, Entrant.of(adviser or default_adviser(variant), variant), resume).run()
