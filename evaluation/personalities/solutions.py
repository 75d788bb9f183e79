"""Solving a Clockworks module, and the solution as tables of text."""

from ...agents import Solution, solve_clockworks
from ...envs.clockworks.components import SEAT_NAMES
from ...envs.clockworks.text import describe_character, outcome
from ...envs.support import choose_name
from ..reports import Summary, TextTable


def solve_game(game: str, serial: str, colors: str, arrow: str, ruleset: str) -> Solution:
    choose_name("game to solve", game, ["clockworks"])
    return solve_clockworks(serial, colors, arrow, ruleset)


def summarise_solution(solution: Solution) -> Summary:
    view, variant = solution.view, solution.variant
    headline = f"Serial {view['serial']}, {variant.options.ruleset} rules"
    players = [
        [name, view["colors"][seat], ", ".join(describe_character(view, variant, seat))]
        for seat, name in enumerate(SEAT_NAMES)
    ]
    seats = TextTable("Seats", ["Seat", "Colour", "Personality"], players, text_columns=3)
    if not solution.winnable:
        advice = "There is no win without a strike. Check the serial, the colours and the arrow."
        return Summary(headline, [seats], [advice])
    plays = [
        [str(number), *played["cards"], outcome(played, SEAT_NAMES)] for number, played in enumerate(view["rounds"], 1)
    ]
    rounds = TextTable("Rounds", ["Round", *SEAT_NAMES, "Result"], plays, text_columns=8)
    return Summary(headline, [seats, rounds], [f"Play: {', '.join(solution.cards)}"])
