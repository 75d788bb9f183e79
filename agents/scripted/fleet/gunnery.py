"""What the admiral does with a unit's action, and with a Sequence."""

from ....envs.core import blank, clear, rule
from ....envs.fleet.actions import FIRST_PIECE, Act, is_attack_perk, is_shot, slot_in
from ....envs.fleet.components.kit import DAEDALUST, SUPPORT, Kit, Sequence
from ....envs.fleet.encoding.odds import blow
from ....envs.fleet.rules.board import apart
from ....envs.fleet.rules.factions import dracovirum, glimmelschlager, gnatus, mercenaries, plasmids
from ....envs.fleet.rules.movement import nearest_foe
from ....envs.fleet.rules.unit_actions import allow_unit_actions
from ....envs.fleet.rules.units import card_of, fielded, is_foe, listed, main_weapon, rounds_missing
from ....envs.fleet.state import Battle, Choices
from ....envs.fleet.vocabulary import FIRST_SITE, NONE, SLOTS, Hull, berths_of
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
def unit_action_value(b: Battle, kit: Kit, style: Style, slot: int, target: int, action: int) -> float:
    if is_shot(action):
        weapon = kit.weapons[b.units[slot].weapons[action - Act.FIRE_1.value]]
        return attack_value(b, kit, style, slot, target, weapon)
    if action == Act.CAPTURE:
        return capture_value(b, kit, style, slot, target)
    if action == Act.ATTACH:
        value = style.attach * min(health(b, kit, target), 1.0) * (1 + card_of(b, kit, target).hull)
        return value if rounds_left(b) > 1 else 0.0
    if action == Act.THROW:
        foe = nearest_foe(b, kit, target)
        return style.throw if foe != NONE and apart(b, target, foe) > 4 and b.units[target].drift == 0 else 0.0
    if action == Act.BUILD:
        return building_value(b, kit, style, slot, target)
    if action == Act.ASSIST:
        return style.nursery / 4
    if action == Act.REPAIR and fielded(b, target):
        return style.repair * worth(b, kit, style, target) * min(1 / max(health(b, kit, target), 0.2) - 1, 0.5)
    return style.repair * worth(b, kit, style, target) / 4 if action == Act.REPAIR else 0.0


@rule
def weigh_unit_actions(b: Battle, kit: Kit, style: Style, slot: int, target: int, offered: Choices, pick: Pick) -> None:
    for action in range(Act.FIRE_1.value, FIRST_PIECE):
        if offered.legal[action]:
            consider(pick, action, unit_action_value(b, kit, style, slot, target, action))


@rule
def has_company(b: Battle, kit: Kit, slot: int) -> bool:
    """Whether its fleet has a fighting unit on the map."""
    side, found = b.units[slot].owner, False
    for ally in berths_of(side):
        found = found or (fielded(b, ally) and not card_of(b, kit, ally).tags.non_combatant)
    return found


@rule
def choose_action(b: Battle, kit: Kit, style: Style, slot: int, pick: Pick) -> None:
    unit, legal, offered, best = b.units[slot], b.choices.legal, blank(Choices), blank(Pick)
    for row in range(SLOTS):
        if legal[FIRST_PIECE + row]:
            target = slot_in(row, unit.owner, b.seats)
            clear(offered)
            clear(best)
            allow_unit_actions(b, kit, slot, target, offered)
            weigh_unit_actions(b, kit, style, slot, target, offered, best)
            consider(pick, FIRST_PIECE + row, best.value)
    foe = nearest_foe(b, kit, slot)
    quiet = foe == NONE or apart(b, slot, foe) > 4
    should_flee = unit.card == DAEDALUST and not unit.at_foundry and has_company(b, kit, slot)
    should_refill = quiet and rounds_left(b) > 5 and mercenaries.has_room(b, kit, slot, SUPPORT)
    last_round = rounds_left(b) <= 0
    for action, value in (
        (Act.BY_APPOINTMENT, 100.0),
        (Act.RETREAT, 50.0 if should_flee else 0.0),
        (Act.SALVAGE, 0.1),
        (Act.BREAK_FREE, 0.0 if last_round else style.break_free),
        (Act.MAKE_AMMUNITION, 0.0 if last_round else style.ammunition * (0.02 + rounds_missing(kit, unit) / 4)),
        (Act.HIRE_SUPPORT, 0.05),
        (Act.REFILL_FUND, 0.01 if should_refill else 0.0),
    ):
        if legal[action]:
            consider(pick, action.value, value)


@rule
def choose_unit_action(b: Battle, kit: Kit, style: Style, slot: int, target: int, pick: Pick) -> None:
    """Pick the best unit action. Spend a perk on a big target that would survive a plain attack, or near the end."""
    if pick.value == 0:
        pick.action, pick.value = b.choices.last, -1.0
    for action in range(FIRST_PIECE):
        if b.choices.legal[action] and not is_attack_perk(action):
            consider(pick, action, unit_action_value(b, kit, style, slot, target, action))
    if is_shot(pick.action):
        share = blow(b, kit, slot, target, kit.weapons[main_weapon(kit, b.units[slot])])
        if (card_of(b, kit, target).hull != Hull.SKEIN and 0.1 < share < 0.7) or rounds_left(b) <= 1:
            for perk in (Act.INTERPOSING_RHEXIS_D13, Act.INFINIUMS_HORIZON, Act.SIGHT_BEYOND):
                if b.choices.legal[perk]:
                    pick.action = perk.value


@rule
def blast_value(b: Battle, kit: Kit, style: Style, side: int, centre: int, area: int, sequence: Sequence) -> float:
    """Return the value of a blast on a piece. Friends count against it, and units that can move away count less."""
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
