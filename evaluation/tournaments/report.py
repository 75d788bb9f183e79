"""A tournament's files: JSON, CSV, and one self-contained HTML page."""

import dataclasses
import re

import numpy as np
from matplotlib.ticker import EngFormatter

from ...envs.render import BLUE, FADED
from ...envs.support import Stage
from ..reports.files import write_json, write_records
from ..reports.pages import write_page
from ..reports.plots import heat_map, interval_plot, legend_below, new_plot, png, shortened
from ..statistics import Interval
from .ratings import MEAN_RATING
from .standings import Standing, Tournament

LONGEST_PLOT_LABEL = 28
CHECKPOINT = re.compile(r"(?P<run>.*?)[/\\]?(checkpoints[/\\])?step-(?P<steps>\d{12})\.safetensors")
METHOD = (
    "Every table played the same deals, with seats rotated. Wins are sole wins. Ratings are a Bradley-Terry fit to who "
    "outlasted whom, on the Elo scale with {centre} at 1500. Intervals come from a Bayesian bootstrap over whole "
    "deals. Played on {hardware}."
)


def write_report(stage: Stage, tournament: Tournament) -> None:
    write_json(stage("tournament.json"), tournament.to_dict())
    standings = [dataclasses.asdict(standing) for standing in tournament.ranking]
    for row in standings:
        del row["difference"], row["return_difference"], row["illegal_move"]
        later = {key: row.pop(key) for key in ("return_ci95", "unfamiliar")}
        row |= row.pop("figures") | later
    write_records(stage("standings.csv"), standings)
    write_records(stage("pairings.csv"), [dataclasses.asdict(pairing) for pairing in tournament.pairings])
    title = f"{tournament.labels.title} tournament"
    method = METHOD.format(hardware=tournament.hardware, centre=tournament.anchor or "the mean")
    write_page(stage("report.html"), title, tournament.summarise(), tournament.plots(), method)


def plot_tournament(tournament: Tournament) -> dict[str, bytes]:
    ranking, played = tournament.ranking, f"{tournament.games:,} games a table"
    names = [f"{rank}. {shortened(standing.agent, LONGEST_PLOT_LABEL)}" for rank, standing in enumerate(ranking, 1)]
    rows = [(name, *_strength(tournament, standing), BLUE) for name, standing in zip(names, ranking, strict=True)]
    if tournament.labels.pays_by_result:
        measure, unit, cells, form = "Ratings", "Points over an even score", 100 * tournament.scores(), "%.0f"
        title = f"Row against column, in percent: {played}\nGrey where neither is clearly ahead"
        leads, ranks = np.zeros(cells.shape), {standing.agent: rank for rank, standing in enumerate(ranking)}
        for one in tournament.pairings:
            if not one.ci95[0] <= 0.5 <= one.ci95[1]:
                leads[ranks[one.agent], ranks[one.opponent]] = 100 * one.score - 50
    else:
        measure, unit, cells, form = "Mean returns", "Mean return", tournament.returns(), "%+.2f"
        title, leads = f"The row's mean return against the column: {played}", np.nan_to_num(cells)
    notes = np.where(np.isnan(cells), "", np.char.mod(form, cells))
    return {
        "Standings": png(interval_plot(f"{measure}, with 95% intervals", rows)[0]),
        "Pairings": png(heat_map(title, names, names, leads, notes, unit)[0]),
    } | _plot_checkpoints(tournament)


def _strength(tournament: Tournament, one: Standing) -> tuple[float, Interval]:
    """Return what the ranking goes by, and its interval."""
    if tournament.labels.pays_by_result:
        return one.rating, one.rating_ci95
    return one.mean_return, one.return_ci95 or (one.mean_return, one.mean_return)


def _plot_checkpoints(tournament: Tournament) -> dict[str, bytes]:
    """Plot rating against steps, for each run of which several checkpoints have entered."""
    runs: dict[str, list[tuple[float, ...]]] = {}
    for one in tournament.results:
        if match := CHECKPOINT.fullmatch(one.agent):
            value, interval = _strength(tournament, one)
            runs.setdefault(match["run"] or "checkpoints", []).append((int(match["steps"]), value, *interval))
    if not (runs := {run: points for run, points in runs.items() if len(points) > 1}):
        return {}
    measure = "Rating" if tournament.labels.pays_by_result else "Mean return"
    figure, axes = new_plot(f"{measure} by training steps, with 95% intervals")
    for run, points in runs.items():
        steps, ratings, low, high = np.transpose(sorted(points))
        [line] = axes.plot(steps, ratings, "o-", label=shortened(run, LONGEST_PLOT_LABEL))
        axes.fill_between(steps, low, high, color=line.get_color(), alpha=0.2, linewidth=0)
    if tournament.anchor and tournament.labels.pays_by_result:
        axes.axhline(MEAN_RATING, color=FADED, linestyle="--", label=shortened(tournament.anchor, LONGEST_PLOT_LABEL))
    axes.set(xlabel="Steps", ylabel=measure)
    axes.xaxis.set_major_formatter(EngFormatter(sep=""))
    axes.grid(alpha=0.2)
    legend_below(figure, 3)
    return {"Checkpoints": png(figure)}
