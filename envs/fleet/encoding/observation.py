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

    ours: Annotated[bool, "One of your units"]
    foe: Annotated[bool, "Any other unit"]
    site: Annotated[bool, "A site, built on or not"]
    subject: Annotated[bool, "The unit that the question is about"]
    other_party: Annotated[bool, "The subject's target, or its attacker"]
    legal: Annotated[bool, "Naming it is a legal action"]
    hull: Annotated[list[bool], HULLS, "Skein, Dreadnought or Colossus"]
    landmark: Annotated[list[bool], len(Landmark), "Objective, Rhexis, star, foundry, clue or orbital body"]
    command: Annotated[bool, "A Command unit"]
    non_combatant: Annotated[bool, "It cannot hold a site"]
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
    shortfall: Annotated[int, Bounds(-6, 6), "Its distance minus the subject's move and range (1, unless it is a foe)"]
    centrality: Annotated[int, SOME, "Hexes from the centre"]
    nearest: Annotated[
        list[int], 3, Bounds(0, 15), "Hexes from it to the nearest other unit of yours, foe and open objective"
    ]
    covered_by: Annotated[list[int], 2, FEW, "Units whose main weapon reaches it: yours, and foes"]
    health: Annotated[int, PERCENT, "Percent of its Vitae left"]
    toughness: Annotated[int, PERCENT, "Damage needed to defeat it ÷ 20"]
    firepower: Annotated[int, PERCENT, "Its main weapon's average damage ÷ 5"]
    reach: Annotated[int, SOME, "Its main weapon's range"]
    speed: Annotated[int, SOME, "Hexes in one move"]
    dr: Annotated[int, MANY, "Its DR against the subject's main weapon"]
    hit_chance: Annotated[int, PERCENT, "The subject's percent chance to hit it"]
    blow: Annotated[int, PERCENT, "Percent of its Vitae that the subject's main weapon takes on average"]
    prize: Annotated[int, SOME, "The Percentage for destroying or completing it, before any doubling"]
    timer: Annotated[int, SOME, "Rounds of a banishment, a Daedalust's timer or a site's building work"]
    stage: Annotated[int, FEW, "The round of its Sequence"]
    pips: Annotated[int, SOME, "Its Pips"]
    spent_ammunition: Annotated[int, SOME, "Ammunition that a Reload would restore"]
    perks: Annotated[int, FEW, "Perks that it can still use"]
    mercenaries: Annotated[int, SOME, "Mercenaries aboard"]
    progress: Annotated[list[int], 2, FEW, "An objective: rounds held by you, and by the best rival"]
    guards: Annotated[list[int], 2, FEW, "A site: fighting units beside it, yours and others'"]


class PieceExtras(ByteFeatures):
    to_hold: Annotated[list[int], 2, SOME, "An open objective: rounds still needed by you, and by the best rival"]
    owner_lead: Annotated[int, OFFSET, "Its owner's Percentage minus yours"]
    later: Annotated[int, OFFSET, "Places after the subject in the turn order"]
    fuse: Annotated[int, FEW, "Rounds, counting this one, until a Sequence strikes its hex"]
    second_firepower: Annotated[int, PERCENT, "Its next best weapon's average damage ÷ 5"]
    second_reach: Annotated[int, SOME, "That weapon's range"]
    cooling: Annotated[int, FEW, "Rounds until all its weapons are off cooldown"]


class Piece(PieceExtras, PieceBasics):
    pass


class FleetSeen(ByteFeatures):
    faction: Annotated[list[bool], FACTIONS, "Its faction, one-hot"]
    percent: Annotated[int, MANY, "Its Victory Percentage"]
    omnium: Annotated[int, PERCENT, "Its Omnium ÷ 50"]
    paid: Annotated[int, SOME, "Rounds of upkeep paid in a row"]
    unpaid: Annotated[int, Bounds(0, 14), "Rounds of upkeep missed in a row"]
    stranded: Annotated[bool, "Its Command unit is out of action"]
    story_lost: Annotated[bool, "It has lost its Command unit at some time"]
    reserves: Annotated[int, SOME, "Mercenaries in its reserve"]


class SituationBasics(ByteFeatures):
    pieces: Annotated[list[Piece], len(PIECE_NAMES)]
    fleets: Annotated[list[FleetSeen], MAX_PLAYERS]
    our_move: Annotated[bool, "You are to act"]
    question: Annotated[list[bool], QUESTIONS, "The current question, one-hot, from `upkeep` to `mark`"]
    open_actions: Annotated[list[bool], FIRST_PIECE, "The action mask of the seat to act, for the fixed actions"]
    rounds: Annotated[int, MANY, "This round's number"]
    rounds_left: Annotated[int, MANY, "Rounds after this one, at most"]
    lead: Annotated[int, Bounds(-15, 15), "Your Percentage minus the best rival's"]
    moves: Annotated[int, SOME, "Hexes that the subject may still move"]
    perils: Annotated[
        list[bool], DIRECTIONS, "A hazard or a marker on each hex beside the subject, clockwise from east"
    ]
    from_home: Annotated[int, Bounds(0, 15), "Hexes from the subject to its fleet's home"]
    stats: Annotated[list[int], STATS, MANY, "The subject's stats"]
    has_boon: Annotated[bool, "The subject has met its Rëmleit"]
    is_daedalust: Annotated[bool, "The subject is an ejected Daedalust"]
    fund: Annotated[int, SOME, "The subject's own fund for hiring ÷ 25"]
    blows: Annotated[
        list[int], ARMS + 1, PERCENT, "`pieces.blow` on its target, for each of the subject's ready weapons"
    ]
    harm: Annotated[int, PERCENT, "The damage that may be shrugged off, in percent of the subject's Vitae"]
    rolls: Annotated[list[int], STAGES, PERCENT, "The subject's Sequence rolls so far, in percent of each die"]
    mercenary_hull: Annotated[list[bool], HULLS, "The mercenary in question: Skein, Dreadnought or Command"]
    mercenary_hosted: Annotated[bool, "That mercenary has a host"]


class SituationExtras(ByteFeatures):
    later_question: Annotated[list[bool], LATER_QUESTIONS, "The question is `pick-wreck`, `support` or `retry`"]
    rivals: Annotated[int, FEW, "The number of other seats"]
    rounds_to_hold: Annotated[int, SOME, "Rounds that complete an objective"]
    hex: Annotated[list[int], 2, OFFSET, "The wreck offered, or the aim: hexes east and south of the subject"]
    wreck: Annotated[int, PERCENT, "The value of the wreck offered ÷ 25"]
    nearest_wreck: Annotated[int, Bounds(0, 15), "Hexes from the subject to a wreck; 15 if there is none"]
    nearest_marker: Annotated[int, Bounds(0, 15), "Hexes from the subject to a Sequence's area; 15 if there is none"]


class Blast(ByteFeatures):
    sequence: Annotated[int, COUNT, "The 1-based number of the Sequence that is aimed there"]
    hex: Annotated[list[int], 2, OFFSET, "Its q and r"]
    area: Annotated[int, COUNT, "Its radius"]
    countdown: Annotated[int, FEW, "Rounds after this one until it strikes"]
    damage: Annotated[int, SIGNED, "Its damage bonus ÷ 5"]
    dc: Annotated[int, SIGNED, "Its DC"]


class Arm(ByteFeatures):
    firepower: Annotated[int, COUNT, "Average damage ÷ 5"]
    reach: Annotated[int, COUNT, "Range"]
    cooldown: Annotated[int, COUNT, "Rounds of cooldown"]
    ammunition: Annotated[int, COUNT, "Ammunition"]


class UnitDetails(ByteFeatures):
    card: Annotated[int, COUNT, "Its card's 1-based number"]
    status: Annotated[
        int,
        COUNT,
        "0 to 10: absent, on the map, waiting, in reserve, aboard, wrecked, banished, captive, retreated, lost, dead",
    ]
    owner: Annotated[int, COUNT, "Its side"]
    hex: Annotated[list[int], 2, OFFSET, "Its q and r"]
    turn: Annotated[int, COUNT, "Its 1-based place in the turn order"]
    vitae: Annotated[list[int], 3, COUNT, "Shields, Armor and HP ÷ 10"]
    pips: Annotated[int, COUNT, "Pips"]
    stats: Annotated[list[int], STATS, COUNT, "Its stats"]
    perks: Annotated[list[bool], STATS, "The perks that it can use, by stat"]
    dr: Annotated[list[int], DAMAGE_TYPES, COUNT, "DR, by type of damage"]
    weapons: Annotated[list[Arm], ARMS + 1]
    timers: Annotated[
        list[int], 6, COUNT, "Rounds: `pieces.timer`, delayed, burning, jammed, capture cooldown, upgrading"
    ]
    marks: Annotated[list[int], 5, SIGNED, "Upkeep modifier, misses, scars, upgrades, and a Sein's damage bonus ÷ 5"]
    notes: Annotated[list[bool], 4, "It made ammunition, met its Rëmleit, is at a foundry, has rerolled"]
    sequence: Annotated[
        list[int], 1 + STAGES, COUNT, "The 1-based number of its Sequence in progress, and the three rolls"
    ]
    partners: Annotated[list[int], 2, COUNT, "The 1-based rows of its passenger, and of what it is attached to"]
    drift: Annotated[list[int], 2, COUNT, "If thrown: its hexes a round, and its direction"]
    grudges: Annotated[list[int], SIDES, COUNT, "A Sein's grudge against each side"]
    captor: Annotated[int, COUNT, "The side that holds it or, for a Command unit, defeated it"]
    stores: Annotated[list[int], 2, COUNT, "Capture attempts left, and its fund ÷ 5"]
    marker: Blast


class SiteDetails(ByteFeatures):
    hex: Annotated[list[int], 2, OFFSET, "Its q and r"]
    terms: Annotated[list[int], 3, COUNT, "Its value, a Rhexis's size, and a star's kind (1 pulsar, 2 giant)"]
    progress: Annotated[list[int], SIDES, COUNT, "Rounds held, by side"]
    settled_by: Annotated[int, COUNT, "The side that completed it"]
    builder: Annotated[int, COUNT, "The 1-based row of the unit building on it"]
    notes: Annotated[list[bool], 4, "It suits a Nursery, has a Skein assisting, was added by a card, is explored"]


class Hand(ByteFeatures):
    card: Annotated[int, COUNT, "The 1-based number of a mercenary's card"]
    service: Annotated[int, FEW, "0 hired, 1 captive, 2 facsimile"]
    rows: Annotated[
        list[int], 3, COUNT, "The 1-based rows of the unit that it was, its host, and the site that it works at"
    ]
    timers: Annotated[list[int], 3, COUNT, "Rounds: until it arrives, that it is busy, and that it has been held"]


class FleetDetails(ByteFeatures):
    asked: Annotated[bool, "It must answer the question"]
    home: Annotated[list[int], 2, OFFSET, "Its home's q and r"]
    command: Annotated[int, COUNT, "The 1-based row of its Command unit"]
    omnium: Annotated[list[int], 2, COUNT, "Its Omnium ÷ 100, and the remainder"]
    counts: Annotated[list[int], 3, COUNT, "Its Percentage, its cap and its kills"]
    streak: Annotated[list[int], 2, COUNT, "Rounds of upkeep paid, and missed, in a row"]
    notes: Annotated[
        list[bool],
        6,
        "It is in the game, can win this battle, has withdrawn, gave its order, awaits a VIP, has a working Narghile",
    ]
    mercenaries: Annotated[list[Hand], MERCENARIES]


class TableDetails(ByteFeatures):
    seat: Annotated[int, FEW, "Your seat"]
    scenario: Annotated[int, MANY, "The scenario's number"]
    rounds: Annotated[list[int], 2, COUNT, "This round, and the limit"]
    phase: Annotated[int, COUNT, "1 orders, 4 moves, 6 actions; 0 once the battle is over"]
    amount: Annotated[list[int], 2, COUNT, "The 1-based number of the mercenary to assign; the damage to cancel ÷ 10"]
    harm: Annotated[
        list[int], 2, COUNT, "When you may react: a code for the kind of harm, and which weapon (1 to 3) deals it"
    ]
    declared: Annotated[
        list[int], 3, COUNT, "Perks spent on this attack: Interposing Rhexis's die, Infinium's Horizon, Sight Beyond"
    ]
    aimed: Blast
    terrain: Annotated[list[int], HEXES, FEW, "By hex: 0 off the map or removed, 1 space, 2 a hazard"]
    wrecks: Annotated[list[int], HEXES, COUNT, "By hex: the 1-based row of the unit whose wreck lies there"]
    salvage: Annotated[list[int], HEXES, COUNT, "By hex: that wreck's value ÷ 25"]
    sites: Annotated[list[SiteDetails], SITES]
    fleets: Annotated[list[FleetDetails], MAX_PLAYERS]


class Details(TableDetails):
    units: Annotated[list[UnitDetails], len(PIECE_NAMES)]


class Overview(SituationExtras, SituationBasics):
    pass


class Observation(Overview):
    details: Details
