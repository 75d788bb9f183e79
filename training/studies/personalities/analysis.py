"""From tallies to standings, and which differences between them are significant."""

import itertools
from collections.abc import Callable, Mapping, Sequence
from typing import Any

import numpy as np

from ....envs.clockworks.components import CHARACTERS, COLOR_NAMES, PERSONALITY_NAMES, SYMBOLS
from ....envs.core import Variant
from ...evaluation.arena import Entrant
from ...evaluation.statistics import holm, mean_interval, two_rates_p_value, wilson_interval
from .report import Row
from .tallies import GAMES, PLACES, WINS, Tallies

SIGNIFICANCE = 0.05


def analyse(
    variant: Variant,
    by_character: Mapping[str, Tallies],
    extra_agents: Sequence[Entrant],
    extra_tallies: Sequence[Tallies],
) -> dict[str, list[Row]]:
    """Return the tables of a `PersonalityReport`, by field name."""
    personality_of, temper_of = variant.components.personality_of, variant.components.temper_of

    def pooled(group_of: Callable[[str], str], part: str) -> dict[str, np.ndarray]:
        groups: dict[str, Any] = {}
        for character, tallies in by_character.items():
            groups[group_of(character)] = groups.get(group_of(character), 0) + getattr(tallies, part)
        return groups

    extra_totals = {entrant.label: tallies.total for entrant, tallies in zip(extra_agents, extra_tallies, strict=True)}
    families = {
        "character": pooled(str, "total"),
        "personality": pooled(personality_of, "total"),
        "temper": pooled(temper_of, "total"),
        "color": dict(zip(COLOR_NAMES, sum(tallies.by_color for tallies in by_character.values()), strict=True)),  # pyright: ignore
    }
    characters = _standings("character", families["character"])
    for row in characters:
        row |= {"personality": personality_of(row["character"]), "temper": temper_of(row["character"])}
    faults = {one.label: (one.forfeits, one.first_error, one.first_illegal_move) for one in extra_agents}
    agents = _standings("agent", extra_totals)
    for row in agents:
        row["forfeits"], row["error"], row["illegal_move"] = faults[row["agent"]]
    # Further agents are compared with the characters. The prefix keeps one called "Q" apart from character Q.
    families["character"] = families["character"] | {f"agent:{label}": total for label, total in extra_totals.items()}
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
            "mean_place": float(tally[PLACES] @ PLACES / tally[GAMES]),
            "place_ci95": list(mean_interval(PLACES, tally[PLACES], (1, len(PLACES)))),
        }
        for name, tally in tallies.items()
        if tally[GAMES]
    ]
    return sorted(rows, key=lambda row: -row["win_rate"])


def _holm_corrected(rows: list[Row]) -> list[Row]:
    """Add Holm's correction for multiple comparisons to one family of tests."""
    corrected = holm([row["p_value"] for row in rows])
    return [row | {"p_holm": p, "real": p < SIGNIFICANCE} for row, p in zip(rows, corrected, strict=True)]


def _comparisons(kind: str, tallies: Mapping[str, np.ndarray]) -> list[Row]:
    ranked = sorted((name for name in tallies if tallies[name][GAMES]), key=lambda name: -_rate(tallies[name]))
    return _holm_corrected(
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
    """Compare each one's games with at least one such companion at the table, and its games with none."""
    rows = []
    for name, companion in itertools.product(together, columns):
        present = together[name][columns[companion]]
        absent = totals[name] - present
        if present[GAMES] and absent[GAMES]:
            facts = {"games": int(present[GAMES]), "win_rate": _rate(present), "lift": _rate(present) - _rate(absent)}
            rows.append({kind: name, "with": companion, **facts, "p_value": _p_value(present, absent)})
    return _holm_corrected(rows)
