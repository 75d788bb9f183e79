"""The observation's layout: a row for each piece, in the order of the actions that name them, and the situation."""

from typing import Annotated

from ...core import Bounds, ByteFeatures
from ..actions import FIRST_PIECE, PIECE_NAMES
from ..components.kit import ARMS, STAGES
from ..hexes import DIRECTIONS
from ..vocabulary import FACTIONS, HULLS, MAX_PLAYERS, QUESTIONS, STATS, Landmark

FEW, SOME, MANY, PERCENT = Bounds(0, 4), Bounds(0, 10), Bounds(0, 30), Bounds(0, 100)
OFFSET = Bounds(-15, 15)


class Piece(ByteFeatures):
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
    prize: Annotated[int, SOME, "The Percentage for destroying or completing it"]
    timer: Annotated[int, SOME, "Rounds of a banishment, a Daedalust's timer or a site's building work"]
    stage: Annotated[int, FEW, "The round of its Sequence"]
    pips: Annotated[int, SOME, "Its Pips"]
    spent_ammunition: Annotated[int, SOME, "What a Reload would bring"]
    perks: Annotated[int, FEW, "Perks that it can still use"]
    mercenaries: Annotated[int, SOME, "Mercenaries aboard"]
    progress: Annotated[list[int], 2, FEW, "An objective: rounds held by us, and by the best rival"]
    guards: Annotated[list[int], 2, FEW, "A site: fighting units beside it, ours and others'"]


class FleetSeen(ByteFeatures):
    faction: Annotated[list[bool], FACTIONS, "Its faction, in the order of the docs"]
    percent: Annotated[int, MANY, "Its Victory Percentage"]
    omnium: Annotated[int, PERCENT, "Its treasury, in 50s"]
    paid: Annotated[int, SOME, "Rounds of upkeep paid in a row"]
    unpaid: Annotated[int, Bounds(0, 14), "Rounds of upkeep missed in a row"]
    stranded: Annotated[bool, "Its Command unit is out of action"]
    story_lost: Annotated[bool, "It has lost its Command unit at some time"]
    reserves: Annotated[int, SOME, "Mercenaries in its Ragoût Gras"]


class Observation(ByteFeatures):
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
