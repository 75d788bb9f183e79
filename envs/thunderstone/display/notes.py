"""The whole text of each thing on the table, with what its terms mean."""

import functools

from ...core import Variant, View
from ...render import listed, sentences
from ..actions import LEVELS, RANKS
from ..components.entries import Defences, Foe
from ..components.index import dungeon_of
from ..components.kit import GUARDIAN, RATION_SKILL
from ..rules.scoring import FULL_HP
from ..rules.village import level_price
from .card_text import (
    card_list,
    counted,
    defences_text,
    face_text,
    foe_text,
    power_text,
    powers_text,
    rank_text,
    room_text,
    title,
    values_text,
)

PLACES = {
    "temple": "first put cards back on your deck; heal 2 Wounds, but level no Hero",
    "bazaar": "you may also buy a Gear token",
    "shop": "you may also buy the top Treasure",
    "guilds-quarter": "you may level 2 Heroes",
    "marketplace": "first turn up a new card for sale",
}
VILLAGE = "At any place in the Village you may buy one card, heal one Wound and level one Hero."
SAVANT = "When a Savant wins a fight, each Thunderstone card in play earns a Rank, up to two, to be paid for in XP."
GEAR = {
    "rations": f"Iron Rations: spend for 1 gold, or for {RATION_SKILL} Skill on a Hero, this turn.",
    "lanterns": "Lantern token: spend for 1 Light, before you move.",
    "potions": "Potion: spend to heal a Wound.",
}


def card_summary(variant: Variant, kind: int) -> str:
    """Its values and its text."""
    face = variant.components.index.faces[kind]
    return sentences(values_text(face), face_text(face))


@functools.lru_cache(maxsize=256)
def card_note(variant: Variant, card: str) -> str:
    index = variant.components.index
    kind = index.kinds[card]
    face, packed = index.faces[kind], variant.kit.cards[kind]
    keywords = " ".join(map(title, index.keywords[kind].split()))
    return sentences(
        f"{title(card)} ({keywords})",
        "" if face.cost is None else f"Costs {face.cost} gold",
        card_summary(variant, kind),
        "It gives only its gold until a Hero holds it" * bool(packed.is_wielded),
        "Its Skill is given to one Hero" * bool(packed.is_boost),
        "A Static card stays in play for your next turn" * ("Static" in keywords + face_text(face)),
        "It does nothing, and healing can destroy it" * (keywords == "Wound" and not card_summary(variant, kind)),
        _next_level(variant, kind),
    )


def _next_level(variant: Variant, kind: int) -> str:
    index, price = variant.components.index, level_price(variant.kit, kind)
    if "hero" not in index.keywords[kind].split() or index.levels.get(kind) == LEVELS:
        return ""
    if kind not in index.levels:
        return f"For {price} XP it becomes any level 1 Hero in the Village"
    return f"For {price} XP it becomes {title(index.names[kind + 1])}: {card_summary(variant, kind + 1)}"


def place_text(variant: Variant, place: str) -> str:
    if place == "marketplace" and variant.options.adventure != "epic":
        return "it adds nothing of its own"
    return PLACES[place] + f", for {variant.components.rules.treasure} gold" * (place == "shop")


def place_note(variant: Variant, place: str) -> str:
    rules = variant.components.rules
    prices = f"Iron Rations cost {rules.rations} gold, a Lantern token {rules.lantern} and a Potion {rules.potion}"
    return sentences(f"{title(place)}: {place_text(variant, place)}", prices * (place == "bazaar"), VILLAGE)


def monster_named(variant: Variant, name: str) -> Foe:
    return next(one for one in dungeon_of(variant).monsters.values() if one.name == name)


def monster_and_room(variant: Variant, room: int, monster: str | None) -> list[Defences]:
    """The entries whose abilities act in a room. The Wilderness has none of its own."""
    entries = [monster_named(variant, monster)] if monster else []
    return [*entries, *([dungeon_of(variant).rooms[room - 1]] if room else [])]


def monster_note(variant: Variant, monster: Foe) -> str:
    """Abilities may ask for a Monster's keywords, which are its group's."""
    groups = (group.keywords for group in variant.components.groups if monster in group.monsters)
    keywords = " ".join(map(title, next(groups, getattr(monster, "keywords", "")).split()))
    name = title(monster.name) + f" ({keywords})" * bool(keywords)
    return sentences(": ".join(filter(None, [name, defences_text(monster)])), foe_text(monster))


@functools.lru_cache(maxsize=256)
def room_note(variant: Variant, number: int, monster: str | None) -> str:
    room = dungeon_of(variant).rooms[number - 1] if number else None
    return sentences(
        f"{title(room.name)}: entering takes {room.light} Light" if room else "The Wilderness is the way in",
        room_text(room) if room else "",
        "Its Monster lies face down until it is fought" * bool(room and room.face_down),
        monster_note(variant, monster_named(variant, monster)) if monster else "",
    )


@functools.lru_cache(maxsize=16)
def guardian_note(variant: Variant) -> str:
    return sentences(
        f"The Guardian, {monster_note(variant, dungeon_of(variant).monsters[GUARDIAN])}",
        f"It comes to the Wilderness once kills have uncovered {counted(variant.options.keys, 'Key')}",
        "Everyone then has a last turn, and may fight it from anywhere",
        "Beating it also gives XP for half of the Attack that gets through, rounded up",
    )


@functools.lru_cache(maxsize=64)
def guild_note(variant: Variant, name: str) -> str:
    guild = next(one for one in variant.components.guilds if one.name == name)
    return sentences(f"The Guild of {title(name)}", powers_text(guild.abilities))


@functools.lru_cache(maxsize=64)
def quest_note(variant: Variant, name: str) -> str:
    quest = next(one for one in variant.components.quests if one.name == name)
    worth = f", worth {quest.vp} VP once revealed" * bool(quest.vp)
    lasting = quest.powers and f"From then on: {powers_text(quest.powers)}"
    return sentences(f"The Side Quest {title(name)}{worth}", power_text(quest.goal), lasting or "")


@functools.lru_cache(maxsize=64)
def rank_note(variant: Variant, number: int) -> str:
    rank = variant.components.ranks[number - 1]
    return sentences(f"Rank {number}, for {rank.price} XP", rank_text(rank))


@functools.lru_cache(maxsize=16)
def savant_note(variant: Variant) -> str:
    return " ".join([SAVANT, *(rank_note(variant, rank) for rank in range(1, RANKS + 1))])


def wounds_note(variant: Variant) -> str:
    rules = variant.components.rules
    shrinks = f"less 1 for every {counted(rules.wounds_a_card, 'Wound')}"
    return f"A hand is {FULL_HP} cards, {shrinks}. Nobody has more than {counted(rules.most_wounds, 'Wound')}."


def option_cards(variant: Variant) -> dict[str, dict[str, list[str]]]:
    """What each adventure holds, for the lobby."""
    cards = {
        one.name: [
            title(one.name),
            f"Heroes: {listed(map(title, one.heroes))}.",
            f"For sale: {listed(map(title, one.market))}.",
            f"Monsters: {listed(map(title, one.groups))}.",
        ]
        for one in variant.components.adventures
    }
    cards["random"] = ["Random", "The Heroes, the cards for sale and the Monster groups are drawn at random."]
    cards["epic"] = ["Epic", "One of each card comes on sale in turn, and each level mixes all its Monsters."]
    return {"adventure": cards}


def cards_note(champion: View, seat: int) -> str:
    """What a Champion owns is public."""
    return f"All of player_{seat}'s cards: {card_list(champion['owned']) or 'none'}."
