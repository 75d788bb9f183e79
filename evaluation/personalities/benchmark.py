"""Running the personality benchmark."""

from collections.abc import Callable, Sequence
from dataclasses import replace
from os import PathLike
from typing import Any

from ...agents import trusting
from ...envs import find_variant
from ...envs.core import Variant
from ...envs.core.runtime import check_seed
from ...envs.support import as_list, canonical, key_name
from ..matches.arena import Entrant, check_games, make_entrants
from ..reports.folder import report_folder
from ..reports.provenance import hardware, pretrained_meaning
from .analysis import analyse, analyse_table, compare_rulesets, grouped, seat_labels
from .files import write_report
from .report import TABLES, PersonalityReport
from .seating import seat_players
from .tallies import Ruleset, Tallies, among_strangers, at_one_table

BENCHMARK_GAME = "clockworks-table"


def benchmark_personalities(
    agents: Sequence[Any] = (),
    *,
    table: str | Sequence[Any] | None = None,
    games: int = 10_000,
    seed: int = 0,
    out: str | PathLike[str] | None = None,
    overwrite: bool = False,
    on_progress: Callable[[int, int], None] | None = None,
    trust: bool | None = None,
    **options: Any,
) -> PersonalityReport:
    """Rank the Clockworks characters, and test which differences between them are significant.

    Each character, and each of `agents`, plays its own deals of `clockworks-table` against five random characters.

    Args:
        agents: Further agents to rank among the personalities and the characters, such as your own functions.
            Each is anything that `load_agent` takes.
        table: Play this one seating instead, as in `"Q,C,7,R,J,you"`. Each of the six is a character, an agent, or
            `you` for one of `agents`, by default `scripted`.
        games: The games that each character and agent plays.
        seed: Fixes the deals, and the agents' random choices.
        out: A folder for personalities.json, a CSV file for each table, plots, and personalities.html.
        overwrite: Replace other results in `out`.
        on_progress: Called with the characters and agents done, and their total.
        trust: Let agent files run code, as in `load_agent`.
        **options: The options of `clockworks-table`, such as `ruleset="module"`. With `ruleset="both"`, the two
            are compared on the same deals. New personalities and characters in `components` join every table.

    Returns:
        A `PersonalityReport`.

    Raises:
        InputError: An agent, option or number cannot be used, or `out` holds other results.

    Example:
        >>> from clockwork_rl import training
        >>> report = training.benchmark_personalities(["random"], games=12)
        >>> len(report.characters), len(report.personalities), report.agents[0]["games"]
        (34, 12, 12)
    """
    games, seed = check_games(games), check_seed(seed)
    agents = as_list(agents)
    both = any(key_name(key) == "ruleset" and canonical(str(value)) == "both" for key, value in options.items())
    rest = {key: value for key, value in options.items() if key_name(key) != "ruleset"}
    settings = [rest | {"ruleset": name} for name in ("manual", "module")] if both else [options]
    with trusting(trust):
        rulesets = [_enter(find_variant(BENCHMARK_GAME, one), agents, table) for one in settings]
    variant, players = rulesets[0]
    terms = {
        "options": variant.options.model_dump(mode="json"),
        "components": variant.components_digest,
        "both rulesets": both,
        "table": [] if table is None else [player.label for player in players],
        "agents": sorted(player.label for player in players[len(variant.components.cast) :]) if table is None else [],
        "games": games,
        "seed": seed,
        "pretrained": pretrained_meaning([player.label for player in players], variant.game),
    }
    with report_folder(out, "personalities.json", terms, _stored_terms, overwrite) as stage:
        by_player, count = [] if table is None else at_one_table(rulesets, games, seed), len(rulesets[0].players)
        for player in range(len(by_player), count):
            by_player.append(among_strangers(rulesets, player, games, seed))
            if on_progress:
                on_progress(player + 1, count)
        report = _report(list(zip(rulesets, zip(*by_player, strict=True), strict=True)), table is not None, games, seed)
        report = replace(report, pretrained=terms["pretrained"])
        if stage:
            write_report(stage, report)
    return report


def _stored_terms(stored: dict[str, Any]) -> dict[str, Any]:
    return stored | {
        "both rulesets": bool(stored["module"]),
        "table": [row["agent"] for row in stored["seats"]],
        "agents": sorted(row["agent"] for row in stored["agents"]),
    }


def _enter(variant: Variant, agents: list[Any], table: str | Sequence[Any] | None) -> Ruleset:
    if table is not None:
        return Ruleset(variant, seat_players(table, agents, variant))
    cast = [Entrant.of(f"character:{character}", variant) for character in variant.components.cast]
    return Ruleset(variant, cast + make_entrants(agents, variant, least=0))


def _report(
    played: list[tuple[Ruleset, Sequence[Tallies]]], at_a_table: bool, games: int, seed: int
) -> PersonalityReport:
    def report_of(ruleset: Ruleset, tallies: Sequence[Tallies]) -> PersonalityReport:
        tables = {name: [] for name in TABLES} | (analyse_table if at_a_table else analyse)(ruleset, tallies)
        options, digest = ruleset.variant.options.model_dump(mode="json"), ruleset.variant.components_digest
        return PersonalityReport(BENCHMARK_GAME, options, seed, games, hardware(), components=digest, **tables)  # pyright: ignore

    if len(played) == 1:
        return report_of(*played[0])
    groups = [
        {"seat": dict(zip(seat_labels(ruleset), tallies, strict=True))} if at_a_table else grouped(ruleset, tallies)
        for ruleset, tallies in played
    ]
    return replace(report_of(*played[0]), rulesets=compare_rulesets(*groups), module=report_of(*played[1]))
