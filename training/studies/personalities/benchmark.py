"""The personality benchmark: standings, and which differences between them are real."""

import dataclasses
import itertools
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass
from os import PathLike
from typing import Any

import numpy as np

from ....envs import find_variant
from ....envs.clockworks.components import CHARACTERS, COLOR_NAMES, PERSONALITY_NAMES, SYMBOLS
from ....envs.core import Variant
from ....envs.core.runtime import check_seed
from ....envs.support import user_path
from ...evaluation.arena import Entrant, check_games, enter
from ...evaluation.statistics import holm, mean_interval, two_rates_p_value, wilson_interval
from ...reports.provenance import hardware
from .census import GAMES, PLACES, SQUARED_PLACES, WINS, Census, take_census

FORMAT_VERSION = 1
SIGNIFICANCE = 0.05

Row = dict[str, Any]


@dataclass(frozen=True)
class PersonalityReport:
    """Standings are sorted by win rate. docs/clockworks.md describes the rows."""

    game: str
    options: dict[str, Any]
    seed: int
    games: int  # for each character and each further agent
    hardware: str
    characters: list[Row]
    agents: list[Row]
    personalities: list[Row]
    tempers: list[Row]
    colors: list[Row]
    comparisons: list[Row]
    company: list[Row]
    character_company: list[Row]

    def to_dict(self) -> dict[str, Any]:
        return {
            "format": FORMAT_VERSION,
            **{field.name: getattr(self, field.name) for field in dataclasses.fields(self)},
        }


def benchmark_personalities(
    agents: Sequence[Any] = (),
    *,
    games: int = 10_000,
    seed: int = 0,
    out: str | PathLike[str] | None = None,
    on_progress: Callable[[int, int], None] | None = None,
    **options: Any,
) -> PersonalityReport:
    """Each character, and each of `agents`, plays `games` open tables against five random characters."""
    variant = find_variant("clockworks-table", options)
    games, seed = check_games(games), check_seed(seed)
    guests = enter(agents, variant, least=0)
    entrants = [*(Entrant.of(f"character:{character}", variant) for character in CHARACTERS), *guests]
    if out is not None:
        user_path(out).mkdir(parents=True, exist_ok=True)
    censuses = []
    for series, entrant in enumerate(entrants, 1):
        censuses.append(take_census(variant, entrant, games, seed, series))
        if on_progress:
            on_progress(series, len(entrants))
    report = PersonalityReport(
        variant.game.name,
        variant.options.model_dump(mode="json"),
        seed,
        games,
        hardware(),
        **_analyse(variant, dict(zip(CHARACTERS, censuses, strict=False)), guests, censuses[len(CHARACTERS) :]),
    )
    if out is not None:
        from .files import write_report

        write_report(user_path(out), report)
    return report


def _analyse(
    variant: Variant, cast: Mapping[str, Census], guests: Sequence[Entrant], guest_censuses: Sequence[Census]
) -> dict[str, list[Row]]:
    personality_of, temper_of = variant.components.personality_of, variant.components.temper_of

    def pooled(group_of: Callable[[str], str], part: str) -> dict[str, np.ndarray]:
        groups: dict[str, Any] = {}
        for character, census in cast.items():
            groups[group_of(character)] = groups.get(group_of(character), 0) + getattr(census, part)
        return groups

    guest_totals = {guest.label: census.total for guest, census in zip(guests, guest_censuses, strict=True)}
    families = {
        "character": pooled(str, "total"),
        "personality": pooled(personality_of, "total"),
        "temper": pooled(temper_of, "total"),
        "color": dict(zip(COLOR_NAMES, sum(census.by_color for census in cast.values()), strict=True)),  # pyright: ignore
    }
    characters = _standings("character", families["character"])
    for row in characters:
        row |= {"personality": personality_of(row["character"]), "temper": temper_of(row["character"])}
    faults = {guest.label: (guest.forfeits, guest.first_error) for guest in guests}
    agents = _standings("agent", guest_totals)
    for row in agents:
        row["forfeits"], row["error"] = faults[row["agent"]]
    # Guests are compared with the characters; the prefix keeps one called "Q" apart from the character.
    families["character"] = families["character"] | {f"agent:{label}": total for label, total in guest_totals.items()}
    character_columns = {character: SYMBOLS.index(character) for character in CHARACTERS}
    personality_columns = {name: index for index, name in enumerate(PERSONALITY_NAMES)}
    return {
        "characters": characters,
        "agents": agents,
        "personalities": _standings("personality", families["personality"]),
        "tempers": _standings("temper", families["temper"]),
        "colors": _standings("color", families["color"]),
        "comparisons": [row for kind, totals in families.items() for row in _comparisons(kind, totals)],
        "company": _company(
            "personality", families["personality"], pooled(personality_of, "with_personality"), personality_columns
        ),
        "character_company": _company(
            "character", families["character"], pooled(str, "with_character"), character_columns
        ),
    }


def _rate(tally: np.ndarray) -> float:
    return float(tally[WINS] / tally[GAMES])


def _p_value(first: np.ndarray, second: np.ndarray) -> float:
    return two_rates_p_value(first[WINS], first[GAMES], second[WINS], second[GAMES])


def _standings(kind: str, tallies: Mapping[str, np.ndarray]) -> list[Row]:
    rows = [
        {
            kind: name,
            "games": int(tally[GAMES]),
            "wins": int(tally[WINS]),
            "win_rate": _rate(tally),
            "ci95": list(wilson_interval(tally[WINS], tally[GAMES])),
            "mean_place": float(tally[PLACES] / tally[GAMES]),
            "place_ci95": list(mean_interval(tally[PLACES], tally[SQUARED_PLACES], tally[GAMES])),
        }
        for name, tally in tallies.items()
        if tally[GAMES]
    ]
    return sorted(rows, key=lambda row: -row["win_rate"])


def _judged(rows: list[Row]) -> list[Row]:
    """Correct one family of tests for its size."""
    corrected = holm([row["p_value"] for row in rows])
    return [row | {"p_holm": p, "real": p < SIGNIFICANCE} for row, p in zip(rows, corrected, strict=True)]


def _comparisons(kind: str, tallies: Mapping[str, np.ndarray]) -> list[Row]:
    ranked = sorted((name for name in tallies if tallies[name][GAMES]), key=lambda name: -_rate(tallies[name]))
    return _judged(
        [
            {
                "kind": kind,
                "better": better,
                "worse": worse,
                "difference": _rate(tallies[better]) - _rate(tallies[worse]),
                "p_value": _p_value(tallies[better], tallies[worse]),
            }
            for better, worse in itertools.combinations(ranked, 2)
        ]
    )


def _company(
    kind: str, totals: Mapping[str, np.ndarray], together: Mapping[str, np.ndarray], columns: Mapping[str, int]
) -> list[Row]:
    """Each one's games with at least one such companion at the table, against its games with none."""
    rows = []
    for name, companion in itertools.product(together, columns):
        present = together[name][columns[companion]]
        absent = totals[name] - present
        if present[GAMES] and absent[GAMES]:
            facts = {"games": int(present[GAMES]), "win_rate": _rate(present), "lift": _rate(present) - _rate(absent)}
            rows.append({kind: name, "with": companion, **facts, "p_value": _p_value(present, absent)})
    return _judged(rows)
