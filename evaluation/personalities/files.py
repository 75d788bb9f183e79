"""The personality benchmark's JSON, CSV files and plots."""

from ...envs.support import Stage, write_file
from ..reports.files import write_json, write_records
from .report import TABLES, PersonalityReport

PLOT_FILES = {
    "Character": "characters.png",
    "Personality": "personalities.png",
    "Company": "company.png",
    "Seat": "seats.png",
    "Rulesets": "rulesets.png",
}


def write_report(stage: Stage, report: PersonalityReport) -> None:
    write_json(stage("personalities.json"), report.to_dict())
    for table in TABLES:
        path = stage(f"{table.replace('_', '-')}.csv")  # even if it stays unwritten: an earlier report's must go
        if rows := getattr(report, table):
            write_records(path, rows)
    paths = {title: stage(name) for title, name in PLOT_FILES.items()}
    for title, plot in report.plots().items():
        write_file(paths[title], plot)
