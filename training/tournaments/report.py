"""A tournament's files: JSON, CSV, and one HTML page that needs nothing else."""

import base64
import dataclasses
from pathlib import Path

import jinja2
import numpy as np

from ...envs.core import Game
from ...envs.core.canvas import BLUE
from ...envs.core.files import write_file
from ..plots import heat_map, interval_plot, png
from ..tables import write_json, write_records
from . import summary
from .standings import Tournament

LONGEST_PLOT_LABEL = 28


def write_report(folder: Path, tournament: Tournament, game: Game) -> None:
    write_json(folder / "tournament.json", tournament.to_dict())
    standings = [dataclasses.asdict(standing) for standing in tournament.ranking]
    for row in standings:
        del row["difference"]
        row |= row.pop("figures")
    write_records(folder / "standings.csv", standings)
    write_records(folder / "pairings.csv", [dataclasses.asdict(pairing) for pairing in tournament.pairings])
    template = Path(__file__).with_name("report.html").read_text(encoding="utf-8")
    page = jinja2.Template(template, autoescape=True, trim_blocks=True).render(
        headline=summary.headline(tournament, game),
        title=game.title,
        tournament=tournament,
        findings=summary.findings(tournament),
        tables=summary.tables(tournament, game),
        plots={title: base64.b64encode(image).decode() for title, image in _plots(tournament).items()},
    )
    write_file(folder / "report.html", page.encode(errors="replace"))


def _plots(tournament: Tournament) -> dict[str, bytes]:
    """By the title of the table that each goes with."""
    ranking, scores = tournament.ranking, tournament.scores()
    names = [f"{rank}. {_shortened(standing.agent)}" for rank, standing in enumerate(ranking, 1)]
    rows = [(name, standing.rating, standing.rating_ci95, BLUE) for name, standing in zip(names, ranking, strict=True)]
    notes = np.where(np.isnan(scores), "", np.char.mod("%.0f", 100 * scores))
    return {
        "Standings": png(interval_plot("Ratings, with 95% intervals", rows)[0]),
        "Pairings": png(heat_map("Row against column, in percent", names, np.nan_to_num(scores - 0.5), notes)[0]),
    }


def _shortened(label: str) -> str:
    """Keep the end, where paths differ."""
    return label if len(label) <= LONGEST_PLOT_LABEL else f"...{label[3 - LONGEST_PLOT_LABEL :]}"
