"""What an agent observes in Clockworks, and the figures reported about a game."""

from typing import Annotated

from ..core import Bounds, Features, rule
from .arrow import removed_count, spins_to
from .personalities import acts_as, beside_arrow, traits_of
from .rules import chair, first_shown
from .state import (
    CARDS,
    MAX_ROUNDS,
    MAX_STRIKES,
    NO_CARD,
    NO_CHARACTER,
    OWN_MINDS,
    PERSONALITIES,
    SEATS,
    Clockworks,
    Kit,
)


class Past(Features):
    card: Annotated[list[bool], CARDS, "Its card in the latest round that began with 0, 1, 2, 3 or 4 players out"]
    clockwise: Annotated[list[bool], SEATS, "Clockwise spins from the arrow to it, as that round began"]
    beside_arrow: Annotated[bool, "It sat next to the arrow then"]


class Seat(Features):
    standing: Annotated[bool, "It is still in"]
    is_you: Annotated[bool, "Your own seat"]
    special: Annotated[bool, "Its special card is unspent"]
    color: Annotated[list[bool], SEATS, "Red, orange, yellow, green, cyan or blue"]
    clockwise: Annotated[list[bool], SEATS, "Clockwise spins from the arrow to it: 0 to 5"]
    counter_clockwise: Annotated[list[bool], SEATS, "The same, counter-clockwise"]
    beside_arrow: Annotated[bool, "It sits next to the arrow"]
    personality: Annotated[list[bool], PERSONALITIES, "Its personality, if known"]
    acts_as: Annotated[list[bool], OWN_MINDS, "The personality that it plays as, which differs for a mimic"]
    active: Annotated[bool, "Its temper is known to be active"]
    c_mod_5: Annotated[list[bool], 5, "C % 5, if known"]
    c_mod_6: Annotated[list[bool], 6, "C % 6, if known"]
    last_card: Annotated[list[bool], CARDS, "Its card in the last round: zero, one or special"]
    past: Annotated[list[Past], SEATS - 1]


class Observation(Features):
    removed: Annotated[list[bool], SEATS, "Players out: 0 to 5"]
    spare_strikes: Annotated[float, "Strikes that you can still survive ÷ 10"]
    module_ruleset: Annotated[bool, "The ruleset is `module`"]
    seats: Annotated[list[Seat], SEATS]


class Figures(Features):
    rounds: Annotated[int, Bounds(0, MAX_ROUNDS), "Rounds played"]
    players_outlasted: Annotated[int, Bounds(0, SEATS), "Players outlasted"]
    special_played: Annotated[bool, "Special card played"]


class ModuleFigures(Figures):
    strikes: Annotated[int, Bounds(0, MAX_STRIKES), "Strikes"]


@rule
def measure(s: Clockworks, _kit: Kit, seat: int, figures: Figures) -> None:
    me = chair(s, seat)
    for index in range(s.rounds_played):
        if s.rounds[index].cards[me] != NO_CARD:
            figures.rounds += 1
    figures.players_outlasted = removed_count(s.board) if s.board.standing[me] else SEATS - s.lost_in_place[seat]
    figures.special_played = not s.board.specials[me]


@rule
def measure_module(s: Clockworks, kit: Kit, seat: int, figures: ModuleFigures) -> None:
    measure(s, kit, seat, figures)
    figures.strikes = s.strikes


@rule
def observe(s: Clockworks, kit: Kit, seat: int, o: Observation) -> None:
    o.removed[removed_count(s.board)] = True
    o.spare_strikes = max(kit.strikes - s.strikes - 1, 0) / MAX_STRIKES
    o.module_ruleset = kit.module_ruleset
    o.seats[0].is_you = True
    for offset in range(SEATS):
        other, shown = (chair(s, seat) + offset) % SEATS, o.seats[offset]
        _show_place(s, other, shown)
        _show_past(s, first_shown(s, kit), other, shown)
        if kit.reveal and s.characters[other] != NO_CHARACTER:
            _show_character(s, kit, other, shown)


@rule
def _show_place(s: Clockworks, seat: int, shown: Seat) -> None:
    board = s.board
    shown.standing, shown.special = board.standing[seat], board.specials[seat]
    shown.color[board.colors[seat]] = True
    if board.standing[seat]:
        spins = spins_to(board, seat)
        shown.clockwise[spins] = shown.counter_clockwise[-spins % board.players_left] = True
        shown.beside_arrow = beside_arrow(board, seat)


@rule
def _show_past(s: Clockworks, first: int, seat: int, shown: Seat) -> None:
    for index in range(first, s.rounds_played):
        played, is_last = s.rounds[index], index == s.rounds_played - 1
        is_replayed = not is_last and s.rounds[index + 1].before.players_left == played.before.players_left
        if played.cards[seat] != NO_CARD and not is_replayed:
            past = shown.past[removed_count(played.before)]
            past.card[played.cards[seat]] = past.clockwise[spins_to(played.before, seat)] = True
            past.beside_arrow = beside_arrow(played.before, seat)
            shown.last_card[played.cards[seat]] = is_last


@rule
def _show_character(s: Clockworks, kit: Kit, seat: int, shown: Seat) -> None:
    (own, number, active), played = traits_of(kit, s.characters[seat]), acts_as(kit, s.characters, seat)
    if own < PERSONALITIES:  # the layout has no room for a components file's own
        shown.personality[own] = True
    if played < OWN_MINDS:
        shown.acts_as[played] = True
    shown.active = active
    shown.c_mod_5[number % 5] = shown.c_mod_6[number % 6] = True
