"""A card's text, generated from its data."""

import functools
from collections.abc import Callable, Iterable, Mapping

from ...core import plain_words
from ...render import capitalised, upper_first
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
    "on-roll": "After a roll",
    "before": "Before Battle",
    "after": "After Battle",
    "aura": "Other Monsters",
}
# What is counted: a noun, and what follows it.
COUNTS = {
    "wounds": ("Wound", ""),
    "light": ("Light", ""),
    "keys": ("Key", " found"),
    "roll": ("pip", " rolled"),
    "previous": ("card", " chosen"),
    "monster-level": ("level", " of the Monster"),
    "wounds-taken": ("Wound", " taken this turn"),
    "caches-won": ("Treasure Cache", " won"),
}
# `{n:Wound}` is "a Wound" or "2 Wounds". `{some}` is so many of the cards that the effect names.
EFFECTS = {
    "physical": "{n:+} Attack",
    "magic": "{n:+} magic Attack",
    "gold": "{n:+} gold",
    "skill-needed": "{n:+} Skill needed",
    "hp": "{n:+} HP",
    "xp": "{n:+} XP",
    "ward": "Monsters deal {n:#Wound} less",
    "immunity": "take no Wounds from Monsters",
    "delay": "the Monster's Before Battle abilities happen After Battle",
    "luck": "pick each Treasure from the top two, destroying the other",
    "damage": "{n:+Wound}",
    "starter-proof": "Starter cards give no Attack",
    "rations": "{n:+Iron Ration}",
    "lantern": "{n:+Lantern token}",
    "potion": "{n:+Potion}",
    "pay": "pay {n} gold",
    "keywords": "this becomes {keywords}",
    "draw": "draw {n:card}",
    "mill": "discard {n:card} from your deck",
    "wound": "take {n:Wound}",
    "lose-gear": "lose {n:Gear token} at random",
    "treasure": "gain {n:Treasure}",
    "roll-health": "+{n}d6 Health",
    "roll-armor": "+{n}d6 Armor",
    "roll": "roll {n}d6",
    "raid": "go on to fight in the Wilderness",
    "retreat": "go back to level {n}",
    "discard": "discard {some}",
    "destroy": "destroy {some}",
    "discard-left": "pass {some} to the left",
    "discard-right": "pass {some} to the right",
    "top-deck": "put {some} on your deck",
    "shuffle-in": "shuffle {some} into your deck",
    "boost-skill": "{n:+} Skill to {one}",
    "boost-attack": "{n:+} Attack to {one}",
    "heal": "heal {up_to}{n:Wound}",
    "level": "level {some}",
    "level-free": "level {some} for free",
    "buy": "buy {some}",
    "trade": "gain {one} that costs up to {n} more",
    "gain": "gain {some}",
    "borrow": "draw {some} from the destroyed pile for this turn",
    "recover": "draw {some} from your discards",
    "top-deck-gained": "you may put it on your deck",
}
# What an effect brings, in the two words that fit a small card.
GISTS = {
    "physical boost-attack": "extra Attack",
    "magic": "extra magic",
    "gold": "extra gold",
    "light": "extra Light",
    "skill boost-skill": "extra Skill",
    "skill-needed": "easier to hold",
    "hp": "a larger hand",
    "xp": "extra XP",
    "ward immunity": "fewer Wounds",
    "rations": "Rations",
    "lantern": "Lantern token",
    "potion": "Potion",
    "treasure": "Treasure",
    "draw mill recover borrow": "a draw",
    "heal": "healing",
    "level": "a level",
    "level-free": "a free level",
    "gain trade": "a new card",
    "buy": "a purchase",
    "raid": "an extra fight",
    "destroy": "a thinner deck",
    "top-deck": "a card back",
    "keywords": "new keywords",
}
SPELLINGS = {
    "mama-brokk": "Mama Br'okk",
    "sticks-1-28": "Sticks-1.28",
    "ccov-gang": "C.C.O.V. Gang",
    "what-plan": "What Plan?",
    "guilds-quarter": "Guilds' Quarter",
}
RELATIONS = {
    "other": "other",
    "chosen": "that",
    "wielded": "wielded",
    "armed": "armed",
    "veteran": "level 2+",
    "level-0": "level 0",
}
NOUNS = {"hero", "item", "spell", "weapon", "wound", "treasure", "cleric", "fighter", "rogue", "wizard", "bow"}
OF_HEROES = {"armed", "veteran", "level-0"}
NO_PLURAL = ("Attack", "Light", "Skill", "Health", "Armor", "Resistance", "XP", "VP", "gold", "needed")


def title(name: str) -> str:
    return SPELLINGS.get(name) or capitalised(name)


@functools.lru_cache(maxsize=256)
def _plural(noun: str) -> str:
    """The plural of a noun phrase, or of each one that "or" joins."""
    return " or ".join(
        one + ("" if one.endswith(NO_PLURAL) else "es" if one.endswith("Hero") else "s")
        if one.split()[-1].lower() in NOUNS or noun.endswith(one)
        else one
        for one in noun.split(" or ")
    )


def counted(number: int, noun: str, sign: str = "") -> str:
    return f"{number:{sign}} {noun if abs(number) == 1 else _plural(noun)}"


def _one(noun: str) -> str:
    if noun.startswith(("other ", "that ")):
        return noun.replace("other ", "another ", 1)
    return f"{'an' if noun[0] in 'aeiouAEIOU' else 'a'} {noun}"


def some(number: int, noun: str, up_to: bool = False) -> str:
    if number == ALL:
        return f"{'any number of' if up_to else 'all'} {_plural(noun)}"
    return "up to " * up_to + counted(number, noun) if up_to or number != 1 else _one(noun)


class _Amount(int):
    """A number that can be formatted with its noun, in a pattern of EFFECTS."""

    def __format__(self, spec: str) -> str:
        if len(spec) < 2:
            return format(int(self), spec)
        return counted(int(self), spec[1:], spec[0].strip("#")) if spec[0] in "+#" else some(int(self), spec)


def _cards(text: str, noun: str = "card") -> str:
    """A filter as a noun phrase, such as "non-Hero Thunderstone card"."""

    def side(words: list[str]) -> str:
        words = sorted(words, key=lambda word: (word != "other", word[0] != "-"))
        named = [f"non-{title(word[1:])}" if word[0] == "-" else RELATIONS.get(word) or title(word) for word in words]
        last = "" if NOUNS & set(words) else "Hero" if OF_HEROES & set(words) else noun
        return " ".join([*named, last]).strip()

    phrase = " or ".join(side(part.split()) for part in text.split("|"))
    return phrase.replace(f" {noun} or ", " or ") if noun else phrase


def _tallied(tally: Tally) -> tuple[str, str]:
    if tally.count == "levels":
        return "level", f" of your {_plural(_cards(tally.of, 'Hero'))}"
    return COUNTS.get(tally.count) or (_cards(tally.of, "Monster" if tally.count == "monster" else "card"), "")


def _span(need: Need) -> str:
    if need.below is None:
        return f"{need.least} or more"
    if need.least == need.below - 1:
        return str(need.least)
    return f"{need.least} to {need.below - 1}" if need.least else f"under {need.below}"


def _need(need: Need) -> str:
    words = need.of.split()
    for relation, phrase, noun in (("holder", "held by", "Hero"), ("held", "holding", "card"), ("this", "if", "")):
        if relation in words and need.below is None:
            cards = _cards(" ".join(word for word in words if word != relation), noun)
            return f"{phrase} {_one(cards) if noun else cards.removesuffix(' Hero')}"
    if need.count == "pair":
        return f"with {' and '.join(_one(_cards(side, 'Hero')) for side in need.of.split('|'))} (two Heroes)"
    if need.count == "monster":
        return f"{'not ' * (need.below == 1)}against {_one(_cards(need.of, 'Monster'))}"
    if need.count in ("roll", "monster-level"):
        return f"{'on a roll of' if need.count == 'roll' else 'against a Monster of level'} {_span(need)}"
    noun, rest = _tallied(need)
    if need.below == 1:
        return f"with no {noun}{rest}"
    if _span(need) == "1 or more" and noun != "Light":
        return f"with {_one(noun)}{rest}"
    return f"with {_span(need)} {_plural(noun)}{rest}"


def _effect(effect: Effect, earlier: Effect | None, is_paid: bool) -> str:
    noun = "Hero" if effect.do.startswith(("level", "boost")) else "card"
    cards = title(effect.card) if effect.card else _cards(effect.cards, noun)
    pattern = EFFECTS.get(effect.do) or "{n:+} " + title(effect.do)
    words = pattern.format(
        n=_Amount(effect.amount),
        some="this" if effect.cards == "this" else some(effect.amount, cards, effect.optional),
        one=_one(cards),
        keywords=" and ".join(_one(title(word)) if word in NOUNS else title(word) for word in effect.cards.split()),
        up_to="up to " * effect.optional,
    )
    for clumsy, plain in (("back to level 0", "back to the Wilderness"), ("all Gear tokens at random", "all Gear")):
        words = words.replace(clumsy, plain)
    if is_paid and effect.amount < 0:
        words = f"spend {words.removeprefix('-')}"
    if effect.cards and effect.do == "mill":
        words += f", and draw any {cards}"
    elif effect.cards and effect.do not in EFFECTS:
        words += f" if {_cards(effect.cards, '')}"
    for tally, lead in ((effect.per, " per "), (effect.limit, ", but at most 1 per ")):
        heals = tally and tally.count == "previous" and earlier and earlier.do == "heal"
        words += lead + ("Wound healed" if heals else "".join(_tallied(tally))) if tally else ""
    return words


def change_text(do: str, amount: int) -> str:
    return _effect(Effect.model_construct(do=do, amount=amount), None, False)


def power_text(power: Power) -> str:
    timings = [TIMINGS.get(when) or plain_words(when) for when in power.when.split() if when != "always"]
    opening = ", ".join(
        filter(None, [" or ".join(timings).replace("Battle or After", "& After"), *map(_need, power.needs)])
    ).replace("After a roll, on a roll", "On a roll")
    costs, gains = list[str](), list[str]()
    for earlier, effect in zip((None, *power.effects), power.effects, strict=False):
        (costs if is_cost(power, effect) else gains).append(_effect(effect, earlier, is_cost(power, effect)))
    body = "; then ".join(filter(None, [", ".join(costs), ", ".join(gains)])) or "reveal this"
    sentence = f"{opening}: {body}" if opening else body
    return upper_first(sentence) + " (one copy only)" * power.one_copy + "."


@functools.lru_cache(maxsize=1024)
def powers_text(powers: tuple[Power, ...]) -> str:
    return " ".join(map(power_text, powers))


def gists(powers: tuple[Power, ...]) -> tuple[str, ...]:
    """What `powers` bring, leaving out their costs and conditions."""
    verbs = (effect.do for power in powers for effect in power.effects if not is_cost(power, effect))
    found = (next((gist for key, gist in GISTS.items() if verb in key.split()), "an ability") for verb in verbs)
    return tuple(dict.fromkeys(found))


def owned_text(owner: str, power: Power) -> str:
    """Such as "Taki (Entering): discard a card"."""
    opening, _, body = power_text(power).partition(": ")
    return f"{owner} ({opening}): {body}"


def amounts(values: Iterable[tuple[int, str]], sign: str = "") -> str:
    """List the amounts that are not 0, as in "2 Attack, 1 Light"."""
    return ", ".join(counted(number, noun, sign) for number, noun in values if number)


def card_list(copies: Mapping[str, int], name: Callable[[str], str] = title) -> str:
    return ", ".join(f"{count} x " * bool(count > 1) + name(card) for card, count in copies.items())


def values_text(face: Face) -> str:
    values = [(face.physical, "Attack"), (face.magic, "magic Attack"), (face.gold, "gold"), (face.light, "Light")]
    return amounts([*values, (face.skill, "Skill"), (face.skill_needed or 0, "Skill needed"), (face.vp, "VP")])


def face_text(face: Face) -> str:
    limit = f"Holds {counted(face.weapon_limit, 'Weapon')} at most. " if face.weapon_limit else ""
    return (limit + powers_text(face.abilities) + " One use." * getattr(face, "one_use", False)).strip()


def defences_text(entry: Defences, sign: str = "") -> str:
    values = [(entry.health, "Health"), (entry.armor, "Armor"), (entry.magic_resistance, "Magic Resistance")]
    return amounts([*values, (entry.damage, "Wound"), (entry.xp, "XP")], sign)


def foe_text(foe: Foe) -> str:
    def named(clause: str) -> str:
        return clause.replace("-attack", " Attack") if clause in ATTACKS else _plural(_cards(clause))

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
    return " ".join(filter(None, [powers_text(rank.abilities), worth and f"Your Ranks are worth {worth}.", cards]))
