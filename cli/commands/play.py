"""`clockwork play`."""

from pathlib import Path
from typing import Annotated

import typer

from ..arguments import GameName, GameOptions, Trust, game_options, optional_value


def play(
    game: GameName,
    against: Annotated[
        list[str] | None,
        typer.Option(
            metavar="AGENT", help="The agent in every other seat. Repeat it to name one for each seat, clockwise."
        ),
    ] = None,
    seat: Annotated[
        str | None, typer.Option(metavar="N", help="Your seat, counted from 0. [default: a random one]")
    ] = None,
    seed: Annotated[str | None, typer.Option(metavar="N", help="The random seed. [default: a new one]")] = None,
    adviser: Annotated[
        str | None,
        typer.Option(metavar="AGENT", help="The agent that gives hints. [default: the strongest built-in one]"),
    ] = None,
    resume: Annotated[Path | None, typer.Option(metavar="FILE", help="Resume a saved game.")] = None,
    options: GameOptions = None,
    trust: Trust = False,
) -> None:
    """Play a game in the terminal.

    Example: clockwork play air-pirates --against pretrained
    """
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
