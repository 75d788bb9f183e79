"""What an agent observes in Cabal, and the figures reported about a game."""

from typing import Annotated

from ..core import SIGNED, Bounds, Byte, Features, Record, blank, is_in, rule
from .city import EASTWARD, NORTHWARD, gears_in_deck, here
from .routes import explores, find_missing_part, find_other_gear, leads_toward, opposite, street
from .rules import MAP_EXTRA_STEPS, drawn_event
from .state import (
    D12,
    DIRECTIONS,
    FAR,
    HALL,
    MAX_EVENT_KINDS,
    MAX_HOURS,
    NOTHING,
    PARTS,
    PLACES,
    Cabal,
    Distances,
    Icon,
    Kit,
    Phase,
    Prize,
    Tracks,
)
from .tracks import add_up_missing_parts, knowledge_due, parts_found

HOURS_UNIT = 60
STEPS_UNIT = 10
AMOUNT_UNIT = 6
CARDS_UNIT = 12
LOW_LEVELS = 6
OWNABLE = int(Prize.KNOWLEDGE)

ROOMY = Bounds(0, 9)  # counts and tracks of the default deck stay near 1; larger decks go higher


class Way(Features):
    reachable: Annotated[bool, "A route there is known"]
    here: Annotated[bool, "The pawn is there"]
    steps: Annotated[float, ROOMY, "Steps there ÷ 10"]
    starts: Annotated[list[bool], DIRECTIONS, "Which first steps (N, E, S, W) begin a shortest route"]


class Site(Features):
    found: Annotated[bool, "The place is in the city"]
    steps_to_hall: Annotated[float, "Steps from it to the Hall ÷ 10, capped at 1; 1 if there is no route"]
    way: Way


class Street(Features):
    explores: Annotated[bool, "A step this way lays a new sector"]
    gear: Annotated[bool, "It leads to a gear"]
    two_way: Annotated[bool, "It leads to a card with an exit back"]
    steps_to_hall: Annotated[float, "Steps from that card to the Hall ÷ 10, capped at 1"]
    nears_hall: Annotated[bool, "It leads nearer the Hall, ignoring streets"]
    nears_part: Annotated[bool, "It leads nearer the first waiting part, ignoring streets"]
    neighbours: Annotated[float, "If it lays a sector: the other cards beside that spot ÷ 3"]
    shortcut: Annotated[float, "How near the Hall the best of those cards is: 1 at 0 steps, 0 at 10 or more"]


class Amounts(Features):
    health: Annotated[float, SIGNED, "Health ÷ 6, clipped to ±1"]
    strength: Annotated[float, SIGNED, "Strength ÷ 6, clipped to ±1"]
    knowledge: Annotated[float, SIGNED, "Knowledge ÷ 6, clipped to ±1"]
    hours: Annotated[float, SIGNED, "Hours ÷ 6, clipped to ±1"]


class Observation(Features):
    phase: Annotated[list[bool], len(Phase), "One-hot: setup, turn, map, place, event; all 0 once over"]
    roll: Annotated[float, "The d12 ÷ 12, during setup"]
    health: Annotated[float, ROOMY, "Health ÷ 12"]
    strength: Annotated[float, ROOMY, "Strength ÷ 12"]
    knowledge: Annotated[float, ROOMY, "Knowledge ÷ 12"]
    hours: Annotated[float, Bounds(0, 17), "Hours ÷ 60"]
    last_hours: Annotated[float, "Hours ÷ 12, capped at 1"]
    health_at_least: Annotated[list[bool], LOW_LEVELS, "At least 1, 2, ..., 6"]
    strength_at_least: Annotated[list[bool], LOW_LEVELS, "At least 1, 2, ..., 6"]
    knowledge_at_least: Annotated[list[bool], LOW_LEVELS, "At least 1, 2, ..., 6"]
    spare: Annotated[Amounts, "Each track less what the missing parts cost"]
    owned: Annotated[list[bool], OWNABLE, "Parts 1 to 6, Lens, Key, Map"]
    steps_left: Annotated[float, "Free steps left with the Map ÷ 2"]
    on_gear: Annotated[bool, "A gear shows under the pawn"]
    gears_showing: Annotated[float, ROOMY, "Gears in the city ÷ 12"]
    sectors_left: Annotated[float, ROOMY, "Cards in the sector deck ÷ 12"]
    gear_odds: Annotated[float, "Share of gears in the sector deck"]
    locations_left: Annotated[float, ROOMY, "Cards in the location deck ÷ 12"]
    parts_in_deck: Annotated[float, "Share of the six parts' places not yet drawn"]
    events_left: Annotated[list[float], MAX_EVENT_KINDS, "Share of each event's copies in the deck"]
    event_price: Annotated[Amounts, "What `pay` costs"]
    event_effect: Annotated[Amounts, "What `suffer` brings"]
    parts_waiting: Annotated[float, "Waiting parts (on sale in the city, and not owned) ÷ 6"]
    crow_to_hall: Annotated[float, ROOMY, "Manhattan distance to the Hall ÷ 10"]
    crow_to_part: Annotated[float, ROOMY, "Manhattan distance to the first waiting part ÷ 10"]
    streets: Annotated[list[Street], DIRECTIONS, "From the pawn's card: N, E, S, W"]
    hall: Annotated[Way, "To Society Hall"]
    gear: Annotated[Way, "To the nearest gear other than the pawn's"]
    unexplored: Annotated[Way, "To the nearest empty spot"]
    missing_part: Annotated[Way, "To the nearest place whose part is not yet owned"]
    places: Annotated[list[Site], PLACES, "The places of parts 1 to 6, library, Hive, market"]


class Figures(Features):
    parts_found: Annotated[int, Bounds(0, PARTS), "Parts found"]
    items_bought: Annotated[int, Bounds(0, 3), "Items bought"]
    hours_left: Annotated[int, Bounds(0, MAX_HOURS), "Hours left"]
    lost_on_time: Annotated[bool, "Lost on time"]
    lost_on_health: Annotated[bool, "Lost on health"]


@rule
def measure(s: Cabal, _kit: Kit, seat: int, figures: Figures) -> None:
    figures.parts_found = parts_found(s)
    figures.items_bought = s.owned[Prize.LENS] + s.owned[Prize.KEY] + s.owned[Prize.MAP]
    figures.hours_left = s.hours
    figures.lost_on_health = not is_in(s, seat) and s.health == 0
    figures.lost_on_time = not is_in(s, seat) and s.health > 0 and s.hours == 0


@rule
def observe(s: Cabal, kit: Kit, _seat: int, o: Observation) -> None:
    o.phase[s.phase] = not s.over
    if s.phase == Phase.SETUP:
        o.roll = s.roll / D12
    elif s.phase == Phase.EVENT:
        price, effect = drawn_event(s, kit).price, drawn_event(s, kit).effect
        _show_amounts(o.event_price, price.health, price.strength, knowledge_due(s, price), price.hours)
        _show_amounts(o.event_effect, effect.health, effect.strength, effect.knowledge, effect.hours)
    o.steps_left = s.steps_left / MAP_EXTRA_STEPS
    _show_tracks(s, kit, o)
    _show_decks(s, kit, o)
    _show_city(s, o)
    _show_bearings(s, o)


@rule
def _show_tracks(s: Cabal, kit: Kit, o: Observation) -> None:
    o.health, o.strength, o.knowledge = s.health / D12, s.strength / D12, s.knowledge / D12
    o.hours, o.last_hours = s.hours / HOURS_UNIT, min(s.hours / D12, 1.0)
    for level in range(LOW_LEVELS):
        o.health_at_least[level] = s.health > level
        o.strength_at_least[level] = s.strength > level
        o.knowledge_at_least[level] = s.knowledge > level
    for prize in range(OWNABLE):
        o.owned[prize] = s.owned[prize]
    due = blank(Tracks)
    add_up_missing_parts(s, kit, due)
    _show_amounts(
        o.spare,
        s.health - due.health,
        s.strength - due.strength,
        s.knowledge - due.knowledge,
        s.hours - due.hours,
    )


@rule
def _show_amounts(shown: Amounts, health: int, strength: int, knowledge: int, hours: int) -> None:
    shown.health, shown.strength = _in_sixes(health), _in_sixes(strength)
    shown.knowledge, shown.hours = _in_sixes(knowledge), _in_sixes(hours)


@rule
def _in_sixes(amount: int) -> float:
    return min(max(amount, -AMOUNT_UNIT), AMOUNT_UNIT) / AMOUNT_UNIT


class Tally(Record):
    cards: Annotated[list[Byte], PLACES + MAX_EVENT_KINDS]


@rule
def _show_decks(s: Cabal, kit: Kit, o: Observation) -> None:
    o.sectors_left = s.sectors.count / CARDS_UNIT
    o.gear_odds = gears_in_deck(s, kit) / max(s.sectors.count, 1)
    o.locations_left = s.locations.count / CARDS_UNIT
    left = blank(Tally)
    for index in range(s.locations.count):
        left.cards[s.locations.cards[index]] += 1
    parts = 0
    for part in range(PARTS):
        parts += left.cards[part]
    o.parts_in_deck = parts / PARTS
    for kind in range(MAX_EVENT_KINDS):
        if kit.events[kind].copies > 0:
            o.events_left[kind] = left.cards[PLACES + kind] / kit.events[kind].copies


@rule
def _show_city(s: Cabal, o: Observation) -> None:
    hall, gear, part = s.routes_to[HALL], blank(Distances), blank(Distances)
    find_missing_part(s, part)
    find_other_gear(s, gear)
    _show_way(s, o.hall, hall)
    _show_way(s, o.gear, gear)
    _show_way(s, o.missing_part, part)
    _show_way(s, o.unexplored, s.routes_to_unexplored)
    for place in range(PLACES):
        index, site = s.place_at[place], o.places[place]
        if index != NOTHING:
            site.found = True
            site.steps_to_hall = min(hall.steps_from[index] / STEPS_UNIT, 1.0)
            _show_way(s, site.way, s.routes_to[index])
    for direction in range(DIRECTIONS):
        index, shown = street(s, s.pawn, direction), o.streets[direction]
        shown.explores = explores(s, s.pawn, direction)
        if shown.explores:
            o.unexplored.starts[direction] = True
        if index != NOTHING:
            shown.gear = s.city[index].face.icon == Icon.GEAR
            shown.two_way = s.city[index].face.exits[opposite(direction)]
            shown.steps_to_hall = min(hall.steps_from[index] / STEPS_UNIT, 1.0)
    o.gears_showing = s.gears.count / CARDS_UNIT
    o.on_gear = here(s).face.icon == Icon.GEAR


@rule
def _show_bearings(s: Cabal, o: Observation) -> None:
    """Show where things lie as the crow flies, which matters in choosing where to lay the next sector."""
    pawn, waiting, goal = here(s), 0, s.pawn
    for part in range(PARTS - 1, -1, -1):
        if s.place_at[part] != NOTHING and not s.owned[part]:
            waiting, goal = waiting + 1, s.place_at[part]
    east, north = s.city[goal].x - pawn.x, s.city[goal].y - pawn.y
    o.parts_waiting = waiting / PARTS
    o.crow_to_hall, o.crow_to_part = (abs(pawn.x) + abs(pawn.y)) / STEPS_UNIT, (abs(east) + abs(north)) / STEPS_UNIT
    for direction in range(DIRECTIONS):
        dx, dy, shown = EASTWARD[direction], NORTHWARD[direction], o.streets[direction]
        shown.nears_hall, shown.nears_part = dx * pawn.x + dy * pawn.y < 0, dx * east + dy * north > 0
        if not shown.explores:
            continue
        count, fewest_steps = 0, STEPS_UNIT
        for index in range(s.laid):
            card = s.city[index]
            if abs(card.x - pawn.x - dx) + abs(card.y - pawn.y - dy) == 1 and index != s.pawn:
                count, fewest_steps = count + 1, min(fewest_steps, s.routes_to[HALL].steps_from[index])
        shown.neighbours, shown.shortcut = count / (DIRECTIONS - 1), 1 - fewest_steps / STEPS_UNIT


@rule
def _show_way(s: Cabal, way: Way, goal: Distances) -> None:
    steps = goal.steps_from[s.pawn]
    if steps < FAR:
        way.reachable, way.here, way.steps = True, steps == 0, steps / STEPS_UNIT
        for direction in range(DIRECTIONS):
            way.starts[direction] = leads_toward(s, goal, direction)
