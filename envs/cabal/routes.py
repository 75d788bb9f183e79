"""The city's streets and the shortest ways over them: what a player sees at a glance.

Distances live in the state and change only with the city, which costs far less than a search at every step.
"""

from ..core import blank, byte, copy_into, put, rule
from .state import DIRECTIONS, FAR, NOTHING, PARTS, ROUTE_COLUMNS, Cabal, Distances, Icon


@rule
def opposite(direction: int) -> int:
    return (direction + 2) % DIRECTIONS


@rule
def street(s: Cabal, index: int, direction: int) -> int:
    """The laid card that one step leads to, or NOTHING. Only the card being left needs an exit."""
    card = s.city[index]
    return card.beside[direction] if card.face.exits[direction] else NOTHING


@rule
def explores(s: Cabal, index: int, direction: int) -> bool:
    """Whether a step from card `index` in `direction` would lay a new sector."""
    card = s.city[index]
    return card.face.exits[direction] != 0 and card.beside[direction] == NOTHING and s.sectors.count > 0


@rule
def leads_toward(s: Cabal, goal: Distances, direction: int) -> bool:
    """Whether the pawn's step in `direction` starts a shortest way to `goal`."""
    card = s.city[s.pawn]
    # `&`, not `and`: observing calls this some fifty times, and the processor cannot predict such branches.
    is_street = (card.face.exits[direction] != 0) & (card.beside[direction] != NOTHING)
    return is_street & (goal.steps_from[card.beside[direction]] < goal.steps_from[s.pawn])


@rule
def find_other_gear(s: Cabal, gear: Distances) -> None:
    """Write to `gear` the ways to the nearest gear other than the pawn's."""
    _set_far(gear)
    for index in range(s.gears.count):
        card = s.gears.cards[index]
        if card != s.pawn:
            _shorten(gear, s.routes_to[card], 0)


@rule
def find_missing_part(s: Cabal, part: Distances) -> None:
    """Write to `part` the ways to the nearest place whose part is not yet owned."""
    _set_far(part)
    for place in range(PARTS):
        if s.place_at[place] != NOTHING and not s.owned[place]:
            _shorten(part, s.routes_to[s.place_at[place]], 0)


@rule
def isolate(s: Cabal, index: int) -> None:
    """Forget every way to card `index`."""
    _set_far(s.routes_to[index])
    s.routes_to[index].steps_from[index] = 0


@rule
def open_street(s: Cabal, index: int, direction: int) -> None:
    """Take account of the street, if any, that leaves card `index` in `direction`."""
    reached = street(s, index, direction)
    if reached == NOTHING or s.routes_to[reached].steps_from[index] == 1:
        return
    to_street = blank(Distances)
    copy_into(to_street, s.routes_to[index])
    for end in range(s.laid):
        _shorten(s.routes_to[end], to_street, 1 + s.routes_to[end].steps_from[reached])


@rule
def rework_routes(s: Cabal) -> None:
    """Work out every way afresh, since any may have grown longer when a street closed."""
    for index in range(s.laid):
        isolate(s, index)
    for index in range(s.laid):
        for direction in range(DIRECTIONS):
            open_street(s, index, direction)


@rule
def note_landmarks(s: Cabal) -> None:
    """List the gears that show, and find the ways to the nearest empty spot."""
    s.gears.count = 0
    _set_far(s.routes_to_unexplored)
    for index in range(s.laid):
        if s.city[index].face.icon == Icon.GEAR:
            put(s.gears, index)
        for direction in range(DIRECTIONS):
            if explores(s, index, direction):
                _shorten(s.routes_to_unexplored, s.routes_to[index], 1)
                break


@rule
def _set_far(distances: Distances) -> None:
    for start in range(ROUTE_COLUMNS):
        distances.steps_from[start] = FAR


@rule
def _shorten(best: Distances, other: Distances, extra_steps: int) -> None:
    """Wherever `other` and then `extra_steps` more is the shorter way, take it."""
    for start in range(ROUTE_COLUMNS):
        best.steps_from[start] = min(best.steps_from[start], byte(other.steps_from[start] + extra_steps))
