"""`clockwork play`."""

from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from ..arguments import GameName, GameOptions, game_options, value_of

if TYPE_CHECKING:
    from ...training import GameRecord


def play(
    game: GameName,
    against: Annotated[
        list[str] | None, typer.Option(metavar="AGENT", help="For all other seats, or repeated for each, clockwise.")
    ] = None,
    seat: Annotated[str | None, typer.Option(metavar="N", help="Your seat. [default: drawn]")] = None,
    seed: Annotated[str | None, typer.Option(metavar="N", help="Fixes the deal. [default: a new one]")] = None,
    adviser: Annotated[str | None, typer.Option(metavar="AGENT", help="Gives hints. [default: pretrained]")] = None,
    resume: Annotated[Path | None, typer.Option(metavar="FILE", help="Go on from a saved game.")] = None,
    options: GameOptions = None,
) -> None:
    """Play a game in the terminal."""
    import numpy as np

    from ... import training
    from ...agents import default_opponent
    from ...envs import find_game, find_variant
    from ...envs.core.runtime import check_seed
    from ...envs.support import InputError, whole_number
    from ...training.evaluation import Entrant
    from ...training.play import PlaySession, default_adviser, names_of, seat_players
    from ..play.prompt import Prompt

    saved = resume and training.read_record(resume, game)
    if saved and (options or saved.game != find_game(game).name):
        raise InputError(f"{resume} is a game of {saved.game}, and keeps its own options.")
    variant = saved.match.variant if saved else find_variant(game, game_options(game, options))
    rng = np.random.default_rng(None if seed is None else check_seed(value_of(seed)))
    ours = saved.seat if saved else int(rng.integers(variant.seats))
    ours = ours if seat is None else whole_number("The seat", value_of(seat), 0, variant.seats - 1)
    opponents = against or (_recorded(saved, ours) if saved else [default_opponent(variant.game)] * (variant.seats > 1))
    players = seat_players([Entrant.of(name, variant) for name in opponents], ours, variant.seats)
    helper = Entrant.of(adviser or default_adviser(variant.game), variant)
    sitting = PlaySession(saved.match, players, rng) if saved else PlaySession.begin(variant, players, rng)
    sitting.match.names = names_of(players)
    Prompt(sitting, ours, helper, resume).run()


def _recorded(record: "GameRecord", ours: int) -> list[str]:
    """A record's names are only text, so none but a built-in one is loaded."""
    from ...agents import built_in_name
    from ...envs.core import InputError

    names = record.agents[ours + 1 :] + record.agents[:ours]
    for name in names:
        if not built_in_name(name, record.match.variant.game):
            raise InputError(f"The record's player {name!r} is not built in. Say who plays on with --against.")
    return names
