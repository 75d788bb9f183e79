"""The Air Pirates captains."""

from ...loading import shipped
from ..script import Script
from .captain import Judgement, play_captain
from .reference import PRICES, Habit, Reference, play_reference

# Tuned by the cross-entropy method on selection deals, against `thrifty` and against itself.
JUDGEMENT = {
    "unit_worth": (0.339, 0.413, 0.849, 0.549),
    "prospect": 0.624,
    "glut": 0.079,
    "price": (0.261, 0.279, 0.321, 0.53),
    "plenty": 1.117,
    "last_stand": 0.25,
    "hides_high": 1.0,
    "answers": 0.235,
    "patience": 0.036,
    "bluff": 0.129,
    "fear": 2.751,
}

AGENTS = {
    "scripted": lambda _variant: Script(play_captain, Judgement, **JUDGEMENT),
    **{
        habit.name.lower(): lambda _variant, habit=habit: Script(play_reference, Reference, habit=habit, **PRICES)
        for habit in Habit
    },
    **{style: shipped(f"air-pirates-{style}") for style in ("gunner", "engineer", "bluffer")},
}
PRETRAINED = [
    shipped("air-pirates-{players}"),
    shipped("air-pirates-{players}-gen2"),
    lambda variant: shipped("air-pirates-2-gen3" if variant.seats == 2 else "air-pirates-3-4-gen3")(variant),
]
