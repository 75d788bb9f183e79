"""The observation's layout: a row for each piece, the situation, and then `details`, all else that is on the table.

A piece and the situation each have two halves, between which an extension's fields come.
"""

from typing import Annotated

from ...core import Bounds, ByteFeatures
from ..actions import FIRST_PIECE, PIECE_NAMES
from ..components.kit import ARMS, STAGES
from ..hexes import DIRECTIONS, HEXES
from ..state import MERCENARIES
from ..vocabulary import (
    DAMAGE_TYPES,
    FACTIONS,
    HULLS,
    LATER_QUESTIONS,
    MAX_PLAYERS,
    QUESTIONS,
    SIDES,
    SITES,
    STATS,
    Landmark,
)

FEW, SOME, MANY, PERCENT = Bounds(0, 4), Bounds(0, 10), Bounds(0, 30), Bounds(0, 100)
COUNT, OFFSET, SIGNED = Bounds(0, 127), Bounds(-15, 15), Bounds(-127, 127)


class PieceBasics(ByteFeatures):
    """Distances and odds are from the subject: the unit that the question is about, or else our Command unit."""

    ours: Annotated[bool, "A unit of ours"]
    foe: Annotated[bool, "Any other unit"]
    site: Annotated[bool, "A site, built on or not"]
    subject: Annotated[bool, "The unit that the question is about"]
    other_party: Annotated[bool, "Its target, or its attacker"]
    legal: Annotated[bool, "We may name it now"]
    hull: Annotated[list[bool], HULLS, "Skein, Dreadnought or Colossus"]
    landmark: Annotated[list[bool], len(Landmark), "Objective, Rhexis, star, foundry, clue or orbital body"]
    command: Annotated[bool, "A Command unit"]
    non_combatant: Annotated[bool, "It holds no objective"]
    wrecked: Annotated[bool, "A wreck that could be restored"]
    away: Annotated[bool, "Waiting, in reserve, banished or captive"]
    idle: Annotated[bool, "Shut down, delayed or jammed; a site that is being built on"]
    favoured: Annotated[bool, "A Target of Opportunity; a star that suits the subject or a Nursery"]
    weakened: Annotated[bool, "At half its Vitae or less"]
    attached: Annotated[bool, "Attached or thrown"]
    in_peril: Annotated[bool, "On a hazard, or under a Sequence's marker"]
    still_to_go: Annotated[bool, "Its turn in this phase is still to come"]
    in_range: Annotated[bool, "The subject's main weapon reaches it"]
    threatens: Annotated[bool, "Its main weapon reaches the subject"]
    east: Annotated[int, OFFSET, "Hexes east of the subject"]
    south: Annotated[int, OFFSET, "Rows south of the subject"]
    distance: Annotated[int, Bounds(0, 15), "Hexes from the subject"]
    shortfall: Annotated[int, Bounds(-6, 6), "Hexes by which the subject's move leaves it out of range, or not beside"]
    centrality: Annotated[int, SOME, "Hexes from the centre"]
    nearest: Annotated[list[int], 3, Bounds(0, 15), "Hexes from it to another unit of ours, a foe, an open objective"]
    covered_by: Annotated[list[int], 2, FEW, "Units that have it in their main weapon's range: ours, and foes"]
    health: Annotated[int, PERCENT, "Percent of its Vitae"]
    toughness: Annotated[int, PERCENT, "Damage needed to bring it down, in 20s"]
    firepower: Annotated[int, PERCENT, "Its main weapon's average damage, in 5s"]
    reach: Annotated[int, SOME, "Its main weapon's range"]
    speed: Annotated[int, SOME, "Hexes a move"]
    dr: Annotated[int, MANY, "Its DR against the subject's main weapon"]
    hit_chance: Annotated[int, PERCENT, "Percent for the subject's attacks to hit it"]
    blow: Annotated[int, PERCENT, "Percent of its Vitae that the subject's main weapon takes on average"]
    prize: Annotated[int, SOME, "The Percentage for destroying or completing it, before any doubling"]
    timer: Annotated[int, SOME, "Rounds of a banishment, a Daedalust's timer or a site's building work"]
    stage: Annotated[int, FEW, "The round of its Sequence"]
    pips: Annotated[int, SOME, "Its Pips"]
    spent_ammunition: Annotated[int, SOME, "What a Reload would bring"]
    perks: Annotated[int, FEW, "Perks that it can still use"]
    mercenaries: Annotated[int, SOME, "Mercenaries aboard"]
    progress: Annotated[list[int], 2, FEW, "An objective: rounds held by us, and by the best rival"]
    guards: Annotated[list[int], 2, FEW, "A site: fighting units beside it, ours and others'"]


class PieceExtras(ByteFeatures):
    to_hold: Annotated[list[int], 2, SOME, "An open objective: rounds that we still need, and the nearest rival"]
    owner_lead: Annotated[int, OFFSET, "Its owner's Percentage less ours"]
    later: Annotated[int, OFFSET, "Places after the subject in the turn order"]
    fuse: Annotated[int, FEW, "Rounds, counting this one, until a Sequence strikes its hex"]
    second_firepower: Annotated[int, PERCENT, "Its next best weapon's average damage, in 5s"]
    second_reach: Annotated[int, SOME, "That weapon's range"]
    cooling: Annotated[int, FEW, "Rounds until all its weapons are off cooldown"]


class Piece(PieceExtras, PieceBasics):
    pass


class FleetSeen(ByteFeatures):
    faction: Annotated[list[bool], FACTIONS, "Its faction, in the order of the docs"]
    percent: Annotated[int, MANY, "Its Victory Percentage"]
    omnium: Annotated[int, PERCENT, "Its treasury, in 50s"]
    paid: Annotated[int, SOME, "Rounds of upkeep paid in a row"]
    unpaid: Annotated[int, Bounds(0, 14), "Rounds of upkeep missed in a row"]
    stranded: Annotated[bool, "Its Command unit is out of action"]
    story_lost: Annotated[bool, "It has lost its Command unit at some time"]
    reserves: Annotated[int, SOME, "Mercenaries in its Ragoût Gras"]


class SituationBasics(ByteFeatures):
    pieces: Annotated[list[Piece], len(PIECE_NAMES)]
    fleets: Annotated[list[FleetSeen], MAX_PLAYERS]
    our_move: Annotated[bool, "We are the seat to act"]
    question: Annotated[list[bool], QUESTIONS, "What is being asked, in the order of the docs"]
    open_actions: Annotated[list[bool], FIRST_PIECE, "The fixed actions that the seat to act may take"]
    rounds: Annotated[int, MANY, "This round's number"]
    rounds_left: Annotated[int, MANY, "Rounds after this one, at most"]
    lead: Annotated[int, Bounds(-15, 15), "Our Percentage less the best rival's"]
    moves: Annotated[int, SOME, "Hexes that the subject may still move"]
    perils: Annotated[
        list[bool], DIRECTIONS, "A hazard or a marker on each hex beside the subject, clockwise from east"
    ]
    from_home: Annotated[int, Bounds(0, 15), "Hexes from the subject to its fleet's home"]
    stats: Annotated[list[int], STATS, MANY, "The subject's stats"]
    has_boon: Annotated[bool, "The subject has met its Rëmleit"]
    is_daedalust: Annotated[bool, "The subject is an ejected Daedalust"]
    fund: Annotated[int, SOME, "The subject's local fund, in 25s"]
    blows: Annotated[list[int], ARMS + 1, PERCENT, "`blow` on the other party, for each weapon that is ready"]
    harm: Annotated[int, PERCENT, "The damage that may be shrugged off, in percent of the subject's Vitae"]
    rolls: Annotated[list[int], STAGES, PERCENT, "The subject's Sequence rolls so far, in percent of each die"]
    mercenary_hull: Annotated[list[bool], HULLS, "The mercenary in question: Skein, Dreadnought or Command"]
    mercenary_hosted: Annotated[bool, "It has a host"]


class SituationExtras(ByteFeatures):
    later_question: Annotated[list[bool], LATER_QUESTIONS, "Which wreck, what support, or whether to roll again"]
    rivals: Annotated[int, FEW, "Other seats"]
    rounds_to_hold: Annotated[int, SOME, "Rounds that complete an objective"]
    hex: Annotated[list[int], 2, OFFSET, "Hexes east and south of the subject: the wreck offered, or the aim"]
    wreck: Annotated[int, PERCENT, "The salvage of the wreck offered, in 25s"]
    nearest_wreck: Annotated[int, Bounds(0, 15), "Hexes from the subject to a wreck; 15 if there is none"]
    nearest_marker: Annotated[int, Bounds(0, 15), "Hexes from the subject to a Sequence's area; likewise"]


class Blast(ByteFeatures):
    sequence: Annotated[int, COUNT, "Its Sequence's number from 1, or 0 if there is no marker"]
    hex: Annotated[list[int], 2, OFFSET, "Its q and r"]
    area: Annotated[int, COUNT, "Its radius"]
    countdown: Annotated[int, FEW, "Rounds after this one until it strikes"]
    damage: Annotated[int, SIGNED, "Its damage bonus, in 5s"]
    dc: Annotated[int, SIGNED, "Its DC"]


class Arm(ByteFeatures):
    firepower: Annotated[int, COUNT, "Average damage, in 5s"]
    reach: Annotated[int, COUNT, "Range"]
    cooldown: Annotated[int, COUNT, "Rounds of cooldown"]
    ammunition: Annotated[int, COUNT, "Ammunition"]


class UnitDetails(ByteFeatures):
    card: Annotated[int, COUNT, "Its card's number from 1"]
    status: Annotated[int, COUNT, "In the order of `Status`"]
    owner: Annotated[int, COUNT, "Its side from 1: ours, then clockwise, and 5 for the strangers"]
    hex: Annotated[list[int], 2, OFFSET, "Its q and r"]
    turn: Annotated[int, COUNT, "Its place in the turn order, from 1"]
    vitae: Annotated[list[int], 3, COUNT, "Shields, Armor and HP, in 10s"]
    pips: Annotated[int, COUNT, "Pips"]
    stats: Annotated[list[int], STATS, COUNT, "Its stats"]
    perks: Annotated[list[bool], STATS, "The perks that it can use, by stat"]
    dr: Annotated[list[int], DAMAGE_TYPES, COUNT, "DR, by type of damage"]
    weapons: Annotated[list[Arm], ARMS + 1]
    timers: Annotated[list[int], 6, COUNT, "Rounds: `timer`, delayed, burning, jammed, capture cooldown, upgrading"]
    marks: Annotated[list[int], 5, SIGNED, "Upkeep modifier, misses, scars, upgrades, and fury in 5s"]
    notes: Annotated[list[bool], 4, "Made ammunition, met its Rëmleit, at a foundry, rerolled"]
    sequence: Annotated[list[int], 1 + STAGES, COUNT, "The number from 1 of its Sequence in progress, and its rolls"]
    partners: Annotated[list[int], 2, COUNT, "The rows from 1 of its passenger, and of what it is attached to"]
    drift: Annotated[list[int], 2, COUNT, "Hexes a round that it flies, and its heading"]
    grudges: Annotated[list[int], SIDES, COUNT, "Against each side"]
    captor: Annotated[int, COUNT, "The side that holds it or, for a Command unit, defeated it"]
    stores: Annotated[list[int], 2, COUNT, "Capture charges, and its fund in 5s"]
    marker: Blast


class SiteDetails(ByteFeatures):
    hex: Annotated[list[int], 2, OFFSET, "Its q and r"]
    terms: Annotated[list[int], 3, COUNT, "Its value, its extent, and its aspect from 1"]
    progress: Annotated[list[int], SIDES, COUNT, "Rounds held, by side"]
    settled_by: Annotated[int, COUNT, "The side that completed it"]
    builder: Annotated[int, COUNT, "The row from 1 of the unit building on it"]
    notes: Annotated[list[bool], 4, "Suitable, assisted, made during the battle, explored"]


class Hand(ByteFeatures):
    card: Annotated[int, COUNT, "A mercenary's card's number from 1"]
    service: Annotated[int, FEW, "Hired, captive or facsimile"]
    rows: Annotated[list[int], 3, COUNT, "The rows from 1 of the unit that it was, its host and its post"]
    timers: Annotated[list[int], 3, COUNT, "Rounds: until it arrives, that it is busy, and that it has been held"]


class FleetDetails(ByteFeatures):
    asked: Annotated[bool, "The question is its own"]
    home: Annotated[list[int], 2, OFFSET, "Its q and r"]
    command: Annotated[int, COUNT, "The row from 1 of its Command unit"]
    omnium: Annotated[list[int], 2, COUNT, "Its treasury in hundreds, and the rest"]
    counts: Annotated[list[int], 3, COUNT, "Its Percentage, its cap and its kills"]
    streak: Annotated[list[int], 2, COUNT, "Rounds of upkeep paid, and missed, in a row"]
    notes: Annotated[list[bool], 6, "Still in, contends, withdrawn, Fleet Action used, VIP appointed, Narghile works"]
    mercenaries: Annotated[list[Hand], MERCENARIES]


class TableDetails(ByteFeatures):
    seat: Annotated[int, FEW, "Our seat"]
    scenario: Annotated[int, MANY, "The scenario's number"]
    rounds: Annotated[list[int], 2, COUNT, "This round, and the limit"]
    phase: Annotated[int, COUNT, "The phase's number in `Verb`; 0 once the battle is over"]
    amount: Annotated[list[int], 2, COUNT, "The mercenary in question, from 1; the damage to shrug off, in 10s"]
    harm: Annotated[list[int], 2, COUNT, "The number in `Verb` of the harm at hand; its weapon's arm from 1"]
    declared: Annotated[list[int], 3, COUNT, "Interposing Rhexis's die, Infinium's Horizon, Sight Beyond"]
    aimed: Blast
    terrain: Annotated[list[int], HEXES, FEW, "By hex: 0 off the map or removed, 1 space, 2 a hazard"]
    wrecks: Annotated[list[int], HEXES, COUNT, "By hex: the row from 1 of the unit whose wreck lies there"]
    salvage: Annotated[list[int], HEXES, COUNT, "By hex: its salvage, in 25s"]
    sites: Annotated[list[SiteDetails], SITES]
    fleets: Annotated[list[FleetDetails], MAX_PLAYERS]


class Details(TableDetails):
    units: Annotated[list[UnitDetails], len(PIECE_NAMES)]


class Overview(SituationExtras, SituationBasics):
    pass


class Observation(Overview):
    details: Details
