"""A unit's action.

Most take two questions: ACT names a piece, and DEED picks the unit action to take on it, such as firing.
One that needs no piece, such as retreating, is an answer to ACT.
"""

from ...core import EVERYONE, blank, clear, pop_task, report, rule
from ..actions import Act, is_attack_perk, is_shot
from ..components.kit import ARMS, ASSAULT, DAEDALUST, SUPPORT, Kit
from ..state import Battle, Choices
from ..vocabulary import (
    FIRST_SITE,
    NONE,
    Damage,
    Faction,
    Feat,
    Stat,
    Status,
    Verb,
    is_fleet_slot,
    is_site,
)
from .agenda import allow, allow_number, allow_piece, note, push_for
from .board import apart, in_deployment_area
from .combat import fire
from .dice import RHEXIS_DICE
from .factions import dracovirum, funds, glimmelschlager, gnatus, mems, mercenaries, plasmids
from .perks import has_perk, leave_with_passenger, raise_shell, spend_perk, waiting_vip
from .units import (
    card_of,
    fielded,
    is_foe,
    is_on_the_map,
    is_ready,
    listed,
    needs_repair,
    piece_at,
    piece_count,
    repair,
    rounds_missing,
)
from .wrecks import begin_salvage, has_wreck_beside, raise_wreck, restoration_price

REPAIR_REACH = 2


@rule
def may_repair(b: Battle, kit: Kit, slot: int, target: int) -> bool:
    """Whether the unit may repair an ally or restore its wreck (R32).

    A stranded unit repairs only itself (R36), but may restore its Command unit (G32).
    """
    unit, other = b.units[slot], b.units[target]
    fleet = b.fleets[unit.owner]
    if not card_of(b, kit, slot).tags.repair or other.owner != unit.owner or unit.pips < kit.house.repair_pips:
        return False
    if apart(b, slot, target) > REPAIR_REACH:
        return False
    if other.status == Status.WRECKED:
        return (target == fleet.command or not fleet.stranded) and fleet.omnium >= restoration_price(b, kit, target)
    return (target == slot or not fleet.stranded) and fielded(b, target) and needs_repair(kit, other)


@rule
def allow_unit_actions(b: Battle, kit: Kit, slot: int, target: int, choices: Choices) -> None:
    """Allow in `choices` every unit action that the unit could take on one piece."""
    unit, gap = b.units[slot], apart(b, slot, target)
    if is_foe(b, kit, unit.owner, target):
        for arm in range(ARMS + 1):
            if is_ready(kit, unit, arm) and gap <= kit.weapons[unit.weapons[arm]].reach:
                allow_number(choices, Act.FIRE_1.value + arm)
        if gap == 1:
            allow(choices, Act.CAPTURE, glimmelschlager.may_capture(b, kit, slot, target))
            allow(choices, Act.ATTACH, gnatus.is_loose_skein(b, kit, slot))
    elif gap <= REPAIR_REACH:
        allow(choices, Act.REPAIR, may_repair(b, kit, slot, target))
        if gap == 1 and is_site(target):
            may_build = dracovirum.may_build_station(b, kit, slot, target)
            allow(choices, Act.BUILD, may_build or plasmids.may_build_nursery(b, kit, slot, target))
            allow(choices, Act.ASSIST, plasmids.may_assist(b, kit, slot, target))
        elif gap == 1 and fielded(b, target) and card_of(b, kit, slot).throw > 0:
            allow(choices, Act.THROW, gnatus.is_loose_skein(b, kit, target))


@rule
def may_make_ammunition(b: Battle, kit: Kit, slot: int) -> bool:
    """Whether making ammunition would supply anyone: the unit itself, or allies that it could share with (R67)."""
    unit = b.units[slot]
    if not mems.has_daedalust(kit, unit.card):
        return False
    shares = (unit.made_ammunition or b.phase == Verb.MOVEMENT) and not b.fleets[unit.owner].stranded
    for place in range(b.listed):
        ally = listed(b, place)
        supplied = b.units[ally].owner == unit.owner and apart(b, slot, ally) <= mems.SUPPLY_REACH
        useful = ally == slot or shares
        if fielded(b, ally) and supplied and useful and rounds_missing(kit, b.units[ally]) > 0:
            return True
    return False


@rule
def offer_at_any_time(b: Battle, kit: Kit, slot: int) -> None:
    """Offer what a unit may do either as its move begins or as its action."""
    side = b.units[slot].owner
    allow(b.choices, Act.IMPENETRABLE_SHELL, has_perk(b, slot, Stat.ANT))
    allow(b.choices, Act.MAKE_AMMUNITION, may_make_ammunition(b, kit, slot))
    allow(b.choices, Act.LET_GO, b.units[slot].drift > 0 or b.units[slot].attached_to != NONE)
    if has_perk(b, slot, Stat.REP) and not b.fleets[side].appointment:
        allow(b.choices, Act.BY_APPOINTMENT, waiting_vip(b, side) != NONE)


@rule
def use_freely(b: Battle, slot: int, action: int) -> bool:
    """Carry out `action` if it costs the unit neither its move nor its action, and return whether it did."""
    unit = b.units[slot]
    if action == Act.IMPENETRABLE_SHELL:
        raise_shell(b, slot)
    elif action == Act.BY_APPOINTMENT:
        spend_perk(b, slot, Stat.REP)
        b.fleets[unit.owner].appointment = True
    elif action == Act.LET_GO:
        unit.drift, unit.attached_to = 0, NONE
    else:
        return False
    return True


@rule
def card_hired_by(action: int) -> int:
    return ASSAULT + action - Act.HIRE_ASSAULT.value


@rule
def offer_hires(b: Battle, kit: Kit, slot: int) -> None:
    for card in range(ASSAULT, SUPPORT + 1):
        if mercenaries.may_hire(b, kit, slot, card):
            allow_number(b.choices, Act.HIRE_ASSAULT.value + card - ASSAULT)


@rule
def offer_action(b: Battle, kit: Kit, slot: int) -> None:
    """Offer each piece that the unit could act on, and the actions that need no piece."""
    card, on_target = card_of(b, kit, slot), blank(Choices)
    for place in range(piece_count(b)):
        target = piece_at(b, place)
        on_target.last = NONE
        if is_on_the_map(b, target):
            allow_unit_actions(b, kit, slot, target, on_target)
        if on_target.last != NONE:
            allow_piece(b, target)
    allow(b.choices, Act.DONE, True)
    if not is_fleet_slot(slot):
        return
    offer_at_any_time(b, kit, slot)
    allow(b.choices, Act.RETREAT, b.fleets[b.units[slot].owner].command != NONE and in_deployment_area(b, slot))
    allow(b.choices, Act.SALVAGE, card.tags.salvage != 0 and has_wreck_beside(b, b.units[slot].hex))
    allow(b.choices, Act.BREAK_FREE, gnatus.is_gripped(b, slot))
    if card.family == Faction.GLIMMELSCHLAGER:
        offer_hires(b, kit, slot)
        allow(b.choices, Act.REFILL_FUND, funds.may_refill_fund(b, kit, slot))


@rule
def take_action(b: Battle, kit: Kit, slot: int, action: int, target: int) -> None:
    if use_freely(b, slot, action):
        return
    pop_task(b)
    if target != NONE:
        clear(b.attack)
        push_for(b, Verb.DEED, slot, target, 0)
    elif action == Act.RETREAT:
        if b.units[slot].card == DAEDALUST:
            note(b, Feat.DAEDALUST_RETREATED)
        leave_with_passenger(b, slot, Status.RETREATED)
    elif action == Act.SALVAGE:
        begin_salvage(b, kit, slot)
    elif action == Act.BREAK_FREE:
        gnatus.try_to_break_free(b, kit, slot)
    elif action == Act.MAKE_AMMUNITION:
        mems.make_ammunition(b, kit, slot)
    elif action == Act.REFILL_FUND:
        funds.refill_fund(b, kit, slot)
    elif action != Act.DONE:
        mercenaries.hire(b, kit, slot, card_hired_by(action))


@rule
def is_declared(b: Battle) -> bool:
    """Whether a perk has been spent on the attack in progress, which must then be made."""
    return b.attack.rhexis_die > 0 or b.attack.extra_die != 0 or b.attack.critical != 0


@rule
def offer_on_target(b: Battle, kit: Kit, slot: int, target: int) -> None:
    """Offer the unit actions, and the perks that are declared before a weapon is named (R14 to R16).

    Once a perk is declared, only the weapons that it works with are left.
    """
    possible = blank(Choices) if is_declared(b) else b.choices
    allow_unit_actions(b, kit, slot, target, possible)
    can_fire = can_fire_via = False
    for arm in range(ARMS + 1):
        if possible.legal[Act.FIRE_1.value + arm]:
            is_via = kit.weapons[b.units[slot].weapons[arm]].kind == Damage.VIA
            can_fire, can_fire_via = True, can_fire_via or is_via
            if is_via or b.attack.rhexis_die == 0:
                allow_number(b.choices, Act.FIRE_1.value + arm)
    allow(b.choices, Act.INFINIUMS_HORIZON, can_fire and has_perk(b, slot, Stat.MIG))
    allow(b.choices, Act.SIGHT_BEYOND, can_fire and has_perk(b, slot, Stat.PER))
    if can_fire_via and has_perk(b, slot, Stat.INT):
        for die in range(len(RHEXIS_DICE)):
            allow_number(b.choices, Act.INTERPOSING_RHEXIS_D3.value + die)


@rule
def declare(b: Battle, slot: int, action: int) -> None:
    if action == Act.INFINIUMS_HORIZON:
        b.attack.extra_die, stat = True, Stat.MIG
    elif action == Act.SIGHT_BEYOND:
        b.attack.critical, stat = True, Stat.PER
    else:
        b.attack.rhexis_die, stat = RHEXIS_DICE[action - Act.INTERPOSING_RHEXIS_D3.value], Stat.INT
    spend_perk(b, slot, stat)


@rule
def retry(b: Battle, kit: Kit, slot: int, target: int, action: int) -> None:
    """Cancel the failed rolls of a unit action, and make them again (R19)."""
    spend_perk(b, slot, Stat.VET)
    if action == Act.CAPTURE:
        glimmelschlager.roll_capture(b, kit, slot, target)
    elif action == Act.BREAK_FREE:
        gnatus.try_to_break_free(b, kit, slot)
    else:
        push_for(b, Verb.STRIKE, slot, target, 0)


@rule
def act_on_target(b: Battle, kit: Kit, slot: int, target: int, action: int) -> None:
    """Carry out a unit action. Declaring a perk leaves the question open."""
    if is_attack_perk(action):
        declare(b, slot, action)
        return
    pop_task(b)
    if is_shot(action):
        fire(b, kit, slot, target, action - Act.FIRE_1.value)
    elif action == Act.CAPTURE:
        glimmelschlager.try_capture(b, kit, slot, target)
    elif action == Act.ATTACH:
        gnatus.try_attach(b, kit, slot, target)
    elif action == Act.THROW:
        push_for(b, Verb.AIM, slot, target, 0)
    elif action == Act.ASSIST:
        b.sites[target - FIRST_SITE].assisted = True
    elif action == Act.BUILD and b.sites[target - FIRST_SITE].suitable:
        b.sites[target - FIRST_SITE].builder = slot
    elif action == Act.BUILD:
        dracovirum.begin_station(b, slot, target)
    elif action == Act.REPAIR:
        b.units[slot].pips -= kit.house.repair_pips
        if fielded(b, target):
            repair(kit, b.units[target])
            report(EVERYONE, "{:piece} is repaired to {:vitae}.", target, b.units[target])
        else:
            b.fleets[b.units[slot].owner].omnium -= restoration_price(b, kit, target)
            raise_wreck(b, kit, target)
