"""`clockwork tournament`."""

from typing import Annotated

import typer

from ..arguments import (
    AGENT_FORMS,
    AsJson,
    GameName,
    GameOptions,
    OnlyLosses,
    OutFolder,
    Overwrite,
    RayAddress,
    RecordFolder,
    Trust,
    game_options,
    optional_value,
)
from ..terminal import print_result, progress_bar, report_line, warn_of_forfeits


def tournament(
    game: GameName,
    agents: Annotated[
        list[str] | None,
        typer.Argument(metavar="[AGENT]...", help=f"The entrants. {AGENT_FORMS}"),
    ] = None,
    games: Annotated[
        str | None,
        typer.Option(
            metavar="N",
            help="The number of games for each group of agents. [default: 1000, or 100 with a language model]",
        ),
    ] = None,
    seed: Annotated[str | None, typer.Option(metavar="N", help="The random seed. [default: 0]")] = None,
    options: GameOptions = None,
    out: OutFolder = None,
    extend: Annotated[
        bool,
        typer.Option("--extend", help="Add the agents to the tournament in --out, and play only the missing games."),
    ] = False,
    drop: Annotated[
        list[str] | None,
        typer.Option(metavar="NAME", help="Remove this entrant and its games from --out. Repeatable."),
    ] = None,
    overwrite: Overwrite = False,
    anchor: Annotated[str | None, typer.Option(metavar="AGENT", help="Fix this agent's rating at 1500.")] = None,
    record: RecordFolder = None,
    only_losses: OnlyLosses = False,
    ray: RayAddress = None,
    trust: Trust = False,
    as_json: AsJson = False,
) -> None:
    """Play agents against each other, and rate them.

    In a co-operative game, it measures how often each agent wins with each other one as its partner.

    Example: clockwork tournament air-pirates pretrained scripted thrifty
    """
    from ... import training

    with progress_bar("Playing") as show:
        result = training.tournament(
            game, agents or [], games=optional_value(games), seed=optional_value(seed), out=out, on_progress=show,
            ray=ray, record=record, only_losses=only_losses, drop=drop, overwrite=overwrite,
            extend=extend, anchor=anchor, **game_options(game, options),
        )  # fmt: skip
    if as_json:
        for standing in result.results:
            warn_of_forfeits(standing.agent, standing.forfeits, standing.error, standing.illegal_move)
    print_result(result, as_json, *report_line(out))
