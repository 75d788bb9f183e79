"""A balance study's JSON, CSV, plots and page."""

from collections.abc import Iterator

import numpy as np
from matplotlib.ticker import MaxNLocator, PercentFormatter

from ...envs.render import BLUE, FADED
from ...envs.support import Stage
from ...evaluation.reports import interval_plot, new_plot, png, shortened, write_json, write_page, write_records
from .comparing import FAMILIES, Row
from .report import Balance, is_clear

MEASURES = ("draws", "length", "skill", "mean_return", "return_over_random")
METHOD = (
    "One agent played every seat. A difference is paired by deal, and its interval has Bonferroni's correction within "
    "its column or table. Played on {hardware}."
)


def write_report(stage: Stage, report: Balance) -> None:
    write_json(stage("balance.json"), report.to_dict())
    write_records(stage("variants.csv"), [row for variant in report.variants for row in _rows(variant)])
    title, method = f"The balance of {report.labels.title}", METHOD.format(hardware=report.hardware)
    write_page(stage("report.html"), title, report.summarise(), report.plots(), method)


def _measures(variant: Row) -> dict[str, Row]:
    measures = {"win_rate": variant | {"mean": variant["win_rate"]}}
    measures |= {name: variant[name] for name in MEASURES if name in variant}
    return measures | {f"{family}/{name}": one for family in FAMILIES for name, one in variant[family].items()}


def _rows(variant: Row) -> Iterator[Row]:
    for name, one in _measures(variant).items():
        gap = one["difference"] or {}
        level = {"variant": variant["name"], "measure": name, "mean": one["mean"], "ci95": one["ci95"]}
        yield level | {"difference": gap.get("mean"), "difference_ci95": gap.get("ci95")}


def plot_balance(report: Balance) -> dict[str, bytes]:
    plots, changed, stakes = {}, report.variants[1:], report.has_stakes
    result, title = ("mean_return", report.whose_return) if stakes else ("win_rate", report.whose_wins)
    for key in dict.fromkeys(one["key"] for one in changed if one["kind"] == "vary"):
        points = [one for one in changed if one["kind"] == "vary" and one["key"] == key]
        if len(points) > 1 and all(type(one["value"]) in (int, float) for one in points):
            points.sort(key=lambda one: one["value"])
            plots[f"{'Return' if stakes else 'Win rate'} by {key}"] = _plot_by_value(report, result, title, key, points)
    if changed and report.games > 1:
        plots["Returns" if stakes else "Win rates"] = _plot_differences(report, result, title)
        if report.variants[0]["seats"]:
            plots["Play"] = _plot_differences(report, "return_over_random" if stakes else "skill", "Lead over random")
    return plots


def _plot_by_value(report: Balance, measure: str, title: str, key: str, points: list[Row]) -> bytes:
    figure, axes = new_plot(f"{title}, with 95% intervals: {report.games:,} games each", height=3.6)
    values, found = [one["value"] for one in points], [_measures(one)[measure] for one in points]
    means = np.array([one["mean"] for one in found])
    whiskers = np.abs(np.transpose([one["ci95"] or [one["mean"]] * 2 for one in found]) - means)
    axes.errorbar(values, means, whiskers, fmt="o-", color=BLUE, capsize=3, markersize=4)
    axes.axhline(_measures(report.variants[0])[measure]["mean"], color=FADED, linestyle=":")
    axes.set_xlabel(f"{key}; the dotted line is the default", parse_math=False)
    axes.xaxis.set_major_locator(MaxNLocator(integer=all(isinstance(value, int) for value in values)))
    if not report.has_stakes:
        axes.yaxis.set_major_formatter(PercentFormatter(1))
    axes.grid(alpha=0.2)
    return png(figure)


def _plot_differences(report: Balance, measure: str, title: str) -> bytes:
    scale, unit = (1, "return") if report.has_stakes else (100, "points")
    gaps = [(shortened(one["name"], 40), _measures(one)[measure]["difference"]) for one in report.variants[1:]]
    rows = [
        (
            name,
            scale * gap["mean"],
            np.multiply(scale, gap["ci95"] or [gap["mean"]] * 2),
            BLUE if is_clear(gap) else FADED,
        )
        for name, gap in gaps
    ]
    figure, axes = interval_plot(f"{title}: {report.games:,} games each", rows)  # pyright: ignore[reportArgumentType]
    axes.axvline(0, color=FADED, linestyle=":")
    axes.set_xlabel(f"{unit} over the default; grey where the corrected interval holds 0")
    return png(figure)
