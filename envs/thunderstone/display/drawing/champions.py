"""What lies before a Champion: its board, its cards in hand or in play, and its deck and discards."""

from collections import Counter

from ....core import Variant, View
from ....render import (
    BLUE,
    CARD,
    FADED,
    GREEN,
    INK,
    MARKED,
    PAPER,
    RED,
    Canvas,
    happened,
    last_view,
    seat_name,
    shortened,
    width_of,
    worded,
)
from ...actions import ACTION_NAMES, PICK, WIELD
from ..card_text import amounts, card_list, counted, face_text, title
from ..notes import GEAR, cards_note, guild_note, quest_note, savant_note, wounds_note
from ..wording import ACQUIRING
from .pieces import (
    CHALK,
    GAP,
    MARGIN,
    SEAT_COLOURS,
    TYPE,
    WIDTH,
    Box,
    Label,
    card_labels,
    counters_width,
    draw_counters,
    draw_face,
    draw_figure,
    draw_labels,
    gist_of,
    grid,
    write,
)

CARDS_HEIGHT, BOARD_HEIGHT, OPEN_HAND = 180, 58, 34
MOST_CARDS = 12
BOARD = "#e6dfcf"
TOTALS = {"physical": "Attack", "magic": "magic", "gold": "gold", "light": "Light"}
SHORT_GEAR_NAMES = {"rations": "Ration", "lanterns": "Lantern", "potions": "Potion"}


def draw_cards(canvas: Canvas, view: View, variant: Variant) -> None:
    """The cards in play if there are any, and otherwise the viewer's hand. Equal cards share a place."""
    index, played, asks = variant.components.index, view["in_play"], view["question"] and view["question"]["asks"]
    if view["totals"]:
        heading, totals = f"{seat_name(view, view['turn_of'])} plays", view["totals"]
        cards = Counter((one["card"], _use(view, variant, one), *one["values"].items()) for one in played)
    else:
        heading, totals = f"player_{view['seat']}'s hand", view["hand_totals"]
        cards = Counter((card, "") for card in [*view["champions"][view["seat"]]["static"], *view["hand"]])
    counters = [(value, f"{totals[value]} {name}") for value, name in TOTALS.items()] if totals else []
    left = WIDTH - MARGIN - counters_width(counters) - 2
    canvas.text((MARGIN + 2, 12), shortened(worded(view, heading), left - 12, 13), 13, CHALK, bold=True)
    if counters:
        canvas.box(left - 2, 3, WIDTH - MARGIN - left + 2, 18, CARD)
        draw_counters(canvas, left + 2, 12, counters)
    if not cards and view["question"] and not view["totals"]:
        write(canvas, grid(24, 20, 1, 0), 34, "Hands are dealt after these first choices.", CHALK)
    rows = min(max((len(cards) + 3) // 4, 1), MOST_CARDS // 4)
    height, drawn = (CARDS_HEIGHT - 24) / rows - GAP, {kind for kind, *_ in happened(view, "draw")}
    for place, ((card, use, *now), copies) in enumerate(cards.items()):
        box, kind = grid(24, height, 4, place), index.kinds[card]
        if place == MOST_CARDS - 1 < len(cards) - 1:
            canvas.box(*box, PAPER)
            write(canvas, box, box.y + 9, f"And {len(cards) - place} more")
            rest = Counter(one[0] for one, count in list(cards.items())[place:] for _ in range(count))
            canvas.note(f"Also: {card_list(rest)}.", *box)
            break
        y = draw_face(canvas, variant, card, box, bool(view["totals"]) and kind in drawn, now)
        y = write(canvas, box, min(y, box.bottom - 8), use, RED if use == "Not held" else BLUE)
        if rows == 1:
            write(canvas, box._replace(height=box.height - 12 * (copies > 1)), y + 2, face_text(index.faces[kind]))
        else:
            write(canvas, box, y, gist_of(variant, card), FADED, lines=int(y < box.bottom - 6))
        if copies > 1:
            canvas.box(box.right - 19, box.bottom - 13, 19, 13, INK)
            canvas.text((box.right - 9.5, box.bottom - 6.5), f"x{copies}", TYPE, CARD, "mm")
        if asks not in ACQUIRING:
            canvas.target(ACTION_NAMES[PICK[kind]], *box)
            if WIELD[kind] >= 0 and not use.startswith("On "):
                canvas.target(ACTION_NAMES[WIELD[kind]], *box)


def _use(view: View, variant: Variant, card: View) -> str:
    """Who holds a card, or how much more a Hero could hold. That matters only in the Dungeon."""
    played, packed = view["in_play"], variant.kit.cards[variant.components.index.kinds[card["card"]]]
    if card["held_by"] is not None:
        return f"On {title(played[card['held_by']]['card'])}"
    if packed.is_wielded and (view["raiding"] or view["place"] in ("dungeon", "guardian")):
        return "Not held"
    holds = any(other["held_by"] is not None and played[other["held_by"]] is card for other in played)
    return "Borrowed" if card["borrowed"] else f"{card['spare_skill']} Skill to spare" * holds


def draw_piles(canvas: Canvas, view: View, variant: Variant) -> None:
    """The viewer's deck by kind of card, since its order is unknown, and the discards."""
    champion, owner = view["champions"][view["seat"]], f"player_{view['seat']}'s"
    on_top = [card_labels(variant, {card: 1})[0] for card in view["deck_top"]]
    on_top = [label._replace(words=f"On top: {label.words}") for label in on_top]
    piles = {
        f"{owner} deck": (champion["deck_size"], ", in no order", on_top + card_labels(variant, view["deck"])),
        f"{owner} discards": (sum(champion["discards"].values()), "", card_labels(variant, champion["discards"])),
    }
    y, all_labels = 0.0, sum(len(labels) for *_, labels in piles.values())
    for place, (heading, (cards, order, labels)) in enumerate(piles.items()):
        canvas.text((MARGIN + 2, y + 12), worded(view, heading), 13, CHALK, bold=True)
        canvas.text((WIDTH - MARGIN - 2, y + 12), counted(cards, "card") + order * (cards > 1), TYPE, CHALK, "rm")
        rows = (CARDS_HEIGHT - y - 23 - 23 * (place == 0)) // 17
        share = 17 * (rows if place else min(max(round(rows * len(labels) / max(all_labels, 1) + 0.3), 2), rows - 1))
        y = draw_labels(canvas, Box(MARGIN, y + 23, WIDTH - 2 * MARGIN, share), labels)


def draw_board(canvas: Canvas, view: View, variant: Variant, seat: int, facts: str) -> None:
    """`facts` are what matters most, such as the score. A hand that the view shows lies at the foot."""
    champion, acts = view["champions"][seat], seat == view["to_act"]
    fill, edge = CARD if champion["playing"] else PAPER, SEAT_COLOURS[seat] if acts else BOARD
    canvas.box(0, 0, WIDTH, canvas.height, fill, edge, 6, 2)
    draw_figure(canvas, seat, 14, 13)
    name, changes = shortened(seat_name(view, seat), 130, 13), _changes(view, seat)
    canvas.text((27, 13), name, 13, bold=True)
    canvas.text((WIDTH - 7, 13), facts, 13, anchor="rm", bold=True)
    if changes:
        x = 33 + width_of(name, 13)
        changes = shortened(changes, WIDTH - x - width_of(facts, 13) - 26, TYPE)
        canvas.box(x, 5, width_of(changes, TYPE) + 8, 16, MARKED)
        canvas.text((x + 4, 13), changes, TYPE)
    canvas.note(cards_note(champion, seat), 0, 0, WIDTH, 22)
    wounds = counted(champion["wounds"], "Wound") + f", hand of {champion['hp']}"
    counters = [
        ("xp", f"{champion['xp']} XP", "XP levels Heroes and buys Ranks."),
        ("damage", wounds, wounds_note(variant)),
    ]
    counters += [
        (gear, counted(count, SHORT_GEAR_NAMES[gear]), GEAR[gear]) for gear, count in champion["gear"].items() if count
    ]
    if counters_width(counter[:2] for counter in counters) > WIDTH - 8:
        counters[2:] = [(gear, words.split()[0], note) for gear, words, note in counters[2:]]
    x = 6.0
    for icon, words, note in counters:
        draw_counters(canvas, x, 30, [(icon, words)])
        canvas.note(note, x, 22, width := counters_width([(icon, words)]), 16)
        x += width
    draw_labels(canvas, Box(6, 39, WIDTH - 12, 15), _boards(view, variant, seat))
    if "hand" in champion:
        draw_labels(canvas, Box(6, 56, WIDTH - 12, 32), card_labels(variant, Counter(champion["hand"])))
    if totals := champion.get("hand_totals"):
        counters = [(value, f"{totals[value]} {name}") for value, name in TOTALS.items() if totals[value]]
        draw_counters(canvas, WIDTH - 2 - counters_width(counters), 46.5, counters, GREEN)


def _changes(view: View, seat: int) -> str:
    now, before = view["champions"][seat], last_view(view)["champions"][seat]
    changes = [(now[key] - before[key], name) for key, name in (("xp", "XP"), ("wounds", "Wound"), ("rank", "Rank"))]
    return amounts([*changes, (sum(now["owned"].values()) - sum(before["owned"].values()), "card")], "+")


def _boards(view: View, variant: Variant, seat: int) -> list[Label]:
    champion, own, labels = view["champions"][seat], seat == view["seat"], []
    if guild := champion["guild"]:
        labels.append(Label(title(guild), BOARD, guild_note(variant, guild), "use-guild" * own))
    if quest := champion["quest"] or (own and view["quest"]):
        words = title(quest) + (" (fulfilled)" if champion["quest"] else " (secret)")
        labels.append(Label(words, BOARD, quest_note(variant, quest), "use-quest" * own))
    if champion["savant"] or (view["question"] and view["question"]["asks"] == "take-class"):
        words = f"Savant Rank {champion['rank']}" if champion["savant"] else "The Savant's Ranks"
        labels.append(Label(words, BOARD, savant_note(variant)))
    return labels
