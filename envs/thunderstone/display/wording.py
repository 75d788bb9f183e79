"""The questions, and what each action would do, in words."""

from ...core import Variant, View
from ..actions import (
    ACTIONS,
    MOVE,
    NAMED,
    NUMBERS,
    USE_RANK,
    Act,
    buys_gear,
    is_join,
    is_keep,
    is_move,
    is_training,
    is_wield,
    names_card,
    uses_rank,
)
from ..rules.village import level_price
from .card_text import face_text, power_text, powers_text, rank_text, title, values_text

# A card put back at the Temple is secret too, which `describe` sees to.
OPEN_ACTIONS = tuple(action for action in range(ACTIONS) if not is_keep(action))

# For each question: the prompt, and what picking a card means.
QUESTIONS = {
    "discard": ("discards", "Discard {}"),
    "destroy": ("destroys a card", "Destroy {}"),
    "discard-left": ("discards to the left", "Pass {} left"),
    "discard-right": ("discards to the right", "Pass {} right"),
    "top-deck": ("puts a card on the deck", "Put {} on the deck"),
    "shuffle-in": ("shuffles a card into the deck", "Shuffle in {}"),
    "boost-skill": ("gives Skill to a Hero", "Give the Skill to {}"),
    "boost-attack": ("gives Attack to a Hero", "Give the Attack to {}"),
    "heal": ("heals", "Destroy {}"),
    "level": ("may level a Hero", "Level {}"),
    "level-free": ("levels a Hero for free", "Level {}"),
    "buy": ("buys", "Buy {}"),
    "trade": ("gains a card in trade", "Gain {}"),
    "gain": ("gains a card", "Gain {}"),
    "borrow": ("borrows a destroyed card", "Borrow {}"),
    "recover": ("draws from the discards", "Draw {}"),
    "top-deck-gained": ("may put the new card on the deck", "Put {} on the deck"),
    "keep-quest": ("keeps a Side Quest", ""),
    "join-guild": ("joins a Guild", ""),
    "prepare": ("chooses the Village or the Dungeon", ""),
    "temple": ("puts cards back at the Temple", "Put {} on the deck"),
    "make-room": ("clears a Marketplace slot", "Destroy {}"),
    "restock": ("turns up a Marketplace card", ""),
    "abilities": ("may use abilities", "Use {}"),
    "shop": ("may buy", "Buy {}"),
    "promote": ("picks the new Hero", "Become {}"),
    "explore": ("arms, moves or fights", "Use {}"),
    "hand-to": ("hands it to a Hero", "Hand it to {}"),
    "strip": ("must strip a Hero", "Strip {}"),
    "order": ("orders the Monster's and the room's effects", ""),
    "pick-treasure": ("picks a Treasure", "Take {}"),
    "train": ("may train as a Savant", ""),
    "last-discard": ("discards for the last round", "Discard {}"),
    "take-class": ("may take a Prestige Class", ""),
    "pick-ability": ("picks which ability to use", ""),
}
ACQUIRING = ("buy", "shop", "trade", "gain", "promote", "pick-treasure", "borrow")
FIXED = {
    Act.DONE: "Done",
    Act.TAKE_SAVANT: "Take the Thunderstone Savant: wins with Thunderstone cards earn Ranks, paid for in XP",
    Act.DUNGEON: "Go to the Dungeon",
    Act.GUARDIAN: "Go to the Wilderness, to face the Guardian",
    Act.TEMPLE: "Temple: put cards back, heal 2, no levelling",
    Act.BAZAAR: "Bazaar: may also buy Gear",
    Act.SHOP: "Shop of Arcane Wonders: may also buy a Treasure",
    Act.GUILDS_QUARTER: "Guilds' Quarter: may level two Heroes",
    Act.MARKETPLACE: "Marketplace: turn up a card first",
    Act.RATIONS_FOR_GOLD: "Spend Iron Rations for 1 gold",
    Act.RATIONS_FOR_SKILL: "Spend Iron Rations for 2 Skill",
    Act.SPEND_LANTERN_TOKEN: "Spend a Lantern token for 1 Light",
    Act.HEAL: "Heal a Wound",
    Act.USE_MONSTER: "Take the Monster's Spoils",
    Act.DRINK_POTION: "Drink a Potion, to heal a Wound",
    Act.USE_ROOM: "Take the room's Spoils",
    Act.MONSTER_FIRST: "Resolve the Monster's effects, then the room's",
    Act.ROOM_FIRST: "Resolve the room's effects, then the Monster's",
}


def describe(view: View, variant: Variant, action: str) -> str:
    number, index, components = NUMBERS[action], variant.components.index, variant.components
    mover, asks = view["champions"][view["to_act"]], view["question"]["asks"]
    named = int(NAMED[number])
    if names_card(number):
        return _card_pick(view, variant, named)
    if is_wield(number):
        return f"Hand out {title(index.names[named])}"
    if is_keep(number):
        quest = index.quests[named]
        return f"{title(quest.name)}, {quest.vp} VP. {power_text(quest.goal)} {powers_text(quest.powers)}".strip()
    if is_join(number):
        return f"{title(index.guilds[named].name)}. {powers_text(index.guilds[named].abilities)}"
    if is_move(number):
        room = view["rooms"][number - MOVE]
        return f"Move to {title(room['name'])} ({room['light']} Light): {_occupant(room)}"
    if uses_rank(number):
        return f"Rank {number - USE_RANK + 1}. {rank_text(components.ranks[number - USE_RANK])}"
    if number in (Act.USE_GUILD, Act.USE_QUEST):
        return _board(view, variant, number)
    if number == Act.FIGHT:
        return f"Fight {_occupant(view['rooms'][NUMBERS['move-to-' + mover['room']] - MOVE])}"
    if asks == "pick-ability":
        card, offset = view["question"]["card"], number - Act.ABILITY_1
        return power_text(index.faces[index.kinds[card]].abilities[offset]) if card else f"Use its ability {offset + 1}"
    if is_training(number):
        reached = mover["rank"] + 1 + number - Act.TRAIN_1
        return f"Train to Rank {reached} for {sum(rank.price for rank in components.ranks[mover['rank'] : reached])} XP"
    if buys_gear(number) or number == Act.BUY_TREASURE:
        return f"{title(action)} for {getattr(components.rules, action.split('-')[1])} gold"
    return "Buy nothing more" if number == Act.DONE and asks == "shop" else FIXED.get(Act(number)) or title(action)


def _card_pick(view: View, variant: Variant, kind: int) -> str:
    index, asks, ours = variant.components.index, view["question"]["asks"], view["seat"] == view["to_act"]
    face, words = index.faces[kind], QUESTIONS[asks][1]
    if asks == "temple" and not ours:
        return words.format("a card")
    words = words.format(title(index.names[kind])) + f" for {face.cost} gold" * (asks in ("buy", "shop"))
    words += f" for {level_price(variant.kit, kind)} XP" * (asks == "level")
    detail = values_text(face) if asks in ACQUIRING else face_text(face) if asks in ("abilities", "explore") else ""
    return f"{words} ({detail.rstrip('.')})" if detail and ours else words


def _board(view: View, variant: Variant, number: int) -> str:
    mover, components = view["champions"][view["to_act"]], variant.components
    if number == Act.USE_GUILD:
        guild = next(one for one in components.guilds if one.name == mover["guild"])
        return f"Use the {title(guild.name)} ({powers_text(guild.abilities).rstrip('.')})"
    name = view["quest"] if view["seat"] == view["to_act"] else mover["quest"]
    quest = next((one for one in components.quests if one.name == name), None)
    if quest and mover["quest"]:
        return f"Use {title(quest.name)} ({powers_text(quest.powers).rstrip('.')})"
    return (
        f"Reveal {title(quest.name)} for {quest.vp} VP ({power_text(quest.goal).rstrip('.')})"
        if quest
        else "Reveal a Side Quest"
    )


def _occupant(room: View) -> str:
    if room["monster"]:
        return f"{title(room['monster']['name'])}, {room['monster']['health']} Health"
    return "a face-down Monster" if room["face_down"] else "nothing"
