"""The personality benchmark as tables of text."""

from typing import Any

from ..reports import TextTable, percent, percent_range

COMPANIONS_SHOWN = 5  # at each extreme

Row = dict[str, Any]


def ranking_label(row: Row) -> str:
    """An agent is marked, since it may have a personality's name, and is not bound by a personality's limits."""
    return f"{row['name'].removeprefix('agent:')} (agent)" if row["kind"] == "agent" else row["name"]


def ranking_table(ranking: list[Row], comparisons: list[Row]) -> TextTable:
    rows = [row | {"ranking": row["name"], "label": ranking_label(row)} for row in ranking]
    table = standings("Personality", "ranking", rows, comparisons)
    # A personality pools its characters' games, so the counts explain why some intervals are wider.
    for cells, games in zip(
        [table.header, *table.rows], ["Games", *(f"{row['games']:,}" for row in rows)], strict=True
    ):
        cells.insert(1, games)
    return table


def seat_table(seats: list[Row], comparisons: list[Row]) -> TextTable:
    rows = [row | {"label": row["seat"] + f", as {row['acts_as']}" * bool(row["acts_as"])} for row in seats]
    return standings("Seat", "seat", sorted(rows, key=lambda row: -row["win_rate"]), comparisons)


def ruleset_table(rows: list[Row]) -> TextTable:
    cells = [
        [row["name"], percent(row["manual"]), percent(row["module"]),
         f"{100 * row['difference']:+.1f} ({percent_range(row['ci95'])})", "real" * row["real"]]
        for row in rows
        if row["kind"] != "character" or row["real"] or row["name"].startswith("agent:")
    ]  # fmt: skip
    return TextTable("Rulesets", ["Wins by ruleset", "Manual", "Module", "Points gained", "Change"], cells)


def character_table(characters: list[Row], agents: list[Row], comparisons: list[Row]) -> TextTable:
    rows = [row | {"label": "{character}: {personality}, {temper}".format(**row)} for row in characters]
    rows += [row | {"character": f"agent:{row['agent']}", "label": row["agent"]} for row in agents]
    return standings("Character", "character", sorted(rows, key=lambda row: -row["win_rate"]), comparisons)


def company_table(effects: list[Row]) -> TextTable:
    real = sorted((row for row in effects if row["real"]), key=lambda row: -row["lift"])
    shown = real[:COMPANIONS_SHOWN] + real[COMPANIONS_SHOWN:][-COMPANIONS_SHOWN:]
    company = [
        [row["personality"], row["with"], f"{row['win_rate']:.1%}", f"{100 * row['lift']:+.1f}"]
        for row in real
        if row in shown or row["personality"].startswith("agent:")
    ]
    return TextTable("Company", ["Personality", "At a table with", "Wins", "Points gained"], company, text_columns=2)


def standings(title: str, kind: str, rows: list[Row], comparisons: list[Row]) -> TextTable:
    winners = [pair["better"] for pair in comparisons if pair["kind"] == kind and pair["real"]]
    has_forfeits = any(row.get("forfeits") for row in rows)
    cells = [
        [
            row.get("label", row[kind]),
            percent(row["win_rate"]),
            percent_range(row["ci95"]),
            f"{row['mean_place']:.2f}",
            f"{winners.count(row[kind])} of the {len(rows) - rank} below" if rank < len(rows) else "",
            *[f"{row.get('forfeits', 0):,}"] * has_forfeits,
        ]
        for rank, row in enumerate(rows, 1)
    ]
    header = [title, "Wins", "95% interval", "Mean place", "Clearly beats", *["Forfeits"] * has_forfeits]
    return TextTable(title, header, cells)
