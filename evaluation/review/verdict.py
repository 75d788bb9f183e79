"""The verdict on one lost game, in sentences for the person who has just seen it."""

import threading
from collections.abc import Sequence
from itertools import islice
from typing import Any

import numpy as np

from ...envs.core import InputError, named
from ...envs.render import plural
from ..records import Match
from .judging import PLAYOUTS, judge_in_stages
from .playouts import Playouts

EVENTS_SHOWN = 3
LONG_ODDS = 0.35
HEADLINES = {
    "choices": "Lost mostly by bad choices.",
    "others": "Lost mostly to the others' moves.",
    "luck": "Lost mostly by bad luck.",
}


class Verdict:
    """It is worked out a stage at a time, so that a page can show what has been found."""

    def __init__(self, match: Match, playouts: Playouts) -> None:
        self._stages = judge_in_stages(match, playouts, PLAYOUTS, np.random.default_rng(0))
        self._adviser, self._names, self._lock = playouts.adviser.label, match.seat_names, threading.Lock()
        self._found: list[dict[str, Any]] = []

    def extend(self) -> dict[str, Any]:
        """Return a `headline`, the `basis` of the figures, `findings`, the `stage`, and whether it is `done`."""
        with self._lock:
            self._found += (more := list(islice(self._stages, 1)))
            if not self._found:  # an earlier call raised the cause
                raise InputError("The playouts failed.")
            return _in_words(self._found[-1], self._adviser, self._names) | {
                "stage": len(self._found),
                "done": not more,
            }


def _in_words(found: dict[str, Any], adviser: str, names: Sequence[str]) -> dict[str, Any]:
    findings = [
        (one["gain"], one["move"], "choices", f"{one['played']}. Better by {_points(one['gain'])}: {one['better']}.")
        for one in found["costly_moves"]
    ]
    for key, kind, what in ("bad_luck", "luck", "Bad luck"), ("others_moves", "others", "The others' play"):
        for one in found[key]:
            sentences = [f"{what} after it cost {_points(one['loss'])}.", *one["events"][-EVENTS_SHOWN:]]
            findings.append((one["loss"], one["move"], kind, " ".join(sentences)))
    chance = found["chance"]
    basis = f"Points are percentage points of that chance, from {PLAYOUTS} playouts by {adviser}."
    return {
        "headline": HEADLINES.get(found["verdict"]) or _without_a_finding(chance),
        "findings": [
            {"move": move, "kind": kind, "text": f"Move {move}: {named(text, names)}"}
            for _, move, kind, text in sorted(findings, reverse=True)
        ],
        "basis": "" if chance is None else f"At the first decision the chance was {chance:.0%}. {basis}",
    }


def _without_a_finding(chance: float | None) -> str:
    if chance is None:
        return "Lost without a choice to make."
    cause = "Lost against long odds" if chance < LONG_ODDS else "Lost a little at a time"
    return f"{cause}: no single move or random event decided it."


def _points(share: float) -> str:
    return plural(max(round(100 * share), 1), "point")
