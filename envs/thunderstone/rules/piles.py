"""Piles of cards, as counts."""

from ...core import Stream, below, byte, clear, rule
from ..actions import KINDS
from ..state import Heap


@rule
def add(heap: Heap, kind: int, copies: int) -> None:
    heap.of[kind] += copies
    heap.count += copies


@rule
def take(heap: Heap, kind: int) -> None:
    heap.of[kind] -= 1
    heap.count -= 1


@rule
def take_any(heap: Heap, luck: Stream) -> int:
    """The top card of a shuffled pile, which must not be empty."""
    behind, kind = heap.count - below(luck, heap.count), 0
    while behind > heap.of[kind]:
        behind -= heap.of[kind]
        kind += 1
    take(heap, kind)
    return kind


@rule
def pour(source: Heap, target: Heap) -> None:
    for kind in range(KINDS):
        target.of[kind] = byte(target.of[kind] + source.of[kind])
    target.count += source.count
    clear(source)
