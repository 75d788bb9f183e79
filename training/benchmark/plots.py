"""A comparison's figures. An algorithm has the same colour in each, and a reference's lines are dashed."""

import math
from collections.abc import Sequence
from itertools import cycle
from typing import Any

import numpy as np
from matplotlib import colormaps
from matplotlib.axes import Axes
from matplotlib.figure import Figure
from matplotlib.ticker import EngFormatter, LogLocator, NullFormatter

from ...evaluation.reports import interval_plot, legend_below, new_plot, shortened
from ...evaluation.statistics import performance_profile
from .scores import BY_TASK, OVERALL, PAIRS, AggregatePoint, AlgorithmResult, Scores, aggregate_curve

COLOURS = [colormaps["tab20"](index) for index in (*range(0, 20, 2), *range(1, 20, 2))]
LONGEST_LABEL = 40
Looks = list[tuple[AlgorithmResult, dict[str, Any]]]


def figures(comparison: Scores) -> dict[str, tuple[str, Figure]]:
    """Return each figure's title and the figure, by the name of its file. There are none if no algorithm has an IQM."""
    looks: Looks = [
        (one, {"color": colour, "linestyle": "--" if one.reference else "-", "label": _label(one)})
        for one, colour in zip(comparison.algorithms, cycle(COLOURS))
        if one.curve
    ]
    if not looks:
        return {}
    drawn = {
        "iqm": (OVERALL, _iqm(looks)),
        "curves-by-steps": ("Learning curves by steps", _curves(looks, "steps")),
        "curves-by-seconds": ("Learning curves by seconds", _curves(looks, "seconds")),
        "profiles": ("Performance profiles", _profiles(looks)),
        "tasks": (BY_TASK, _tasks(comparison, looks)),
        **({"improvement": (PAIRS, _improvements(comparison, looks))} if comparison.improvements else {}),
    }
    if not comparison.comparable:  # a figure travels without the notes
        changed = "some of the tasks" if comparison.budget else "a changed budget or deals"
        for _, figure in drawn.values():
            figure.suptitle(f"Not comparable: {changed}", x=0.99, ha="right", fontsize=9, color="firebrick")
    return drawn


def _label(algorithm: AlgorithmResult) -> str:
    """Matplotlib would read `$` as mathematics, and leave a label that starts with `_` out of a legend."""
    return " " + shortened(algorithm.label, LONGEST_LABEL).replace("$", r"\$")


def _iqm(looks: Looks) -> Figure:
    rows = [
        (shortened(one.label, LONGEST_LABEL), one.curve[-1].iqm, one.ci95 or (one.curve[-1].iqm,) * 2, look["color"])
        for one, look in looks
    ]
    figure, axes = interval_plot("Interquartile mean, with its 95% interval", rows)
    low, high = axes.get_xlim()
    if high - low < 0.1:  # around one seed's score, the ticks would have so many decimals that they overlap
        axes.set_xlim((low + high) / 2 - 0.05, (low + high) / 2 + 0.05)
    axes.set_xlabel("score (random 0, scripted 1)")
    return figure


def _improvements(comparison: Scores, looks: Looks) -> Figure:
    names = {one.name: shortened(one.label, LONGEST_LABEL) for one, _ in looks}
    colours, rows = {one.name: look["color"] for one, look in looks}, []
    for one in comparison.improvements:
        label = f"{names[one.first]} > {names[one.second]}"
        rows.append((label, one.probability, one.ci95 or (one.probability,) * 2, colours[one.first]))
    figure, axes = interval_plot("Probability of improvement", rows)
    axes.axvline(0.5, color="grey", linewidth=0.8)
    axes.set_xlim(-0.02, 1.02)
    return figure


def _curves(looks: Looks, along: str) -> Figure:
    figure, axes = new_plot("Interquartile mean during training, with 95% bands")
    for one, look in looks:
        _draw_curve(axes, one.curve, along, look)
    unit = "steps" if along == "steps" else "CPU seconds"
    axes.set(xlabel=f"{unit}, for one seed of all the tasks", ylabel="score (random 0, scripted 1)")
    if along == "steps":
        axes.xaxis.set_major_formatter(EngFormatter())
    elif all(one.curve[0].seconds > 0 for one, _ in looks):
        axes.set_xscale("log")
        axes.xaxis.set_major_locator(LogLocator(subs=(1, 2, 5)))
        axes.xaxis.set_major_formatter("{x:g}")
        axes.xaxis.set_minor_formatter(NullFormatter())
    legend_below(figure, columns=3)
    return figure


def _draw_curve(axes: Axes, curve: Sequence[AggregatePoint], along: str, look: dict[str, Any]) -> None:
    x, middle, low, high = np.array([(getattr(one, along), one.iqm, *(one.ci95 or (one.iqm,) * 2)) for one in curve]).T
    axes.plot(x, middle, marker="o", markersize=3, **look)
    axes.fill_between(x, low, high, color=look["color"], alpha=0.15, linewidth=0)
    axes.grid(True, axis="y", alpha=0.25)


def _profiles(looks: Looks) -> Figure:
    figure, axes = new_plot("Performance profiles, with plain bootstrap bands")
    scores = np.concatenate([one.scores.ravel() for one, _ in looks])
    thresholds = np.linspace(min(scores.min(), 0) - 0.02, max(scores.max(), 1) + 0.02, 200)
    for one, look in looks:
        shares, low, high = performance_profile(one.scores, thresholds)
        axes.plot(thresholds, shares, **look)
        axes.fill_between(thresholds, low, high, color=look["color"], alpha=0.15, linewidth=0)
    axes.set(xlabel="score (random 0, scripted 1)", ylabel="share of runs with a higher score")
    axes.grid(alpha=0.25)
    legend_below(figure, columns=3)
    return figure


def _tasks(comparison: Scores, looks: Looks) -> Figure:
    columns = min(len(comparison.tasks), 4)
    rows = math.ceil(len(comparison.tasks) / columns)
    figure = Figure(figsize=(max(2.6 * columns, 8), 2.1 * rows + 1.2), dpi=110, layout="constrained")
    for place, (task, facts) in enumerate(comparison.tasks.items(), start=1):
        axes = figure.add_subplot(rows, columns, place)
        for one, look in looks:
            runs = [run for run in comparison.runs if (run.algorithm, run.task) == (one.name, task)]
            _draw_curve(axes, aggregate_curve([runs]), "steps", look | ({} if place == 1 else {"label": None}))
        axes.axhline(facts["best_known"], color="grey", linestyle=":", label=" best known" if place == 1 else None)
        axes.set_title(task, loc="left", fontsize=10)
        axes.set(xlim=(0, None), ylabel="IQM over seeds" * (place % columns == 1 % columns))
        axes.set_xlabel("steps" * (place > len(comparison.tasks) - columns))
        axes.xaxis.set_major_formatter(EngFormatter())
        axes.spines[["top", "right"]].set_visible(False)
    legend_below(figure, columns=3)
    return figure
