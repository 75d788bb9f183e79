"""The question on top of the agenda as plain data, with what a player could work out about its answers."""

import math
from collections.abc import Mapping

from ....core import View, below_top, blank, top
from ...actions import FIRST_PIECE, Act, is_shot, slot_in
from ...components.kit import Kit
from ...rules.combat import hit_chance
from ...rules.dice import dc_against
from ...rules.factions import glimmelschlager, tractatores
from ...rules.movement import distance_wanted
from ...rules.orders import offer_order
from ...rules.perks import waiting_vip
from ...rules.unit_actions import allow_unit_actions
from ...rules.units import card_of
from ...state import Battle, Choices, Marker
from ...vocabulary import SLOTS, Stat, Verb, is_interrupt, is_move_question, is_question
from ..naming import optional_id, piece_id, place_of
from .plain_record import reading
from .units import ACT_NAMES, Cards, sequence_name, weapon_name

HARMS = {Verb.STRIKE: "attack", Verb.SCORCH: "sequence", Verb.SEIZE: "capture", Verb.LATCH: "attachment"}


def question_view(b: Battle, kit: Kit, cards: Cards, verb_names: Mapping[int, str]) -> View | None:
    """Return the open question, which is the same for every seat, or None if this battle is waiting for nobody."""
    if b.over or b.tasks == 0 or not is_question(top(b).verb):
        return None
    task = top(b)
    verb = int(task.verb)
    harm = _harm(b, cards) if is_interrupt(verb) else None
    attacking = verb in (Verb.DEED, Verb.MARK) or (harm is not None and harm["kind"] == "attack")
    hexes: dict[int, int] = {Verb.PICK_WRECK: task.amount, Verb.MARK: tractatores.aim_of(b, task)}
    return {
        "asks": verb_names[verb],
        "seat": int(task.seat),
        "unit": optional_id(task.unit),
        "other": optional_id(waiting_vip(b, task.seat) if verb in (Verb.APPOINT, Verb.LODGE) else task.target),
        "moves_left": int(task.amount) if is_move_question(verb) else None,
        "harm": harm,
        "mercenary": int(task.amount) if verb == Verb.ASSIGN else None,  # a place in its fleet's list
        "declared": _declared(b) if attacking else [],
        "marker": _marker_to_set(b, kit, cards, task.unit) if verb == Verb.MARK else None,
        "deeds": {piece_id(slot): _unit_actions(b, kit, verb, slot) for slot in _pieces_to_act_on(b, verb)},
        "approach": _approach(b, kit) if verb == Verb.MOVE else {},
        "hex": place_of(hexes[verb]) if verb in hexes else None,
    }


def marker_terms(marker: Marker, cards: Cards) -> View:
    return {
        "sequence": sequence_name(cards, marker.sequence),
        "area": int(marker.area),
        "countdown": int(marker.countdown),
        "damage_bonus": int(marker.damage),
        "dc": int(marker.dc),
    }


def _marker_to_set(b: Battle, kit: Kit, cards: Cards, slot: int) -> View:
    marker = blank(Marker)
    tractatores.work_out(b, kit, slot, marker)
    return marker_terms(marker, cards)


def _harm(b: Battle, cards: Cards) -> View:
    """Return the harm under an interrupt on the agenda. Under a scuttling, a shrug may come before the capture."""
    task, below = top(b), below_top(b)
    kind, by = "capture" if task.verb == Verb.SCUTTLE else HARMS.get(Verb(below.verb), "damage"), None
    if kind == "attack":
        by = weapon_name(cards, b.attack.weapon)
    elif kind == "sequence":
        by = sequence_name(cards, b.units[below.unit].marker.sequence)
    return {"kind": kind, "by": by, "damage": int(task.amount) if kind == "damage" else None}


def _declared(b: Battle) -> list[str]:
    attack = b.attack
    perks = {
        f"interposing-rhexis-d{attack.rhexis_die}": attack.rhexis_die,
        "infiniums-horizon": attack.extra_die,
        "sight-beyond": attack.critical,
    }
    return [name for name, declared in perks.items() if declared]


def pieces_offered(b: Battle) -> list[int]:
    legal, seat = b.choices.legal, top(b).seat
    return [int(slot_in(row, seat, b.seats)) for row in range(SLOTS) if legal[FIRST_PIECE + row]]


def _approach(b: Battle, kit: Kit) -> dict[str, int]:
    """How near to each piece the unit would try to get."""
    return {piece_id(slot): int(distance_wanted(b, kit, top(b).unit, slot)) for slot in pieces_offered(b)}


def _pieces_to_act_on(b: Battle, verb: int) -> list[int]:
    if verb in (Verb.ACT, Verb.ORDERS):
        return pieces_offered(b)
    if verb == Verb.DEED:
        return [int(top(b).target)]
    return [int(top(b).unit)] if verb == Verb.ORDER else []


def _unit_actions(b: Battle, kit: Kit, verb: int, piece: int) -> dict[str, int | None]:
    """The actions that may follow naming `piece`, each with its chance in percent if the dice decide it."""
    choices = b.choices if verb in (Verb.DEED, Verb.ORDER) else blank(Choices)
    if verb == Verb.ACT:
        allow_unit_actions(b, kit, top(b).unit, piece, choices)
    elif verb == Verb.ORDERS:
        offer_order(b, kit, piece, choices)
    legal = reading(choices).legal
    chances = {ACT_NAMES[action]: _chance(b, kit, action, piece) for action in range(FIRST_PIECE) if legal[action]}
    return {name: None if chance is None else round(100 * chance) for name, chance in chances.items()}


def _chance(b: Battle, kit: Kit, action: int, target: int) -> float | None:
    slot, might = top(b).unit, Stat.MIG.value
    if is_shot(action):
        return 1.0 if top(b).verb == Verb.DEED and b.attack.critical else float(hit_chance(b, kit, slot, target))
    if action == Act.CAPTURE:
        stats = glimmelschlager.CONTESTED_STATS
        return math.prod(_passes(b, slot, stat, glimmelschlager.capture_dc(b, kit, target, stat)) for stat in stats)
    if action == Act.ATTACH:
        return 1 - _passes(b, target, might, dc_against(b, slot, might, card_of(b, kit, slot).attach_dc))
    return None


def _passes(b: Battle, slot: int, stat: int, dc: int) -> float:
    """Return the chance that `dice.check` passes, for any stat but ANT."""
    unit = b.units[slot]
    return min(max(int(21 + unit.stats[stat] + unit.condition - dc), 0), 20) / 20
