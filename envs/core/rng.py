"""Dice and decks. Each draws on a stream of its own, so no choice shifts anyone's later luck."""

from typing import Any, Protocol

from .jit.compiler import int64, rule, uint64
from .records import Record

# SplitMix64 (Steele, Lea and Flood, 2014): a counter that advances by an odd stride, scrambled on output.
_STRIDE = 0x9E37_79B9_7F4A_7C15


class Stream(Record):
    """A source of luck. The core seeds every Stream in a game's state, wherever it is nested."""

    counter: int


class Pile(Protocol):
    """Any record with these fields. The first `count` of `cards` are in the pile."""

    cards: list[int]
    count: int


@rule
def scramble(number: Any) -> Any:
    """64 well-mixed bits; neighbouring inputs give unrelated outputs."""
    bits = uint64(number)
    bits = uint64((bits ^ (bits >> 30)) * uint64(0xBF58_476D_1CE4_E5B9))
    bits = uint64((bits ^ (bits >> 27)) * uint64(0x94D0_49BB_1331_11EB))
    return bits ^ (bits >> 31)


@rule
def stream_start(seed: int, index: int) -> int:
    """Where the counter of a game's `index`th stream starts."""
    return int64(scramble(scramble(seed) + uint64(index + 1) * uint64(_STRIDE)))


@rule
def below(stream: Stream, limit: int) -> int:
    """A uniform number from 0 to `limit` - 1."""
    stream.counter = int64(uint64(stream.counter) + uint64(_STRIDE))
    return int64(scramble(stream.counter) % uint64(limit))


@rule
def chance(stream: Stream, probability: float) -> bool:
    return below(stream, 2**53) < probability * 2.0**53


@rule
def roll(stream: Stream, sides: int) -> int:
    return 1 + below(stream, sides)


@rule
def put(pile: Pile, card: int) -> None:
    pile.cards[pile.count] = card
    pile.count += 1


@rule
def draw(pile: Pile, stream: Stream) -> int:
    """The top card of a shuffled pile. It is picked only now, so the state holds no order to leak."""
    index = below(stream, pile.count)
    card = pile.cards[index]
    pile.count -= 1
    pile.cards[index] = pile.cards[pile.count]
    return card


@rule
def shuffle(cards: list[int], stream: Stream) -> None:
    for last in range(len(cards) - 1, 0, -1):
        other = below(stream, last + 1)
        cards[last], cards[other] = cards[other], cards[last]
