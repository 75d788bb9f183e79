"""A card's text, generated from its data."""

import functools
import re
from collections.abc import Iterable

from ...core import plain_words
from ...render import capitalised
from ..components.abilities import ALL, Effect, Need, Power, Tally
from ..components.entries import ATTACKS, Defences, Face, Foe, RankEntry
from ..components.packing import is_cost

TIMINGS = {
    "on-buy": "When you buy a card",
    "after-village": "After the Village",
    "on-gain": "When you gain a card",
    "on-wound": "When you take Wounds",
    "discarded": "When an effect discards this",
    "gained": "When gained",
    "enter": "Entering",
    "leave": "Leaving",
    "through": "Passing through",
    "battle": "In battle",
    "on-roll": "On that roll",
    "before": "Before Battle",
    "after": "After Battle",
    "aura": "Other Monsters",
}
COUNTS = {
    "wounds": "Wound",
    "light": "Light",
    "keys": "Key found",
    "roll": "roll",
    "monster-level": "Monster level",
    "wounds-taken": "Wound this turn",
    "caches-won": "Cache won",
}
EFFECTS = {
    "physical": "{n:+} Attack",
    "magic": "{n:+} magic Attack",
    "gold": "{n:+} gold",
    "skill-needed": "{n:+} Skill needed",
    "hp": "{n:+} HP",
    "xp": "{n:+} XP",
    "ward": "Monsters deal {n} Wound less",
    "immunity": "take no Wounds from Monsters",
    "delay": "the Monster's Before Battle abilities happen After Battle",
    "luck": "pick each Treasure from the top two, destroying the other",
    "damage": "{n:+} Wounds",
    "starter-proof": "Starter cards give no Attack",
    "rations": "{n:+} Iron Rations",
    "lantern": "{n:+} Lantern token",
    "pay": "pay {n} gold",
    "keywords": "this gains {cards}",
    "draw": "draw {n}",
    "mill": "discard {n} from your deck",
    "wound": "take {n} Wound",
    "lose-gear": "lose {n} Gear at random",
    "treasure": "gain {n} Treasure",
    "roll-health": "+{n}d6 Health",
    "roll-armor": "+{n}d6 Armor",
    "roll": "roll {n}d6",
    "raid": "take a Dungeon Phase in the Wilderness",
    "retreat": "go back to level {n}",
    "discard": "discard {some}",
    "destroy": "destroy {some}",
    "discard-left": "discard {some} left",
    "discard-right": "discard {some} right",
    "top-deck": "put {some} on your deck",
    "shuffle-in": "shuffle {some} into your deck",
    "boost-skill": "{n:+} Skill to {hero}",
    "boost-attack": "{n:+} Attack to {hero}",
    "heal": "heal {up_to}{n}",
    "level": "level {some}",
    "level-free": "level {some} for free",
    "buy": "buy {some}",
    "trade": "gain a {cards} that costs up to {n} more",
    "gain": "gain {some}",
    "borrow": "draw {some} from the destroyed pile for this turn",
    "recover": "draw {some} from your discards",
    "top-deck-gained": "you may put it on your deck",
}
SPELLINGS = {
    "mama-brokk": "Mama Br'okk",
    "sticks-1-28": "Sticks-1.28",
    "ccov-gang": "C.C.O.V. Gang",
    "what-plan": "What Plan?",
}
RELATIONS = {"other": "other", "chosen": "that", "wielded": "wielded", "armed": "armed", "veteran": "level 2+"}
NOUNS = {"hero", "item", "spell", "weapon", "wound", "treasure", "cleric", "fighter", "rogue", "wizard", "bow"}


def title(name: str) -> str:
    return SPELLINGS.get(name) or capitalised(name)


def _cards(text: str, noun: str = "card") -> str:
    def side(words: list[str]) -> str:
        named = [f"non-{title(word[1:])}" if word[0] == "-" else RELATIONS.get(word) or title(word) for word in words]
        return " ".join([*named, *([] if NOUNS & set(words) else [noun])]).strip()

    return " or ".join(side(part.split()) for part in text.split("|")).replace(" card or ", " or ")


def _counted(tally: Tally) -> str:
    if tally.count == "levels":
        return f"level of your {_cards(tally.of, 'Hero')} cards"
    return _cards(tally.of) if tally.count == "cards" else COUNTS.get(tally.count, tally.count)


def _need(need: Need) -> str:
    words = need.of.split()
    for relation, phrase in (("holder", "held by"), ("held", "holding"), ("this", "if")):
        if relation in words and need.below is None:
            return f"{phrase} {_cards(' '.join(word for word in words if word != relation), '')}"
    if need.count in ("pair", "monster"):
        kinds = _cards(need.of, "")
        return f"with {kinds.replace(' or ', ' and ')} (two Heroes)" if need.count == "pair" else f"against {kinds}"
    if need.below is None:
        return f"with {need.least}+ {_counted(need)}"
    if need.below == 1:
        return f"with no {_counted(need)}"
    span = need.least if need.least == need.below - 1 else f"{need.least} to {need.below - 1}"
    span = span if need.least else f"under {need.below}"
    return f"with {_counted(need)} {span}"


def _effect(effect: Effect) -> str:
    up_to, amount = "up to " * effect.optional, "all" if effect.amount == ALL else effect.amount
    noun = "Hero" if effect.do.startswith(("level", "boost")) else "card"
    cards = title(effect.card) if effect.card else _cards(effect.cards, "" if effect.do == "keywords" else noun)
    some = (
        "this" if effect.cards == "this" else f"a {cards}" if amount == 1 and not up_to else f"{up_to}{amount} {cards}"
    )
    pattern = EFFECTS.get(effect.do) or "{n:+} " + title(effect.do)
    words = pattern.format(
        n=amount if ":+" not in pattern else effect.amount, cards=cards, some=some, hero=cards, up_to=up_to
    )
    words = (
        re.sub(r"\ba (?=[aeiouAEIOU])", "an ", words)
        .replace("an other", "another")
        .replace("level 0", "the Wilderness")
    )
    words = words.replace("lose all Gear at random", "lose all Gear")
    if effect.cards and effect.do == "mill":
        words += f", and draw any {cards}"
    elif effect.cards and effect.do not in EFFECTS:
        words += f" if {_cards(effect.cards, '')}"
    words += f" per {_counted(effect.per)}".replace("per previous", "for each") if effect.per else ""
    return words + (f", at most 1 per {_counted(effect.limit)}" if effect.limit else "")


def power_text(power: Power) -> str:
    timings = [TIMINGS.get(when) or plain_words(when) for when in power.when.split() if when != "always"]
    opening = ", ".join(
        filter(None, [" or ".join(timings).replace("Battle or After", "& After"), *map(_need, power.needs)])
    )
    costs = [_effect(effect) for effect in power.effects if is_cost(power, effect)]
    gains = [_effect(effect) for effect in power.effects if not is_cost(power, effect)]
    body = "; then ".join(filter(None, [", ".join(costs), ", ".join(gains)])) or "reveal this"
    sentence = f"{opening}: {body}" if opening else body
    return sentence[0].upper() + sentence[1:] + " (one copy only)" * power.one_copy + "."


@functools.lru_cache(maxsize=1024)
def powers_text(powers: tuple[Power, ...]) -> str:
    return " ".join(map(power_text, powers))


def amounts(values: Iterable[tuple[int, str]], sign: str = "") -> str:
    """List the amounts that are not 0, as in "2 Attack, 1 Light"."""
    return ", ".join(f"{n:{sign}} {name.removesuffix('s' * (n == 1))}" for n, name in values if n)


def values_text(face: Face) -> str:
    values = [(face.physical, "Attack"), (face.magic, "magic"), (face.gold, "gold"), (face.light, "Light")]
    return amounts([*values, (face.skill, "Skill"), (face.skill_needed or 0, "Skill needed"), (face.vp, "VP")])


def face_text(face: Face) -> str:
    limit = f"Holds {face.weapon_limit} Weapon at most. " if face.weapon_limit else ""
    return (limit + powers_text(face.abilities) + " One use." * getattr(face, "one_use", False)).strip()


def defences_text(entry: Defences, sign: str = "") -> str:
    values = [(entry.health, "Health"), (entry.armor, "Armor"), (entry.magic_resistance, "Magic Resistance")]
    return amounts([*values, (entry.damage, "Wounds"), (entry.xp, "XP")], sign)


def foe_text(foe: Foe) -> str:
    def named(clause: str) -> str:
        return clause.replace("-attack", " Attack") if clause in ATTACKS else _cards(clause) + "s"

    immune, required = (
        foe.immune_to and f"Immune to {named(foe.immune_to)}.",
        foe.requires and f"Required: {named(foe.requires)}.",
    )
    return " ".join(filter(None, [immune, required, powers_text(foe.abilities)]))


def room_text(room: Defences) -> str:
    boost = defences_text(room, "+")
    return " ".join(filter(None, [boost and f"Its Monster has {boost}.", powers_text(room.abilities)]))


def rank_text(rank: RankEntry) -> str:
    worth = f"{rank.vp} VP" if rank.vp else f"{rank.vp_per_rank} VP per Rank instead" if rank.vp_per_rank else ""
    cards = "" if rank.card_vp is None else f"Each {_cards(rank.cards)} is worth {rank.card_vp} VP."
    return " ".join(filter(None, [powers_text(rank.abilities), worth and f"The board is worth {worth}.", cards]))
