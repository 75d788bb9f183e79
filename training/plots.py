"""The look that all plots share, and the learning curve."""

import io
from collections.abc import Mapping
from pathlib import Path

import numpy as np
from matplotlib.axes import Axes
from matplotlib.figure import Figure
from matplotlib.ticker import EngFormatter, PercentFormatter

from ..envs.core.canvas import BLUE, BRASS, FADED, GREEN, RED
from ..envs.core.files import write_file
from .metrics import Metrics


def new_plot(title: str, width: float = 8, height: float = 4.5) -> tuple[Figure, Axes]:
    figure = Figure(figsize=(width, height), dpi=110, layout="constrained")
    axes = figure.subplots()
    axes.set_title(title, loc="left", parse_math=False)
    axes.spines[["top", "right"]].set_visible(False)
    axes.set_axisbelow(True)
    return figure, axes


def png(figure: Figure) -> bytes:
    content = io.BytesIO()
    figure.savefig(content, format="png", metadata={"Software": None})
    return content.getvalue()


def draw_learning_curve(path: Path, title: str, metrics: Metrics, baselines: Mapping[str, float]) -> None:
    figure, axes = new_plot(title)
    steps, training, selection = map(metrics.column, ("steps", "training_win_rate", "selection_win_rate"))
    played, checked = ~np.isnan(training), ~np.isnan(selection)
    axes.plot(steps[played], training[played], color=BLUE, alpha=0.35, linewidth=1, label="training games")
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
    for (name, win_rate), (colour, dashes) in zip(ranked, styles, strict=False):
        axes.axhline(win_rate, color=colour, linestyle=dashes, label=f"{name} ({win_rate:.1%})")
    axes.set(xlabel="steps", ylabel="win rate", ylim=(-0.02, 1.02), xlim=(0, None))
    axes.xaxis.set_major_formatter(EngFormatter())
    axes.yaxis.set_major_formatter(PercentFormatter(1))
    axes.grid(axis="y", alpha=0.25)
    axes.legend(loc="best", frameon=False)
    write_file(path, png(figure))
