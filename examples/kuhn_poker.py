"""Kuhn poker: three cards, one each, an ante of 1 and one bet of 1. It shows luck, secrets and stakes.

clockwork train examples/kuhn_poker.py:game
"""

from enum import IntEnum
from typing import Annotated, Any

from clockwork_rl.envs.core import EVERYONE, Features, Game, State, Stream, View, below, is_in, knock_out, report, rule

CARDS = ("jack", "queen", "king")
DECK, ANTE, LONGEST_GAME = len(CARDS), 1, 3


class Move(IntEnum):
    PASS = 0  # check, or fold
    BET = 1  # bet, or call


class Hand(State):
    deck: Stream
    cards: Annotated[list[int], 2]
    bets: Annotated[list[int], 2]
    moves: Annotated[list[Move], LONGEST_GAME]
    moves_made: int


class Observation(Features):
    card: Annotated[list[bool], DECK, "Jack, queen or king"]
    moves: Annotated[list[list[bool]], LONGEST_GAME, len(Move), "Each move so far: pass or bet"]


@rule
def setup(s: Hand, kit: Any) -> None:
    s.cards[0] = below(s.deck, DECK)
    redraw(s, kit, 0)


@rule
def redraw(s: Hand, _kit: Any, seat: int) -> None:
    """All that `seat` knows of the other's card is that it is not its own."""
    s.cards[1 - seat] = (s.cards[seat] + 1 + below(s.deck, DECK - 1)) % DECK


@rule
def legal(_s: Hand, _kit: Any, _seat: int, mask: Any) -> None:
    mask[Move.PASS] = mask[Move.BET] = True


@rule
def apply(s: Hand, _kit: Any, move: Move) -> None:
    seat, other = s.to_act, 1 - s.to_act
    s.moves[s.moves_made] = move
    s.moves_made += 1
    if move == Move.BET:
        s.bets[seat] = 1
    if s.bets[seat] < s.bets[other]:
        knock_out(s, seat)  # a fold
    elif s.bets[seat] == s.bets[other] and s.moves_made > 1:
        report(EVERYONE, "The cards are shown: a {:card} against a {:card}.", s.cards[0], s.cards[1])
        knock_out(s, 0 if s.cards[0] < s.cards[1] else 1)  # a showdown
    else:
        s.to_act = other


@rule
def payoff(s: Hand, _kit: Any, seat: int) -> float:
    """The loser pays the winner what it put in the pot."""
    if not s.over:
        return 0.0
    return ANTE + s.bets[1 - seat] if is_in(s, seat) else -ANTE - s.bets[seat]


@rule
def observe(s: Hand, _kit: Any, seat: int, o: Observation) -> None:
    o.card[s.cards[seat]] = True
    for turn in range(s.moves_made):
        o.moves[turn][s.moves[turn]] = True


def view(s: Hand, _variant: Any, seat: int) -> View:
    return {"card": CARDS[s.cards[seat]], "moves": [Move(move).name.lower() for move in s.moves[: s.moves_made]]}


def text(view: View, _variant: Any) -> str:
    return f"You hold the {view['card']}.\nMoves: {', '.join(view['moves']) or 'none yet'}."


def words(_variant: Any, _kind: str, card: int) -> str:
    return CARDS[card]


game = Game(
    name="kuhn-poker",
    title="Kuhn poker",
    seats=2,
    state=Hand,
    actions=Move,
    observation=Observation,
    setup=setup,
    legal=legal,
    apply=apply,
    payoff=payoff,
    redraw=redraw,
    observe=observe,
    view=view,
    text=text,
    words=words,
    open_actions=tuple(Move),
)
