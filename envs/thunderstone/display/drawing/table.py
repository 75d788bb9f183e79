"""Laying out the parts, and Thunderstone's own Guardian and Village places."""

from collections.abc import Sequence
from typing import NamedTuple

from ....core import Variant, View
from ....render import CARD, FADED, FELT, Canvas, Role, happened, shortened
from ...components.index import dungeon_of
from ...components.kit import GUARDIAN
from ..card_text import counted, title
from ..notes import PLACES, guardian_note, place_note
from ..text import progress
from ..wording import ACQUIRING
from .champions import BOARD_HEIGHT, CARDS_HEIGHT, OPEN_HAND, draw_board, draw_cards, draw_piles
from .dungeon import GUARDIAN_BOX, HEIGHT, LEGEND, draw_dungeon
from .pieces import BLOOD, TYPE, WIDTH, draw_counters, draw_heading, draw_tile, write
from .village import draw_place, draw_stacks, draw_visitors, place_box

SPACE = 8
PERKS = {
    "temple": "Heal 2, put cards back",
    "bazaar": "Also buy Gear",
    "shop": "Also buy a Treasure",
    "guilds-quarter": "Level 2 Heroes",
    "marketplace": "Turn up a card",
}


class Table(NamedTuple):
    sheet: Canvas
    dungeon: Canvas
    village: Canvas


def lay_table(
    view: View, variant: Variant, standings: Sequence[str], places: Sequence[str | None], heading: str
) -> Table:
    """All but the Guardian and the Village's places. `standings` and `places` have an entry for each seat."""
    seats, board = len(view["champions"]), BOARD_HEIGHT + OPEN_HAND * variant.game.cooperative
    top = HEIGHT + CARDS_HEIGHT + 3 * SPACE
    sheet = Canvas(2 * WIDTH + 3 * SPACE, top + (seats + 1) // 2 * (board + SPACE))
    needed = _needed(view)

    def part(name: str, role: Role, column: int, y: int, height: int) -> Canvas:
        canvas = sheet.part(name, role, SPACE + column * (WIDTH + SPACE), y, WIDTH, height, name in needed)
        canvas.box(0, 0, WIDTH, height, FELT, radius=6)
        return canvas

    dungeon, village = part("The Dungeon", "board", 0, SPACE, HEIGHT), part("The Village", "board", 1, SPACE, HEIGHT)
    figures = {seat: one["room"] for seat, one in enumerate(view["champions"]) if places[seat] in (None, "dungeon")}
    draw_dungeon(dungeon, view, variant, heading, figures)
    draw_stacks(village, view, variant)
    draw_cards(part("Cards", "own", 0, HEIGHT + 2 * SPACE, CARDS_HEIGHT), view, variant)
    draw_piles(part("Deck and discards", "extra", 1, HEIGHT + 2 * SPACE, CARDS_HEIGHT), view, variant)
    for place in range(seats):
        seat, y = (int(view["seat"]) + place) % seats, top + place // 2 * (board + SPACE)
        canvas = part(f"player_{seat}'s board", "rival" if place else "own", place % 2, y, board)
        draw_board(canvas, view, variant, seat, standings[seat])
    return Table(sheet, dungeon, village)


def _is_in_village(view: View) -> bool:
    return view["place"] in PLACES and not view["raiding"]


def _needed(view: View) -> tuple[str, ...]:
    """The parts that the present question is about. On a phone, most of the Dungeon shows below the cards."""
    asks = view["question"] and view["question"]["asks"]
    if asks in ("take-class", "keep-quest", "join-guild", "order", None) or (asks == "explore" and view["moving"]):
        return ("The Dungeon",)
    if asks in (*ACQUIRING, "make-room", "restock", "build"):
        return ("The Village",)
    return ("Cards", f"player_{view['seat']}'s board") if _is_in_village(view) else ("Cards",)


def draw_guardian(canvas: Canvas, view: View, heading: str, counters: list[tuple[str, int]], note: str) -> float:
    """Return the y of the line below its values."""
    box = GUARDIAN_BOX
    draw_tile(canvas, box, BLOOD, 16)
    canvas.text((box.x + 4, box.y + 8), heading, TYPE, CARD)
    canvas.text((box.x + 4, box.y + 24), shortened(title(view["guardian"]["name"]), box.width - 8, 12), 12, bold=True)
    draw_counters(canvas, box.x + 3, box.y + 38, [counter for counter in counters if counter[1]])
    canvas.note(note, *box)
    canvas.target("guardian", *box)
    return box.y + 51


def picture(view: View, variant: Variant) -> Canvas:
    places = [
        view["place"] if _is_in_village(view) and seat == view["turn_of"] else None for seat in range(variant.seats)
    ]
    table = lay_table(
        view, variant, [f"{one['score']} VP" for one in view["champions"]], places, progress(view, variant)
    )
    guardian = dungeon_of(variant).monsters[GUARDIAN]
    counters = [(value, getattr(guardian, value)) for value in LEGEND]
    y = draw_guardian(table.dungeon, view, "The Guardian", counters, guardian_note(variant))
    coming = f"Comes after {counted(max(variant.options.keys - view['keys'], 0), 'more Key')}"
    coming = "Is in the Wilderness" if view["last_round"] else coming.replace("after 0 more Keys", "after this turn")
    for line in (coming, "Win: XP + half your Attack"):
        y = write(table.dungeon, GUARDIAN_BOX, y, line, FADED, lines=1)

    draw_heading(table.village, "Village", "At any place: buy a card, heal a Wound, level a Hero")
    names = [name for name in PLACES if name != "marketplace" or variant.options.adventure == "epic"]
    visited = {action for _, action in happened(view, "move")}
    for place, name in enumerate(names):
        box = place_box(place, len(names))
        draw_place(table.village, name, box, place_note(variant, name), name in visited)
        write(table.village, box, box.y + 24, PERKS[name], FADED)
        draw_visitors(table.village, box, [seat for seat, there in enumerate(places) if there == name])
    return table.sheet
