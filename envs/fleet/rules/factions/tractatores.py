"""The Tractatores: three-round Sequences, and banishment. A Sochair is a weapon that costs a Pip."""

from ....core import EVERYONE, clear, report, roll, rule
from ....core.jit import int64
from ...components.kit import STAGES, Card, Kit, Row
from ...hexes import HEXES, distance
from ...state import Battle, Marker, Task, Unit
from ...vocabulary import NONE, Feat, Stat, Status, Terrain, Verb
from ..agenda import note, push_for
from ..board import deploy, take_off
from ..dice import dc_against
from ..units import card_of, make_whole

STAGE_DICE = (42, 100, 20)  # R81
PERCENTILE_STAGE = 1
LONGEST_COUNTDOWN = 2
# By hull:
SEQUENCE_REACH, SEQUENCE_DR = (7, 8, 9), (7, 12, 20)  # R84
RECALL_FEE, SHORTEST_WAIT = (700, 1200, 1500), (3, 5, 7)  # R90
FOR_SHORTEST_WAIT, FOR_MIDDLE_WAIT = (23, 25, 30), (19, 20, 24)


@rule
def may_plan(kit: Kit, unit: Unit, arm: int) -> bool:
    sequence = kit.cards[unit.card].sequences[arm]
    return sequence != NONE and unit.pips >= kit.sequences[sequence].pips


@rule
def plan(kit: Kit, unit: Unit, arm: int) -> None:
    unit.sequence, unit.stage, unit.rerolled = kit.cards[unit.card].sequences[arm], 1, False
    for stage in range(STAGES):
        unit.rolls[stage] = 0
    unit.pips -= kit.sequences[unit.sequence].pips


@rule
def widening(intellect: int, stage: int) -> int:
    """Return what INT adds to the roll of a stage, counted from 0 (R87, R88)."""
    steps = max((intellect - 10) // 2, 0)
    percent = steps * (3 if intellect > 20 else 2) if stage == PERCENTILE_STAGE else 0
    return percent + min(steps, 1)


@rule
def roll_stage(b: Battle, slot: int) -> None:
    unit = b.units[slot]
    stage = unit.stage - 1
    rolled = roll(b.fortune.sides[unit.owner].tables, STAGE_DICE[stage])
    unit.rolls[stage] = rolled + widening(unit.stats[Stat.INT], stage)
    report(EVERYONE, "{:side}'s {:unit} {:stage}.", unit.owner, (b, slot), (unit, rolled))


@rule
def work_on_sequence(b: Battle, kit: Kit, slot: int) -> None:
    """Roll one stage of the unit's Sequence, in place of its action."""
    unit = b.units[slot]
    clear(b.attack)  # where a perk is declared
    push_for(b, Verb.MARK if unit.stage == STAGES else Verb.PERMUTE, slot, NONE, 0)
    if kit.sequences[unit.sequence].tables[unit.stage - 1].count > 0:
        roll_stage(b, slot)
        if unit.stats[Stat.INT] > 20 and not unit.rerolled:
            push_for(b, Verb.REROLL, slot, NONE, 0)


@rule
def reroll(b: Battle, slot: int) -> None:
    b.units[slot].rerolled = True
    roll_stage(b, slot)
    note(b, Feat.SEQUENCE_REROLLED)


@rule
def row_rolled(kit: Kit, unit: Unit, stage: int) -> Row:
    outcomes, row = kit.sequences[unit.sequence].tables[stage], 0
    while row + 1 < outcomes.count and unit.rolls[stage] >= outcomes.rows[row + 1].lowest:
        row += 1
    return outcomes.rows[row]


@rule
def work_out(b: Battle, kit: Kit, slot: int, marker: Marker) -> None:
    """Fill `marker` with the damage, DC, area and countdown that the unit's three rolls give."""
    unit = b.units[slot]
    sequence = kit.sequences[unit.sequence]
    marker.sequence, marker.damage, marker.dc = unit.sequence, 0, dc_against(b, slot, Stat.INT.value, sequence.dc)
    marker.area, marker.countdown = sequence.area, sequence.countdown
    for stage in range(STAGES):
        row = row_rolled(kit, unit, stage)
        marker.damage, marker.dc = marker.damage + row.damage, marker.dc + row.dc
        marker.area, marker.countdown = marker.area + row.area, marker.countdown + row.countdown
    marker.area, marker.countdown = max(marker.area, 0), min(max(marker.countdown, 0), LONGEST_COUNTDOWN)


@rule
def paint(b: Battle, marker: Marker, change: int) -> None:
    """Put a marker on the hexes of its area with a `change` of 1, or take it off with -1."""
    marker.live = change > 0
    for where in range(HEXES):
        if distance(where, marker.hex) <= marker.area:
            b.marked[where] += change


@rule
def aim_of(b: Battle, task: Task) -> int:
    """Return the hex that a Sequence is being aimed at. It moves out from the caster, step by step."""
    return task.amount or int64(b.units[task.unit].hex)


@rule
def leads_to_a_hex(b: Battle, caster: int, where: int, reach: int) -> bool:
    """Whether a shortest way from the caster's hex to some hex of the map within `reach` passes over `where`."""
    for goal in range(HEXES):
        way = distance(caster, where) + distance(where, goal)
        if b.terrain[goal] != Terrain.VOID and way <= reach and way == distance(caster, goal):
            return True
    return False


@rule
def set_sequence(b: Battle, kit: Kit, slot: int, where: int) -> None:
    """Place the finished Sequence on a hex. It stays there, and frees its caster (R82, G58)."""
    unit = b.units[slot]
    work_out(b, kit, slot, unit.marker)
    unit.marker.hex = where
    if b.attack.extra_die:  # R15
        extra = roll(b.fortune.sides[unit.owner].damage, kit.sequences[unit.sequence].dice.sides)
        unit.marker.damage += extra
        report(EVERYONE, "Infinium's Horizon adds {} damage to the Sequence.", extra)
    paint(b, unit.marker, 1)
    note(b, Feat.SEQUENCE_SET)
    report(EVERYONE, "{:piece} sets {:marker}.", slot, unit.marker)


@rule
def wait_after_banishment(card: Card) -> int:
    """Return the rounds until it may be recalled: by its hull, and up to two more for low MIG and INT (R90)."""
    strength, hull = card.stats[Stat.MIG] + card.stats[Stat.INT], card.hull
    if strength >= FOR_SHORTEST_WAIT[hull]:
        return SHORTEST_WAIT[hull]
    return SHORTEST_WAIT[hull] + (1 if strength >= FOR_MIDDLE_WAIT[hull] else 2)


@rule
def banish(b: Battle, kit: Kit, slot: int) -> None:
    take_off(b, slot, Status.BANISHED)
    b.units[slot].timer = wait_after_banishment(card_of(b, kit, slot))
    note(b, Feat.BANISHED)
    report(EVERYONE, "It can be recalled for a fee after {:rounds}.", b.units[slot].timer)


@rule
def may_recall(b: Battle, kit: Kit, unit: Unit) -> bool:
    fee = RECALL_FEE[kit.cards[unit.card].hull]
    return unit.status == Status.BANISHED and unit.timer == 0 and b.fleets[unit.owner].omnium >= fee


@rule
def recall(b: Battle, kit: Kit, slot: int) -> None:
    unit = b.units[slot]
    b.fleets[unit.owner].omnium -= RECALL_FEE[card_of(b, kit, slot).hull]
    make_whole(kit, unit)
    deploy(b, kit, slot, b.fleets[unit.owner].home)
    note(b, Feat.RECALLED)
