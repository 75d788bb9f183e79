"""The Duodecim Gnatus: Skeins that are thrown, and latch on."""

from ....core import EVERYONE, report, rule
from ...actions import Act
from ...components.kit import Kit
from ...hexes import DIRECTIONS, MAX_RADIUS, STEPS, r_of, x_of
from ...state import Battle
from ...vocabulary import NONE, Faction, Feat, Hull, Stat, Verb
from ..agenda import note, push_for
from ..board import apart, is_free, lift, nearest_free, set_down, shake_off
from ..dice import check, dc_against
from ..perks import may_retry, push_harm
from ..units import card_of, listed

THROW_SPEED = (0, 2, 3)  # R126, by hull
ATTACH_DC, BREAK_FREE_DC = 18, 20  # R127, R129
ATTACHED_STRIKE, ATTACHED_PIERCING, GNAWING = 10, 3, 7  # R128


@rule
def is_loose_skein(b: Battle, kit: Kit, slot: int) -> bool:
    card = card_of(b, kit, slot)
    is_skein = card.faction == Faction.GNATUS and card.hull == Hull.SKEIN and not card.tags.maven
    return is_skein and b.units[slot].attached_to == NONE


@rule
def heading_toward(start: int, goal: int) -> int:
    """Return the direction that points most nearly at `goal`."""
    best, most = 0, -8 * MAX_RADIUS
    for direction in range(DIRECTIONS):
        step = start + STEPS[direction]
        along = (x_of(step) - x_of(start)) * (x_of(goal) - x_of(start))
        along += 3 * (r_of(step) - r_of(start)) * (r_of(goal) - r_of(start))
        if along > most:
            best, most = direction, along
    return best


@rule
def throw(b: Battle, kit: Kit, slot: int, skein: int, direction: int) -> None:
    b.units[skein].drift, b.units[skein].heading = card_of(b, kit, slot).throw, direction
    note(b, Feat.THROW)


@rule
def drift(b: Battle, slot: int) -> None:
    """Fly a thrown Skein onward as its move begins. Anything in the way ends the flight (G72)."""
    unit = b.units[slot]
    for _ in range(unit.drift):
        if not is_free(b, unit.hex + STEPS[unit.heading]):
            unit.drift = 0
            return
        start, unit.hex = unit.hex, unit.hex + STEPS[unit.heading]
        report(EVERYONE, "#moved {:piece} drifts on 1 hex from its throw.", slot, start, unit.hex)


@rule
def try_attach(b: Battle, kit: Kit, slot: int, target: int) -> None:
    """Attach the Skein, unless the target resists with a MIG check (R127, G71)."""
    dc = dc_against(b, slot, Stat.MIG.value, card_of(b, kit, slot).attach_dc)
    report(EVERYONE, "{:unit} tries to attach to {:unit}, which resists with a check.", (b, slot), (b, target))
    if not check(b, kit, target, Stat.MIG.value, dc):
        push_harm(b, Verb.LATCH, slot, target, 0)


@rule
def latch(b: Battle, slot: int, target: int) -> None:
    b.units[slot].attached_to, b.units[slot].drift = target, 0
    note(b, Feat.ATTACHED)
    report(EVERYONE, "{:piece} attaches to {:piece}.", slot, target)


@rule
def is_gripped(b: Battle, slot: int) -> bool:
    gripped = False
    for place in range(b.listed):
        gripped = gripped or b.units[listed(b, place)].attached_to == slot
    return gripped


@rule
def try_to_break_free(b: Battle, kit: Kit, slot: int) -> None:
    """Make a MIG check against each Skein that is attached to the unit (R129)."""
    for place in range(b.listed):
        skein = listed(b, place)
        if b.units[skein].attached_to != slot:
            continue
        if check(b, kit, slot, Stat.MIG.value, dc_against(b, skein, Stat.MIG.value, BREAK_FREE_DC)):
            b.units[skein].attached_to = NONE
            note(b, Feat.BROKE_FREE)
            report(EVERYONE, "{:piece} breaks free of {:piece}.", slot, skein)
    if is_gripped(b, slot) and may_retry(b, kit, slot):
        push_for(b, Verb.RETRY, slot, NONE, Act.BREAK_FREE.value)


@rule
def carry_along(b: Battle, slot: int) -> None:
    """Move attached Skeins along with the unit (R128).

    A Skein loses its grip if no hex beside the unit is free, or if the unit is itself being carried.
    """
    for place in range(b.listed):
        skein = listed(b, place)
        if b.units[skein].attached_to == slot and apart(b, skein, slot) > 1:
            start = b.units[skein].hex
            lift(b, skein)
            set_down(b, skein, nearest_free(b, b.units[slot].hex))
            report(EVERYONE, "#moved {0:piece} is carried along by {3:piece}.", skein, start, b.units[skein].hex, slot)
            shake_off(b, skein)
            if apart(b, skein, slot) > 1:
                b.units[skein].attached_to = NONE
