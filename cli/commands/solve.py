"""`clockwork solve`."""

from typing import Annotated

import typer

from ..arguments import AsJson
from ..terminal import print_json, print_table


def solve(
    game: Annotated[str, typer.Argument(metavar="GAME", help="Only clockworks has a solver.")],
    serial: Annotated[str, typer.Option(help="The bomb's serial number.")],
    colors: Annotated[str, typer.Option(help="Six colours with commas, clockwise from the bottom-left to you.")],
    arrow: Annotated[str, typer.Option(metavar="SEAT", help="Where it points: 0 to 5, or a name such as top-left.")],
    ruleset: Annotated[str, typer.Option(help="module (what the real one does) or manual.")] = "module",
    as_json: AsJson = False,
) -> None:
    """Find the cards that beat a Clockworks module without a strike."""
    from ...agents import solve_clockworks
    from ...envs.clockworks.components import SEAT_NAMES
    from ...envs.clockworks.text import describe_character, outcome
    from ...envs.support import choose_name

    choose_name("game to solve", game, ["clockworks"])
    solution = solve_clockworks(serial, colors, arrow, ruleset)
    if as_json:
        return print_json(solution.to_dict())
    view, variant = solution.view, solution.variant
    print(f"Serial {view['serial']}, {variant.options.ruleset} rules")
    seats = [
        [name, view["colors"][seat], ", ".join(describe_character(view, variant, seat))]
        for seat, name in enumerate(SEAT_NAMES)
    ]
    print_table(["Seat", "Colour", "Personality"], seats, text_columns=3)
    if not solution.winnable:
        return print("\nThere is no win without a strike. Check the serial, the colours and the arrow.")
    rounds = [
        [str(number), *played["cards"], outcome(view, variant, played)]
        for number, played in enumerate(view["rounds"], 1)
    ]
    print_table(["Round", *SEAT_NAMES, "Result"], rounds, text_columns=8)
    print(f"\nPlay: {', '.join(solution.cards)}")
