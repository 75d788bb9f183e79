"""What the admiral does with a unit's action, and with a Sequence."""

from ....envs.core import blank, clear, rule
from ....envs.fleet.actions import FIRST_PIECE, Act, slot_in
from ....envs.fleet.components.kit import DAEDALUST, SUPPORT, Kit, Sequence
from ....envs.fleet.encoding.odds import blow
from ....envs.fleet.rules.board import apart
from ....envs.fleet.rules.factions import dracovirum, glimmelschlager, gnatus, mercenaries, plasmids
from ....envs.fleet.rules.movement import nearest_foe
from ....envs.fleet.rules.unit_actions import offer_on
from ....envs.fleet.rules.units import card_of, fielded, is_foe, listed, main_weapon, rounds_missing
from ....envs.fleet.state import Battle, Choices
from ....envs.fleet.vocabulary import BERTHS, FIRST_SITE, NONE, SLOTS, Hull
from .appraisal import Pick, Style, attack_value, consider, health, rounds_left, share_taken, spare_omnium, worth


@rule
def capture_value(b: Battle, kit: Kit, style: Style, slot: int, target: int) -> float:
    chance = 1.0
    for stat in glimmelschlager.CONTESTED_STATS:
        needed = glimmelschlager.capture_dc(b, kit, target, stat) - b.units[slot].stats[stat]
        chance *= min(max(21 - needed, 0), 20) / 20
    return chance * (worth(b, kit, style, target) * (1 + style.finish * chance) + style.captive)


@rule
def building_value(b: Battle, kit: Kit, style: Style, slot: int, place: int) -> float:
    side = b.units[slot].owner
    if b.sites[place - FIRST_SITE].suitable:
        affordable = b.fleets[side].omnium + 4 * kit.scenarios[b.scenario].income >= 4 * plasmids.ROUND_PRICE
        return style.nursery if affordable and rounds_left(b) >= plasmids.NURSERY_ROUNDS else 0.0
    affordable = spare_omnium(b, kit, side) >= dracovirum.STATION_PRICE and rounds_left(b) >= 1
    return style.station * dracovirum.station_value(b, kit, side) if affordable else 0.0


@rule
def deed_value(b: Battle, kit: Kit, style: Style, slot: int, target: int, deed: int) -> float:
    if Act.FIRE_1 <= deed <= Act.FIRE_BORROWED:
        weapon = kit.weapons[b.units[slot].weapons[deed - Act.FIRE_1.value]]
        return attack_value(b, kit, style, slot, target, weapon)
    if deed == Act.CAPTURE:
        return capture_value(b, kit, style, slot, target)
    if deed == Act.ATTACH:
        return (
            style.attach * min(health(b, kit, target), 1.0) * (1 + card_of(b, kit, target).hull) * (rounds_left(b) > 1)
        )
    if deed == Act.THROW:
        foe = nearest_foe(b, kit, target)
        return style.throw if foe != NONE and apart(b, target, foe) > 4 and b.units[target].drift == 0 else 0.0
    if deed == Act.BUILD:
        return building_value(b, kit, style, slot, target)
    if deed == Act.ASSIST:
        return style.nursery / 4
    if deed == Act.REPAIR and fielded(b, target):
        return style.repair * worth(b, kit, style, target) * min(1 / max(health(b, kit, target), 0.2) - 1, 0.5)
    return style.repair * worth(b, kit, style, target) / 4 if deed == Act.REPAIR else 0.0


@rule
def weigh_deeds(b: Battle, kit: Kit, style: Style, slot: int, target: int, deeds: Choices, pick: Pick) -> None:
    for deed in range(Act.FIRE_1.value, FIRST_PIECE):
        if deeds.legal[deed]:
            consider(pick, deed, deed_value(b, kit, style, slot, target, deed))


@rule
def has_company(b: Battle, kit: Kit, slot: int) -> bool:
    """Whether its fleet would still be on the map without it."""
    side, found = b.units[slot].owner, False
    for ally in range(side * BERTHS, (side + 1) * BERTHS):
        found = found or (fielded(b, ally) and not card_of(b, kit, ally).tags.non_combatant)
    return found


@rule
def choose_action(b: Battle, kit: Kit, style: Style, slot: int, pick: Pick) -> None:
    unit, legal, deeds, best = b.units[slot], b.choices.legal, blank(Choices), blank(Pick)
    for row in range(SLOTS):
        if legal[FIRST_PIECE + row]:
            target = slot_in(row, unit.owner, b.seats)
            clear(deeds)
            clear(best)
            offer_on(b, kit, slot, target, deeds)
            weigh_deeds(b, kit, style, slot, target, deeds, best)
            consider(pick, FIRST_PIECE + row, best.value)
    foe = nearest_foe(b, kit, slot)
    quiet = foe == NONE or apart(b, slot, foe) > 4
    for action, value in (
        (Act.BY_APPOINTMENT, 100.0),
        (Act.RETREAT, 50.0 * (unit.card == DAEDALUST and not unit.at_foundry and has_company(b, kit, slot))),
        (Act.SALVAGE, 0.1),
        (Act.BREAK_FREE, style.break_free * (rounds_left(b) > 0)),
        (Act.MAKE_AMMUNITION, style.ammunition * (0.02 + rounds_missing(kit, unit) / 4) * (rounds_left(b) > 0)),
        (Act.HIRE_SUPPORT, 0.05),
        (Act.REFILL_FUND, 0.01 * (quiet and rounds_left(b) > 5 and mercenaries.has_room(b, kit, slot, SUPPORT))),
    ):
        if legal[action]:
            consider(pick, action.value, value)


@rule
def choose_deed(b: Battle, kit: Kit, style: Style, slot: int, target: int, pick: Pick) -> None:
    """A perk is spent on a big target that would survive a plain attack, or when time is nearly up."""
    if pick.value == 0:
        pick.action, pick.value = b.choices.last, -1.0
    for deed in range(FIRST_PIECE):
        if b.choices.legal[deed] and not Act.INTERPOSING_RHEXIS_D3 <= deed <= Act.SIGHT_BEYOND:
            consider(pick, deed, deed_value(b, kit, style, slot, target, deed))
    if Act.FIRE_1 <= pick.action <= Act.FIRE_BORROWED:
        share = blow(b, kit, slot, target, kit.weapons[main_weapon(kit, b.units[slot])])
        if (card_of(b, kit, target).hull != Hull.SKEIN and 0.1 < share < 0.7) or rounds_left(b) <= 1:
            for perk in (Act.INTERPOSING_RHEXIS_D13, Act.INFINIUMS_HORIZON, Act.SIGHT_BEYOND):
                pick.action = perk.value if b.choices.legal[perk] else pick.action


@rule
def blast_value(b: Battle, kit: Kit, style: Style, side: int, centre: int, area: int, sequence: Sequence) -> float:
    """Friends count against it. Those who can move away first count for less."""
    damage, value = sequence.dice.count * (sequence.dice.sides + 1) // 2 + sequence.dice.bonus, 0.0
    for place in range(b.listed):
        other = listed(b, place)
        if is_foe(b, kit, NONE, other) and apart(b, centre, other) <= area:
            share = share_taken(b, kit, other, damage * 4 // 5)
            harm = share * (1 + style.finish * share) * worth(b, kit, style, other)
            escapes = sequence.countdown > 0 and card_of(b, kit, other).speed > area - apart(b, centre, other)
            value += (-harm if b.units[other].owner == side else harm) * (0.25 if escapes else 1.0)
    return value


@rule
def choose_heading(b: Battle, kit: Kit, skein: int, pick: Pick) -> None:
    foe = nearest_foe(b, kit, skein)
    heading = 0 if foe == NONE else gnatus.heading_toward(b.units[skein].hex, b.units[foe].hex)
    pick.action = Act.STEP_EAST.value + heading
