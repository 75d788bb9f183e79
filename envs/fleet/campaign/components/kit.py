"""The campaign's components, as its rules read them."""

from typing import Annotated

from ....core import Record
from ...components.kit import Kit
from ..vocabulary import CHAPTERS, Branch, Deck

DECK_SIZE, EFFECTS = 16, 6
OWN_UNITS = 20  # the cards that the kit has room for beside the Arena's


class Effect(Record):
    when: int
    do: int
    amount: int
    # For a spawn:
    card: int
    conduct: int
    quadrant: int  # NONE for one at random
    goal: int  # a kind of site
    rounds: int
    omnium: int  # an escort's payment, or the price of reactivating a derelict
    percent: int
    risk: int


class DeckCard(Record):
    stat: int
    needed: int
    count: int
    effects: Annotated[list[Effect], EFFECTS]


class DeckKit(Record):
    count: int
    cards: Annotated[list[DeckCard], DECK_SIZE]


class Terms(Record):
    omnium: int
    cap: int  # added to R40's


class Chapter(Record):
    scenario: int
    after_story_loss: int
    threshold: int
    terms: Annotated[list[Terms], len(Branch)]


class CampaignKit(Record):
    chapter_count: int
    sidebar: int
    marine: int
    guard: int
    boarding_party: int
    better_by: int
    hazard_damage: int
    hazard_dc: int
    vip_percent: int
    chapters: Annotated[list[Chapter], CHAPTERS]
    decks: Annotated[list[DeckKit], len(Deck)]
    battle: Kit
