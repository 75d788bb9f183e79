"""A tournament's files: JSON, CSV, and one self-contained HTML page."""

import dataclasses

import numpy as np

from ....envs.render import BLUE
from ....envs.support import Stage
from ...reports.files import write_json, write_records
from ...reports.pages import write_page
from ...reports.plots import heat_map, interval_plot, png, shortened
from .standings import Tournament

LONGEST_PLOT_LABEL = 28
METHOD = (
    "Every table played the same deals, with seats rotated. Wins are sole wins. Ratings are a Bradley-Terry fit to who "
    "outlasted whom, on the Elo scale with a mean of 1500. Intervals come from a Bayesian bootstrap over whole deals. "
    "Played on {hardware}."
)


def write_report(stage: Stage, tournament: Tournament) -> None:
    write_json(stage("tournament.json"), tournament.to_dict())
    standings = [dataclasses.asdict(standing) for standing in tournament.ranking]
    for row in standings:
        del row["difference"], row["return_ci95"], row["illegal_move"]
        row |= row.pop("figures")
    write_records(stage("standings.csv"), standings)
    write_records(stage("pairings.csv"), [dataclasses.asdict(pairing) for pairing in tournament.pairings])
    title, method = f"{tournament.labels.title} tournament", METHOD.format(hardware=tournament.hardware)
    write_page(stage("report.html"), title, tournament.summarise(), tournament.plots(), method)


def plot_tournament(tournament: Tournament) -> dict[str, bytes]:
    ranking, scores = tournament.ranking, tournament.scores()
    names = [f"{rank}. {shortened(standing.agent, LONGEST_PLOT_LABEL)}" for rank, standing in enumerate(ranking, 1)]
    rows = [(name, standing.rating, standing.rating_ci95, BLUE) for name, standing in zip(names, ranking, strict=True)]
    notes = np.where(np.isnan(scores), "", np.char.mod("%.0f", 100 * scores))
    return {
        "Standings": png(interval_plot("Ratings, with 95% intervals", rows)[0]),
        "Pairings": png(heat_map("Row against column, in percent", names, np.nan_to_num(scores - 0.5), notes)[0]),
    }
