"""The questions, and what each action would do, in words."""

from typing import NamedTuple

from ...core import Variant, View
from ...render import sentences
from ..actions import (
    ACTIONS,
    MOVE,
    NAMED,
    NUMBERS,
    ROOM_NAMES,
    USE_RANK,
    Act,
    buys_gear,
    is_join,
    is_keep,
    is_move,
    is_training,
    is_village_place,
    is_wield,
    names_card,
    uses_rank,
)
from ..components.abilities import Power
from ..components.entries import Defences
from ..components.index import dungeon_of
from ..components.kit import RATION_SKILL
from ..rules.village import level_price
from .card_text import amounts, counted, owned_text, power_text, powers_text, rank_text, title, values_text
from .fights import fight_in
from .narration import GEAR_NAMES
from .notes import GEAR, SAVANT, card_summary, monster_and_room, monster_named, place_text, quest_note, rank_note

# A card put back at the Temple is secret too, which `describe` sees to.
OPEN_ACTIONS = tuple(action for action in range(ACTIONS) if not is_keep(action))


class Asking(NamedTuple):
    question: str
    pick: str = ""  # what picking a card means
    done: str = "Go on"


QUESTIONS = {
    "discard": Asking("Which card do you discard?", "Discard {}", "Discard no more"),
    "destroy": Asking("Which card do you destroy, for good?", "Destroy {}", "Destroy no more"),
    "discard-left": Asking("Which card do you give up to the Champion on your left?", "Pass {} to the left"),
    "discard-right": Asking("Which card do you give up to the Champion on your right?", "Pass {} to the right"),
    "top-deck": Asking("Which card do you put on your deck, to draw it next?", "Put {} on the deck"),
    "shuffle-in": Asking("Which card do you shuffle into your deck?", "Shuffle {} into the deck"),
    "boost-skill": Asking("Which Hero gets the Skill?", "Give the Skill to {}"),
    "boost-attack": Asking("Which Hero gets the Attack?", "Give the Attack to {}"),
    "heal": Asking("Do you heal a Wound?", "Heal by destroying {}", "Do not heal"),
    "level": Asking("Which Hero do you level, with your {xp} XP?", "Level {}", "Keep the XP"),
    "level-free": Asking("Which Hero do you level for free?", "Level {}", "Level no Hero"),
    "buy": Asking("Which card do you buy, with your {gold} gold?", "Buy {}", "Buy nothing"),
    "trade": Asking("Which card do you gain in exchange?", "Gain {}"),
    "gain": Asking("Which card do you gain?", "Gain {}"),
    "borrow": Asking("Which destroyed card do you borrow for this turn?", "Borrow {}"),
    "recover": Asking("Which card do you draw from your discards?", "Draw {}"),
    "top-deck-gained": Asking(
        "Do you put the new card on your deck?", "Put {} on the deck", "Leave it in the discards"
    ),
    "keep-quest": Asking("Which Side Quest do you keep? It is secret until you fulfil it."),
    "join-guild": Asking("Which Guild do you join, for the whole game?"),
    "prepare": Asking("Where do you spend {turn}: in the Dungeon, or in the Village?"),
    "temple": Asking(
        "Which card do you put back on your deck, for your next hand?", "Put {} on the deck", "Play the rest"
    ),
    "make-room": Asking("Which card for sale do you destroy, to make room for a new one?", "Destroy {}"),
    "restock": Asking("Which kind of card do you turn up for sale?"),
    "abilities": Asking("{moment} Do you use an ability, or go on?", "Use {}"),
    "shop": Asking("What do you buy, with your {gold} gold?", "Buy {}", "Buy nothing more"),
    "promote": Asking("Which level 1 Hero takes the Adventurer's place in your deck?", "Take {}"),
    "explore": Asking("{moment}", "Use {}"),
    "hand-to": Asking("Which Hero takes {card}?", "Hand it to {}"),
    "strip": Asking("A Hero now lacks the Skill for all that it holds. What does it put down?", "Put down {}"),
    "order": Asking("The Monster and the room both act {timing} Battle. Which acts first?"),
    "pick-treasure": Asking("Which Treasure do you take? The other is destroyed.", "Take {}"),
    "train": Asking("Do you buy the Ranks that this win has earned, with your {xp} XP?", done="Keep the XP"),
    "last-discard": Asking("The Guardian is out. Which card do you discard before your last turn?", "Discard {}"),
    "take-class": Asking("Do you become a Thunderstone Savant? It is free.", done="Play without Ranks"),
    "pick-ability": Asking("Which of its abilities do you use?"),
}
MOMENTS = {
    "village": "You will buy next.",
    "on-buy": "You have made a purchase.",
    "after-village": "Your visit to the Village is over.",
    "spoils": "You have won, and may take Spoils.",
}
ONWARD = {"village": "Go on to buy", "after-village": "End the turn", "spoils": "Take no more Spoils"}
ACQUIRING = ("buy", "shop", "trade", "gain", "promote", "pick-treasure", "borrow")
FIXED = {
    Act.RESTOCK_ITEM: "Turn up an Item",
    Act.RESTOCK_SPELL: "Turn up a Spell",
    Act.RESTOCK_WEAPON: "Turn up a Weapon",
    Act.RATIONS_FOR_GOLD: "Spend Iron Rations for 1 gold",
    Act.RATIONS_FOR_SKILL: f"Spend Iron Rations to give a Hero {RATION_SKILL} Skill",
    Act.SPEND_LANTERN_TOKEN: "Spend a Lantern token for 1 Light",
    Act.HEAL: "Heal a Wound",
    Act.DRINK_POTION: "Drink a Potion, to heal a Wound",
}


def question(view: View, variant: Variant) -> str:
    asked, mover, totals = view["question"], view["champions"][view["to_act"]], view["totals"] or {}
    sentence = QUESTIONS[asked["asks"]].question.format(
        xp=mover["xp"],
        gold=totals.get("gold"),
        turn="your last turn" if view["last_round"] else "this turn",
        card=title(asked["card"] or "it"),
        timing=title(asked["timing"] or "in"),
        moment=_exploring(view) if asked["asks"] == "explore" else MOMENTS.get(asked["timing"]),
    )
    more = f" Up to {asked['left']} in all." if asked["optional"] else f" {asked['left']} to go."
    sentence += more * (1 < asked["left"] < len(view["in_play"] or view["hand"]) and asked["asks"] != "temple")
    return f"{asked['cause']}: {sentence[0].lower()}{sentence[1:]}" if asked["cause"] else sentence


def _exploring(view: View) -> str:
    if view["moving"]:
        return f"Do you fight here, or move on with your {view['totals']['light']} Light?"
    if view["raiding"]:
        return "What do you hand out or use before the fight?"
    return "What do you hand out or use, before you move or fight?"


def describe(view: View, variant: Variant, action: str) -> str:
    """What `action` does, and for the seat that chooses, what it would get by it."""
    deed, detail = _explained(view, variant, action)
    return f"{deed} ({detail.removesuffix('.')})" if detail and view["seat"] == view["to_act"] else deed


def _explained(view: View, variant: Variant, action: str) -> tuple[str, str]:
    number, index, components = NUMBERS[action], variant.components.index, variant.components
    mover, named = view["champions"][view["to_act"]], int(NAMED[number])
    if names_card(number):
        return _card_pick(view, variant, named)
    if is_wield(number):
        face = index.faces[named]
        gives = amounts([(face.physical, "Attack"), (face.magic, "magic Attack"), (face.skill, "Skill")], "+")
        needs = face.skill_needed and f"needs {face.skill_needed} Skill"
        return f"Hand {title(index.names[named])} to a Hero", ", ".join(filter(None, [gives, needs]))
    if is_keep(number):
        return f"Keep {quest_note(variant, index.quests[named].name).replace('The', 'the', 1).removesuffix('.')}", ""
    if is_join(number):
        return f"Join the {title(index.guilds[named].name)}", powers_text(index.guilds[named].abilities)
    if is_move(number) or number == Act.FIGHT:
        return _delve(view, variant, number)
    if uses_rank(number):
        return f"Use Rank {number - USE_RANK + 1}", _now(view, components.ranks[number - USE_RANK].abilities)
    if Act.USE_QUEST <= number <= Act.USE_ROOM:
        return _board(view, variant, number)
    if view["question"]["asks"] == "pick-ability":
        return view["question"]["abilities"][number - Act.ABILITY_1], ""
    if is_training(number):
        ranks = range(mover["rank"] + 1, mover["rank"] + 2 + number - Act.TRAIN_1)
        price = sum(components.ranks[rank - 1].price for rank in ranks)
        gains = (f"Rank {rank}. " * (len(ranks) > 1) + rank_text(components.ranks[rank - 1]) for rank in ranks)
        return f"Train to Rank {ranks[-1]} for {price} XP", " ".join(gains)
    if buys_gear(number):
        gear, price = number - Act.BUY_RATIONS, getattr(components.rules, action.split("-")[1])
        return f"Buy {GEAR_NAMES[gear]} for {price} gold", list(GEAR.values())[gear].partition(": ")[2]
    if is_village_place(number):
        return f"Village: the {title(action)}", place_text(variant, action)
    return _plain(view, variant, Act(number))


def _plain(view: View, variant: Variant, act: Act) -> tuple[str, str]:
    match act:
        case Act.DONE if view["question"]["timing"] in ONWARD:
            return ONWARD[view["question"]["timing"]], ""
        case Act.DONE:
            return QUESTIONS[view["question"]["asks"]].done, ""
        case Act.DUNGEON:
            start = _room_name(view, ROOM_NAMES.index(view["champions"][view["to_act"]]["room"]))
            return "Go to the Dungeon", f"fight one Monster; you start in {start}"
        case Act.GUARDIAN:
            return "Go to the Wilderness, to face the Guardian", "a win also gives XP for half of your Attack"
        case Act.MONSTER_FIRST | Act.ROOM_FIRST:
            owner = _opponent(view, variant, act == Act.MONSTER_FIRST)
            return f"{title(owner.name)} acts first", _now(view, owner.abilities)
        case Act.TAKE_SAVANT:
            return "Become a Savant", f"{SAVANT} {rank_note(variant, 1)}"
        case Act.BUY_TREASURE:
            return f"Buy the top Treasure for {variant.components.rules.treasure} gold", ""
    return FIXED[act], ""


def _card_pick(view: View, variant: Variant, kind: int) -> tuple[str, str]:
    index, asks = variant.components.index, view["question"]["asks"]
    face, card, pick = index.faces[kind], index.names[kind], QUESTIONS[asks].pick
    deed = pick.format("a card" if asks == "temple" and view["seat"] != view["to_act"] else title(card))
    if asks in ("level", "level-free"):
        price = f" for {level_price(variant.kit, kind)} XP" * (asks == "level")
        if kind not in index.levels:
            return deed + price, "it becomes a level 1 Hero of your choice"
        return f"{deed} to {index.levels[kind] + 1}{price}", card_summary(variant, kind + 1)
    if asks in ACQUIRING:
        return deed + f" for {face.cost} gold" * (asks in ("buy", "shop")), card_summary(variant, kind)
    if asks in ("abilities", "explore"):
        return deed, _now(view, face.abilities)
    if asks in ("hand-to", "boost-skill"):
        return deed, f"{max(one['spare_skill'] for one in view['in_play'] if one['card'] == card)} Skill to spare"
    return deed, values_text(face)


def _now(view: View, powers: tuple[Power, ...]) -> str:
    """The text of those of `powers` that can be used at this point of the turn. A lone one needs no conditions."""
    timing = view["question"]["timing"] or "dungeon"
    texts = [power_text(power) for power in powers if timing in power.when.split()]
    return texts[0].partition(": ")[2].replace(" (one copy only)", "") if len(texts) == 1 else " ".join(texts)


def _board(view: View, variant: Variant, number: int) -> tuple[str, str]:
    mover, components = view["champions"][view["to_act"]], variant.components
    if number == Act.USE_QUEST:
        name = view["quest"] if view["seat"] == view["to_act"] else mover["quest"]
        if not (quest := next((one for one in components.quests if one.name == name), None)):
            return "Reveal a Side Quest", ""
        if mover["quest"]:
            return f"Use {title(name)}", _now(view, quest.powers)
        return f"Reveal {title(name)}" + f" for {quest.vp} VP" * bool(quest.vp), power_text(quest.goal)
    if number == Act.USE_GUILD:
        guild = next(one for one in components.guilds if one.name == mover["guild"])
        return f"Call on the {title(guild.name)}", _now(view, guild.abilities)
    owner = _opponent(view, variant, number == Act.USE_MONSTER)
    return f"Take the Spoils of {title(owner.name)}", _now(view, owner.abilities)


def _opponent(view: View, variant: Variant, is_monster: bool) -> Defences:
    """The Monster of this turn's fight, or else its room."""
    if is_monster:
        return monster_named(variant, view["battle"]["monster"])
    return dungeon_of(variant).rooms[ROOM_NAMES.index(view["battle"]["room"]) - 1]


def _room_name(view: View, number: int) -> str:
    return title(view["rooms"][number]["name"]) if number else "the Wilderness"


def _delve(view: View, variant: Variant, number: int) -> tuple[str, str]:
    """A step or a fight, with how the fight there stands, and what would strike first."""
    here = ROOM_NAMES.index(view["champions"][view["to_act"]]["room"])
    goal = here if number == Act.FIGHT else number - MOVE
    room, fight = view["rooms"][goal], fight_in(view["rooms"][goal])
    foe = title(room["monster"]["name"]) if room["monster"] else "a face-down Monster" * room["face_down"]
    if number != Act.FIGHT:
        alerts = [
            _acts(view, variant, here, "leave", *["through"] * view["moving"]),
            _acts(view, variant, goal, "enter"),
        ]
        there = f"{foe}, {fight.in_short()}: {fight.verdict}" if fight else foe or "it is empty"
        price = f" for {room['light']} Light" * bool(room["light"])
        return f"Move to {_room_name(view, goal)}{price}", sentences(there, *alerts)
    if not fight:
        return f"Fight {foe}" if foe else "Stop here, with nothing to fight", ""
    wounds = f"You take {counted(room['fight_wounds'], 'Wound')}, win or lose" * bool(room["fight_wounds"])
    return f"Fight {foe}", sentences(
        f"{fight.in_full()}: {fight.verdict}", wounds, _acts(view, variant, goal, "before")
    )


def _acts(view: View, variant: Variant, number: int, *timings: str) -> str:
    """The abilities that a room and its Monster have at one of `timings`."""
    monster = view["rooms"][number]["monster"]
    return " ".join(
        power_text(power) if "before" in timings else owned_text(title(owner.name), power)
        for owner in monster_and_room(variant, number, monster and monster["name"])
        for power in owner.abilities
        if set(timings) & set(power.when.split())
    )
