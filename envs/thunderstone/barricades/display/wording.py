"""What Barricades asks, and what its own actions, places and Guardian do, in words."""

import functools

from ....core import Variant, View
from ....render import sentences
from ...components.index import dungeon_of
from ...components.kit import GUARDIAN
from ...display import notes, wording
from ...display.card_text import title
from ..state import DEFEATS
from .text import defences, guardian_values


def question(view: View, variant: Variant) -> str:
    if view["question"]["asks"] == "build":
        there = f"the {title(view['place'])} ({defences(view['village'][view['place']])})"
        return f"Do you build a barricade at {there}? You have {view['totals']['gold']} gold, and buy next."
    if view["question"]["asks"] == "prepare":
        return "Where do you go this round: the Dungeon, the Guardian or the Village?"
    return wording.question(view, variant)


def describe(view: View, variant: Variant, action: str) -> str:
    def explained(deed: str, detail: str) -> str:
        return f"{deed} ({detail})" if view["seat"] == view["to_act"] else deed

    if view["question"]["asks"] == "build":
        deed = f"Build a barricade for {variant.components.siege.barricade_price} gold"
        detail = f"it stops one attack; the team has {view['barricades_left']} left"
        return "Build no more" if action == "done" else explained(deed, detail)
    if action == "guardian":
        party = ", less what the others who go there deal" * (variant.options.parties and variant.seats > 1)
        return explained("Fight the Guardian", f"{guardian_values(view, variant)['health']} Health{party}")
    if action in view["village"]:
        detail = f"{notes.place_text(variant, action)}; {defences(view['village'][action])}"
        return explained(f"Village: the {title(action)}", detail)
    return wording.describe(view, variant, action)


@functools.lru_cache(maxsize=64)
def place_note(variant: Variant, place: str) -> str:
    return sentences(
        notes.place_note(variant, place),
        f"A visitor may first build barricades here, for {variant.components.siege.barricade_price} gold each",
        "As a round ends, each attack breaks a barricade, or else a wall",
        "With no walls it is a ruin: nobody can go there, and attacks on it go on to the next place",
        "Its ruin also takes the last two stacks off sale" * (place == "marketplace"),
    )


@functools.lru_cache(maxsize=16)
def guardian_note(variant: Variant) -> str:
    return sentences(
        f"The Guardian, {notes.monster_note(variant, dungeon_of(variant).monsters[GUARDIAN])}",
        "The Threat Level gives its Health and XP, and each Key that a kill uncovers weakens it",
        "Attack that falls short stays on it until the round ends" * variant.options.parties,
        f"Each defeat raises the Threat Level, and {DEFEATS} defeats win the game",
    )
