"""The personality benchmark as tables of text."""

from ..reports import Summary, TextTable, percent, percent_range, unfamiliar_notice
from .report import PersonalityReport, Row

COMPANIONS_SHOWN = 5  # at each extreme


def summarise_personalities(report: PersonalityReport) -> Summary:
    tables, findings = ([_seats(report)], []) if report.seats else _rankings(report)
    if report.rulesets:
        tables.append(_rulesets(report.rulesets))
        findings.append(
            "The other tables are for the manual's rules. Of the characters, only real differences are shown."
        )
    findings.append("'Real' and 'clearly' mean p < 0.05 after Holm's correction within that table.")
    players = [row for one in (report, report.module) if one for row in one.agents + one.seats if row["unfamiliar"]]
    findings += dict.fromkeys(unfamiliar_notice(row["agent"], row["unfamiliar"]) for row in players)
    played, rules = (
        "at one table" if report.seats else "for each character",
        "both" if report.rulesets else report.options["ruleset"],
    )
    return Summary(f"{report.games:,} games {played}, {rules} rules, seed {report.seed}", tables, findings)


def _seats(report: PersonalityReport) -> TextTable:
    rows = [row | {"label": row["seat"] + f", as {row['acts_as']}" * bool(row["acts_as"])} for row in report.seats]
    return _standings(report, "Seat", "seat", sorted(rows, key=lambda row: -row["win_rate"]))


def _rulesets(rows: list[Row]) -> TextTable:
    cells = [
        [row["name"], percent(row["manual"]), percent(row["module"]),
         f"{100 * row['difference']:+.1f} ({percent_range(row['ci95'])})", "real" * row["real"]]
        for row in rows
        if row["kind"] != "character" or row["real"] or row["name"].startswith("agent:")
    ]  # fmt: skip
    return TextTable("Rulesets", ["Wins by ruleset", "Manual", "Module", "Points gained", "Change"], cells)


def _rankings(report: PersonalityReport) -> tuple[list[TextTable], list[str]]:
    characters = [row | {"label": "{character}: {personality}, {temper}".format(**row)} for row in report.characters]
    agents = [row | {"character": f"agent:{row['agent']}", "label": row["agent"]} for row in report.agents]
    real = sorted((row for row in report.company if row["real"]), key=lambda row: -row["lift"])
    shown = real[:COMPANIONS_SHOWN] + real[COMPANIONS_SHOWN:][-COMPANIONS_SHOWN:]
    company = [
        [row["personality"], row["with"], f"{row['win_rate']:.1%}", f"{100 * row['lift']:+.1f}"]
        for row in real
        if row in shown or row["personality"].startswith("agent:")
    ]
    tables = [
        _standings(report, "Personality", "personality", report.personalities),
        _standings(report, "Temper", "temper", report.tempers),
        _standings(report, "Colour", "color", report.colors),
        _standings(report, "Character", "character", sorted(characters + agents, key=lambda row: -row["win_rate"])),
        TextTable("Company", ["Personality", "At a table with", "Wins", "Points gained"], company, text_columns=2),
    ]
    return tables, [f"{len(real)} of {len(report.company)} effects of company are real; the largest are shown."]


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
