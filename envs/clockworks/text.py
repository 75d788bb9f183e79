"""A Clockworks view as text."""

from ..core import Variant, View
from ..render import WATCHED
from ..render import seat_name as player_name
from .components import SEAT_NAMES
from .personalities import acts_as
from .state import NO_CHARACTER, SEATS, YOU


def seat_name(view: View, variant: Variant, seat: int) -> str:
    if variant.seats == 1:
        return "bottom" if seat == YOU and view.get(WATCHED) else SEAT_NAMES[seat]
    return player_name(view, seat)


def headline(view: View, variant: Variant) -> str:
    if not view["over"]:
        return f"Round {len(view['rounds']) + 1}: play zero, one or special"
    if variant.seats > 1:
        return f"{seat_name(view, variant, view['standing'].index(True))} wins"
    return "Solved" if sum(view["standing"]) == 1 else "Lost"


def describe_character(view: View, variant: Variant, seat: int) -> list[str]:
    """Its character with its personality, any that it mimics, and its temper. Empty if unknown."""
    if (character := view["characters"][seat]) is None:
        return []
    components = variant.components
    numbers = [NO_CHARACTER if who is None else components.character_names.index(who) for who in view["characters"]]
    own, played = (
        components.personality_of(character),
        components.personality_names[acts_as(variant.kit, numbers, seat)],
    )
    return [f"{character}: {own}", *([f"as {played}"] * (played != own)), variant.components.temper_of(character)]


def outcome(view: View, variant: Variant, played: View) -> str:
    if not played["cards"]:
        return "hidden"
    if played["removed"] is not None:
        return f"{seat_name(view, variant, played['removed'])} is out"
    return "strike" if played["strike"] else "cyan escapes"


def text(view: View, variant: Variant) -> str:
    facts = [headline(view, variant)]
    if variant.seats == 1:
        facts += [f"Serial {view['serial'] or 'hidden'}", f"Strikes {view['strikes']} of {variant.options.strikes}"]
    lines = ["   ".join(facts)]
    for seat in range(SEATS):
        status = "out" if not view["standing"][seat] else "has special" if view["specials"][seat] else ""
        who = ", ".join(describe_character(view, variant, seat)) or "?" * (variant.seats == 1 and seat != YOU)
        pointer = "->" * (view["arrow"] == seat)
        name = seat_name(view, variant, seat)
        lines.append(f"{pointer:<3}{seat} {name:<15}{view['colors'][seat]:<8}{status:<13}{who}".rstrip())
    for number, played in enumerate(view["rounds"], 1):
        if played["cards"]:
            lines.append(f"Round {number}: {' '.join(played['cards'])}   {outcome(view, variant, played)}")
    return "\n".join(lines)
