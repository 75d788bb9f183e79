"""A tournament as tables of text, for the terminal and the report alike."""

import math
from typing import TYPE_CHECKING

from ..matches.scores import agent_label
from ..reports import Summary, TextTable, forfeit_notice, percent, percent_range, unfamiliar_notice

if TYPE_CHECKING:
    from .standings import Standing, Tournament

MAX_CYCLES_SHOWN = 10


def summarise_tournament(tournament: "Tournament") -> Summary:
    return Summary(_headline(tournament), _tables(tournament), _findings(tournament))


def _headline(tournament: "Tournament") -> str:
    return (
        f"{tournament.labels.title}, {len(tournament.seats)} players: {tournament.total_games:,} games, "
        f"{tournament.games:,} at each table, seed {tournament.seed}"
    )


def _tables(tournament: "Tournament") -> list[TextTable]:
    ranking = tournament.ranking
    names = [f"{rank}. {standing.agent}" for rank, standing in enumerate(ranking, 1)]
    numbers = [f"{rank}." for rank in range(1, len(ranking) + 1)]
    by_result = tournament.labels.pays_by_result
    columns = _standings(ranking, by_result)
    standings = [
        [f"{n} {agent_label(one)}", *cells]
        for n, one, *cells in zip(numbers, ranking, *(cells for _, cells in columns), strict=True)
    ]
    matrix, cell = (tournament.scores(), percent) if by_result else (tournament.returns(), "{:+.4f}".format)
    pairings = [
        [name, *("" if math.isnan(x) else cell(x) for x in row)] for name, row in zip(names, matrix, strict=True)
    ]
    meaning = "How often the row outlasts the column" if by_result else "The row's mean return against the column"
    seats = [[f"player_{seat.seat}", percent(seat.win_rate), percent_range(seat.ci95)] for seat in tournament.seats]
    profiles = [
        [tournament.labels.meanings.get(name, name), *(f"{standing.figures[name]:.2f}" for standing in ranking)]
        for name in ranking[0].figures
    ]
    return [
        TextTable("Standings", ["Agent", *(heading for heading, _ in columns)], standings),
        TextTable("Pairings", [meaning, *numbers], pairings),
        TextTable("Seat advantage", ["Seat", "Wins", "95% interval"], seats),
        *([TextTable("Profiles", ["Mean per game", *numbers], profiles)] if profiles else []),
    ]


def _standings(ranking: list["Standing"], by_result: bool) -> list[tuple[str, list[str]]]:
    """Return each column's heading and cells. Where there are stakes, who wins more often says little."""
    ratings, wins = (
        ("Rating", [f"{one.rating:.0f}" for one in ranking]),
        ("Wins", [percent(one.win_rate) for one in ranking]),
    )
    if by_result:
        columns = [
            ratings,
            ("95% interval", ["{:.0f} to {:.0f}".format(*one.rating_ci95) for one in ranking]),
            wins,
            ("95% interval", [percent_range(one.ci95) for one in ranking]),
        ]
    else:
        columns = [
            ("Mean return", [f"{one.mean_return:+.4f}" for one in ranking]),
            ("95% interval", [" to ".join(f"{end:+.4f}" for end in one.return_ci95 or ()) for one in ranking]),
            wins,
            ratings,
        ]
    if any(one.draws for one in ranking):
        columns.append(("Draws", [percent(one.draws / (one.wins + one.draws + one.losses)) for one in ranking]))
    return [*columns, ("Forfeits", [f"{one.forfeits:,}" for one in ranking])]


def _findings(tournament: "Tournament") -> list[str]:
    lines = [f"Cycle: {' beats '.join([*cycle, cycle[0]])}." for cycle in tournament.cycles[:MAX_CYCLES_SHOWN]]
    if len(tournament.cycles) > MAX_CYCLES_SHOWN:
        lines.append(f"The JSON lists all {len(tournament.cycles)} cycles.")
    lines = lines or ["No three agents clearly beat one another in a circle."]
    if tournament.anchor:
        lines.insert(0, f"Ratings are measured from {tournament.anchor}, at 1500.")
    if tournament.nash:
        mixture = [f"{agent} {share:.0%}" for agent, share in tournament.nash.items() if share >= 0.005]
        noise = " Leads within sampling noise count as ties." if len(mixture) > 1 else ""
        lines.append(f"Nash mixture: {', '.join(mixture)}.{noise}")
    if not tournament.labels.pays_by_result:
        lines.append("Ratings count who finished ahead, whatever the stake.")
    lines += [unfamiliar_notice(one.agent, one.unfamiliar) for one in tournament.results if one.unfamiliar]
    faulty = [standing for standing in tournament.results if standing.forfeits]
    return lines + [forfeit_notice(one.agent, one.forfeits, one.error, one.illegal_move) for one in faulty]
