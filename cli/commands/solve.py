"""`clockwork solve`."""

from typing import Annotated

import typer

from ..arguments import AsJson
from ..terminal import print_json, print_summary


def solve(
    game: Annotated[str, typer.Argument(metavar="GAME", help="`clockworks`, the only game with a solver.")],
    serial: Annotated[str, typer.Option(metavar="TEXT", help="The bomb's six-character serial number.")],
    colors: Annotated[
        str,
        typer.Option(metavar="A,B,...", help="The six seats' colours, clockwise from the bottom left. Yours is last."),
    ],
    arrow: Annotated[
        str,
        typer.Option(metavar="SEAT", help="The seat that the arrow points to: 0 to 5, or a name such as `top-left`."),
    ],
    ruleset: Annotated[
        str, typer.Option(metavar="module|manual", help="Follow what the real module does, or what its manual says.")
    ] = "module",
    as_json: AsJson = False,
) -> None:
    """Find the cards that beat a Clockworks module without a strike.

    \b
    Example: clockwork solve clockworks --serial AB1CD5 --arrow 2 --colors red,blue,cyan,yellow,orange,green
    """
    from ...evaluation.personalities import solve_game, summarise_solution

    solution = solve_game(game, serial, colors, arrow, ruleset)
    if as_json:
        return print_json(solution.to_dict())
    print_summary(summarise_solution(solution))
