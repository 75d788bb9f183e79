"""A tournament's plots."""

import re
from collections.abc import Iterable, Mapping

import numpy as np
from matplotlib.ticker import EngFormatter

from ...envs.render import BLUE, FADED
from ..reports.plots import heat_map, interval_plot, legend_below, new_plot, png, shortened
from ..statistics import Interval
from .ratings import MEAN_RATING

LONGEST_PLOT_LABEL = 28
CHECKPOINT = re.compile(r"(?P<run>.*?)[/\\]?(checkpoints[/\\])?step-(?P<steps>\d{12})\.safetensors")

Strengths = Mapping[str, tuple[float, Interval]]  # by agent, the best first: what the ranking goes by


def plot_by_rating(
    ratings: Strengths, scores: np.ndarray, clear: Iterable[tuple[str, str]], games: int
) -> dict[str, bytes]:
    """`clear` has the pairs whose score differs from an even one by more than sampling noise."""
    leads, ranks = np.zeros(scores.shape), {agent: rank for rank, agent in enumerate(ratings)}
    for agent, opponent in clear:
        leads[ranks[agent], ranks[opponent]] = 100 * scores[ranks[agent], ranks[opponent]] - 50
    title = f"Row against column, in percent: {games:,} games a table\nGrey where neither is clearly ahead"
    return _plots("Ratings", ratings, title, leads, _notes(100 * scores, "%.0f"), "Points over an even score")


def plot_by_return(means: Strengths, returns: np.ndarray, games: int) -> dict[str, bytes]:
    title = f"The row's mean return against the column: {games:,} games a table"
    return _plots("Mean returns", means, title, np.nan_to_num(returns), _notes(returns, "%+.2f"), "Mean return")


def _notes(cells: np.ndarray, form: str) -> np.ndarray:
    return np.where(np.isnan(cells), "", np.char.mod(form, cells))


def _plots(
    measure: str, strengths: Strengths, title: str, leads: np.ndarray, notes: np.ndarray, unit: str
) -> dict[str, bytes]:
    names = [f"{rank}. {shortened(agent, LONGEST_PLOT_LABEL)}" for rank, agent in enumerate(strengths, 1)]
    rows = [(name, *strength, BLUE) for name, strength in zip(names, strengths.values(), strict=True)]
    return {
        "Standings": png(interval_plot(f"{measure}, with 95% intervals", rows)[0]),
        "Pairings": png(heat_map(title, names, names, leads, notes, unit)[0]),
    }


def plot_checkpoints(measure: str, strengths: Strengths, anchor: str | None) -> dict[str, bytes]:
    """Plot strength against steps, for each run of which several checkpoints have entered."""
    runs: dict[str, list[tuple[float, ...]]] = {}
    for agent, (value, interval) in strengths.items():
        if match := CHECKPOINT.fullmatch(agent):
            runs.setdefault(match["run"] or "checkpoints", []).append((int(match["steps"]), value, *interval))
    if not (runs := {run: points for run, points in runs.items() if len(points) > 1}):
        return {}
    figure, axes = new_plot(f"{measure} by training steps, with 95% intervals")
    for run, points in sorted(runs.items()):
        steps, ratings, low, high = np.transpose(sorted(points))
        [line] = axes.plot(steps, ratings, "o-", label=shortened(run, LONGEST_PLOT_LABEL))
        axes.fill_between(steps, low, high, color=line.get_color(), alpha=0.2, linewidth=0)
    if anchor:
        axes.axhline(MEAN_RATING, color=FADED, linestyle="--", label=shortened(anchor, LONGEST_PLOT_LABEL))
    axes.set(xlabel="Steps", ylabel=measure)
    axes.xaxis.set_major_formatter(EngFormatter(sep=""))
    axes.grid(alpha=0.2)
    legend_below(figure, 3)
    return {"Checkpoints": png(figure)}
