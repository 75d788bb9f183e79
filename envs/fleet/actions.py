"""The actions: fixed ones first, then one for each piece, counted from the seat that chooses."""

from enum import auto
from typing import TYPE_CHECKING

from ..core import action_enum, rule
from .vocabulary import BERTHS, FIRST_SITE, FIRST_STRANGER, SITES, Numbered, is_fleet_slot, is_site


class Act(Numbered):
    DONE = auto()
    STEP_EAST = auto()
    STEP_SOUTH_EAST = auto()
    STEP_SOUTH_WEST = auto()
    STEP_WEST = auto()
    STEP_NORTH_WEST = auto()
    STEP_NORTH_EAST = auto()
    CLOSE_IN = auto()
    WITHDRAW = auto()
    FIRE_1 = auto()
    FIRE_2 = auto()
    FIRE_BORROWED = auto()
    RELOAD = auto()
    REPAIR = auto()
    SALVAGE = auto()
    BUILD = auto()
    RETREAT = auto()
    IMPENETRABLE_SHELL = auto()
    PRETERNATURAL_DODGE = auto()
    INTERPOSING_RHEXIS_D3 = auto()
    INTERPOSING_RHEXIS_D7 = auto()
    INTERPOSING_RHEXIS_D13 = auto()
    INFINIUMS_HORIZON = auto()
    SIGHT_BEYOND = auto()
    BY_APPOINTMENT = auto()
    INDOMITABLE_OBURANCE = auto()
    VIP_BESIDE = auto()
    VIP_ABOARD = auto()
    PAY_UPKEEP = auto()
    MAKE_AMMUNITION = auto()
    SCUTTLE = auto()
    PLAN_1 = auto()
    PLAN_2 = auto()
    REROLL = auto()
    RECALL = auto()
    DEPLOY_ALL = auto()
    CAPTURE = auto()
    HIRE_ASSAULT = auto()
    HIRE_BOARDER = auto()
    HIRE_SUPPORT = auto()
    REFILL_FUND = auto()
    MUSTER = auto()
    TO_RAGOUT_GRAS = auto()
    CALL_UP = auto()
    RANSOM = auto()
    DESTROY_CAPTIVE = auto()
    UPGRADE = auto()
    UPGRADE_BY_SACRIFICE = auto()
    ESCAPE = auto()
    THROW = auto()
    ATTACH = auto()
    LET_GO = auto()
    BREAK_FREE = auto()
    ASSIST = auto()


FLEET_NAMES = ("own", "first-rival", "second-rival", "third-rival")
PIECE_NAMES = (
    *(f"{fleet}-{berth}" for fleet in FLEET_NAMES for berth in range(1, BERTHS + 1)),
    *(f"site-{number}" for number in range(1, SITES + 1)),
)
# A row is a piece's place among the actions and in the observation. The strangers' rows come last, so that a game
# without strangers can leave them out.
STRANGER_NAMES = tuple(f"stranger-{berth}" for berth in range(1, BERTHS + 1))
FIRST_PIECE, SITE_ROW, STRANGER_ROW = len(Act), FIRST_STRANGER, len(PIECE_NAMES)
ACTION_NAMES = (*Act.names(), *PIECE_NAMES)


if TYPE_CHECKING:
    Action = Act
else:
    Action = action_enum(ACTION_NAMES, __name__)


@rule
def is_step(action: int) -> bool:
    return Act.STEP_EAST <= action <= Act.STEP_NORTH_EAST


@rule
def direction_of(step: int) -> int:
    """Return the index into `hexes.STEPS` of a step action."""
    return step - Act.STEP_EAST.value


@rule
def is_shot(action: int) -> bool:
    return action == Act.FIRE_1 or action == Act.FIRE_2 or action == Act.FIRE_BORROWED


@rule
def is_attack_perk(action: int) -> bool:
    """Whether it is one of the perks that are declared before firing (R14 to R16)."""
    return Act.INTERPOSING_RHEXIS_D3 <= action <= Act.SIGHT_BEYOND


@rule
def row_of(slot: int, seat: int, seats: int) -> int:
    """Return the row at which `seat` finds a slot among its actions and in its observation."""
    if is_fleet_slot(slot):
        return (slot - seat * BERTHS) % (seats * BERTHS)
    return slot - FIRST_SITE + SITE_ROW if is_site(slot) else slot - FIRST_STRANGER + STRANGER_ROW


@rule
def slot_in(row: int, seat: int, seats: int) -> int:
    """Return the slot that `seat` finds at a row: the inverse of `row_of`."""
    if row < SITE_ROW:
        return (row + seat * BERTHS) % (seats * BERTHS)
    return row - SITE_ROW + FIRST_SITE if row < STRANGER_ROW else row - STRANGER_ROW + FIRST_STRANGER
