"""The Dungeon: its rooms, their Monsters, the figures, and how each fight stands or went."""

import functools

from ....core import Variant, View
from ....render import (
    BRASS,
    CARD,
    FADED,
    GREEN,
    INK,
    PAPER,
    RED,
    Canvas,
    Point,
    happened,
    listed,
    seat_name,
    shortened,
    worded,
)
from ...actions import ROOM_NAMES, ROOMS
from ...components.index import dungeon_of
from ...rules.dungeon import adjoins
from ..card_text import gists, title
from ..fights import Fight, fight_in
from ..notes import monster_and_room, room_note
from .pieces import (
    CHALK,
    MARGIN,
    STONE,
    TYPE,
    WIDTH,
    Box,
    counters_width,
    draw_counters,
    draw_figure,
    draw_heading,
    draw_legend,
    draw_tile,
    write,
)

TOP, TILE, DOOR = 23, 71, 6
HALF = (WIDTH - 2 * MARGIN - DOOR) / 2
BOXES = [Box(MARGIN, TOP, HALF + 32, TILE)] + [
    Box(MARGIN + (room - 1) % 2 * (HALF + DOOR), TOP + (room + 1) // 2 * (TILE + DOOR), HALF, TILE)
    for room in range(1, ROOMS)
]
GUARDIAN_BOX = Box(BOXES[0].right + DOOR, TOP, HALF - 32, TILE)
HEIGHT = int(BOXES[-1].bottom) + 23
LEGEND = {"health": "Health", "armor": "Armor", "magic_resistance": "Resistance", "damage": "Wounds dealt", "xp": "XP"}
MOMENTS = {"enter leave through": "en route", "before": "before", "battle": "in", "after": "after"}


def draw_dungeon(canvas: Canvas, view: View, variant: Variant, progress: str, figures: dict[int, str]) -> None:
    """`figures` has the room of each seat that is in the Dungeon."""
    draw_heading(canvas, "Dungeon", progress)
    draw_legend(canvas, LEGEND)
    for x, y in _doors():
        canvas.box(x - 7, y - 7, 14, 14, CHALK, radius=0)
    for room in range(ROOMS):
        _draw_room(canvas, view, variant, room, list(figures.values()).count(ROOM_NAMES[room]))
    steps = happened(view, "step")
    for _, start, goal, *_ in steps:
        if adjoins(start, goal):
            (x, y), (dx, dy) = _door(start, goal), _direction(start, goal)
            canvas.arrow([(x - 8 * dx, y - 8 * dy), (x + 12 * dx, y + 12 * dy)])
    for seat, label in figures.items():
        box = BOXES[ROOM_NAMES.index(label)]
        start = next((BOXES[start] for mover, start, *_ in steps if mover == seat), box)
        place = sum(other < seat and room == label for other, room in figures.items())
        with canvas.arriving(start.right - box.right, start.y - box.y, when=start != box):
            draw_figure(canvas, seat, box.right - 11 - 15 * place, box.y + 27)


@functools.cache
def _doors() -> list[Point]:
    return [_door(room, other) for room in range(ROOMS) for other in range(room) if adjoins(room, other)]


def _door(room: int, other: int) -> Point:
    upper, lower = BOXES[min(room, other)], BOXES[max(room, other)]
    if upper.y == lower.y:
        return lower.x - DOOR / 2, lower.y + 43
    return (lower.x + 14 if min(room, other) == 0 and lower.x > MARGIN else lower.right - 60), lower.y - DOOR / 2


def _direction(start: int, goal: int) -> Point:
    onward = 1 if goal > start else -1
    return (onward, 0) if BOXES[start].y == BOXES[goal].y else (0, onward)


def _draw_room(canvas: Canvas, view: View, variant: Variant, number: int, figures: int) -> None:
    room, box, label = view["rooms"][number], BOXES[number], ROOM_NAMES[number]
    monster, battles = room["monster"], [one for one in happened(view, "battle") if one[3] == number]
    draw_tile(canvas, box, STONE, 16, bool(battles), CARD if monster else PAPER)
    light = [("light", f"{room['light']} Light")] * bool(room["light"])
    in_lair = variant.game.cooperative and monster and monster["name"] == view["guardian"]["name"]
    heading = shortened(
        "The Guardian's Lair" if in_lair else title(room["name"]), box.width - counters_width(light) - 6, TYPE
    )
    canvas.text((box.x + 4, box.y + 8), heading, TYPE, CARD)
    draw_counters(canvas, box.right - counters_width(light), box.y + 8, light, CARD)
    name = title(monster["name"]) if monster else "A face-down Monster" if room["face_down"] else "No Monster"
    name = shortened(name, box.width - 12 - 15 * figures, 12)
    canvas.text((box.x + 4, box.y + 24), name, 12, INK if monster else FADED, bold=bool(monster))
    if monster:
        counters = [(value, monster[value]) for value in LEGEND if monster[value]]
        if monster["dice"]:
            counters[: bool(monster["health"])] = [("health", f"{monster['health']}+{monster['dice']}d6")]
        draw_counters(canvas, box.x + 3, box.y + 38, counters)
        draw_damage(
            canvas, box.right - 4, box.y + 38 + 13 * (counters_width(counters) > box.width - 52), room.get("chits", 0)
        )
    elif room["face_down"]:
        entry = dungeon_of(variant).rooms[number - 1]
        draw_counters(
            canvas, box.x + 3, box.y + 38, [(one, f"+{adds}") for one in LEGEND if (adds := getattr(entry, one))]
        )
    y = box.y + 51
    if fight := fight_in(room):
        sure = fight.wins and fight.attack >= fight.health + 6 * fight.dice
        colour = GREEN if sure else BRASS if fight.wins and fight.attack >= fight.health + fight.dice else RED
        y = write(canvas, box, y, fight.in_short(), colour, bold=True)
    elif battles:
        y = write(canvas, box, y, _outcome(view, variant, *battles[-1]), INK, bold=True)
    for hint in _hints(variant, number, monster and monster["name"]):
        y = write(canvas, box, y, hint, FADED, lines=int(y < box.bottom - 6))
    canvas.note(room_note(variant, number, monster and monster["name"]), *box)
    canvas.target(f"move-to-{label}", *box)
    if view["champions"][view["seat"]]["room"] == label:
        canvas.target("fight", *box)
        canvas.target("dungeon", *box)


def draw_damage(canvas: Canvas, right: float, y: float, dealt: int) -> None:
    """The Attack that a party has left on a Monster."""
    if dealt:
        canvas.box(right - 46, y - 7, 46, 14, RED, radius=7)
        canvas.text((right - 23, y), f"{dealt} dealt", TYPE, CARD, "mm")


def _outcome(view: View, variant: Variant, values: tuple[int, ...], monster: int, seat: int, _room: int) -> str:
    fight, name = Fight(*values), title(dungeon_of(variant).monsters[monster].name)
    deed = f"{seat_name(view, seat)} {'beat' if fight.wins else 'did not beat'} {name}"
    return worded(view, f"{deed}, {fight.attack} against {fight.health}")


@functools.lru_cache(maxsize=256)
def _hints(variant: Variant, room: int, monster: str | None) -> list[str]:
    """When a room or its Monster acts, and what a win brings. Its note has the whole text."""
    powers = [power for owner in monster_and_room(variant, room, monster) for power in owner.abilities]
    timings = {when for power in powers for when in power.when.split()}
    moments = [moment for whens, moment in MOMENTS.items() if timings & set(whens.split())]
    acts = f"Acts {listed(moments)}" + " battle" * bool(timings & {"before", "battle", "after"})
    brings = ", ".join(gists(tuple(power for power in powers if power.when in ("reward", "spoils"))))
    return [acts] * bool(moments) + [f"A win: {brings}"] * bool(brings)
