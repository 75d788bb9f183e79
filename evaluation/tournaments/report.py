"""A tournament's files: JSON, CSV, and one self-contained HTML page."""

import dataclasses

from ...envs.support import Stage
from ..reports.files import write_json, write_records
from ..reports.pages import write_page
from .standings import Tournament

METHOD = (
    "Every table played the same deals, with seats rotated. A shared win is a draw. Ratings are a Bradley-Terry fit "
    "to who finished ahead of whom, on the Elo scale with {centre} at 1500. Intervals come from a Bayesian bootstrap "
    "over whole deals. Played on {hardware}."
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
