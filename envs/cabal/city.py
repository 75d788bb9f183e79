"""The city: laying sectors and walking their streets."""

from ..core import EVERYONE, copy_into, draw, put, report, rule
from .routes import explores, isolate, note_landmarks, open_street, opposite, rework_routes, street
from .state import DIRECTIONS, NOTHING, Cabal, Card, Face, Icon, Kit

EASTWARD = (0, 1, 0, -1)
NORTHWARD = (1, 0, -1, 0)


@rule
def here(s: Cabal) -> Card:
    return s.city[s.pawn]


@rule
def show(s: Cabal, face: Face) -> None:
    """Change what shows under the pawn."""
    closes_a_street = False
    for direction in range(DIRECTIONS):
        if street(s, s.pawn, direction) != NOTHING and not face.exits[direction]:
            closes_a_street = True
    copy_into(here(s).face, face)
    if closes_a_street:
        rework_routes(s)
    for direction in range(DIRECTIONS):
        open_street(s, s.pawn, direction)
    note_landmarks(s)


@rule
def lay(s: Cabal, kit: Kit, sector: int, x: int, y: int) -> None:
    """Put `sector` on the table, and the pawn on it."""
    s.pawn = new = s.laid
    s.laid += 1
    card = here(s)
    card.x, card.y, card.sector, card.place = x, y, sector, NOTHING
    isolate(s, new)
    for direction in range(DIRECTIONS):
        card.beside[direction] = other = card_at(s, x + EASTWARD[direction], y + NORTHWARD[direction])
        if other != NOTHING:
            s.city[other].beside[opposite(direction)] = new
            open_street(s, other, opposite(direction))
    show(s, kit.sectors[sector])


@rule
def card_at(s: Cabal, x: int, y: int) -> int:
    for index in range(s.laid):
        if s.city[index].x == x and s.city[index].y == y:
            return index
    return NOTHING


@rule
def can_walk(s: Cabal, direction: int) -> bool:
    return street(s, s.pawn, direction) != NOTHING or explores(s, s.pawn, direction)


@rule
def walk(s: Cabal, kit: Kit, direction: int) -> None:
    card = here(s)
    if card.beside[direction] == NOTHING:
        sector = draw(s.sectors, s.sector_order)
        lay(s, kit, sector, card.x + EASTWARD[direction], card.y + NORTHWARD[direction])
        report(EVERYONE, "Found {:face}.", here(s).face)
    else:
        s.pawn = card.beside[direction]


@rule
def cover(s: Cabal, kit: Kit, place: int) -> None:
    """A place covers the pawn's sector for good, exits, gear and all."""
    here(s).place = place
    show(s, kit.places[place])
    s.place_at[place] = s.pawn


@rule
def replace_sector(s: Cabal, kit: Kit) -> None:
    if s.sectors.count > 0:
        put(s.sectors, here(s).sector)
        here(s).sector = draw(s.sectors, s.sector_order)
        show(s, kit.sectors[here(s).sector])
        report(EVERYONE, "#outcome This sector is now {:face}.", here(s).face)


@rule
def find_sector(s: Cabal, sector: int) -> int:
    for index in range(s.laid):
        if s.city[index].sector == sector:
            return index
    return NOTHING


@rule
def gears_in_deck(s: Cabal, kit: Kit) -> int:
    gears = 0
    for index in range(s.sectors.count):
        if kit.sectors[s.sectors.cards[index]].icon == Icon.GEAR:
            gears += 1
    return gears
