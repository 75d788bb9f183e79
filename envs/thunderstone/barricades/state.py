"""What Barricades adds to Thunderstone's state, kit, tasks and actions."""

from enum import IntEnum
from typing import Annotated

from ...core import Record, Stream, action_enum
from ..actions import ACTION_NAMES, ACTIONS, ROOMS, Act
from ..components.kit import MAX_PLAYERS, Kit
from ..state import Thunderstone
from ..vocabulary import FIRST_EXTRA_VERB

# The locations are numbered in the order of their actions. They are also the first faces of a Guardian Die.
LOCATION_NAMES = ACTION_NAMES[Act.TEMPLE : Act.MARKETPLACE + 1]
FACE_NAMES = (*LOCATION_NAMES, "dagger", "wound", "blank")
LOCATIONS, SIDES = len(LOCATION_NAMES), 12
MARKETPLACE, DAGGER, WOUND = LOCATIONS - 1, LOCATIONS, LOCATIONS + 1
THREATS, DEFEATS = 7, 4  # the last defeat is the finale
LAIR = ROOMS  # where a party fights the Guardian; the other targets are the rooms

BUILD_BARRICADE = ACTIONS
Action = action_enum((*ACTION_NAMES, "build-barricade"), __name__)


class Step(IntEnum):
    """The mode's own tasks. The last two are questions."""

    ENLIST = FIRST_EXTRA_VERB
    MUSTER = ENLIST + 1
    BEGIN_ROUND = ENLIST + 2
    TAKE_TURNS = ENLIST + 3
    TURN = ENLIST + 4
    VICTORY = ENLIST + 5
    END_ROUND = ENLIST + 6
    CHOOSE_PLACE = ENLIST + 7
    BUILD = ENLIST + 8


class Threat(Record):
    health: int  # of the Guardian, for each player
    finale_health: int
    dice: int  # that each player gains on reaching it
    xp: int


class SiegeKit(Kit):
    first_threat: int  # an index into `threats`
    parties: bool
    walls: int
    barricades: int
    barricade_price: int
    key_weakens: int
    dagger: int  # its kind
    faces: Annotated[list[int], SIDES]
    threats: Annotated[list[Threat], THREATS]


class Location(Record):
    damage: int
    barricades: int
    attacks: int  # rolled this round, and still to land


class Member(Record):
    place: int  # the action that chose it this round, or 0
    has_acted: bool
    party: int  # the target that it has fought and not beaten this round, or NONE
    guardian_dice: Stream


class Barricades(Thunderstone):
    rounds: int
    defeats: int
    guardian_fled: bool  # it has been defeated this round
    barricades_left: int
    chits: Annotated[list[int], LAIR + 1]  # the Attack that this round's party has dealt to each target
    village: Annotated[list[Location], LOCATIONS]
    members: Annotated[list[Member], MAX_PLAYERS]
