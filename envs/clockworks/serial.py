"""Serial numbers: what they look like, and whom they seat."""

from ..core import Stream, below, rule
from .state import BASE, NO_CHARACTER, SEATS, YOU, BySeat, Kit

DIGITS = 10
# The lowest character at each position and one past the highest: two of any kind, a digit, two letters, a digit.
PATTERN = ((0, BASE), (0, BASE), (0, DIGITS), (DIGITS, BASE), (DIGITS, BASE), (0, DIGITS))


@rule
def draw_serial(serial: BySeat, kit: Kit, stream: Stream) -> None:
    for position in range(SEATS):
        low, high = PATTERN[position]
        character = low + below(stream, high - low)
        while kit.personality[character] == NO_CHARACTER:
            character = low + below(stream, high - low)
        serial[position] = character


@rule
def first_position(serial: BySeat) -> int:
    """The position, from 0, of the bottom-left seat's character."""
    return (serial[0] + serial[1]) % SEATS


@rule
def seat_characters(serial: BySeat, characters: BySeat) -> None:
    for seat in range(YOU):
        characters[seat] = serial[(first_position(serial) + seat) % SEATS]
    characters[YOU] = NO_CHARACTER
