"""A Thunderstone view as text."""

from collections import Counter
from collections.abc import Iterable

from ...core import Variant, View
from ...render import seat_name, won_by
from ..actions import ROOM_NAMES
from .card_text import amounts, title, values_text
from .wording import QUESTIONS

DEFENCES = {"health": "Health", "armor": "Armor", "magic_resistance": "Resistance", "damage": "Wounds", "xp": "XP"}


def headline(view: View) -> str:
    if view["truncated"]:
        return "The turns ran out"
    if view["winners"]:
        return won_by(view)
    question = view["question"]
    timing = f" ({title(question['timing'])})" if question["timing"] else ""
    return f"{seat_name(view, view['to_act'])} {QUESTIONS[question['asks']][0]}{timing}"


def progress(view: View, variant: Variant) -> str:
    keys = "Last round" if view["last_round"] else f"Keys {view['keys']} of {variant.options.keys}"
    return f"{keys}, turn {view['champions'][view['turn_of'] or 0]['turns'] + (view['turn_of'] is not None)}"


def listed(names: Iterable[str]) -> str:
    return ", ".join(card + f" x{copies}" * (copies > 1) for card, copies in Counter(names).items()) or "none"


def defences(monster: View) -> str:
    return amounts((monster[key], label) for key, label in DEFENCES.items())


def totals(view: View) -> str:
    return "{physical} Attack, {magic} magic, {gold} gold, {light} Light".format(**view["totals"])


def standing(champion: View) -> str:
    return "{score} VP, {xp} XP, Wounds {wounds}, HP {hp}, Rank {rank}".format(**champion)


def gear(champion: View) -> str:
    return amounts((count, token.title()) for token, count in champion["gear"].items()) or "No Gear"


def boards(view: View, seat: int) -> str:
    champion = view["champions"][seat]
    secret = view["quest"] and seat == view["seat"] and f"{view['quest']} (secret)"
    return ", ".join(title(board) for board in (champion["guild"], champion["quest"] or secret) if board)


def text(view: View, variant: Variant) -> str:
    return f"{headline(view)}. {progress(view, variant)}.\n{table_text(view, variant)}"


def table_text(view: View, variant: Variant) -> str:
    index, lines = variant.components.index, []
    for seat, champion in enumerate(view["champions"]):
        facts = f"{standing(champion)}; {gear(champion)}; in {champion['room']}; {boards(view, seat)}"
        lines.append(f"{seat_name(view, seat):<15}{facts}")
    lines.append("Dungeon:")
    for label, room in zip(ROOM_NAMES, view["rooms"], strict=True):
        monster = room["monster"]
        who = f"{title(monster['name'])}: {defences(monster)}. {monster['text']}" if monster else "empty"
        who = "face down" if room["face_down"] else who
        lines.append(f"  {label[:4]:<5}{title(room['name'])} ({room['light']} Light): {who}")
        lines += [f"       Room: {room['text']}"] if room["text"] else []
    lines.append(f"  The Guardian, {title(view['guardian']['name'])}: {view['guardian']['text']}")
    left = (listed(map(title, Counter(deck).elements())) for deck in view["monsters_left"])
    lines += [f"  Left at level {level}: {names}" for level, names in enumerate(left, 1)]
    lines.append("Village:")
    for stack in filter(None, view["stacks"]):
        values = values_text(index.faces[index.kinds[stack["card"]]])
        lines.append(f"  {stack['cost']:>2} gold {title(stack['card'])} x{stack['left']}: {values}. {stack['text']}")
    if view["totals"]:
        names = [title(card["card"]) for card in view["in_play"]]
        holders = ("" if card["held_by"] is None else f" on {names[card['held_by']]}" for card in view["in_play"])
        held = map(str.__add__, names, holders)
        lines += [f"In play for {seat_name(view, view['turn_of'])}: {listed(held)}", f"  {totals(view)}"]
    if view["hand"]:
        lines.append(f"Hand of player_{view['seat']}: {listed(map(title, view['hand']))}")
    return "\n".join(line.rstrip("; ") for line in lines)
