"""A tournament as tables of text, for the terminal and the report alike."""

import math
from typing import TYPE_CHECKING

from ...reports import Summary, TextTable, forfeit_notice, percent, percent_range
from ..scores import agent_label

if TYPE_CHECKING:
    from .standings import Tournament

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
    standings = [
        [
            f"{number} {agent_label(standing)}",
            f"{standing.rating:.0f}",
            "{:.0f} to {:.0f}".format(*standing.rating_ci95),
            percent(standing.win_rate),
            percent_range(standing.ci95),
            f"{standing.forfeits:,}",
        ]
        for number, standing in zip(numbers, ranking, strict=True)
    ]
    pairings = [
        [name, *("" if math.isnan(score) else percent(score) for score in row)]
        for name, row in zip(names, tournament.scores(), strict=True)
    ]
    seats = [[f"player_{seat.seat}", percent(seat.win_rate), percent_range(seat.ci95)] for seat in tournament.seats]
    profiles = [
        [tournament.labels.meanings.get(name, name), *(f"{standing.figures[name]:.2f}" for standing in ranking)]
        for name in ranking[0].figures
    ]
    return [
        TextTable("Standings", ["Agent", "Rating", "95% interval", "Wins", "95% interval", "Forfeits"], standings),
        TextTable("Pairings", ["How often the row outlasts the column", *numbers], pairings),
        TextTable("Seat advantage", ["Seat", "Wins", "95% interval"], seats),
        *([TextTable("Profiles", ["Mean per game", *numbers], profiles)] if profiles else []),
    ]


def _findings(tournament: "Tournament") -> list[str]:
    lines = [f"Cycle: {' beats '.join([*cycle, cycle[0]])}." for cycle in tournament.cycles[:MAX_CYCLES_SHOWN]]
    if len(tournament.cycles) > MAX_CYCLES_SHOWN:
        lines.append(f"The JSON lists all {len(tournament.cycles)} cycles.")
    lines = lines or ["No three agents clearly beat one another in a circle."]
    if tournament.anchor:
        lines.insert(0, f"Ratings are measured from {tournament.anchor}, at 1500.")
    if tournament.nash:
        mixture = [f"{agent} {share:.0%}" for agent, share in tournament.nash.items() if share > 1e-9]
        lines.append(f"Nash mixture: {', '.join(mixture)}.")
    faulty = [standing for standing in tournament.results if standing.forfeits]
    return lines + [forfeit_notice(one.agent, one.forfeits, one.error, one.illegal_move) for one in faulty]
