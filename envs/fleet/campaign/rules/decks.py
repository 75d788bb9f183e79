"""Event, Encounter and Exploration cards (R45 to R47, R56), and their Terrible Days (R37)."""

from ....core import draw, put, rule
from ...components.kit import ARMS
from ...rules.agenda import push
from ...rules.combat import inflict
from ...rules.scoring import earn
from ...rules.units import fielded, repair
from ...state import Battle
from ...vocabulary import BERTHS, NONE, Damage, Verb
from ..components.kit import DECK_SIZE, EFFECTS, CampaignKit, DeckCard, Effect
from ..state import Campaign
from ..vocabulary import Deck, Do, Step, When
from .strangers import spawn
from .terrain import change_map


@rule
def push_part(b: Battle, step: Step, seat: int, unit: int, amount: int) -> None:
    push(b, Verb.INTERLUDE, seat, unit, step.value, amount)


@rule
def ablest(b: Battle, seat: int, stat: int) -> int:
    """The fleet's unit on the map that is best in `stat`, or NONE."""
    best = NONE
    for slot in range(seat * BERTHS, (seat + 1) * BERTHS):
        if fielded(b, slot) and (best == NONE or b.units[slot].stats[stat] > b.units[best].stats[stat]):
            best = slot
    return best


@rule
def outcome_of(b: Battle, kit: CampaignKit, card: DeckCard, slot: int) -> When:
    """R6."""
    margin = -1 if slot == NONE else b.units[slot].stats[card.stat] - card.needed
    return When.WORSE if margin < 0 else When.MET if margin < kit.better_by else When.BETTER


@rule
def applies(effect: Effect, outcome: When) -> bool:
    if effect.when == When.ALWAYS:
        return outcome != When.TERRIBLE_DAY
    return effect.when == outcome or (effect.when == When.MET and outcome == When.BETTER)


@rule
def draw_card(s: Campaign, b: Battle, kit: CampaignKit, deck: int, seat: int, slot: int, terrible: bool) -> None:
    """`slot` is the explorer. Any other card falls on the unit best fitted for its task."""
    pile = s.piles[deck]
    for number in range(kit.decks[deck].count if pile.count == 0 else 0):
        put(pile, number)
    number = draw(pile, pile.shuffles)
    card = kit.decks[deck].cards[number]
    slot = ablest(b, seat, card.stat) if slot == NONE else slot
    outcome = When.TERRIBLE_DAY if terrible else outcome_of(b, kit, card, slot)
    pile.drawn[number] += not terrible
    pile.drawn_terrible[number] += terrible
    latest = s.latest
    latest.deck, latest.card, latest.seat, latest.outcome, latest.in_round = deck, number, seat, outcome, b.rounds
    for index in range(card.count - 1, -1, -1):
        if applies(card.effects[index], outcome):
            push_part(b, Step.EFFECT, seat, slot, (deck * DECK_SIZE + number) * EFFECTS + index)


@rule
def take_effect(s: Campaign, b: Battle, kit: CampaignKit, seat: int, slot: int, which: int) -> None:
    card = kit.decks[which // EFFECTS // DECK_SIZE].cards[which // EFFECTS % DECK_SIZE]
    effect, fleet = card.effects[which % EFFECTS], b.fleets[seat]
    if effect.do == Do.OMNIUM:
        fleet.omnium = max(fleet.omnium + effect.amount, 0)
    elif effect.do == Do.PERCENT:
        earn(fleet, effect.amount)
    elif effect.do == Do.RAISE_CAP:
        fleet.cap += effect.amount
    elif effect.do == Do.FLARE:
        push_part(b, Step.FLARE, NONE, 0, effect.amount)
    elif effect.do == Do.ENCOUNTER:
        push_part(b, Step.DRAW, seat, NONE, Deck.ENCOUNTERS.value)
    elif effect.do == Do.SPAWN:
        spawn(s, b, kit.battle, effect, seat)
    elif effect.do >= Do.HAZARD:
        change_map(s, b, kit.battle, effect.do, effect.amount)
    elif slot == NONE or not fielded(b, slot):
        return
    elif effect.do == Do.DAMAGE:
        inflict(b, kit.battle, NONE, slot, effect.amount, Damage.UNIVERSAL, 0)
    elif effect.do == Do.REPAIR:
        repair(kit.battle, b.units[slot])
    else:
        b.units[slot].pips = 0
        for arm in range(ARMS):
            b.units[slot].ammunition[arm] = 0
