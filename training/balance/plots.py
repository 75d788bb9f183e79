"""A balance study's plots."""

import numpy as np
from matplotlib.ticker import MaxNLocator, PercentFormatter

from ...envs.render import BLUE, FADED
from ...evaluation.reports import interval_plot, new_plot, png, shortened
from .comparing import Row, is_clear, measures_of


def plot_balance(variants: list[Row], games: int, stakes: bool, title: str) -> dict[str, bytes]:
    """`title` says whose result is the main one."""
    (default, *changed), plots, result = variants, {}, "mean_return" if stakes else "win_rate"
    for key in dict.fromkeys(one["key"] for one in changed if one["kind"] == "vary"):
        points = [one for one in changed if one["kind"] == "vary" and one["key"] == key]
        if len(points) > 1 and all(type(one["value"]) in (int, float) for one in points):
            points.sort(key=lambda one: one["value"])
            plot = _plot_by_value(default, points, result, f"{title}, with 95% intervals: {games:,} games each")
            plots[f"{'Return' if stakes else 'Win rate'} by {key}"] = plot
    if changed and games > 1:
        each, skill = f"{games:,} games each", "return_over_random" if stakes else "skill"
        plots["Returns" if stakes else "Win rates"] = _plot_differences(changed, result, f"{title}: {each}", stakes)
        if default["seats"]:
            plots["Play"] = _plot_differences(changed, skill, f"Lead over random: {each}", stakes)
    return plots


def _plot_by_value(default: Row, points: list[Row], measure: str, title: str) -> bytes:
    figure, axes = new_plot(title, height=3.6)
    values, found = [one["value"] for one in points], [measures_of(one)[measure] for one in points]
    means = np.array([one["mean"] for one in found])
    whiskers = np.abs(np.transpose([one["ci95"] or [one["mean"]] * 2 for one in found]) - means)
    axes.errorbar(values, means, whiskers, fmt="o-", color=BLUE, capsize=3, markersize=4)
    axes.axhline(measures_of(default)[measure]["mean"], color=FADED, linestyle=":")
    axes.set_xlabel(f"{points[0]['key']}; the dotted line is the default", parse_math=False)
    axes.xaxis.set_major_locator(MaxNLocator(integer=all(isinstance(value, int) for value in values)))
    if measure == "win_rate":
        axes.yaxis.set_major_formatter(PercentFormatter(1))
    axes.grid(alpha=0.2)
    return png(figure)


def _plot_differences(changed: list[Row], measure: str, title: str, stakes: bool) -> bytes:
    scale, unit = (1, "return") if stakes else (100, "points")
    gaps = [(shortened(one["name"], 40), measures_of(one)[measure]["difference"]) for one in changed]
    rows = [
        (
            name,
            scale * gap["mean"],
            np.multiply(scale, gap["ci95"] or [gap["mean"]] * 2),
            BLUE if is_clear(gap) else FADED,
        )
        for name, gap in gaps
    ]
    figure, axes = interval_plot(title, rows)  # pyright: ignore[reportArgumentType]
    axes.axvline(0, color=FADED, linestyle=":")
    axes.set_xlabel(f"{unit} over the default; grey where the corrected interval holds 0")
    return png(figure)
