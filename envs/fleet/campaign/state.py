"""A campaign: the battle in progress, a sidebar, and what outlasts both."""

from typing import Annotated

from ...core import Record, State, Stream, rule
from ..state import Battle
from ..vocabulary import BERTHS, HULLS, MAX_PLAYERS, SLOTS
from .components.kit import DECK_SIZE
from .vocabulary import Deck, Milestone


class Stranger(Record):
    """How the unit in a strangers' berth behaves."""

    conduct: int
    goal: int  # a hex
    quadrant: int
    countdown: int
    counting: bool
    omnium: int
    percent: int
    risk: int


class Legacy(Record):
    """What one seat carries from battle to battle."""

    total: int  # the Percentage from battles that are over
    latest: int
    story_losses: int
    branch: int
    terrible_days: int
    recruit: int  # the card of a VIP that has passed its trial, or NONE
    reinforcements: Annotated[list[int], HULLS]


class DrawPile(Record):
    count: int
    cards: Annotated[list[int], DECK_SIZE]
    shuffles: Stream
    drawn: Annotated[list[int], DECK_SIZE]  # how often, for results/
    drawn_terrible: Annotated[list[int], DECK_SIZE]


class Boarding(Record):
    """Who is fighting the sidebar, and over what."""

    attacker: int  # a side
    defender: int
    unit: int  # a slot of the main battle; NONE in a VIP's trial
    target: int


class Drawn(Record):
    """The card that was drawn last."""

    deck: int
    card: int
    seat: int
    outcome: int
    in_round: int


class Campaign(State):
    depth: int  # MAIN or SIDEBAR
    chapter: int
    scored: bool  # the main battle is over, and in the totals
    restarted: bool  # the campaign's one restart is spent
    replay: bool  # the next battle is that restart
    runner: int  # the seat that last chose a stranger's target (R49)
    drawer: int  # the seat that last drew an Event (G33)
    legacies: Annotated[list[Legacy], MAX_PLAYERS]
    strangers: Annotated[list[Stranger], BERTHS]
    has_boarded: Annotated[list[bool], SLOTS]
    boarding: Boarding
    battles: Annotated[list[Battle], 2]
    piles: Annotated[list[DrawPile], len(Deck)]
    latest: Drawn
    happenings: Stream
    milestones: Annotated[list[int], len(Milestone)]


@rule
def reach(s: Campaign, milestone: Milestone, times: int) -> None:
    """Count a milestone, for the census in results/."""
    s.milestones[milestone] += times
