"""What `judge` found, as sentences for the person who has just seen the game."""

from collections.abc import Sequence
from typing import Any

from ...envs.core import named

EVENTS_SHOWN = 3
LONG_ODDS = 0.35
HEADLINES = {
    "choices": "Lost mostly by bad choices.",
    "others": "Lost mostly to the others' moves.",
    "luck": "Lost mostly by bad luck.",
}


def verdict_in_words(found: dict[str, Any], adviser: str, playouts: int, names: Sequence[str]) -> dict[str, Any]:
    """Return a `headline`, the `basis` of the figures, and `findings`: each a `move`, a `kind` and a `text`."""
    findings = [
        (one["gain"], one["move"], "choices", f"{one['played']}. Better by {_points(one['gain'])}: {one['better']}.")
        for one in found["costly_moves"]
    ]
    for key, kind, what in ("bad_luck", "luck", "Bad luck"), ("others_moves", "others", "The others' play"):
        for one in found[key]:
            sentences = [f"{what} after it cost {_points(one['loss'])}.", *one["events"][-EVENTS_SHOWN:]]
            findings.append((one["loss"], one["move"], kind, " ".join(sentences)))
    chance = found["chance"]
    basis = f"Points are of the chance of winning, in {playouts} playouts by {adviser}."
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
    return f"{cause}: no one move or stroke of luck decided it."


def _points(share: float) -> str:
    points = max(round(100 * share), 1)
    return f"{points} point{'s' * (points != 1)}"
