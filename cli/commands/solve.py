"""`clockwork solve`."""

from typing import Annotated

import typer

from ..arguments import AsJson
from ..terminal import print_json, print_summary


def solve(
    game: Annotated[str, typer.Argument(metavar="GAME", help="Only clockworks has a solver.")],
    serial: Annotated[str, typer.Option(help="The bomb's serial number.")],
    colors: Annotated[str, typer.Option(help="Six colours with commas, clockwise from the bottom-left to you.")],
    arrow: Annotated[str, typer.Option(metavar="SEAT", help="Where it points: 0 to 5, or a name such as top-left.")],
    ruleset: Annotated[str, typer.Option(help="module (what the real one does) or manual.")] = "module",
    as_json: AsJson = False,
) -> None:
    """Find the cards that beat a Clockworks module without a strike."""
    from ...evaluation.personalities import solve_game, summarise_solution

    solution = solve_game(game, serial, colors, arrow, ruleset)
    if as_json:
        return print_json(solution.to_dict())
    print_summary(summarise_solution(solution))
