"""The Glimmelschlager Syndicate: Targets of Opportunity, capture, and a captive's escape."""

from ....core import EVERYONE, below, report, roll, rule
from ...actions import Act
from ...components.kit import STATION, Card, Kit
from ...state import MERCENARIES, Battle, Unit
from ...vocabulary import (
    NONE,
    Faction,
    Feat,
    Service,
    Stat,
    Status,
    Verb,
    berths_of,
    is_fleet_slot,
)
from ..agenda import note, push, push_for
from ..board import apart, deploy, nearest_free
from ..dice import check, dc_against
from ..perks import may_retry, push_harm
from ..units import card_of, fielded, full_vitae, is_command_unit, is_ejected, vitae
from ..wrecks import complete_cycle, leave_wreck
from .mems import has_daedalust
from .mercenaries import discharge, enlist, member

OPPORTUNITY, AMBUSH, EASY_CAPTURE = 2, 5, 5  # R91, R92
LAST_DEPLOYMENT = 6  # R93
NARGHILE_REACH = 10  # R98
CAPTURE_DC, ESCAPE_DC = 22, 20  # R100, R124
CONTESTED_STATS = (Stat.MIG.value, Stat.INT.value, Stat.SYS.value)
BOUNTY = (100, 500, 1000)  # R103, by hull
ROUNDS_BEFORE_ESCAPE, ESCAPE_PRICE = 5, 50  # R123


@rule
def is_opportunity(card: Card) -> bool:
    return card.tags.cargo != 0 or card.tags.science != 0 or card.tags.salvage != 0


@rule
def opportunity_bonus(attacker: Card, target: Card) -> int:
    if attacker.family != Faction.GLIMMELSCHLAGER or not is_opportunity(target):
        return 0
    return AMBUSH if attacker.tags.ambush else OPPORTUNITY


@rule
def has_narghile(b: Battle, kit: Kit, side: int, target: int) -> bool:
    """Whether the side has an unjammed Narghile (R122) that reaches `target` (R98), or any at all with NONE."""
    for slot in berths_of(side):
        tags = card_of(b, kit, slot).tags
        intact = fielded(b, slot) and tags.narghile and b.units[slot].jammed == 0
        if intact and (target == NONE or not tags.command or apart(b, slot, target) <= NARGHILE_REACH):
            return True
    return False


@rule
def is_weakened(kit: Kit, unit: Unit) -> bool:
    """Whether the unit can be captured: it is at half its Vitae or less (R97)."""
    return 2 * vitae(unit) <= full_vitae(kit, unit)


@rule
def can_capture_now(b: Battle, kit: Kit, slot: int) -> bool:
    """Whether the unit has the tag, a charge and no cooldown (R99), and room in its pool for two captives."""
    unit = b.units[slot]
    ready = card_of(b, kit, slot).tags.capture != 0 and unit.capture_cooldown == 0 and unit.capture_charges > 0
    return ready and is_fleet_slot(slot) and b.fleets[unit.owner].mercenary_count + 2 <= MERCENARIES


@rule
def may_capture(b: Battle, kit: Kit, slot: int, target: int) -> bool:
    """Whether the unit may try to capture an adjacent foe."""
    side, prey = b.units[slot].owner, b.units[target]
    if not can_capture_now(b, kit, slot) or (card_of(b, kit, target).tags.structure and prey.card != STATION):
        return False
    return is_weakened(kit, prey) and prey.capture_tried[side] != b.rounds and has_narghile(b, kit, side, target)


@rule
def capture_dc(b: Battle, kit: Kit, target: int, stat: int) -> int:
    return dc_against(b, target, stat, CAPTURE_DC) - (EASY_CAPTURE if is_opportunity(card_of(b, kit, target)) else 0)


@rule
def try_capture(b: Battle, kit: Kit, slot: int, target: int) -> None:
    """Roll MIG, INT and SYS, which must all pass (R100). A fleet gets one try at a target each round (R101)."""
    unit = b.units[slot]
    unit.capture_cooldown, unit.capture_charges = kit.house.capture_cooldown + 1, unit.capture_charges - 1
    b.units[target].capture_tried[unit.owner] = b.rounds
    roll_capture(b, kit, slot, target)


@rule
def roll_capture(b: Battle, kit: Kit, slot: int, target: int) -> None:
    report(EVERYONE, "{:unit} tries to capture {:unit}, and must pass three checks.", (b, slot), (b, target))
    passed = 0
    for stat in CONTESTED_STATS:
        if check(b, kit, slot, stat, capture_dc(b, kit, target, stat)):
            passed += 1
    if passed == len(CONTESTED_STATS):
        push_harm(b, Verb.SEIZE, slot, target, 0)
        if has_daedalust(kit, b.units[target].card):
            push_for(b, Verb.SCUTTLE, target, slot, 0)
    else:
        report(EVERYONE, "{:piece} fails to capture {:piece}.", slot, target)
        if may_retry(b, kit, slot):
            push_for(b, Verb.RETRY, slot, target, Act.CAPTURE.value)


@rule
def conscript(b: Battle, kit: Kit, side: int, slot: int) -> None:
    """Make a mercenary of a unit that has left the map, with its values frozen (R102), and pay the bounty (R103)."""
    unit, card, fleet = b.units[slot], card_of(b, kit, slot), b.fleets[side]
    mercenary = enlist(b, side, unit.card, Service.CAPTIVE)
    mercenary.hp, mercenary.armor, mercenary.shields = unit.hp, unit.armor + unit.bulwark, unit.shields
    unit.status = Status.LOST
    if slot != b.fleets[unit.owner].command or is_command_unit(b, kit, slot):
        unit.captor = side  # a Command unit's Daedalust still names the side that destroyed that unit
    if is_fleet_slot(slot):
        unit.status, mercenary.slot = Status.CAPTIVE, slot
    fleet.omnium += BOUNTY[card.hull]
    report(EVERYONE, "{:side} holds {:piece} captive, for a bounty of {} Omnium.", side, slot, BOUNTY[card.hull])
    if is_command_unit(b, kit, slot):
        fleet.raided[unit.owner] = True
    if card.tags.maven:
        fleet.maven_taken[unit.owner] = True
    complete_cycle(b, side, unit.owner)
    push(b, Verb.ASSIGN, side, NONE, NONE, fleet.mercenary_count - 1)
    note(b, Feat.CAPTURE)


@rule
def holder_of(b: Battle, slot: int) -> int:
    """Return the side that holds a captive. Only for a Command unit's Daedalust may that not be its `captor`."""
    for side in range(b.seats):
        for index in range(b.fleets[side].mercenary_count):
            if member(b, side, index).slot == slot and is_ejected(b.units[slot]):
                return side
    return b.units[slot].captor


@rule
def index_of_captive(b: Battle, slot: int) -> int:
    side = b.units[slot].captor
    for index in range(b.fleets[side].mercenary_count):
        if member(b, side, index).slot == slot:
            return index
    return NONE


@rule
def may_escape(b: Battle, kit: Kit, slot: int) -> bool:
    """Whether a captive may pay to try escaping: a Dracovirum engineer, after five rounds (R123)."""
    unit, card = b.units[slot], card_of(b, kit, slot)
    if unit.status != Status.CAPTIVE or card.family != Faction.DRACOVIRUM or not card.tags.engineer:
        return False
    captive = member(b, unit.captor, index_of_captive(b, slot))
    helped = not card.tags.maven
    for ally in berths_of(unit.owner):
        if captive.host != NONE and fielded(b, ally) and card_of(b, kit, ally).tags.boarder:
            helped = helped or (fielded(b, captive.host) and apart(b, ally, captive.host) == 1)
    return helped and captive.held > ROUNDS_BEFORE_ESCAPE and b.fleets[unit.owner].omnium >= ESCAPE_PRICE


@rule
def try_escape(b: Battle, kit: Kit, slot: int) -> None:
    """Roll a 50% chance and three checks (R124). It returns with a third of its Vitae, or as a wreck (R125).

    It appears by its last host or, if that is not on the map, at its captor's home.
    """
    unit, card, index = b.units[slot], card_of(b, kit, slot), index_of_captive(b, slot)
    host, luck = member(b, unit.captor, index).last_host, b.fortune.sides[unit.owner].checks
    near = b.units[host].hex if host != NONE and fielded(b, host) else b.fleets[unit.captor].home
    b.fleets[unit.owner].omnium -= ESCAPE_PRICE
    discharge(b, kit, unit.captor, index)
    note(b, Feat.ESCAPE_TRIED)
    free = below(luck, 2) == 0
    for stat in CONTESTED_STATS:
        if roll(luck, 20) + card.stats[stat] < ESCAPE_DC:
            free = False
    report(EVERYONE, "{:piece} {:passes} its try at escaping.", slot, free)
    if free:
        unit.hp, unit.armor, unit.shields = max(card.hp // 3, 1), card.armor // 3, card.shields // 3
        deploy(b, kit, slot, near)
        note(b, Feat.ESCAPED)
    elif nearest_free(b, near) != NONE:
        unit.status, unit.hex = Status.WRECKED, nearest_free(b, near)
        leave_wreck(b, kit, slot, NONE)
