"""The personality benchmark's JSON, CSV files and plots."""

import numpy as np
from matplotlib.ticker import PercentFormatter

from ...envs.clockworks.state import SEATS
from ...envs.render import BLUE, BRASS, FADED, GREEN
from ...envs.support import Stage, write_file
from ..reports.files import write_json, write_records
from ..reports.plots import heat_map, interval_plot, png, shortened
from .report import TABLES, PersonalityReport, Row

PLOT_FILES = {
    "Character": "characters.png",
    "Personality": "personalities.png",
    "Company": "company.png",
    "Seat": "seats.png",
    "Rulesets": "rulesets.png",
}


def write_report(stage: Stage, report: PersonalityReport) -> None:
    write_json(stage("personalities.json"), report.to_dict())
    for table in TABLES:
        path = stage(f"{table.replace('_', '-')}.csv")  # even if it stays unwritten: an earlier report's must go
        if rows := getattr(report, table):
            write_records(path, rows)
    paths = {title: stage(name) for title, name in PLOT_FILES.items()}
    for title, plot in report.plots().items():
        write_file(paths[title], plot)


def plot_personalities(report: PersonalityReport) -> dict[str, bytes]:
    seats = [(row["seat"], row, BLUE) for row in report.seats]
    plots = {"Seat": _plot_rates(report, "seat", seats)} if seats else _plot_rankings(report)
    return plots | ({"Rulesets": _plot_rulesets(report)} if report.rulesets else {})


def _titled(report: PersonalityReport, title: str, rules: str | None = None) -> str:
    each = "" if report.seats else " for each character"
    return f"{title}\n{rules or report.options['ruleset']} rules, {report.games:,} games{each}"


def _plot_rankings(report: PersonalityReport) -> dict[str, bytes]:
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
        "Character": _plot_rates(report, "character", sorted(everyone, key=lambda entry: -entry[1]["win_rate"])),
        "Personality": _plot_rates(report, "personality, temper and colour", groups),
        "Company": _plot_company(report),
    }


def _plot_rates(report: PersonalityReport, by: str, entries: list[tuple[str, Row, str]]) -> bytes:
    rows = [
        (
            shortened(label, 40),
            row["win_rate"],
            row["ci95"],
            FADED if row["ci95"][0] <= 1 / SEATS <= row["ci95"][1] else colour,
        )
        for label, row, colour in entries
    ]
    figure, axes = interval_plot(_titled(report, f"Win rate by {by}"), rows)
    axes.axvline(1 / SEATS, color=FADED, linestyle=":")
    axes.xaxis.set_major_formatter(PercentFormatter(1))
    axes.set_xlabel("with 95% intervals; grey where that holds one in six, the dotted line")
    return png(figure)


def _plot_rulesets(report: PersonalityReport) -> bytes:
    rows = [
        (
            shortened(row["name"], 40),
            100 * row["difference"],
            [100 * end for end in row["ci95"]],
            BLUE if row["real"] else FADED,
        )
        for row in report.rulesets
        if row["kind"] != "character" or row["name"].startswith("agent:")
    ]
    figure, axes = interval_plot(_titled(report, "Points gained under the module's rules", "both"), rows)
    axes.axvline(0, color=FADED, linestyle=":")
    axes.set_xlabel("with 95% intervals; grey unless it survives Holm's correction")
    return png(figure)


def _plot_company(report: PersonalityReport) -> bytes:
    companions = [row["personality"] for row in report.personalities]
    names = companions + [f"agent:{row['agent']}" for row in report.agents]
    lifts, notes = np.zeros((len(names), len(companions))), np.full((len(names), len(companions)), "", object)
    for row in report.company:
        if row["real"]:
            cell = names.index(row["personality"]), companions.index(row["with"])
            lifts[cell], notes[cell] = 100 * row["lift"], f"{100 * row['lift']:+.1f}"
    title = _titled(report, "The effect of a companion at the table")
    figure, axes = heat_map(
        title, [shortened(name, 28) for name in names], companions, lifts, notes, "Points of win rate gained"
    )
    axes.set_xlabel("companion; blank unless the effect survives Holm's correction")
    return png(figure)
