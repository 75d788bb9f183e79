"""The personality benchmark's plots. `played` is each one's second line of title."""

import numpy as np
from matplotlib.ticker import PercentFormatter

from ...envs.clockworks.state import SEATS
from ...envs.render import BLUE, BRASS, FADED, GREEN, RED
from ..reports.plots import heat_map, interval_plot, png, shortened
from .tables import Row, ranking_label


def plot_seats(seats: list[Row], played: str) -> bytes:
    return _plot_rates("seat", [(row["seat"], row, BLUE) for row in seats], played)


def plot_characters(characters: list[Row], agents: list[Row], played: str) -> bytes:
    everyone = [
        ("{character}  {personality}, {temper}".format(**row), row, BLUE if row["temper"] == "active" else BRASS)
        for row in characters
    ] + [(f"{row['agent']} (agent)", row, RED) for row in agents]
    return _plot_rates("character", sorted(everyone, key=lambda entry: -entry[1]["win_rate"]), played)


def plot_groups(ranking: list[Row], tempers: list[Row], colors: list[Row], played: str) -> bytes:
    groups = [(ranking_label(row), row, RED if row["kind"] == "agent" else BLUE) for row in ranking]
    kinds = ("temper", tempers, BRASS), ("color", colors, GREEN)
    groups += [(row[kind], row, colour) for kind, rows, colour in kinds for row in rows]
    return _plot_rates("personality, temper and colour", groups, played)


def _plot_rates(by: str, entries: list[tuple[str, Row, str]], played: str) -> bytes:
    rows = [
        (
            shortened(label, 40),
            row["win_rate"],
            row["ci95"],
            FADED if row["ci95"][0] <= 1 / SEATS <= row["ci95"][1] else colour,
        )
        for label, row, colour in entries
    ]
    figure, axes = interval_plot(f"Win rate by {by}\n{played}", rows)
    axes.axvline(1 / SEATS, color=FADED, linestyle=":")
    axes.xaxis.set_major_formatter(PercentFormatter(1))
    axes.set_xlabel("95% intervals; grey if it includes 1 in 6 (dotted)")
    return png(figure)


def plot_rulesets(rulesets: list[Row], played: str) -> bytes:
    rows = [
        (
            shortened(row["name"], 40),
            100 * row["difference"],
            [100 * end for end in row["ci95"]],
            BLUE if row["real"] else FADED,
        )
        for row in rulesets
        if row["kind"] != "character" or row["name"].startswith("agent:")
    ]
    figure, axes = interval_plot(f"Points gained under the module's rules\n{played}", rows)
    axes.axvline(0, color=FADED, linestyle=":")
    axes.set_xlabel("with 95% intervals; grey unless it survives Holm's correction")
    return png(figure)


def plot_company(company: list[Row], personalities: list[Row], agents: list[Row], played: str) -> bytes:
    companions = [row["personality"] for row in personalities]
    names = companions + [f"agent:{row['agent']}" for row in agents]
    lifts, notes = np.zeros((len(names), len(companions))), np.full((len(names), len(companions)), "", object)
    for row in company:
        if row["real"]:
            cell = names.index(row["personality"]), companions.index(row["with"])
            lifts[cell], notes[cell] = 100 * row["lift"], f"{100 * row['lift']:+.1f}"
    title = f"The effect of a companion at the table\n{played}"
    figure, axes = heat_map(
        title, [shortened(name, 28) for name in names], companions, lifts, notes, "Points of win rate gained"
    )
    axes.set_xlabel("companion; blank unless the effect survives Holm's correction")
    return png(figure)
