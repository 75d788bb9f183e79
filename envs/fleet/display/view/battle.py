"""A battle as plain data. Nothing in it is secret but the dice to come.

A side is a seat's number, or 4 for the strangers. A hex is [q, r]. A piece is named by its id, such as "A1".
"""

from collections.abc import Mapping

import numpy as np

from ....core import State, Variant, View
from ....render import seat_or_none, winners_of
from ...components.kit import Kit
from ...components.schema import Components
from ...hexes import CENTRE, HEXES, distance
from ...rules.factions import dracovirum, mems, plasmids
from ...rules.scoring import score
from ...rules.units import is_ejected
from ...state import Arena, Battle
from ...vocabulary import (
    BERTHS,
    FIRST_SITE,
    NONE,
    VERB_NAMES,
    Aspect,
    Faction,
    Landmark,
    Status,
    Terrain,
    Verb,
    is_fleet_slot,
    is_unit_phase,
)
from ..naming import action_for, optional_id, piece_id, place_of
from .plain_record import kit_of, reading
from .question import marker_terms, question_view
from .units import Cards, mercenary_view, units_view

FROM_CENTRE = np.array([distance(where, CENTRE) for where in range(HEXES)])


def view(s: Arena, variant: Variant, seat: int) -> View:
    s = reading(s)
    return battle_view(s.battle, kit_of(variant), variant.components, seat) | ending(s)


def ending(s: State) -> View:
    """Return the entries that replace a battle's once the game is over, since a forfeit leaves a question open."""
    if not s.over:
        return {"winners": None}
    return {"to_act": None, "over": True, "question": None, "winners": winners_of(s)}


def battle_view(
    b: Battle, kit: Kit, components: Components, seat: int, verb_names: Mapping[int, str] = VERB_NAMES
) -> View:
    """Return the battle as `seat` sees it. An extension gives `verb_names` that include its own questions."""
    b, kit, cards = reading(b), reading(kit), components.cards
    question = question_view(b, kit, cards, verb_names)
    return {
        "seat": seat,
        "to_act": question and question["seat"],
        "over": bool(b.over),
        "scenario": components.maps[b.scenario].name,
        "round": int(b.rounds),
        "round_limit": int(b.round_limit),
        "rounds_to_hold": int(kit.scenarios[b.scenario].rounds_to_hold),
        "phase": Verb(b.phase).label if is_unit_phase(b.phase) else "fleet",
        "question": question,
        "map": _map(b, kit, cards),
        "sites": [_site(b, seat, index) for index in range(b.site_count)],
        "fleets": [_fleet(b, kit, cards, side) for side in range(b.seats)],
        "units": units_view(b, kit, cards, seat),
    }


def _places(chosen: np.ndarray) -> list[list[int]]:
    return [place_of(where) for where in np.flatnonzero(chosen).tolist()]


def _map(b: Battle, kit: Kit, cards: Cards) -> View:
    """Return the map, as a hexagon with lists of the hexes removed from it and added to it."""
    radius, terrain = int(kit.scenarios[b.scenario].radius), np.asarray(b.terrain)
    inside, void = radius >= FROM_CENTRE, terrain == Terrain.VOID.value
    markers = ((int(slot), b.units[slot].marker) for slot in sorted(b.order[: b.listed]))
    return {
        "radius": radius,
        "removed": _places(inside & void),
        "added": _places(~inside & ~void),
        "hazards": _places(terrain == Terrain.HAZARD.value),
        "wrecks": [
            wreck_view(b, kit, cards, where) for where in np.flatnonzero(np.asarray(b.wreck_of) != NONE).tolist()
        ],
        "markers": [
            {"hex": place_of(marker.hex), "caster": piece_id(slot), **marker_terms(marker, cards)}
            for slot, marker in markers
            if marker.live
        ],
    }


def wreck_view(b: Battle, kit: Kit, cards: Cards, where: int) -> View:
    """Return a wreck. Its `card` is None only for a stranger's whose berth has passed to another."""
    slot = int(b.wreck_of[where])
    unit, card = b.units[slot], None
    if unit.hex == where and unit.status in (Status.WRECKED, Status.DEAD):
        card = unit.card
    elif is_fleet_slot(slot):  # the berth has passed to the ship's Daedalust, or to a new ship like it
        card = kit.rosters[b.fleets[slot // BERTHS].faction].cards[slot % BERTHS] if is_ejected(unit) else unit.card
    name = None if card is None else cards[card][1].name
    return {"hex": place_of(where), "of": piece_id(slot), "card": name, "salvage": int(b.salvage[where])}


def _site(b: Battle, seat: int, index: int) -> View:
    site = b.sites[index]
    building = {
        "builder": optional_id(site.builder),
        "work": int(site.work),
        "needed": plasmids.NURSERY_ROUNDS if site.suitable else dracovirum.STATION_ROUNDS,
        "assisted": bool(site.assisted),
    }
    return {
        "id": piece_id(FIRST_SITE + index),
        "action": action_for(FIRST_SITE + index, seat, b.seats),
        "kind": Landmark(site.kind).label,
        "hex": place_of(site.hex),
        "extent": int(site.extent),
        "aspect": Aspect(site.aspect).label if site.kind == Landmark.STAR else None,
        "suitable": bool(site.suitable),
        "made": bool(site.made),
        "explored": bool(site.explored),
        "value": int(site.value),
        "progress": [int(rounds) for rounds in site.progress],  # by side
        "settled_by": seat_or_none(site.settled_by),
        "building": None if site.builder == NONE else building,
    }


def _fleet(b: Battle, kit: Kit, cards: Cards, side: int) -> View:
    fleet, members = b.fleets[side], b.pools[side].members
    upkeep = {"due": int(mems.upkeep(b, kit, side)), "paid": int(fleet.paid), "unpaid": int(fleet.unpaid)}
    return {
        "faction": Faction(fleet.faction).label,
        "home": place_of(fleet.home),
        "command": optional_id(fleet.command),
        "omnium": int(fleet.omnium),
        "percentage": int(score(fleet)),
        "cap": int(fleet.cap),
        "kills": int(fleet.kills),
        "contends": bool(fleet.contends),
        "withdrawn": bool(fleet.withdrawn),
        "stranded": bool(fleet.stranded),
        "story_lost": bool(fleet.story_lost),
        "fleet_action_used": bool(fleet.acted),
        "vip_appointed": bool(fleet.appointment),
        "upkeep": upkeep if fleet.family == Faction.MEMS else None,
        "narghile_works": bool(fleet.narghile_works) if fleet.family == Faction.GLIMMELSCHLAGER else None,
        "mercenaries": [mercenary_view(members[index], cards) for index in range(fleet.mercenary_count)],
    }


def faction_of(s: Arena, _variant: Variant, seat: int) -> str:
    return Faction(s.battle.fleets[seat].faction).label
