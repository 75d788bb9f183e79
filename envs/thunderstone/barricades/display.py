"""A game of Barricades as plain data, and in words."""

import functools
from collections import Counter
from collections.abc import Sequence
from typing import Any

from ...core import Event, ScoreSheet, Variant, View, top
from ...render import seat_name, sentences
from ..actions import ACTION_NAMES, ROOM_NAMES
from ..components.index import dungeon_of
from ..components.kit import GUARDIAN, NONE
from ..display import narration, notes, wording
from ..display import text as quest_text
from ..display.card_text import card_list, counted, title
from ..display.view import cards_in, hand_totals
from ..display.view import view as thunderstone_view
from . import siege
from .state import DEFEATS, FACE_NAMES, LAIR, LOCATION_NAMES, LOCATIONS, Barricades, Step

NUMERALS = ("", "I", "II", "III", "IV", "V", "VI", "VII")
TARGETS = (*ROOM_NAMES, "lair")
FIRST_LEVEL = 4  # of the Guardian; the finale's is 7
ASKS = {Step.CHOOSE_PLACE: "prepare", Step.BUILD: "build"}
OTHER_FACES = {"dagger": "a Dagger, for its discards", "wound": "a Wound", "blank": "a blank"}


def view(s: Barricades, variant: Variant, seat: int) -> View:
    shown, kit, index = thunderstone_view(s, variant, seat), variant.kit, variant.components.index
    if not s.over and top(s).verb in ASKS:
        shown["question"]["asks"] = ASKS[Step(top(s).verb)]
    choosing = not s.over and top(s).verb == Step.CHOOSE_PLACE
    for other, champion in enumerate(shown["champions"]):
        player, member = s.players[other], s.members[other]
        champion["hand"] = cards_in(player.hand, index)
        champion["hand_totals"] = hand_totals(s, kit, other) if choosing else None
        champion["deck_top"] = [index.names[kind] for kind in reversed(player.tops[: player.top_count])]
        champion["place"] = ACTION_NAMES[member.place] if member.place else None
        champion["has_acted"] = bool(member.has_acted)
        champion["party"] = None if member.party == NONE else TARGETS[member.party]
    health, xp = int(siege.guardian_health(s, kit, s.defeats)), int(siege.threat_now(s, kit).xp)
    for number, room in enumerate(shown["rooms"]):
        in_lair = number == 0 and room["monster"]["name"] == shown["guardian"]["name"]
        room["chits"] = int(s.chits[LAIR if in_lair else number])
        if in_lair:
            room["monster"]["health"] += health
            room["monster"]["xp"] += xp
        if fight := room["fight"]:
            dealt = room["chits"]
            fight |= {"dealt": dealt, "attack": fight["attack"] + dealt, "health": room["monster"]["health"]}
    shown["guardian"] |= {
        "level": FIRST_LEVEL + min(int(s.defeats), DEFEATS - 1),
        "health": health,
        "xp": xp,
        "chits": int(s.chits[LAIR]),
        "defeats": int(s.defeats),
        "fled": bool(s.guardian_fled),
    }
    return shown | {
        "round": int(s.rounds),
        "threat": int(siege.threat_level(s, kit)),
        "dice_each": int(siege.dice_each(s, kit)),
        "barricades_left": int(s.barricades_left),
        "village": {
            name: {
                "walls": int(kit.walls - there.damage),
                "barricades": int(there.barricades),
                "attacks": int(there.attacks),
            }
            for name, there in zip(LOCATION_NAMES, s.village, strict=True)
        },
    }


def guardian_values(view: View, variant: Variant) -> dict[str, int]:
    """Those on its card, with what the Threat Level adds."""
    card = dungeon_of(variant).monsters[GUARDIAN]
    return {value: getattr(card, value) + view["guardian"].get(value, 0) for value in quest_text.DEFENCES}


def _headline(view: View) -> str:
    if view["question"] or view["truncated"]:
        return quest_text.headline(view)
    return "The team has won" if view["winners"] else "The Village has fallen"


def progress(view: View, variant: Variant) -> str:
    threat = f"Threat Level {NUMERALS[view['threat']]} of {NUMERALS[variant.options.threat]}"
    stage = f"Round {view['round']}" if view["round"] else "Setting up"
    return f"{stage}, {threat}, {counted(view['keys'], 'Key')} found"


def _defences(there: View) -> str:
    if not there["walls"]:
        return "a ruin"
    facts = [counted(there["walls"], "wall"), counted(there["barricades"], "barricade")]
    return ", ".join(facts + [f"{counted(there['attacks'], 'attack')} coming"] * bool(there["attacks"]))


def errand(champion: View) -> str:
    """Where it has chosen to go this round."""
    verbs = ("fights", "fought") if champion["place"] == "guardian" else ("goes to", "went to")
    return f"{verbs[champion['has_acted']]} the {title(champion['place'])}" if champion["place"] else ""


def text(view: View, variant: Variant) -> str:
    guardian, values = view["guardian"], guardian_values(view, variant)
    dealt = f", {guardian['chits']} dealt this round" * bool(guardian["chits"])
    lines = [
        f"{_headline(view)}. {progress(view, variant)}.",
        f"The Guardian: {values['health']} Health{dealt}, {values['xp']} XP.",
        f"  Defeated {guardian['defeats']} of {DEFEATS} times.",
    ]
    lines += [f"  {title(name):<17}{_defences(there)}" for name, there in view["village"].items()]
    lines += [f"  {room['chits']} dealt in {title(room['name'])}" for room in view["rooms"][1:] if room["chits"]]
    lines.append("Hands:")
    for seat, champion in enumerate(view["champions"]):
        totals = champion["hand_totals"] and f" ({quest_text.totals(champion['hand_totals'])})"
        who = " ".join(filter(None, [seat_name(view, seat), errand(champion)]))
        lines.append(f"  {who}: {card_list(Counter(champion['hand'])) or 'no cards'}{totals or ''}")
    return "\n".join([*lines, quest_text.table_text(view, variant)])


def question(view: View, variant: Variant) -> str:
    if view["question"]["asks"] == "build":
        there = f"the {title(view['place'])} ({_defences(view['village'][view['place']])})"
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
        detail = f"{notes.place_text(variant, action)}; {_defences(view['village'][action])}"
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


def words(variant: Variant, kind: str, value: Any) -> str:
    match kind:
        case "place":
            return title(LOCATION_NAMES[value])
        case "face" if value[0] >= LOCATIONS:
            return OTHER_FACES[FACE_NAMES[value[0]]]
        case "face":
            aimed, struck = (title(LOCATION_NAMES[place]) for place in value)
            return f"an attack on the {struck}" + f", since the {aimed} is a ruin" * (aimed != struck)
        case "walls":
            return counted(value, "wall")
        case "threat":
            return NUMERALS[value]
        case "dice":
            return f"{value} Guardian {'Die' if value == 1 else 'Dice'}"
        case "keys":
            return f"{value}, and weakens the Guardian"
        case "parts":
            return narration.xp_parts(variant, value, "the Threat Level")
        case "vp":
            return ""  # they decide nothing
    return narration.words(variant, kind, value)


def ending(s: Barricades, variant: Variant) -> str:
    if s.truncated:
        cause = f"The limit of {counted(variant.options.turns, 'round')} is reached"
    elif s.defeats == DEFEATS:
        cause = f"The Guardian falls at Threat Level {NUMERALS[variant.options.threat]}"
    else:
        cause = "A Champion has forfeited" if siege.strength_left(s, variant.kit) else "The Village is in ruins"
    standing = sum(not siege.is_ruined(s, variant.kit, place) for place in range(LOCATIONS))
    left = f", with {standing} of the {LOCATIONS} places standing" * bool(standing)
    return f"{cause}: {s.defeats} of the {DEFEATS} defeats in {counted(s.rounds, 'round')}{left}."


def score_sheet(s: Barricades, variant: Variant, _events: Sequence[Event]) -> ScoreSheet:
    """The team wins or loses together, so the sheet tells how each Champion fared, and has no total."""
    fields = {"Monsters slain in the rooms": "kills", "Unspent XP": "xp", "Wounds": "wounds"}
    fields |= {"Savant Rank": "rank"} if variant.options.prestige else {}
    rows = [
        (label, [int(getattr(player, field)) for player in s.players[: s.seats]]) for label, field in fields.items()
    ]
    return ScoreSheet([*rows, ("Cards owned", [int(player.owned.count) for player in s.players[: s.seats]])])
