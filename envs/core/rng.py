"""Random streams, dice and decks. Each die or deck has its own stream, so no choice shifts anyone's later rolls."""

import functools
from typing import Any, Protocol

import numpy as np

from .jit import int64, rule, uint64
from .records import Record, offsets_of

# SplitMix64 (Steele, Lea and Flood, 2014): a counter that advances by an odd stride, scrambled on output.
_STRIDE = 0x9E37_79B9_7F4A_7C15


class Stream(Record):
    """A random number generator that lives in a game's state.

    The core seeds every `Stream` in a state from the game's seed, however deeply it is nested, and reseeds them all
    in a redraw. Give each deck and each seat's dice a stream, and pass it to `below`, `roll`, `chance`, `draw` or
    `shuffle`.

    Example:
        >>> from clockwork_rl.envs.core import State, Stream, blank, roll
        >>> class Race(State):
        ...     die: Stream
        >>> roll(blank(Race).die, 6)
        2
    """

    counter: int


@functools.cache
def stream_columns(record: type[Record]) -> np.ndarray:
    """Return where the streams are when `record` is read as 64-bit words."""
    columns = np.array(offsets_of(Stream, record), np.int64) // 8
    columns.flags.writeable = False
    return columns


class Pile(Protocol):
    """Any record with these fields. The first `count` of `cards` are in the pile."""

    cards: list[int]
    count: int


@rule
def scramble(number: Any) -> Any:
    """Return 64 well-mixed bits. Neighbouring inputs give unrelated outputs."""
    bits = uint64(number)
    bits = uint64((bits ^ (bits >> 30)) * uint64(0xBF58_476D_1CE4_E5B9))
    bits = uint64((bits ^ (bits >> 27)) * uint64(0x94D0_49BB_1331_11EB))
    return bits ^ (bits >> 31)


@rule
def stream_start(seed: int, index: int) -> int:
    """Return the first counter of a game's `index`th stream."""
    return int64(scramble(scramble(seed) + uint64(index + 1) * uint64(_STRIDE)))


@rule
def below(stream: Stream, limit: int) -> int:
    """Draw a whole number from 0 to `limit` - 1, each equally likely.

    Args:
        stream: The stream to advance.
        limit: How many outcomes there are; at least 1.

    Returns:
        The number.

    Raises:
        ZeroDivisionError: If `limit` is 0.

    Example:
        >>> from clockwork_rl.envs.core import Stream, below, blank
        >>> stream = blank(Stream)
        >>> [below(stream, 10) for _ in range(3)]
        [5, 0, 9]
    """
    stream.counter = int64(uint64(stream.counter) + uint64(_STRIDE))
    return int64(scramble(stream.counter) % uint64(limit))


@rule
def chance(stream: Stream, probability: float) -> bool:
    """Decide a random event.

    Args:
        stream: The stream to advance.
        probability: How likely the event is, from 0 to 1.

    Returns:
        Whether it happens.

    Example:
        >>> from clockwork_rl.envs.core import Stream, blank, chance
        >>> stream = blank(Stream)
        >>> chance(stream, 1.0), chance(stream, 0.0)
        (True, False)
    """
    return below(stream, 2**53) < probability * 2.0**53


@rule
def roll(stream: Stream, sides: int) -> int:
    """Roll a fair die.

    Args:
        stream: The die's stream.
        sides: How many sides it has.

    Returns:
        A number from 1 to `sides`.

    Example:
        >>> from clockwork_rl.envs.core import Stream, blank, roll
        >>> die = blank(Stream)
        >>> roll(die, 6), roll(die, 6)
        (2, 1)
    """
    return 1 + below(stream, sides)


@rule
def put(pile: Pile, card: int) -> None:
    """Add a card to a pile.

    Args:
        pile: Any record with a list `cards` and a `count` of those in use.
        card: The card's number.

    Raises:
        IndexError: If `cards` is full.

    Example:
        >>> from typing import Annotated
        >>> from clockwork_rl.envs.core import Record, blank, put
        >>> class Deck(Record):
        ...     cards: Annotated[list[int], 52]
        ...     count: int
        >>> deck = blank(Deck)
        >>> put(deck, 7)
        >>> deck.cards[: deck.count].tolist()
        [7]
    """
    pile.cards[pile.count] = card
    pile.count += 1


@rule
def draw(pile: Pile, stream: Stream) -> int:
    """Take a random card out of a pile, as if from the top of a shuffled deck.

    The card is picked only now, so the state holds no order that `redraw` would have to hide.

    Args:
        pile: Any record with a list `cards` and a `count` of those in use. The other cards may change places.
        stream: The pile's stream.

    Returns:
        The card.

    Raises:
        ZeroDivisionError: If the pile is empty.

    Example:
        >>> from typing import Annotated
        >>> from clockwork_rl.envs.core import Record, Stream, blank, draw, put
        >>> class Deck(Record):
        ...     cards: Annotated[list[int], 52]
        ...     count: int
        >>> deck = blank(Deck)
        >>> put(deck, 7)
        >>> int(draw(deck, blank(Stream))), int(deck.count)
        (7, 0)
    """
    index = below(stream, pile.count)
    card = pile.cards[index]
    pile.count -= 1
    pile.cards[index] = pile.cards[pile.count]
    return card


@rule
def shuffle(cards: list[int], stream: Stream) -> None:
    """Put a list in random order, in place (Fisher-Yates).

    An order that players cannot see is a secret, which the game's `redraw` must shuffle again. `draw` avoids that.

    Args:
        cards: A list field of numbers, or a slice of one.
        stream: The stream to advance.

    Example:
        >>> from clockwork_rl.envs.core import Stream, blank, shuffle
        >>> cards = [1, 2, 3, 4]
        >>> shuffle(cards, blank(Stream))
        >>> cards
        [3, 2, 1, 4]
    """
    for last in range(len(cards) - 1, 0, -1):
        other = below(stream, last + 1)
        cards[last], cards[other] = cards[other], cards[last]
