"""A run's learning curve, against its baselines."""

from collections.abc import Mapping
from pathlib import Path

import numpy as np
from matplotlib.ticker import EngFormatter, PercentFormatter

from ....envs.render import BLUE, BRASS, FADED, GREEN, RED
from ....envs.support import write_file
from ....evaluation.reports import legend_below, new_plot, png
from .metrics import Metrics


def draw_learning_curve(path: Path, title: str, metrics: Metrics, baselines: Mapping[str, float]) -> None:
    figure, axes = new_plot(title)
    steps, training, selection = map(metrics.column, ("steps", "training_win_rate", metrics.criterion))
    played, checked = ~np.isnan(training), ~np.isnan(selection)
    if rates := metrics.criterion == "selection_win_rate":
        axes.plot(steps[played], training[played], color=BLUE, alpha=0.35, linewidth=1, label="training games")
        axes.set_ylim(-0.02, 1.02)
        axes.yaxis.set_major_formatter(PercentFormatter(1))
    axes.plot(
        steps[checked],
        selection[checked],
        "o-",
        color=BLUE,
        markersize=4,
        label="checkpoints, on selection deals",
    )
    styles = ((RED, "--"), (FADED, ":"), (GREEN, "-."), (BRASS, "--"))
    ranked = sorted(baselines.items(), key=lambda baseline: -baseline[1])
    for (name, score), (colour, dashes) in zip(ranked, styles, strict=False):
        axes.axhline(score, color=colour, linestyle=dashes, label=f"{name} ({score:{'.1%' if rates else '+.3f'}})")
    axes.set(xlabel="steps", ylabel="win rate" if rates else "mean return", xlim=(0, None))
    axes.xaxis.set_major_formatter(EngFormatter())
    axes.grid(axis="y", alpha=0.25)
    legend_below(figure, columns=3)
    write_file(path, png(figure), spare=True)  # it may be open in a viewer
