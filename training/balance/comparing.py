"""From counts to each variant's measures, and their differences from the default's."""

import math
from collections import Counter
from collections.abc import Sequence
from typing import Any

import numpy as np

from ...envs.core import Variant, features_of
from ...evaluation.statistics import TAIL, Interval, block_mean, widened, wilson_interval
from .measuring import DRAWS, LENGTH, RETURN, RETURN_SKILL, SKILL, WINS, Counts, Key
from .plan import Change

MEASURES = ("draws", "length", "skill", "mean_return", "return_over_random")
FAMILIES = ("seats", "factions", "figures")
RANGES = {WINS: (0, 1), DRAWS: (0, 1), SKILL: (-1, 1), "seats": (0, 1), "factions": (0, 1)}

Row = dict[str, Any]


def compare_variants(default: Variant, played: Sequence[tuple[Change, Counts]], adapted: bool) -> list[Row]:
    """The first is the default. A variant that shares its counts is the same game, and differs by exactly nothing."""
    base, rows = played[0][1], []
    others = [counts for _, counts in played if counts is not base]
    comparisons = Counter(_family(key) for counts in others for key in counts.blocks if key in base.blocks)
    for change, counts in played:
        found = {key: _measure(default, key, counts, base, comparisons[_family(key)], adapted) for key in counts.blocks}
        wins = found[WINS]
        row = {"name": change.name, "kind": change.kind, "key": change.key, "value": change.value}
        row |= {"win_rate": wins["mean"], "ci95": wins["ci95"], "difference": wins["difference"]}
        row |= {key[1]: found[key] for key in (DRAWS, LENGTH, SKILL, RETURN, RETURN_SKILL) if key in found}
        row |= {family: {key[1]: found[key] for key in found if key[0] == family} for family in FAMILIES}
        rows.append(row | {"effect": _effect(default, found), "forfeits": counts.forfeits})
    ablations = sorted((row for row in rows if row["kind"] == "ablate"), key=lambda row: -row["effect"])
    return [row for row in rows if row["kind"] != "ablate"] + ablations


def measures_of(variant: Row) -> dict[str, Row]:
    measures = {"win_rate": variant | {"mean": variant["win_rate"]}}
    measures |= {name: variant[name] for name in MEASURES if name in variant}
    return measures | {f"{family}/{name}": one for family in FAMILIES for name, one in variant[family].items()}


def is_clear(difference: Row | None) -> bool:
    return bool(difference and difference["ci95"] and not difference["ci95"][0] <= 0 <= difference["ci95"][1])


def _family(key: Key) -> Key | str:
    return key[0] or key


def _measure(default: Variant, key: Key, counts: Counts, base: Counts, comparisons: int, adapted: bool) -> Row:
    blocks, is_rate = counts.blocks[key], _family(key) in RANGES
    limits = RANGES[_family(key)] if is_rate else _figure_range(default, key, [blocks, base.blocks.get(key, blocks)])
    mean, interval = block_mean(blocks, None, limits, is_rate=is_rate)
    if key in (WINS, DRAWS) or key[0] == "seats":
        by_game = wilson_interval(blocks[0].sum(), int(blocks[1].sum()))
        interval = widened(by_game, interval) if adapted and interval else by_game
    difference = None
    if key in base.blocks:
        gap, ends = 0.0, (0.0, 0.0)
        if counts is not base:
            gap, ends = block_mean(blocks, base.blocks[key], limits, TAIL / comparisons, is_rate)
        difference = {"mean": gap, "ci95": ends and list(ends)}
    return {"mean": mean, "ci95": interval and list(interval), "difference": difference}


def _figure_range(default: Variant, key: Key, samples: Sequence[np.ndarray]) -> Interval:
    """A figure's declared bounds, unless the games break them: nothing makes a game keep to those."""
    if key[0] == "figures":
        low, high = features_of(default.game.figures)[key[1]].bounds
        if all(((low * sizes <= totals) & (totals <= high * sizes)).all() for totals, sizes in samples):
            return low, high
    return -math.inf, math.inf


def _effect(default: Variant, found: dict[Key, Row]) -> float:
    """The largest change in a rate or a return, or in the game's length as a share of the default's."""
    result, skill = (WINS, SKILL) if default.game.pays_by_result else (RETURN, RETURN_SKILL)
    headlines = [result, DRAWS, LENGTH, skill] if default.has_rivals else [result]
    gaps = {key: found[key]["difference"]["mean"] for key in headlines}
    if LENGTH in gaps:
        gaps[LENGTH] /= found[LENGTH]["mean"] - gaps[LENGTH]
    return float(np.abs(list(gaps.values())).max())
