"""The scripted Clockworks player: it looks one round ahead, and guesses at players it cannot work out."""

from typing import Annotated, Any

from ....envs.clockworks.arrow import escapes, landing
from ....envs.clockworks.personalities import card_at
from ....envs.clockworks.rules import chair
from ....envs.clockworks.state import CARDS, NO_CARD, NO_CHARACTER, SEATS, Board, BySeat, Card, Clockworks, Kit
from ....envs.core import Record, Stream, blank, rule


class Caution(Record):
    special_price: float  # the risk that the special card must save before it is worth spending
    repeats: float  # the chance that an unknown player repeats its last 0 or 1
    persists: float  # the same after it has done so before


class RoundRisks(Record):
    cards: BySeat
    chance_of_one: Annotated[list[float], SEATS]
    unknown: BySeat
    risks: Annotated[list[float], CARDS]


@rule
def look_ahead(s: Clockworks, kit: Kit, style: Caution, mask: Any, _agent_rng: Stream) -> int:
    me, risks, unknowns = chair(s, s.to_act), blank(RoundRisks), 0
    for seat in range(SEATS):
        if seat == me or not s.board.standing[seat]:
            risks.cards[seat] = NO_CARD
        elif kit.reveal and s.characters[seat] != NO_CHARACTER:
            risks.cards[seat] = card_at(s.board, kit, s.characters, seat)
        else:
            risks.unknown[unknowns], risks.chance_of_one[seat] = seat, guess_one(s, style, seat)
            unknowns += 1
    for combination in range(2**unknowns):  # its binary digits are the unknown players' cards
        likelihood = 1.0
        for index in range(unknowns):
            seat = risks.unknown[index]
            risks.cards[seat] = combination // 2**index % 2
            likelihood *= risks.chance_of_one[seat] if risks.cards[seat] else 1 - risks.chance_of_one[seat]
        add_risks(s.board, kit, me, risks, likelihood)
    return safest(risks, mask, style.special_price)


@rule
def guess_one(s: Clockworks, style: Caution, seat: int) -> float:
    """The chance that an unknown player plays `one`. Most personalities have a usual card, and two alternate."""
    last = s.rounds[s.rounds_played - 1].cards[seat] if s.rounds_played >= 1 else NO_CARD
    earlier = s.rounds[s.rounds_played - 2].cards[seat] if s.rounds_played >= 2 else NO_CARD
    if last != Card.ZERO and last != Card.ONE:
        return 0.5
    repeats = style.persists if earlier == last else 1 - style.repeats if earlier == 1 - last else style.repeats
    return repeats if last == Card.ONE else 1 - repeats


@rule
def add_risks(board: Board, kit: Kit, me: int, risks: RoundRisks, likelihood: float) -> None:
    """Charge `likelihood` to each card of mine that would get me hit, given the others' in `risks`."""
    for card in range(CARDS):
        risks.cards[me] = card
        if landing(board, kit, risks.cards) == me and not escapes(board, risks.cards, me):
            risks.risks[card] += likelihood


@rule
def safest(risks: RoundRisks, mask: Any, special_price: float) -> int:
    plain = Card.ONE if risks.risks[Card.ONE] < risks.risks[Card.ZERO] else Card.ZERO
    worth_it = mask[Card.SPECIAL] and risks.risks[Card.SPECIAL] + special_price < risks.risks[plain]
    return Card.SPECIAL if worth_it else plain
