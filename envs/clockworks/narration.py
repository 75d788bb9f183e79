"""The words for Clockworks' events, and for how each character plays."""

from typing import Any

from ..core import Variant, View, is_in
from .components import COLOR_NAMES, SEAT_NAMES
from .personalities import acts_as, habits_of, traits_of
from .state import BY_TEMPER, NO_CARD, NO_CHARACTER, SEATS, YOU, Card, Clockworks, Special, Threat
from .wording import power

THREATS = {
    Threat.NEVER: "never",
    Threat.HALF_WAY: "if half as many spins as there are players would hit it",
    Threat.BESIDE_ARROW: "while the arrow is on a seat next to it",
    Threat.AHEAD: "if {spins} spin(s) would hit it",
    Threat.BEHIND: "if {spins} counter-clockwise spin(s) would hit it",
    Threat.UNDER_ARROW: "while the arrow is on it",
    Threat.EVEN_OUT: "while an even number are out",
    Threat.ODD_OUT: "while an odd number are out",
    Threat.ALWAYS: "in every round",
}
SPECIALS = {
    Special.THREATENED_AND_OUT: "if it is threatened with {out} out",
    Special.PLAYERS_LEFT: "when {left} are left",
    Special.FIRST_THREAT: "when it is first threatened",
    Special.NEVER: "never",
}


def words(variant: Variant, kind: str, value: Any) -> str:
    if kind == "chair":
        return _chair(variant, value)
    played = [(seat, card) for seat, card in enumerate(value.cards) if card != NO_CARD]
    return ", ".join(
        f"{_chair(variant, seat)} {_card(variant, card, value.before.colors[seat])}" for seat, card in played
    )


def _chair(variant: Variant, seat: int) -> str:
    return f"player_{seat}" if variant.seats > 1 else "bottom" if seat == YOU else SEAT_NAMES[seat]


def _card(variant: Variant, card: int, color: int) -> str:
    return (
        f"the {COLOR_NAMES[color]} special ({power(variant, COLOR_NAMES[color])})"
        if card == Card.SPECIAL
        else str(card)
    )


def ending(s: Clockworks, variant: Variant) -> str:
    if s.seats > 1:
        order = sorted(range(SEATS), key=lambda seat: s.lost_in_place[seat])
        return f"One player is left: player_{order[0]} wins, then {', '.join(f'player_{seat}' for seat in order[1:])}."
    if is_in(s, 0):
        return "All five opponents are out: solved."
    cause = "Too many strikes" if s.strikes == variant.options.strikes else "Forfeited"
    return f"{cause}: lost, with {s.board.players_left - 1} of the five opponents left."


def seat_text(view: View, variant: Variant, seat: int) -> str:
    color, names = view["colors"][seat], variant.components.character_names
    text = f"The {color} special {power(variant, color)}."
    if (who := view["characters"][seat]) is None:
        return text
    numbers = [NO_CHARACTER if other is None else names.index(other) for other in view["characters"]]
    _, number, active = traits_of(variant.kit, numbers[seat])
    threat, special, card = habits_of(variant.kit, acts_as(variant.kit, numbers, seat))
    facts = {"spins": number % 6 + 1, "out": number % 5, "left": number % 5 + 2}
    usually = (
        f"plays {int(active)} if threatened, and otherwise {int(not active)}" if card == BY_TEMPER else f"plays {card}"
    )
    threatened = f" It is threatened {THREATS[Threat(threat)].format(**facts)}." * (threat != Threat.NEVER)
    return f"{who} {usually}.{threatened} It plays its special {SPECIALS[Special(special)].format(**facts)}. {text}"
