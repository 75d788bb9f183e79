"""The personality benchmark's JSON, CSV files, plots and page."""

from ...envs.support import Stage, write_file
from ..reports import write_json, write_page, write_records
from .report import DERIVED_TABLES, TABLES, PersonalityReport

PLOT_FILES = {
    "Character": "characters.png",
    "Personality": "personalities.png",
    "Company": "company.png",
    "Seat": "seats.png",
    "Rulesets": "rulesets.png",
}
METHOD = (
    "Win rates have Wilson intervals. Differences are tested with a two-sided pooled z-test, and those between "
    "rulesets with McNemar's test. Played on {hardware}."
)


def write_report(stage: Stage, report: PersonalityReport) -> None:
    write_json(stage("personalities.json"), report.to_dict())
    for table in (*TABLES, *DERIVED_TABLES):
        path = stage(f"{table.replace('_', '-')}.csv")  # even if it stays unwritten: an earlier report's must go
        if rows := getattr(report, table):
            write_records(path, rows)
    paths = {title: stage(name) for title, name in PLOT_FILES.items()}
    plots = report.plots()
    for title, plot in plots.items():
        write_file(paths[title], plot)
    # Not report.html, so that the folder can hold a tournament or a balance study as well.
    method = METHOD.format(hardware=report.hardware)
    write_page(stage("personalities.html"), "Clockworks personalities", report.summarise(), plots, method)
