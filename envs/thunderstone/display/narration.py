"""The words for Thunderstone's events, and the whole text of what is on the table."""

import functools
from typing import Any

import numpy as np

from ...core import Variant, View, is_in
from ..components.index import dungeon_of
from ..rules.scoring import score
from ..state import FIRST_RANK, GUILD, MONSTER, QUEST, ROOM, Thunderstone
from ..vocabulary import Verb
from .card_text import defences_text, face_text, foe_text, power_text, powers_text, room_text, title, values_text

GEAR_NAMES = ("Iron Rations", "Lantern", "Potion")
LEAVING = {
    Verb.DISCARD: "discarded",
    Verb.DESTROY: "destroyed",
    Verb.DISCARD_LEFT: "passed to the left",
    Verb.DISCARD_RIGHT: "passed to the right",
    Verb.TOP_DECK: "put on the deck",
    Verb.SHUFFLE_IN: "shuffled into the deck",
}
VALUE_NAMES = {"physical": "Attack", "magic": "magic Attack", "hp": "HP", "gold": "gold"}


def words(variant: Variant, kind: str, value: Any) -> str:
    index = variant.components.index
    match kind:
        case "card":
            return title(index.names[value])
        case "cards":
            counts = [(title(index.names[card]), value.of[card]) for card in np.flatnonzero(value.of)]
            return ", ".join(f"{copies} x {name}" if copies > 1 else name for name, copies in counts) or "nothing"
        case "monster":
            return title(dungeon_of(variant).monsters[value].name)
        case "room":
            return title(dungeon_of(variant).rooms[value - 1].name) if value else "the Wilderness"
        case "quest":
            return title(index.quests[value].name)
        case "gear":
            return GEAR_NAMES[value]
        case "leaving":
            return LEAVING[value]
        case "value":
            name = Verb(value).name.lower()
            return VALUE_NAMES.get(name) or title(name.replace("_", "-"))
    return _source(variant, *value)


def _source(variant: Variant, s: Thunderstone, source: int) -> str:
    """Whose ability it is."""
    t, player, index = s.table, s.players[s.table.seat], variant.components.index
    if source < QUEST:
        return title(index.names[t.cards[source].kind])
    if source == MONSTER:
        return words(variant, "monster", t.foe) if t.foe >= 0 else "A Monster"
    boards = {QUEST: "The Side Quest", GUILD: "The Guild", ROOM: "The room"}
    rank = source - FIRST_RANK + 1
    return boards.get(source) or (f"Rank {rank}" if rank <= player.rank else "A card")


def ending(s: Thunderstone, variant: Variant) -> str:
    points = [int(score(variant.kit, player)) for player in s.players[: s.seats]]
    order = sorted(range(s.seats), key=lambda seat: (s.lost_in_place[seat], -points[seat]))
    scores = ", ".join(f"player_{seat} {points[seat]} VP" for seat in order)
    if s.truncated:
        return f"The limit of {variant.options.turns} turns is reached: {scores}."
    if not s.players[order[0]].had_last_turn:
        return f"The others have forfeited: {scores}."
    tied = points[order[0]] == points[order[1]] and not is_in(s, order[1])
    return f"The last round is over: {scores}." + " The tie goes to the most Wounds, then Treasures." * tied


@functools.lru_cache(maxsize=256)
def card_note(variant: Variant, card: str) -> str:
    index = variant.components.index
    face, keywords = index.faces[index.kinds[card]], title("-".join(index.keywords[index.kinds[card]].split()))
    cost = "" if face.cost is None else f"Costs {face.cost} gold"
    return _sentences(f"{title(card)} ({keywords})", cost, values_text(face), face_text(face))


def room_note(view: View, variant: Variant, number: int) -> str:
    room, dungeon, parts = view["rooms"][number], dungeon_of(variant), []
    if number:
        parts = [f"Entering takes {room['light']} Light", room_text(dungeon.rooms[number - 1])]
    if room["monster"]:
        parts += [monster_note(one) for one in dungeon.monsters.values() if one.name == room["monster"]["name"]]
    return _sentences(title(room["name"]), *parts)


def monster_note(monster: Any) -> str:
    return _sentences(f"{title(monster.name)}: {defences_text(monster)}", foe_text(monster))


def boards_note(view: View, variant: Variant, seat: int) -> str:
    champion, components = view["champions"][seat], variant.components
    known = view["quest"] if seat == view["seat"] else champion["quest"]
    guilds = (
        f"{title(one.name)}: {powers_text(one.abilities)}" for one in components.guilds if one.name == champion["guild"]
    )
    quests = (
        f"{title(one.name)}, for {one.vp} VP: {power_text(one.goal)} {powers_text(one.powers)}"
        for one in components.quests
        if one.name == known
    )
    return _sentences(f"player_{seat}", *guilds, *quests)


def _sentences(*parts: str) -> str:
    return " ".join(f"{part.strip().removesuffix('.')}." for part in parts if part)
