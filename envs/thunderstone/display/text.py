"""A Thunderstone view as text."""

from collections import Counter

from ...core import Variant, View
from ...render import seat_name, sentences, won_by
from ..actions import RANKS, ROOM_NAMES
from .card_text import amounts, card_list, counted, title, values_text
from .fights import fight_in
from .notes import guild_note, quest_note, rank_note

DEFENCES = {"health": "Health", "armor": "Armor", "magic_resistance": "Magic Resistance", "damage": "Wound", "xp": "XP"}
TOTALS = {"physical": "Attack", "magic": "magic Attack", "gold": "gold", "light": "Light"}
GEAR = {"rations": "Iron Ration", "lanterns": "Lantern token", "potions": "Potion"}


def headline(view: View) -> str:
    if view["truncated"]:
        return "The turns ran out"
    return won_by(view) if view["winners"] else f"player_{view['to_act']}'s move"


def progress(view: View, variant: Variant) -> str:
    turn = view["champions"][view["turn_of"] or 0]["turns"] + (view["turn_of"] is not None)
    found = f"{view['keys']} of {counted(variant.options.keys, 'Key')} found"
    return f"Turn {turn}, {'the last round' if view['last_round'] else found}"


def totals(values: View) -> str:
    return ", ".join(f"{values[key]} {label}" for key, label in TOTALS.items())


def text(view: View, variant: Variant) -> str:
    return f"{headline(view)}. {progress(view, variant)}.\n{table_text(view, variant)}"


def table_text(view: View, variant: Variant) -> str:
    lines = [_champion(view, variant, seat) for seat in range(len(view["champions"]))]
    lines += ["Dungeon:", *(line for number in range(len(ROOM_NAMES)) for line in _room(view, number))]
    lines.append(f"  The Guardian, {title(view['guardian']['name'])}: {view['guardian']['text']}")
    lines += [
        f"  Left at level {level}: {card_list(deck) or 'none'}" for level, deck in enumerate(view["monsters_left"], 1)
    ]
    lines.append("Village:")
    index = variant.components.index
    for stack in filter(None, view["stacks"]):
        facts = sentences(values_text(index.faces[index.kinds[stack["card"]]]), stack["text"])
        lines.append(f"  {stack['cost']:>2} gold {title(stack['card'])} ({stack['left']} left): {facts}")
    if view["totals"]:
        names = [title(card["card"]) for card in view["in_play"]]
        holders = ("" if card["held_by"] is None else f" held by {names[card['held_by']]}" for card in view["in_play"])
        held = card_list(Counter(map(str.__add__, names, holders)), str) or "nothing"
        lines += [f"In play for {seat_name(view, view['turn_of'])}: {held}", f"  {totals(view['totals'])}"]
    return "\n".join([*lines, *_own(view, variant)])


def _champion(view: View, variant: Variant, seat: int) -> str:
    champion = view["champions"][seat]
    facts = [f"{champion['score']} VP"] * (not variant.game.cooperative)
    facts += [f"{champion['xp']} XP", counted(champion["wounds"], "Wound"), f"a hand of {champion['hp']}"]
    facts += [f"Rank {champion['rank']}"] * champion["savant"]
    facts += [amounts((count, GEAR[token]) for token, count in champion["gear"].items())]
    facts += [title(board) for board in (champion["guild"], champion["quest"]) if board]
    room = "the Wilderness" if champion["room"] == "wilderness" else f"room {champion['room']}"
    return f"{seat_name(view, seat)}: {', '.join(filter(None, facts))}; in {room}"


def _room(view: View, number: int) -> list[str]:
    room = view["rooms"][number]
    monster, fight = room["monster"], fight_in(room)
    who = "face down" if room["face_down"] else "empty"
    if monster:
        defences = amounts((monster[key], label) for key, label in DEFENCES.items())
        who = sentences(f"{title(monster['name'])}: {defences}", monster["text"])
    lines = [f"  {ROOM_NAMES[number][:4]:<5}{title(room['name'])} ({room['light']} Light): {who}"]
    lines += [f"       Room: {room['text']}"] if room["text"] else []
    return lines + ([f"       With the cards in play, {fight.in_full()}: {fight.verdict}."] if fight else [])


def _own(view: View, variant: Variant) -> list[str]:
    """The viewer's boards and cards. The deck is listed by kind of card, since its order is unknown."""
    champion, owner = view["champions"][view["seat"]], f"player_{view['seat']}'s"
    lines = [guild_note(variant, champion["guild"])] if champion["guild"] else []
    lines += [quest_note(variant, view["quest"])] if view["quest"] else []
    if champion["savant"] and champion["rank"] < RANKS:
        lines.append(f"Next: {rank_note(variant, champion['rank'] + 1)}")
    on_top = f"; on top of those, {', '.join(map(title, view['deck_top']))}" * bool(view["deck_top"])
    lines.append(f"{owner} deck, in no order: {card_list(view['deck']) or 'none'}{on_top}")
    lines.append(f"{owner} discards: {card_list(champion['discards']) or 'none'}")
    if view["hand"]:
        lines.append(f"{owner} hand: {card_list(Counter(view['hand']))}")
    return lines + ([f"  {totals(view['hand_totals'])}, before Weapons and abilities"] if view["hand_totals"] else [])
