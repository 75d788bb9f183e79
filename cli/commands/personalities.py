"""`clockwork personalities`."""

from typing import Annotated, Any

import typer

from ..arguments import AsJson, GameCount, GameOptions, OutFolder, Overwrite, Seed, Trust, game_options, value_of
from ..terminal import print_json, print_summary, progress_bar, warn_of_forfeits


def personalities(
    agents: Annotated[
        list[str] | None, typer.Argument(metavar="[AGENT]...", help="Agents to rank too, such as mine.py:name.")
    ] = None,
    table: Annotated[
        str | None, typer.Option(metavar="Q,C,7,R,J,you", help="Play this one seating; `you` is the AGENT.")
    ] = None,
    ruleset: Annotated[
        str | None, typer.Option(metavar="manual|module|both", help="`both` compares the two. [default: manual]")
    ] = None,
    games: GameCount = "10000",
    seed: Seed = "0",
    options: GameOptions = None,
    out: OutFolder = None,
    overwrite: Overwrite = False,
    trust: Trust = False,
    as_json: AsJson = False,
) -> None:
    """Rank the Clockworks personalities, and your own.

    Each character and each AGENT plays N games against five random characters.

    Example: clockwork personalities --games 1000
    """
    from ...evaluation.personalities import BENCHMARK_GAME, benchmark_personalities

    chosen: dict[str, Any] = game_options(BENCHMARK_GAME, options) | ({"ruleset": ruleset} if ruleset else {})
    with progress_bar("Playing") as show:
        report = benchmark_personalities(
            agents or [],
            table=table,
            games=value_of(games),
            seed=value_of(seed),
            out=out,
            overwrite=overwrite,
            on_progress=show,
            **chosen,
        )
    for row in report.agents + report.seats:
        warn_of_forfeits(row["agent"], row["forfeits"], row["error"], row["illegal_move"])
    if as_json:
        return print_json(report.to_dict())
    print_summary(report.summarise())
