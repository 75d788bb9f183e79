"""From counts to each variant's measures, and their differences from the default's."""

from collections import Counter
from collections.abc import Sequence
from typing import Any

import numpy as np

from ..evaluation.statistics import TAIL, block_mean, wilson_interval
from .measuring import DRAWS, LENGTH, SKILL, WINS, Counts, Key
from .plan import Change

FAMILIES = ("seats", "factions", "figures")
RANGES = {WINS: (0, 1), DRAWS: (0, 1), SKILL: (-1, 1), "seats": (0, 1), "factions": (0, 1)}

Row = dict[str, Any]


def compare_variants(played: Sequence[tuple[Change, Counts]]) -> list[Row]:
    """The first is the default. A variant that shares its counts is the same game, and differs by exactly nothing."""
    (default, base), rows = played[0], []
    others = [counts for _, counts in played if counts is not base]
    comparisons = Counter(_family(key) for counts in others for key in counts.blocks if key in base.blocks)
    for change, counts in played:
        found = {key: _measure(key, counts, base, comparisons[_family(key)]) for key in counts.blocks}
        wins = found[WINS]
        row = {"name": change.name, "kind": change.kind, "key": change.key, "value": change.value}
        row |= {"win_rate": wins["mean"], "ci95": wins["ci95"], "difference": wins["difference"]}
        row |= {key[1]: found[key] for key in (DRAWS, LENGTH, SKILL)}
        row |= {family: {key[1]: found[key] for key in found if key[0] == family} for family in FAMILIES}
        headlines = [WINS] if default.variant and not default.variant.has_rivals else [WINS, DRAWS, LENGTH, SKILL]
        rows.append(row | {"effect": _effect(found, headlines), "forfeits": counts.forfeits})
    ablations = sorted((row for row in rows if row["kind"] == "ablate"), key=lambda row: -row["effect"])
    return [row for row in rows if row["kind"] != "ablate"] + ablations


def _family(key: Key) -> Key | str:
    return key[0] or key


def _measure(key: Key, counts: Counts, base: Counts, comparisons: int) -> Row:
    blocks, limits = counts.blocks[key], RANGES.get(_family(key))
    mean, interval = block_mean(blocks, limits=limits)
    if key in (WINS, DRAWS) or key[0] == "seats":
        interval = wilson_interval(blocks[0].sum(), int(blocks[1].sum()))
    difference = None
    if key in base.blocks:
        same = counts is base
        gap, ends = (0.0, (0.0, 0.0)) if same else block_mean(blocks, base.blocks[key], limits, TAIL / comparisons)
        difference = {"mean": gap, "ci95": ends and list(ends)}
    return {"mean": mean, "ci95": interval and list(interval), "difference": difference}


def _effect(found: dict[Key, Row], headlines: list[Key]) -> float:
    """The largest change in a rate, or in the game's length as a share of the default's."""
    gaps = {key: found[key]["difference"]["mean"] for key in headlines}
    if LENGTH in gaps:
        gaps[LENGTH] /= found[LENGTH]["mean"] - gaps[LENGTH]
    return float(np.abs(list(gaps.values())).max())
