"""Leduc poker: a card each, a round of betting, a shared card and another round. It shows a components file.

clockwork train leduc-poker
"""

from enum import IntEnum
from pathlib import Path
from typing import Annotated, Any

from pydantic import BaseModel, Field

from clockwork_rl.envs.core import (
    ComponentsFile,
    Features,
    Game,
    Record,
    State,
    Stream,
    Variant,
    View,
    blank,
    draw,
    finish,
    is_in,
    knock_out,
    put,
    rule,
)

MAX_RANKS, MAX_COPIES, ROUNDS, MOST_RAISES, LONGEST_ROUND = 13, 4, 2, 2, 4
UNSEEN = -1


class Rank(BaseModel, extra="forbid"):
    name: str = Field(min_length=1, max_length=20)
    copies: int = Field(ge=2, le=MAX_COPIES)


class Components(ComponentsFile):
    ante: int = Field(ge=1, le=100)
    raises: list[Annotated[int, Field(ge=1, le=100)]] = Field(min_length=ROUNDS, max_length=ROUNDS)
    ranks: list[Rank] = Field(min_length=2, max_length=MAX_RANKS)


class Kit(Record):
    ante: int
    raises: Annotated[list[int], ROUNDS]
    copies: Annotated[list[int], MAX_RANKS]  # room for any deck, so that a new one needs no compiling


def pack(kit: Kit, _options: Any, components: Components) -> None:
    kit.ante, kit.raises = components.ante, components.raises
    for number, rank in enumerate(components.ranks):
        kit.copies[number] = rank.copies


class Move(IntEnum):
    FOLD = 0
    CALL = 1  # or check
    RAISE = 2  # or bet


class Deck(Record):
    cards: Annotated[list[int], MAX_RANKS * MAX_COPIES]
    count: int


class Betting(Record):
    moves: Annotated[list[Move], LONGEST_ROUND]
    count: int
    raises: int


class Hand(State):
    deck: Stream
    cards: Annotated[list[int], 2]
    shared: int
    stakes: Annotated[list[int], 2]
    rounds: Annotated[list[Betting], ROUNDS]
    stage: int


class Observation(Features):
    card: Annotated[list[bool], MAX_RANKS, "Your card's rank"]
    shared: Annotated[list[bool], MAX_RANKS, "The shared card's, once it is turned"]
    paired: Annotated[bool, "They are the same"]
    moves: Annotated[list[list[list[bool]]], ROUNDS, LONGEST_ROUND, len(Move), "Each move of each round"]


@rule
def deal(s: Hand, kit: Kit, first: int, second: int) -> int:
    """Return the rank of a random card, from the deck without the `first` and `second` cards."""
    deck = blank(Deck)
    for rank in range(MAX_RANKS):
        for _ in range(kit.copies[rank] - int(rank == first) - int(rank == second)):
            put(deck, rank)
    return draw(deck, s.deck)


@rule
def setup(s: Hand, kit: Kit) -> None:
    s.stakes[0] = s.stakes[1] = kit.ante
    s.shared = UNSEEN
    s.cards[0] = deal(s, kit, UNSEEN, UNSEEN)
    redraw(s, kit, 0)


@rule
def redraw(s: Hand, kit: Kit, seat: int) -> None:
    s.cards[1 - seat] = deal(s, kit, s.cards[seat], s.shared)


@rule
def legal(s: Hand, _kit: Kit, seat: int, mask: Any) -> None:
    mask[Move.FOLD] = s.stakes[seat] < s.stakes[1 - seat]
    mask[Move.CALL] = True
    mask[Move.RAISE] = s.rounds[s.stage].raises < MOST_RAISES


@rule
def apply(s: Hand, kit: Kit, move: Move) -> None:
    seat, other, betting = s.to_act, 1 - s.to_act, s.rounds[s.stage]
    betting.moves[betting.count] = move
    betting.count += 1
    if move == Move.FOLD:
        knock_out(s, seat)
        return
    s.stakes[seat], s.to_act = s.stakes[other], other
    if move == Move.RAISE:
        s.stakes[seat] += kit.raises[s.stage]
        betting.raises += 1
    elif betting.count > 1 and s.stage == 0:
        s.shared, s.stage, s.to_act = deal(s, kit, s.cards[0], s.cards[1]), 1, 0
    elif betting.count > 1:
        show_down(s)


@rule
def show_down(s: Hand) -> None:
    """A pair beats any single card. Equal cards split the pot."""
    if s.cards[0] == s.cards[1]:
        finish(s)
    elif s.cards[0] == s.shared or (s.cards[1] != s.shared and s.cards[0] > s.cards[1]):
        knock_out(s, 1)
    else:
        knock_out(s, 0)


@rule
def payoff(s: Hand, _kit: Kit, seat: int) -> float:
    """The loser pays the winner what it put in the pot."""
    if not is_in(s, seat):
        return -s.stakes[seat]
    return 0 if is_in(s, 1 - seat) else s.stakes[1 - seat]


@rule
def observe(s: Hand, _kit: Kit, seat: int, o: Observation) -> None:
    o.card[s.cards[seat]] = True
    if s.shared != UNSEEN:
        o.shared[s.shared], o.paired = True, s.shared == s.cards[seat]
    for stage in range(ROUNDS):
        for turn in range(s.rounds[stage].count):
            o.moves[stage][turn][s.rounds[stage].moves[turn]] = True


def view(s: Hand, variant: Variant, seat: int) -> View:
    names = [rank.name for rank in variant.components.ranks]
    return {
        "card": names[s.cards[seat]],
        "shared": None if s.shared == UNSEEN else names[s.shared],
        "stakes": s.stakes,
        "moves": [[Move(move).name.lower() for move in one.moves[: one.count]] for one in s.rounds[: s.stage + 1]],
    }


game = Game(
    name="leduc-poker",
    title="Leduc poker",
    seats=2,
    state=Hand,
    actions=Move,
    observation=Observation,
    components=Components,
    default_components=Path(__file__).with_suffix(".toml"),
    kit=Kit,
    pack=pack,
    setup=setup,
    legal=legal,
    apply=apply,
    payoff=payoff,
    redraw=redraw,
    observe=observe,
    view=view,
    open_actions=tuple(Move),
)
