"""Event, Encounter and Exploration cards (R45 to R47, R56), and their Terrible Days (R37)."""

from ....core import EVERYONE, draw, put, report, rule
from ...components.kit import ARMS
from ...rules.agenda import push
from ...rules.combat import inflict
from ...rules.scoring import earn
from ...rules.units import fielded, repair
from ...state import Battle
from ...vocabulary import NONE, Cause, Damage, Verb, berths_of
from ..components.kit import DECK_SIZE, EFFECTS, CampaignKit, DeckCard, Effect
from ..state import Campaign
from ..vocabulary import Deck, Do, Step, When, changes_the_map
from .strangers import spawn
from .terrain import change_map


@rule
def push_interlude_step(b: Battle, step: Step, seat: int, unit: int, amount: int) -> None:
    """Push a step of the interlude. The task's `target` says which."""
    push(b, Verb.INTERLUDE, seat, unit, step.value, amount)


@rule
def ablest(b: Battle, seat: int, stat: int) -> int:
    """Return the fleet's fielded unit that is best in `stat`, or NONE."""
    best = NONE
    for slot in berths_of(seat):
        if fielded(b, slot) and (best == NONE or b.units[slot].stats[stat] > b.units[best].stats[stat]):
            best = slot
    return best


@rule
def outcome_of(b: Battle, kit: CampaignKit, card: DeckCard, slot: int) -> When:
    """Return how the unit's stat compares with what the card's task needs: worse, met or better (R6)."""
    if slot == NONE or b.units[slot].stats[card.stat] < card.needed:
        return When.WORSE
    return When.MET if b.units[slot].stats[card.stat] < card.needed + kit.better_by else When.BETTER


@rule
def applies(effect: Effect, outcome: When) -> bool:
    """Whether the effect follows from this outcome. Doing better also earns the effects for meeting the task."""
    if effect.when == When.ALWAYS:
        return outcome != When.TERRIBLE_DAY
    return effect.when == outcome or (effect.when == When.MET and outcome == When.BETTER)


@rule
def draw_card(s: Campaign, b: Battle, kit: CampaignKit, deck: int, seat: int, slot: int, terrible: bool) -> None:
    """Draw a card and push its effects. They fall on `slot` or, with NONE, on the unit that is best at its task."""
    pile = s.piles[deck]
    if pile.count == 0:
        for number in range(kit.decks[deck].count):
            put(pile, number)
    number = draw(pile, pile.shuffles)
    card = kit.decks[deck].cards[number]
    slot = ablest(b, seat, card.stat) if slot == NONE else slot
    outcome = When.TERRIBLE_DAY if terrible else outcome_of(b, kit, card, slot)
    if terrible:
        pile.drawn_terrible[number] += 1
    else:
        pile.drawn[number] += 1
    latest = s.latest
    latest.deck, latest.card, latest.seat, latest.outcome, latest.in_round = deck, number, seat, outcome, b.rounds
    report(EVERYONE, "#card {:side} draws {:drawn}", seat, (deck, number, outcome, slot))
    for index in range(card.count - 1, -1, -1):
        if applies(card.effects[index], outcome):
            effect_id = (deck * DECK_SIZE + number) * EFFECTS + index  # a task has one field for all three
            push_interlude_step(b, Step.EFFECT, seat, slot, effect_id)


@rule
def take_effect(s: Campaign, b: Battle, kit: CampaignKit, seat: int, slot: int, effect_id: int) -> None:
    """Carry out one effect of a card. One that needs a unit is skipped if the unit has left the map."""
    card_id, index = divmod(effect_id, EFFECTS)
    deck, number = divmod(card_id, DECK_SIZE)
    effect, fleet = kit.decks[deck].cards[number].effects[index], b.fleets[seat]
    if effect.do == Do.OMNIUM:
        fleet.omnium = max(fleet.omnium + effect.amount, 0)
    elif effect.do == Do.PERCENT:
        earn(b, seat, effect.amount, Cause.CARD, NONE)
    elif effect.do == Do.RAISE_CAP:
        fleet.cap += effect.amount
    elif effect.do == Do.FLARE:
        push_interlude_step(b, Step.FLARE, NONE, 0, effect.amount)
    elif effect.do == Do.ENCOUNTER:
        push_interlude_step(b, Step.DRAW, seat, NONE, Deck.ENCOUNTERS.value)
    elif effect.do == Do.SPAWN:
        spawn(s, b, kit.battle, effect, seat)
    elif changes_the_map(effect.do):
        change_map(s, b, kit.battle, effect.do, effect.amount)
    elif slot == NONE or not fielded(b, slot):
        return
    elif effect.do == Do.DAMAGE:
        inflict(b, kit.battle, NONE, slot, effect.amount, Damage.UNIVERSAL, 0)
    elif effect.do == Do.REPAIR:
        repair(kit.battle, b.units[slot])
        report(EVERYONE, "{:piece} is repaired to {:vitae}.", slot, b.units[slot])
    else:  # Do.DRAIN
        b.units[slot].pips = 0
        report(EVERYONE, "{:piece} loses its Pips and ammunition.", slot)
        for arm in range(ARMS):
            b.units[slot].ammunition[arm] = 0
