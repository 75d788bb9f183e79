"""Version 1's layout: version 0's, a few more fields that decide games, and then all else that is on the table."""

from typing import Annotated

from ...core import Bounds, ByteFeatures
from ..actions import PIECE_NAMES
from ..components.kit import ARMS, STAGES
from ..hexes import HEXES
from ..state import MERCENARIES
from ..vocabulary import DAMAGE_TYPES, MAX_PLAYERS, QUESTIONS_V1, SIDES, SITES, STATS
from . import observation
from .observation import FEW, MANY, OFFSET, PERCENT, SOME

COUNT, SIGNED = Bounds(0, 127), Bounds(-127, 127)


class MoreOfAPiece(ByteFeatures):
    to_hold: Annotated[list[int], 2, SOME, "An open objective: rounds that we still need, and the nearest rival"]
    owner_lead: Annotated[int, OFFSET, "Its owner's Percentage less ours"]
    later: Annotated[int, OFFSET, "Places after the subject in the turn order"]
    fuse: Annotated[int, FEW, "Rounds, counting this one, until a Sequence strikes its hex"]
    second_firepower: Annotated[int, PERCENT, "Its next best weapon's average damage, in 5s"]
    second_reach: Annotated[int, SOME, "That weapon's range"]
    cooling: Annotated[int, FEW, "Rounds until all its weapons are off cooldown"]


class Piece(MoreOfAPiece, observation.Piece):
    pass


class Situation(ByteFeatures):
    later_question: Annotated[list[bool], QUESTIONS_V1, "Which wreck, whom to support, or whether to roll again"]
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


class Observation(Situation, observation.Observation):
    pieces: Annotated[list[Piece], len(PIECE_NAMES)]  # pyright: ignore[reportIncompatibleVariableOverride]
    details: Details
