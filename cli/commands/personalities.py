"""`clockwork personalities`."""

from typing import TYPE_CHECKING, Annotated, Any

import typer

from ..arguments import AsJson, GameCount, GameOptions, OutFolder, Seed, game_options, value_of
from ..terminal import print_json, print_table, progress_bar, warn_of_forfeits

if TYPE_CHECKING:
    from ...training import PersonalityReport

COMPANIONS_SHOWN = 5


def personalities(
    agents: Annotated[list[str] | None, typer.Argument(metavar="[AGENT]...", help="Agents to enter as well.")] = None,
    games: GameCount = "10000",
    seed: Seed = "0",
    options: GameOptions = None,
    out: OutFolder = None,
    as_json: AsJson = False,
) -> None:
    """Rank the 34 Clockworks characters, each over N games against five random ones."""
    from ... import training

    with progress_bar("Playing") as show:
        report = training.benchmark_personalities(
            agents or [], games=value_of(games), seed=value_of(seed), out=out, on_progress=show,
            **game_options("clockworks-table", options),
        )  # fmt: skip
    for row in report.agents:
        warn_of_forfeits(row["agent"], row["forfeits"], row["error"])
    if as_json:
        return print_json(report.to_dict())
    print(f"{report.games:,} games for each character, {report.options['ruleset']} rules, seed {report.seed}")
    _print_standings(report, "Personality", "personality", report.personalities)
    _print_standings(report, "Temper", "temper", report.tempers)
    _print_standings(report, "Colour", "color", report.colors)
    characters = [row | {"label": "{character}: {personality}, {temper}".format(**row)} for row in report.characters]
    guests = [row | {"character": f"agent:{row['agent']}", "label": row["agent"]} for row in report.agents]
    _print_standings(report, "Character", "character", sorted(characters + guests, key=lambda row: -row["win_rate"]))
    real = sorted((row for row in report.company if row["real"]), key=lambda row: -row["lift"])
    extremes = real[:COMPANIONS_SHOWN] + real[COMPANIONS_SHOWN:][-COMPANIONS_SHOWN:]
    print_table(
        ["Personality", "At a table with", "Wins", "Points gained"],
        [[row["personality"], row["with"], f"{row['win_rate']:.1%}", f"{100 * row['lift']:+.1f}"] for row in extremes],
        text_columns=2,
    )
    print(f"\n{len(real)} of {len(report.company)} effects of company are real; the largest are shown.")
    print("'Real' and 'clearly' mean p < 0.05 after Holm's correction within that table.")


def _print_standings(report: "PersonalityReport", title: str, kind: str, rows: list[dict[str, Any]]) -> None:
    from ...training.reports import percent, percent_range

    real = [pair["better"] for pair in report.comparisons if pair["kind"] == kind and pair["real"]]
    print_table(
        [title, "Wins", "95% interval", "Mean place", "Clearly beats"],
        [
            [
                row.get("label", row[kind]),
                percent(row["win_rate"]),
                percent_range(row["ci95"]),
                f"{row['mean_place']:.2f}",
                f"{real.count(row[kind])} of the {len(rows) - rank} below" if rank < len(rows) else "",
            ]
            for rank, row in enumerate(rows, 1)
        ],
    )
