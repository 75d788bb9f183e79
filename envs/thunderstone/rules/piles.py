"""Piles of cards, as counts."""

from ...core import Stream, below, byte, clear, rule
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
def pour(source: Pile, target: Pile) -> None:
    """Move every card of `source` to `target`."""
    for kind in range(len(target.of)):
        target.of[kind] = byte(target.of[kind] + source.of[kind])
    target.count += source.count
    clear(source)
