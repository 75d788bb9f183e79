"""The personality benchmark as tables of text."""

from ...reports import Summary, TextTable, percent, percent_range
from .report import PersonalityReport, Row

COMPANIONS_SHOWN = 5  # at each extreme


def summarise_personalities(report: PersonalityReport) -> Summary:
    characters = [row | {"label": "{character}: {personality}, {temper}".format(**row)} for row in report.characters]
    agents = [row | {"character": f"agent:{row['agent']}", "label": row["agent"]} for row in report.agents]
    real = sorted((row for row in report.company if row["real"]), key=lambda row: -row["lift"])
    company = [
        [row["personality"], row["with"], f"{row['win_rate']:.1%}", f"{100 * row['lift']:+.1f}"]
        for row in real[:COMPANIONS_SHOWN] + real[COMPANIONS_SHOWN:][-COMPANIONS_SHOWN:]
    ]
    tables = [
        _standings(report, "Personality", "personality", report.personalities),
        _standings(report, "Temper", "temper", report.tempers),
        _standings(report, "Colour", "color", report.colors),
        _standings(report, "Character", "character", sorted(characters + agents, key=lambda row: -row["win_rate"])),
        TextTable("Company", ["Personality", "At a table with", "Wins", "Points gained"], company, text_columns=2),
    ]
    findings = [
        f"{len(real)} of {len(report.company)} effects of company are real; the largest are shown.",
        "'Real' and 'clearly' mean p < 0.05 after Holm's correction within that table.",
    ]
    headline = f"{report.games:,} games for each character, {report.options['ruleset']} rules, seed {report.seed}"
    return Summary(headline, tables, findings)


def _standings(report: PersonalityReport, title: str, kind: str, rows: list[Row]) -> TextTable:
    winners = [pair["better"] for pair in report.comparisons if pair["kind"] == kind and pair["real"]]
    cells = [
        [
            row.get("label", row[kind]),
            percent(row["win_rate"]),
            percent_range(row["ci95"]),
            f"{row['mean_place']:.2f}",
            f"{winners.count(row[kind])} of the {len(rows) - rank} below" if rank < len(rows) else "",
        ]
        for rank, row in enumerate(rows, 1)
    ]
    return TextTable(title, [title, "Wins", "95% interval", "Mean place", "Clearly beats"], cells)
