"""The personality benchmark's JSON, CSV files and plots."""

import numpy as np
from matplotlib.ticker import PercentFormatter

from ....envs.clockworks.state import SEATS
from ....envs.render import BLUE, BRASS, FADED, GREEN
from ....envs.support import Stage, write_file
from ...reports.files import write_json, write_records
from ...reports.plots import heat_map, interval_plot, png
from .report import PersonalityReport, Row

TABLES = ("characters", "agents", "personalities", "tempers", "colors", "comparisons", "company", "character_company")
PLOT_FILES = {"Character": "characters.png", "Personality": "personalities.png", "Company": "company.png"}


def write_report(stage: Stage, report: PersonalityReport) -> None:
    write_json(stage("personalities.json"), report.to_dict())
    for table in TABLES:
        path = stage(f"{table.replace('_', '-')}.csv")  # even if it stays unwritten: an earlier report's must go
        if rows := getattr(report, table):
            write_records(path, rows)
    for title, plot in report.plots().items():
        write_file(stage(PLOT_FILES[title]), plot)


def plot_personalities(report: PersonalityReport) -> dict[str, bytes]:
    everyone = [
        (
            f"{row['character']}  {row['personality']}, {row['temper']}",
            row,
            BLUE if row["temper"] == "active" else BRASS,
        )
        for row in report.characters
    ] + [(row["agent"], row, GREEN) for row in report.agents]
    groups = [
        (row[kind], row, colour)
        for kind, rows, colour in (
            ("personality", report.personalities, BLUE),
            ("temper", report.tempers, BRASS),
            ("color", report.colors, GREEN),
        )
        for row in rows
    ]
    return {
        "Character": _plot_rates("character", sorted(everyone, key=lambda entry: -entry[1]["win_rate"])),
        "Personality": _plot_rates("personality, temper and colour", groups),
        "Company": _plot_company(report),
    }


def _plot_rates(by: str, entries: list[tuple[str, Row, str]]) -> bytes:
    figure, axes = interval_plot(
        f"Win rate by {by}", [(label, row["win_rate"], row["ci95"], colour) for label, row, colour in entries]
    )
    axes.axvline(1 / SEATS, color=FADED, linestyle=":")
    axes.xaxis.set_major_formatter(PercentFormatter(1))
    axes.set_xlabel("with 95% intervals; the dotted line is one in six")
    return png(figure)


def _plot_company(report: PersonalityReport) -> bytes:
    names = [row["personality"] for row in report.personalities]
    lifts, notes = np.zeros((len(names), len(names))), np.full((len(names), len(names)), "", object)
    for row in report.company:
        cell = names.index(row["personality"]), names.index(row["with"])
        lifts[cell], notes[cell] = row["lift"], f"{100 * row['lift']:+.1f}" * row["real"]
    figure, axes = heat_map("Points of win rate gained with a companion at the table", names, lifts, notes)
    axes.set_xlabel("companion; numbers mark the effects that survive Holm's correction")
    return png(figure)
