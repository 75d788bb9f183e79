"""A Thunderstone view as a picture: the Dungeon on the left, the Village on the right, the cards below."""

from collections import Counter
from typing import NamedTuple

from ...core import Variant, View
from ...render import BLUE, BRASS, CARD, FADED, INK, PAPER, RED, RULE, Canvas, seat_name, width_of, wrapped
from ..actions import ACTION_NAMES, PICK, ROOM_NAMES, WIELD
from ..components.index import dungeon_of
from ..components.kit import GUARDIAN
from .card_text import defences_text, face_text, powers_text, title, values_text
from .narration import boards_note, card_note, monster_note, room_note
from .text import boards, defences, gear, headline, progress, standing, totals
from .wording import ACQUIRING

WIDTH, HEIGHT, MARGIN, GAP = 960, 800, 12, 6
BOARD_TOP, ROW = 50, 112
ROOM_WIDTH, STACK_WIDTH, VILLAGE_X = 226, 152, 480
CHAMPIONS_Y, CARDS_Y = 526, 616
FIGURE = 20  # the width that one takes
MOST_CARDS_SHOWN = 16
FILLS = {"hero": "#dce6f2", "weapon": "#f3dcd3", "spell": "#e6def0", "item": "#f6e9c4"}
TYPES = ("cleric", "fighter", "rogue", "wizard", "item", "spell", "weapon")


class Box(NamedTuple):
    x: float
    y: float
    width: float
    height: float

    def short_of(self, taken: float) -> "Box":
        """This box, narrower by `taken` on the right."""
        return self._replace(width=self.width - taken)


def picture(view: View, variant: Variant) -> Canvas:
    canvas = Canvas(WIDTH, HEIGHT)
    canvas.text((MARGIN, 26), "Thunderstone Quest", 22)
    canvas.text((230, 28), progress(view, variant), 14, FADED)
    canvas.text((WIDTH - MARGIN, 28), headline(view), 15, INK, "rm")
    draw_table(canvas, view, variant)
    return canvas


def draw_table(canvas: Canvas, view: View, variant: Variant) -> None:
    for room in range(len(ROOM_NAMES)):
        _draw_room(canvas, view, variant, room)
    for place, stack in enumerate(view["stacks"]):
        box = Box(VILLAGE_X + place // 4 * (STACK_WIDTH + GAP), BOARD_TOP + place % 4 * (ROW + GAP), STACK_WIDTH, ROW)
        _draw_stack(canvas, view, variant, stack, box)
    width = (WIDTH - 2 * MARGIN + GAP) / len(view["champions"])
    for seat in range(len(view["champions"])):
        box = Box(MARGIN + seat * width, CHAMPIONS_Y, width - GAP, 66)
        _draw_champion(canvas, view, seat, box)
        canvas.note(boards_note(view, variant, seat), *box)
    canvas.note(f"The Guardian, {monster_note(dungeon_of(variant).monsters[GUARDIAN])}", 230, 16, 200, 24)
    _draw_cards(canvas, view, variant)


def write(canvas: Canvas, box: Box, y: float, words: str, size: float, colour: str, lines: int) -> float:
    """Write `words` wrapped to at most `lines` lines, and return the y of the next line."""
    for line in wrapped(words, box.width - 12, size, max(lines, 1)):
        canvas.text((box.x + 7, y), line, size, colour)
        y += size + 2
    return y


def _draw_room(canvas: Canvas, view: View, variant: Variant, number: int) -> None:
    room, monster, label = view["rooms"][number], view["rooms"][number]["monster"], ROOM_NAMES[number]
    x, width = (
        (MARGIN + (number - 1) % 2 * (ROOM_WIDTH + GAP), ROOM_WIDTH) if number else (MARGIN, 2 * ROOM_WIDTH + GAP)
    )
    box = Box(x, BOARD_TOP + (number + 1) // 2 * (ROW + GAP), width, ROW)
    canvas.box(*box, CARD, RULE, 6)
    canvas.box(box.x, box.y, box.width, 20, INK, radius=6)
    heading, light = f"{label.upper()}: " * (number > 0) + title(room["name"]), f"{room['light']} Light"
    write(canvas, box.short_of(width_of(light, 12) + GAP), box.y + 10, heading, 12, CARD, 1)
    canvas.text((box.x + box.width - 7, box.y + 10), light, 12, CARD, "rm")
    here = [seat for seat, champion in enumerate(view["champions"]) if champion["room"] == label]
    empty = "Face-down Monster" if room["face_down"] else "Empty"
    occupant, colour = (title(monster["name"]), INK) if monster else (empty, FADED)
    y = write(canvas, box.short_of(FIGURE * len(here)), box.y + 32, occupant, 14, colour, 1)
    if monster:
        y = write(canvas, box, y, defences(monster), 11, RED, 2)
        y = write(canvas, box, y, monster["text"], 10, INK, int((box.y + ROW - y) // 12) - 1)
    if number:
        entry = dungeon_of(variant).rooms[number - 1]
        own = " ".join(
            filter(None, [room["face_down"] and f"{defences_text(entry, '+')}.", powers_text(entry.abilities)])
        )
        write(canvas, box, y, f"Room: {own}", 10, FADED, int((box.y + ROW - y + 6) // 12))
    for place, seat in enumerate(here):
        _draw_figure(canvas, view, seat, box.x + box.width - 14 - FIGURE * place, box.y + 33)
    canvas.note(room_note(view, variant, number), *box)
    canvas.target("fight" if view["seat"] in here else f"move-to-{label}", *box)


def _draw_figure(canvas: Canvas, view: View, seat: int, x: float, y: float) -> None:
    canvas.disc((x, y), 9, BLUE if seat == view["seat"] else FADED)
    canvas.text((x, y), str(seat), 12, CARD, "mm")


def _draw_face(canvas: Canvas, variant: Variant, card: str, box: Box, label: str, size: float) -> float:
    index = variant.components.index
    kind = index.kinds[card]
    keywords = index.keywords[kind].split()
    canvas.box(*box, next((fill for word, fill in FILLS.items() if word in keywords), CARD), RULE, 6)
    canvas.note(card_note(variant, card), *box)
    y = write(canvas, box, box.y + 11, label, size + 2, INK, 2)
    return write(canvas, box, y, values_text(index.faces[kind]), size, BLUE, 3)


def _draw_stack(canvas: Canvas, view: View, variant: Variant, stack: View | None, box: Box) -> None:
    if stack is None:
        return canvas.box(*box, PAPER, RULE, 6)
    y = _draw_face(canvas, variant, stack["card"], box, title(stack["card"]), 10)
    write(canvas, box, y, stack["text"], 10, INK, int((box.y + ROW - 14 - y) // 12))
    index = variant.components.index
    kinds = [word for word in index.keywords[index.kinds[stack["card"]]].split() if word in TYPES]
    write(canvas, box.short_of(FIGURE), box.y + ROW - 10, f"{title('-'.join(kinds))} x{stack['left']}", 10, FADED, 1)
    canvas.disc((box.x + box.width - 14, box.y + ROW - 13), 10, BRASS)
    canvas.text((box.x + box.width - 14, box.y + ROW - 13), str(stack["cost"]), 12, CARD, "mm")
    if view["question"] and view["question"]["asks"] in ACQUIRING:
        canvas.target(ACTION_NAMES[PICK[index.kinds[stack["card"]]]], *box)


def _draw_champion(canvas: Canvas, view: View, seat: int, box: Box) -> None:
    champion, acts = view["champions"][seat], seat == view["to_act"]
    canvas.box(*box, CARD if champion["playing"] else PAPER, INK if acts else RULE, 6, 1 + acts)
    _draw_figure(canvas, view, seat, box.x + 15, box.y + 14)
    canvas.text((box.x + 29, box.y + 14), seat_name(view, seat), 13)
    piles = f"deck {champion['deck_size']}, discards {sum(champion['discards'].values())}"
    canvas.text((box.x + box.width - 7, box.y + 14), piles, 10, FADED, "rm")
    for row, line in enumerate((standing(champion), gear(champion), boards(view, seat))):
        write(canvas, box, box.y + 31 + 13 * row, line, 10.5, FADED if row else INK, 1)


def _draw_cards(canvas: Canvas, view: View, variant: Variant) -> None:
    """The cards in play if there are any, and otherwise the viewer's hand. Equal cards share a place."""
    played, index = view["in_play"], variant.components.index
    if view["totals"]:
        caption = f"In play for {seat_name(view, view['turn_of'])}: {totals(view)}"
        cards = Counter((card["card"], _note(card, played)) for card in played)
    else:
        caption = f"The hand of {seat_name(view, view['seat'])}"
        cards = Counter((card, "") for card in [*view["champions"][view["seat"]]["static"], *view["hand"]])
    canvas.text((MARGIN, CARDS_Y - 11), caption, 13)
    width, asks = (WIDTH - 2 * MARGIN + GAP) / 8, view["question"] and view["question"]["asks"]
    for place, ((card, note), copies) in enumerate(list(cards.items())[:MOST_CARDS_SHOWN]):
        box = Box(MARGIN + place % 8 * width, CARDS_Y + place // 8 * 90, width - GAP, 84 if len(cards) > 8 else 174)
        y = _draw_face(canvas, variant, card, box, f"{copies} x " * (copies > 1) + title(card), 10)
        y = write(canvas, box, y, note, 10, RED, 2)
        kind = index.kinds[card]
        if len(cards) <= 8:
            write(canvas, box, y + 3, face_text(index.faces[kind]), 10, INK, int((box.y + box.height - y) // 12))
        if asks not in ACQUIRING:
            printed = variant.kit.cards[kind]
            loose = WIELD[kind] >= 0 and (printed.is_wielded or printed.is_boost)
            hands_out = asks == "explore" and loose and not note
            canvas.target(ACTION_NAMES[WIELD[kind] if hands_out else PICK[kind]], *box)


def _note(card: View, played: list[View]) -> str:
    if card["held_by"] is not None:
        return f"on {title(played[card['held_by']]['card'])}"
    holds = any(other["held_by"] is not None and played[other["held_by"]] is card for other in played)
    return "borrowed" if card["borrowed"] else f"{card['spare_skill']} Skill to spare" * holds
