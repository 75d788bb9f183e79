"""A game of Barricades as plain data, in words, and as a picture."""

from typing import Any

from ...core import Variant, View, top
from ...render import BLUE, CARD, FADED, INK, PAPER, RED, RULE, Canvas, seat_name
from ..actions import ACTION_NAMES, ROOM_NAMES
from ..components.kit import NONE
from ..display import drawing, narration, wording
from ..display import text as quest_text
from ..display.card_text import title
from ..display.drawing import GAP, HEIGHT, MARGIN, WIDTH, Box
from ..display.view import listed
from ..display.view import view as thunderstone_view
from . import siege
from .state import DEFEATS, FACE_NAMES, LAIR, LOCATION_NAMES, Barricades, Step

NUMERALS = ("", "I", "II", "III", "IV", "V", "VI", "VII")
TARGETS = (*ROOM_NAMES, "lair")
FIRST_LEVEL = 4  # of the Guardian; the finale's is 7
STRIP = 150
ASKS = {Step.CHOOSE_PLACE: "prepare", Step.BUILD: "build"}


def view(s: Barricades, variant: Variant, seat: int) -> View:
    shown, kit, index = thunderstone_view(s, variant, seat), variant.kit, variant.components.index
    if not s.over and top(s).verb in ASKS:
        shown["question"]["asks"] = ASKS[Step(top(s).verb)]
    for champion, player, member in zip(shown["champions"], s.players, s.members, strict=False):
        champion["hand"] = listed(player.hand, index)
        champion["deck_top"] = [index.names[kind] for kind in reversed(player.tops[: player.top_count])]
        champion["place"] = ACTION_NAMES[member.place] if member.place else None
        champion["has_acted"] = bool(member.has_acted)
        champion["party"] = None if member.party == NONE else TARGETS[member.party]
    for room, chits in zip(shown["rooms"], s.chits, strict=False):
        room["chits"] = int(chits)
    health, foe = int(siege.guardian_health(s, kit, s.defeats)), shown["rooms"][0]["monster"]
    if foe["name"] == shown["guardian"]["name"]:
        foe["health"] += health
    shown["guardian"] |= {
        "level": FIRST_LEVEL + min(int(s.defeats), DEFEATS - 1),
        "health": health,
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


def _headline(view: View) -> str:
    if view["question"] and view["question"]["asks"] == "build":
        return f"{seat_name(view, view['to_act'])} may build a barricade"
    if view["question"] or view["truncated"]:
        return quest_text.headline(view)
    return "The team has won" if view["winners"] else "The Village has fallen"


def _progress(view: View, variant: Variant) -> str:
    threat = f"Threat {NUMERALS[view['threat']]} of {NUMERALS[variant.options.threat]}"
    return f"Round {view['round']}, {threat}, Keys {view['keys']}"


def _guardian(view: View) -> str:
    guardian = view["guardian"]
    chits = f", {guardian['chits']} dealt this round" * bool(guardian["chits"])
    defeats = f"Defeated {guardian['defeats']} of {DEFEATS} times"
    return f"Level {guardian['level']}, {guardian['health']} Health{chits}. {defeats}"


def _defences(there: View) -> str:
    return "Walls {walls}, barricades {barricades}, attacks {attacks}".format(**there) if there["walls"] else "Ruined"


def _teammate(view: View, seat: int) -> str:
    champion = view["champions"][seat]
    place = (
        f", {'was at' if champion['has_acted'] else 'goes to'} {title(champion['place'])}" if champion["place"] else ""
    )
    return f"{seat_name(view, seat)}{place}: {quest_text.listed(map(title, champion['hand']))}"


def text(view: View, variant: Variant) -> str:
    lines = [f"{_headline(view)}. {_progress(view, variant)}.", f"The Guardian: {_guardian(view)}."]
    lines += [f"  {title(name):<15}{_defences(there)}" for name, there in view["village"].items()]
    lines += [f"  {room['chits']} dealt in {title(room['name'])}" for room in view["rooms"] if room["chits"]]
    lines += ["Hands:", *(f"  {_teammate(view, seat)}" for seat in range(len(view["champions"])))]
    return "\n".join([*lines, quest_text.table_text(view, variant)])


def picture(view: View, variant: Variant) -> Canvas:
    canvas, width = Canvas(WIDTH, HEIGHT + STRIP), (WIDTH - 2 * MARGIN + GAP) / 6
    canvas.text((MARGIN, 26), variant.game.title, 20)
    canvas.text((290, 28), _progress(view, variant), 14, FADED)
    canvas.text((WIDTH - MARGIN, 28), _headline(view), 15, INK, "rm")
    drawing.draw_table(canvas, view, variant)
    boards = {name: _defences(there) for name, there in view["village"].items()} | {"guardian": _guardian(view)}
    for place, (name, facts) in enumerate(boards.items()):
        box, there = Box(MARGIN + place * width, HEIGHT, width - GAP, 70), view["village"].get(name, {"walls": 1})
        canvas.box(*box, CARD if there["walls"] else PAPER, RED if there.get("attacks") else RULE, 6)
        drawing.write(
            canvas, box, drawing.write(canvas, box, box.y + 13, title(name), 13, INK, 1) + 2, facts, 11, BLUE, 3
        )
        canvas.target(name, *box)
    for seat in range(len(view["champions"])):
        drawing.write(
            canvas, Box(MARGIN - 7, 0, WIDTH - MARGIN, 0), HEIGHT + 85 + 16 * seat, _teammate(view, seat), 12, INK, 1
        )
    return canvas


def describe(view: View, variant: Variant, action: str) -> str:
    if view["question"]["asks"] == "build":
        price = f"{variant.components.siege.barricade_price} gold ({view['barricades_left']} left)"
        return "Build no more" if action == "done" else f"Build a barricade here for {price}"
    if action == "guardian":
        return f"Fight the Guardian, {view['guardian']['health']} Health, with whoever else goes"
    if action in view["village"]:
        plain = action == "marketplace" and variant.options.adventure != "epic"
        place = "Marketplace" if plain else wording.describe(view, variant, action)
        return f"{place}. {_defences(view['village'][action])}"
    return wording.describe(view, variant, action)


def words(variant: Variant, kind: str, value: Any) -> str:
    if kind == "face":
        return f"the {title(FACE_NAMES[value])}" if FACE_NAMES[value] in LOCATION_NAMES else title(FACE_NAMES[value])
    return narration.words(variant, kind, value)


def ending(s: Barricades, variant: Variant) -> str:
    if s.truncated:
        cause = f"The limit of {variant.options.turns} rounds is reached"
    elif s.defeats == DEFEATS:
        cause = f"The Guardian falls at Threat Level {NUMERALS[variant.options.threat]}"
    else:
        cause = "A Champion has forfeited" if siege.strength_left(s, variant.kit) else "The Village is in ruins"
    return f"{cause}: {s.defeats} of {DEFEATS} defeats in {s.rounds} rounds."
