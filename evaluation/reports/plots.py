"""The look that all plots share."""

import io
import warnings
from collections.abc import Sequence

import matplotlib
import numpy as np
from matplotlib.axes import Axes
from matplotlib.figure import Figure


def new_plot(title: str, width: float = 8, height: float = 4.5) -> tuple[Figure, Axes]:
    figure = Figure(figsize=(width, height), dpi=110, layout="constrained")
    axes = figure.subplots()
    axes.set_title(title, loc="left", parse_math=False)
    axes.spines[["top", "right"]].set_visible(False)
    axes.set_axisbelow(True)
    return figure, axes


def legend_below(figure: Figure, columns: int) -> None:
    """Put the legend outside the axes, where it covers no line."""
    figure.legend(loc="outside lower center", ncols=columns, frameon=False)


def png(figure: Figure) -> bytes:
    return _saved(figure, "png", {"Software": None})


def pdf(figure: Figure) -> bytes:
    with matplotlib.rc_context({"pdf.fonttype": 42}):  # conferences refuse the default, Type 3 fonts
        return _saved(figure, "pdf", {"Creator": None, "Producer": None, "CreationDate": None})


def _saved(figure: Figure, kind: str, metadata: dict[str, None]) -> bytes:
    content = io.BytesIO()
    with warnings.catch_warnings():
        warnings.filterwarnings("ignore", "Glyph .* missing")  # a name in another script is whole in the tables
        figure.savefig(content, format=kind, metadata=metadata)
    return content.getvalue()


def shortened(label: str, longest: int) -> str:
    """Cut a long label from the front, since paths differ at the end."""
    return label if len(label) <= longest else f"...{label[3 - longest :]}"


def interval_plot(title: str, rows: Sequence[tuple[str, float, Sequence[float], str]]) -> tuple[Figure, Axes]:
    """Plot a dot and a whisker for each row of label, value, interval and colour, from the top down."""
    figure, axes = new_plot(title, height=1.5 + 0.25 * len(rows))
    for height, (_, value, interval, colour) in enumerate(rows):
        axes.plot(interval, [height, height], "|-", color=colour)
        axes.plot(value, height, "o", color=colour, markersize=4)
    axes.set_yticks(range(len(rows)), [row[0] for row in rows], parse_math=False)
    axes.set_ylim(len(rows) - 0.4, -0.6)
    axes.grid(alpha=0.2)
    return figure, axes


def heat_map(
    title: str, rows: Sequence[str], columns: Sequence[str], values: np.ndarray, notes: np.ndarray, unit: str
) -> tuple[Figure, Axes]:
    """Plot a matrix: blue above 0 and red below, with `notes` written in the cells, and a colour bar in `unit`."""
    figure, axes = new_plot(
        title, height=min(2.5 + 0.4 * len(rows), 12), width=min(max(8, 3.5 + 0.45 * len(columns)), 15)
    )
    reach = np.abs(values).max() or 1
    cells = axes.imshow(values, cmap="RdBu", vmin=-1.6 * reach, vmax=1.6 * reach, aspect="auto")
    figure.colorbar(cells, label=unit).ax.set_ylim(-reach, reach)
    for (row, column), note in np.ndenumerate(notes):
        axes.text(column, row, note, ha="center", va="center", fontsize=8)
    axes.set_xticks(range(len(columns)), columns, rotation=40, ha="right", parse_math=False)
    axes.set_yticks(range(len(rows)), rows, parse_math=False)
    axes.spines[:].set_visible(False)
    return figure, axes
