"""The words for Clockworks' events and ending."""

from typing import Any

from ..core import ScoreSheet, Variant, is_in
from ..render import finishing_order, listed, ordinal, plural
from .components import COLOR_NAMES
from .state import SEATS, YOU, Card, Clockworks, Round
from .wording import power


def words(variant: Variant, kind: str, value: Any) -> str:
    if kind == "chair":
        return _chair(variant, *value)
    if kind == "cards":
        return _cards(variant, value)
    spins, jumps = value
    turns = f"makes {plural(abs(spins), 'spin')}{' counter-clockwise' * int(spins < 0)}" if spins else "makes no spin"
    return f"goes to the opposite seat, and {turns}" if jumps else turns


def _chair(variant: Variant, colors: Any, seat: int) -> str:
    """The module's opponents go by their colours."""
    if variant.seats > 1:
        return f"player_{seat}"
    return "player_0" if seat == YOU else COLOR_NAMES[colors[seat]].capitalize()


def _cards(variant: Variant, played: Round) -> str:
    colors, sentences = played.before.colors, []
    for card in (Card.ONE, Card.ZERO):
        if players := [_chair(variant, colors, seat) for seat in range(SEATS) if played.cards[seat] == card]:
            sentences.append(f"{listed(players)} play{'s' * (len(players) == 1)} the {card:d}.")
    for seat in (seat for seat in range(SEATS) if played.cards[seat] == Card.SPECIAL):
        does = power(variant, COLOR_NAMES[colors[seat]])
        sentences.append(f"{_chair(variant, colors, seat)} plays its special, which {does}.")
    return " ".join(sentences)


def ending(s: Clockworks, variant: Variant) -> str:
    if s.seats > 1:
        first, *rest = (f"player_{seat}" for seat in finishing_order(s))
        return f"One player is left: {first} wins, ahead of {listed(rest)}."
    if is_in(s, 0):
        return "All five opponents are out: solved."
    cause = "Too many strikes" if s.strikes == variant.options.strikes else "Forfeited"
    return f"{cause}: lost, with {s.board.players_left - 1} of the five opponents left."


def score_sheet(s: Clockworks, variant: Variant, _events: object) -> ScoreSheet:
    if s.seats == 1:
        strikes, out = f"{s.strikes} of {variant.options.strikes}", f"{SEATS - s.board.players_left} of {SEATS - 1}"
        return ScoreSheet([("Rounds", [s.rounds_played]), ("Strikes", [strikes]), ("Opponents out", [out])])
    hit_in = {int(played.removed): number for number, played in enumerate(s.rounds[: s.rounds_played], 1)}
    return ScoreSheet(
        [
            ("Place", [ordinal(max(place, 1)) for place in s.lost_in_place[:SEATS]]),
            ("Out in round", [hit_in.get(seat) or ("never" if is_in(s, seat) else "forfeit") for seat in range(SEATS)]),
            ("Special", ["kept" if unspent else "used" for unspent in s.board.specials]),
        ]
    )
