"""A balance study's JSON, CSV and page."""

from collections.abc import Iterator

from ...envs.support import Stage
from ...evaluation.reports import write_json, write_page, write_records
from .comparing import Row, measures_of
from .report import Balance

METHOD = (
    "One agent played every seat. A difference is paired by deal, and its interval has Bonferroni's correction within "
    "its column or table. Played on {hardware}."
)


def write_report(stage: Stage, report: Balance) -> None:
    write_json(stage("balance.json"), report.to_dict())
    write_records(stage("variants.csv"), [row for variant in report.variants for row in _rows(variant)])
    title, method = f"The balance of {report.labels.title}", METHOD.format(hardware=report.hardware)
    write_page(stage("report.html"), title, report.summarise(), report.plots(), method)


def _rows(variant: Row) -> Iterator[Row]:
    for name, one in measures_of(variant).items():
        gap = one["difference"] or {}
        level = {"variant": variant["name"], "measure": name, "mean": one["mean"], "ci95": one["ci95"]}
        yield level | {"difference": gap.get("mean"), "difference_ci95": gap.get("ci95")}
