"""What pieces are called in a view, and how to find them there."""

from collections.abc import Sequence

from ...core import View
from ...render import capitalised
from ..actions import PIECE_NAMES, STRANGER_NAMES, row_of, slot_in
from ..components.cards import UnitEntry
from ..components.scenarios import ScenarioEntry
from ..components.schema import Components
from ..hexes import length, q_of, r_of
from ..state import Battle
from ..vocabulary import BERTHS, FIRST_SITE, NONE, STRANGERS, Landmark, Status, is_site

SIDE_LETTERS = "ABCDXS"  # the four seats, the strangers, and the sites
ROW_NAMES = (*PIECE_NAMES, *STRANGER_NAMES)
AXIAL_STEPS = ((1, 0), (0, 1), (-1, 1), (-1, 0), (0, -1), (1, -1))  # in the order of `hexes.DIRECTION_NAMES`
SPELLINGS = {"mems": "MEMS", "infiniums-horizon": "Infinium's Horizon", "will-o-wisp": "Will-o'-Wisp"}

Hex = tuple[int, int]


def piece_id(slot: int) -> str:
    """Return a piece's id, such as A1, which is the same for every seat. A structure has its site's id."""
    return f"{SIDE_LETTERS[slot // BERTHS]}{slot % BERTHS + 1}"


def optional_id(slot: int) -> str | None:
    return None if slot == NONE else piece_id(slot)


def action_for(slot: int, seat: int, seats: int) -> str:
    return ROW_NAMES[row_of(slot, seat, seats)]


def piece_chosen(view: View, action: str) -> str | None:
    """The id of the piece that the seat to act means by `action`, whoever's view this is."""
    if action not in ROW_NAMES:
        return None
    return piece_id(slot_in(ROW_NAMES.index(action), view["to_act"], len(view["fleets"])))


def place_of(where: int) -> list[int]:
    return [int(q_of(where)), int(r_of(where))]


def hexes_apart(first: Sequence[int], second: Sequence[int]) -> int:
    return length(first[0] - second[0], first[1] - second[1])


def hexagon(radius: int) -> list[Hex]:
    span = range(-radius, radius + 1)
    return [(q, r) for r in span for q in span if abs(q + r) <= radius]


def hexes_of(view: View) -> list[Hex]:
    """Every hex that is on the map."""
    chart = view["map"]
    plain = [where for where in hexagon(chart["radius"]) if list(where) not in chart["removed"]]
    return [*plain, *((q, r) for q, r in chart["added"])]


def is_marked(view: View, where: Sequence[int]) -> bool:
    return any(hexes_apart(where, marker["hex"]) <= marker["area"] for marker in view["map"]["markers"])


def piece_in(view: View, piece: str) -> View:
    """Return the view's entry for an id: a unit, or else a site with nothing built on it."""
    return next(entry for entry in (*view["units"], *view["sites"]) if entry["id"] == piece)


def title(name: str) -> str:
    return SPELLINGS.get(name) or capitalised(name)


def label(view: View, piece: str) -> str:
    entry = piece_in(view, piece)
    return f"{piece} {title(entry.get('card') or entry['kind'])}"


def piece_label(components: Components, b: Battle, slot: int, ground: bool = False) -> str:
    """Return `label` from a state. With `ground`, a site is named for itself, and not for what is built on it."""
    if is_site(slot) and (ground or b.units[slot].status != Status.FIELDED):
        return f"{piece_id(slot)} {title(Landmark(b.sites[slot - FIRST_SITE].kind).label)}"
    return f"{piece_id(slot)} {card_title(components, b.units[slot].card)}"


def side_name(side: int) -> str:
    return "The strangers' side" if side == STRANGERS else f"player_{side}"


def card_title(components: Components, number: int) -> str:
    return title(components.cards[number][1].name)


def card_named(components: Components, name: str) -> UnitEntry:
    return next(entry for _, entry in components.cards if entry.name == name)


def scenario_of(view: View, components: Components) -> ScenarioEntry:
    return next(entry for entry in components.maps if entry.name == view["scenario"])
