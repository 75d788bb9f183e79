"""The campaign's own terms, and the questions and actions that it adds to the Arena's."""

from enum import IntEnum, auto
from typing import TYPE_CHECKING

from ...core import action_enum, rule
from ..actions import ACTION_NAMES as ARENA_ACTION_NAMES
from ..actions import STRANGER_NAMES
from ..extension import FIRST_EXTRA_ACTION, FIRST_EXTRA_QUESTION
from ..vocabulary import VERB_NAMES as ARENA_VERB_NAMES
from ..vocabulary import Numbered

CHAPTERS = 4
MAIN, SIDEBAR = range(2)


class Deck(Numbered):
    EVENTS = auto()
    ENCOUNTERS = auto()
    EXPLORATIONS = auto()


class When(Numbered):
    """Which part of a card an effect belongs to."""

    ALWAYS = auto()
    WORSE = auto()
    MET = auto()
    BETTER = auto()
    TERRIBLE_DAY = auto()


class Do(Numbered):
    """What an effect of a card does."""

    OMNIUM = auto()
    PERCENT = auto()
    RAISE_CAP = auto()
    DAMAGE = auto()
    REPAIR = auto()
    DRAIN = auto()
    FLARE = auto()
    ENCOUNTER = auto()
    SPAWN = auto()
    # The rest change the map.
    HAZARD = auto()
    SPREAD_HAZARDS = auto()
    OPEN_HEXES = auto()
    REMOVE_HEXES = auto()
    SWELL_RHEXIS = auto()
    MAKE_RHEXIS = auto()
    PASSING_BODY = auto()


@rule
def changes_the_map(do: int) -> bool:
    return do >= Do.HAZARD


class Conduct(Numbered):
    """How a stranger behaves."""

    NEUTRAL = auto()  # crosses the map and harms nobody (R48)
    RAIDER = auto()  # heads for a goal, and attacks on the way (R50)
    ROAMER = auto()  # hunts within one quadrant (R51)
    ESCORT = auto()  # pays the fleet that brings it to its goal (R52)
    DERELICT = auto()  # a wreck that may be reactivated (R53)
    FREE = auto()  # crosses the map, and attacks on the way (R61)
    ALLIED = auto()


class Step(Numbered):
    """The parts of the interlude between two rounds, and the step that ends a lost campaign."""

    HAZARDS = auto()
    STRANGERS = auto()
    EXPLORE = auto()
    DRAW = auto()
    DRAW_TERRIBLE = auto()
    EFFECT = auto()
    FLARE = auto()
    GAME_OVER = auto()


class Branch(Numbered):
    OPENING = auto()
    VICTORY = auto()
    DEFEAT = auto()


class Milestone(Numbered):
    """What is counted for results/. Those up to VIP_JOINED last from one battle to the next."""

    BOON_KEPT = auto()
    SCAR_KEPT = auto()
    GRUDGE_KEPT = auto()
    MERCENARY_KEPT = auto()
    UPGRADE_KEPT = auto()
    FACSIMILE = auto()
    NURSERY_REINFORCEMENT = auto()
    DAEDALUST_STAYED_DEAD = auto()
    VIP_JOINED = auto()
    VIP_TRIAL = auto()
    SHIP_BOARDED = auto()
    STATION_BOARDED = auto()
    LANDING = auto()
    ESCORT_PAID = auto()
    DERELICT_REACTIVATED = auto()
    SALVAGED_AFTERWARDS = auto()
    STORY_LOSS_MAP = auto()
    THRESHOLD_MISSED = auto()
    RESTARTED = auto()


class CampaignVerb(IntEnum):
    """The questions that only a campaign asks."""

    ESCORT = FIRST_EXTRA_QUESTION
    RUN_STRANGER = ESCORT + 1
    RESTART = ESCORT + 2


VERB_NAMES = ARENA_VERB_NAMES | {verb.value: verb.name.lower().replace("_", "-") for verb in CampaignVerb}


class CampaignAct(IntEnum):
    """The actions that only a campaign has."""

    BOARD = FIRST_EXTRA_ACTION
    REACTIVATE = BOARD + 1
    ACCEPT_ESCORT = BOARD + 2
    RESTART = BOARD + 3


ACTION_NAMES = (*ARENA_ACTION_NAMES, *STRANGER_NAMES, *(act.name for act in CampaignAct))

if TYPE_CHECKING:
    Action = CampaignAct
else:
    Action = action_enum(ACTION_NAMES, __name__)
