"""The words for the values in Thunderstone's events."""

from collections.abc import Sequence
from typing import Any

import numpy as np

from ...core import Variant
from ...support import canonical
from ..components.index import dungeon_of
from ..components.kit import GUARDIAN
from ..vocabulary import OPTIONAL, Verb, changes_value, is_gear_or_xp
from .card_text import card_list, change_text, counted, owned_text, some, title
from .fights import Fight
from .sources import ability_sources, step_sources

GEAR_NAMES = ("Iron Rations", "a Lantern token", "a Potion")
LEAVING = {
    Verb.DISCARD: "discarded",
    Verb.DESTROY: "destroyed",
    Verb.DISCARD_LEFT: "passed to the left",
    Verb.DISCARD_RIGHT: "passed to the right",
    Verb.TOP_DECK: "put on the deck",
    Verb.SHUFFLE_IN: "shuffled into the deck",
}
ROLLS = (Verb.ROLL, Verb.ROLL_HEALTH, Verb.ROLL_ARMOR)


def words(variant: Variant, kind: str, value: Any) -> str:
    index, dungeon = variant.components.index, dungeon_of(variant)
    value = value if kind == "cards" else np.array(value).tolist()
    match kind:
        case "card":
            return title(index.names[value])
        case "cards":
            return card_list({index.names[card]: value.of[card] for card in np.flatnonzero(value.of)}) or "nothing"
        case "monster":
            return title(dungeon.monsters[value].name)
        case "room":
            return title(dungeon.rooms[value - 1].name) if value else "the Wilderness"
        case "quest":
            return title(index.quests[value].name)
        case "gear":
            return GEAR_NAMES[value]
        case "leaving":
            return LEAVING[value]
        case "value":
            return title(canonical(Verb(value).name))
        case "change":
            return change_text(canonical(Verb(value[0]).name), value[1])
        case "step":
            return step_sources(variant)[value]
        case "ability":
            return _ability(variant, value)
        case "sum":
            return Fight(*value).in_full()
        case "fate":
            return "is defeated" if Fight(*value).wins else "is not defeated"
        case "vp":
            return f" ({value:+} VP)" * bool(value)
        case "wounds":
            return some(value, "Wound")
        case "training":
            rank, earned = value
            price = sum(one.price for one in variant.components.ranks[rank : rank + earned])
            ranks = f"Rank {rank + 1}" if earned == 1 else f"Ranks {rank + 1} and {rank + 2} together"
            return f"{ranks}, if {price} XP is paid this turn"
        case "hand":
            return counted(value[0], "card") + f" ({value[1]} fewer for Wounds)" * bool(value[1])
        case "keys":
            return f"{value} of the {variant.options.keys} that bring out the Guardian"
    return xp_parts(variant, value, "half the Attack")


def xp_parts(variant: Variant, win: Sequence[int], rest: str) -> str:
    """What a win's XP is made of. Beyond the Monster's and the room's, the Guardian gives some for `rest`."""
    dungeon, (monster, room, xp) = dungeon_of(variant), map(int, win)
    own, rooms = dungeon.monsters[monster].xp, dungeon.rooms[room - 1].xp if room else 0
    parts = {"the Guardian" if monster == GUARDIAN else "the Monster": own, "the room": rooms, rest: xp - own - rooms}
    named = [f"{amount} for {cause}" for cause, amount in parts.items() if amount]
    return f" ({' and '.join(named)})" * (xp != own)


def _ability(variant: Variant, number: int) -> str:
    """Nothing for an ability that a player chose, or whose effects all name their source themselves."""
    name, power = ability_sources(variant)[number]
    named = (changes_value(one.verb) or is_gear_or_xp(one.verb) or one.verb in ROLLS for one in power.effects)
    return "" if power.timings & OPTIONAL or all(named) else owned_text(name, power)
