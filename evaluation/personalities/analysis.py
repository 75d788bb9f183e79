"""From tallies to standings, and which differences between them are significant."""

import itertools
from collections.abc import Mapping, Sequence

import numpy as np

from ...agents import unfamiliar_options
from ...agents.scripted.clockworks.characters import Characters
from ...envs.clockworks.components import COLOR_NAMES
from ...envs.clockworks.personalities import acts_as
from ...envs.clockworks.state import NO_CHARACTER
from ...envs.core import Variant
from ..matches.arena import Entrant
from ..statistics import mean_interval, paired_difference, paired_p_value, two_rates_p_value, wilson_interval
from .comparisons import compare_pairs, holm_corrected
from .tables import Row
from .tallies import GAMES, PLACES, WINS, Ruleset, Tallies


def analyse(ruleset: Ruleset, tallies: Sequence[Tallies]) -> dict[str, list[Row]]:
    """Return the tables of a `PersonalityReport`, by field name. The players are the cast, then further agents."""
    components, cast = ruleset.variant.components, ruleset.variant.components.cast
    groups = grouped(ruleset, tallies)
    totals = {kind: {name: one.total for name, one in group.items()} for kind, group in groups.items()}
    totals["color"] = dict(zip(COLOR_NAMES, _sum(tallies[: len(cast)]).by_color, strict=True))
    everyone = {name: one for name, one in groups["character"].items() if name not in cast}
    characters = _standings("character", {name: totals["character"][name] for name in cast})
    for row in characters:
        row |= {
            "personality": components.personality_of(row["character"]),
            "temper": components.temper_of(row["character"]),
        }
    agents = {one.label: one for one in ruleset.players[len(cast) :]}
    further = _standings("agent", {label: totals["character"][f"agent:{label}"] for label in agents})
    by_personality = {
        name: (one.total, one.with_personality) for name, one in (groups["personality"] | everyone).items()
    }
    by_character = {name: (one.total, one.with_character) for name, one in groups["character"].items()}
    return {
        "characters": characters,
        "agents": [row | _faults(agents[row["agent"]], ruleset.variant) for row in further],
        "personalities": _standings("personality", totals["personality"]),
        "tempers": _standings("temper", totals["temper"]),
        "colors": _standings("color", totals["color"]),
        "comparisons": [row for kind, family in totals.items() for row in _comparisons(kind, family)],
        "company": _company("personality", by_personality, components.personality_names),
        "character_company": _company("character", by_character, components.character_names),
    }


def grouped(ruleset: Ruleset, tallies: Sequence[Tallies]) -> dict[str, dict[str, Tallies]]:
    """Pool the tallies by each kind. Further agents count among the characters, where a prefix keeps them apart."""
    components, cast = ruleset.variant.components, ruleset.variant.components.cast
    names = [*cast, *(f"agent:{player.label}" for player in ruleset.players[len(cast) :])]
    groups = {"character": dict(zip(names, tallies, strict=True))}
    for kind, group_of in (("personality", components.personality_of), ("temper", components.temper_of)):
        members = [group_of(character) for character in cast]
        groups[kind] = {
            name: _sum([one for one, group in zip(tallies, members, strict=False) if group == name])
            for name in dict.fromkeys(members)
        }
    return groups


def _sum(tallies: Sequence[Tallies]) -> Tallies:
    return Tallies(**{name: sum(vars(one)[name] for one in tallies) for name in vars(tallies[0])})  # pyright: ignore


def _faults(player: Entrant, variant: Variant) -> Row:
    faults = {"forfeits": player.forfeits, "error": player.first_error, "illegal_move": player.first_illegal_move}
    return faults | {"unfamiliar": unfamiliar_options(player.agent, variant)}


def analyse_table(ruleset: Ruleset, tallies: Sequence[Tallies]) -> dict[str, list[Row]]:
    """The same for six players who keep their seats."""
    variant, labels = ruleset.variant, seat_labels(ruleset)
    totals = {label: one.total for label, one in zip(labels, tallies, strict=True)}
    fixed = [one.agent.numbers if isinstance(one.agent, Characters) else [NO_CHARACTER] for one in ruleset.players]
    is_known, characters = all(len(numbers) == 1 for numbers in fixed), [numbers[0] for numbers in fixed]
    rows = sorted(_standings("seat", totals), key=lambda row: labels.index(row["seat"]))
    for seat, (row, player) in enumerate(zip(rows, ruleset.players, strict=True)):
        plays_as = acts_as(variant.kit, characters, seat) if is_known and characters[seat] != NO_CHARACTER else None
        row |= {
            "agent": player.label,
            "acts_as": None if plays_as is None else variant.components.personality_names[plays_as],
        }
        row |= _faults(player, variant)
    return {"seats": rows, "comparisons": _comparisons("seat", totals)}


def seat_labels(ruleset: Ruleset) -> list[str]:
    return [f"{seat}: {player.label.removeprefix('character:')}" for seat, player in enumerate(ruleset.players)]


def compare_rulesets(
    manual: Mapping[str, Mapping[str, Tallies]], module: Mapping[str, Mapping[str, Tallies]]
) -> list[Row]:
    """Each player's or group's win rate under both, on the same deals."""

    def row(kind: str, name: str) -> Row:
        first, second = manual[kind][name], module[kind][name]
        gap, interval = paired_difference(second.won_alone, first.won_alone, int(first.total[GAMES]))
        rates = {"manual": _rate(first.total), "module": _rate(second.total), "difference": gap, "ci95": list(interval)}
        return {"kind": kind, "name": name, **rates, "p_value": paired_p_value(first.won_alone, second.won_alone)}

    return [one for kind in manual for one in holm_corrected([row(kind, name) for name in manual[kind]])]


def _rate(tally: np.ndarray) -> float:
    return float(tally[WINS] / tally[GAMES])


def _counts(tally: np.ndarray) -> Row:
    return {"games": int(tally[GAMES]), "wins": int(tally[WINS]), "win_rate": _rate(tally)}


def _p_value(first: np.ndarray, second: np.ndarray) -> float:
    return two_rates_p_value(first[WINS], first[GAMES], second[WINS], second[GAMES])


def _standings(kind: str, tallies: Mapping[str, np.ndarray]) -> list[Row]:
    rows = [
        {
            kind: name,
            **_counts(tally),
            "ci95": list(wilson_interval(tally[WINS], tally[GAMES])),
            "mean_place": float(tally[PLACES] @ PLACES / tally[GAMES]),
            "place_ci95": list(mean_interval(PLACES, tally[PLACES], (1, len(PLACES)))),
        }
        for name, tally in tallies.items()
        if tally[GAMES]
    ]
    return sorted(rows, key=lambda row: -row["win_rate"])


def _comparisons(kind: str, tallies: Mapping[str, np.ndarray]) -> list[Row]:
    return compare_pairs(kind, {name: _counts(tally) for name, tally in tallies.items() if tally[GAMES]})


def _company(kind: str, tallies: Mapping[str, tuple[np.ndarray, np.ndarray]], companions: Sequence[str]) -> list[Row]:
    """Compare each one's games with at least one such companion at the table, and its games with none."""
    rows = []
    for (name, (total, together)), (number, companion) in itertools.product(tallies.items(), enumerate(companions)):
        present = together[number]
        absent = total - present
        if present[GAMES] and absent[GAMES]:
            facts = {"games": int(present[GAMES]), "win_rate": _rate(present), "lift": _rate(present) - _rate(absent)}
            rows.append({kind: name, "with": companion, **facts, "p_value": _p_value(present, absent)})
    return holm_corrected(rows)
