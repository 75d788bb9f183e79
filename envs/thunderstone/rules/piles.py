"""Piles of cards, as counts."""

import numpy as np

from ...core import Stream, below, byte, clear, rule
from ...core.jit import int64
from ..state import Pile


@rule
def add(pile: Pile, kind: int, copies: int) -> None:
    pile.of[kind] += copies
    pile.count += copies


@rule
def take(pile: Pile, kind: int) -> None:
    pile.of[kind] -= 1
    pile.count -= 1


@rule
def take_any(pile: Pile, stream: Stream) -> int:
    """Take a card at random, as from the top of a shuffled pile. It must not be empty."""
    behind, kind = pile.count - below(stream, pile.count), 0
    while behind > pile.of[kind]:
        behind -= pile.of[kind]
        kind += 1
    take(pile, kind)
    return kind


@rule
def total_worth(pile: Pile, worths: list[int]) -> int:
    """Return the sum of its cards' worths, which are given by kind."""
    total = np.int32(0)  # a narrow sum lets the processor add many at once
    for kind in range(len(pile.of)):
        total = np.int32(total + int64(worths[kind]) * int64(pile.of[kind]))
    return int64(total)


@rule
def pour(source: Pile, target: Pile) -> None:
    """Move every card of `source` to `target`."""
    for kind in range(len(target.of)):
        target.of[kind] = byte(target.of[kind] + source.of[kind])
    target.count += source.count
    clear(source)
