"""Drawing serials that fit the cards seen so far, each as likely as it should be."""

from typing import Annotated

from ..core import Byte, Record, Stream, below, put, rule
from .personalities import acts_as, card_of, is_mimic
from .serial import PATTERN, first_position, seat_characters
from .state import BASE, MAX_PERSONALITIES, NO_CARD, NO_CHARACTER, PERSONALITIES, SEATS, YOU, BySeat, Clockworks, Kit

# A serial given at reset need not follow the pattern. After this many misses in a row, stop assuming it does.
PATIENCE = 200_000


class Suspects(Record):
    count: int
    cards: Annotated[list[Byte], BASE]


class Evidence(Record):
    # By seat, character, and the personality that it acts as.
    fits: Annotated[list[list[list[bool]]], SEATS, BASE, MAX_PERSONALITIES]
    possible: Annotated[list[list[bool]], SEATS, BASE]  # fits as some personality; the unused character always does
    suspects: Annotated[list[list[Suspects]], SEATS, SEATS]  # by seat and position in the serial
    serials: Annotated[list[int], SEATS]  # how many the suspects make, for each first position
    serial: BySeat  # the latest draw, and whom it seats
    characters: BySeat


@rule
def gather_evidence(s: Clockworks, kit: Kit, evidence: Evidence) -> None:
    """Work out which characters could sit where, from nothing but the rounds played."""
    for seat in range(SEATS):
        for character in range(BASE):
            own = kit.personality[character]
            if own == NO_CHARACTER:
                continue
            for personality in range(PERSONALITIES + kit.new_personality_count):
                may_act_so = (own == personality or is_mimic(kit, own)) and not is_mimic(kit, personality)
                if may_act_so and (seat == YOU or _explains(s, kit, seat, character, personality)):
                    evidence.fits[seat][character][personality] = evidence.possible[seat][character] = True
    _list_suspects(evidence, True)


@rule
def _explains(s: Clockworks, kit: Kit, seat: int, character: int, personality: int) -> bool:
    for index in range(s.rounds_played):
        past = s.rounds[index]
        if past.cards[seat] != NO_CARD and past.cards[seat] != card_of(past.before, kit, seat, character, personality):
            return False
    return True


@rule
def _list_suspects(evidence: Evidence, follows_pattern: bool) -> None:
    for first in range(SEATS):
        evidence.serials[first] = 1
        for seat in range(SEATS):
            position = (first + seat) % SEATS
            low, high = PATTERN[position] if follows_pattern else PATTERN[0]
            suspects = evidence.suspects[seat][position]
            suspects.count = 0
            for character in range(low, high):
                if evidence.possible[seat][character]:
                    put(suspects, character)
            evidence.serials[first] *= suspects.count


@rule
def draw_fitting_serial(evidence: Evidence, kit: Kit, stream: Stream) -> None:
    """Rejection sampling: every serial of suspects is proposed equally often, and kept if it fits as a whole."""
    misses = 0
    while not _propose(evidence, kit, stream):
        misses += 1
        if misses == PATIENCE:
            _list_suspects(evidence, False)


@rule
def _propose(evidence: Evidence, kit: Kit, stream: Stream) -> bool:
    total = 0
    for first in range(SEATS):
        total += evidence.serials[first]
    if total == 0:
        return False
    first, pick = 0, below(stream, total)
    while pick >= evidence.serials[first]:
        first, pick = first + 1, pick - evidence.serials[first]
    for position in range(SEATS):
        suspects = evidence.suspects[(position - first) % SEATS][position]
        evidence.serial[position] = suspects.cards[below(stream, suspects.count)]
        if position == 1 and first_position(evidence.serial) != first:
            return False
    seat_characters(evidence.serial, evidence.characters)
    for seat in range(YOU):
        if not evidence.fits[seat][evidence.characters[seat]][acts_as(kit, evidence.characters, seat)]:
            return False
    return True
