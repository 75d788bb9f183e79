"""A Clockworks view as text."""

from ..core import NAMES, Variant, View
from ..render import seat_name as player_name
from ..render import worded
from .state import SEATS, YOU
from .wording import personality_at


def seat_name(view: View, variant: Variant, seat: int) -> str:
    if variant.seats > 1:
        return player_name(view, seat)
    return (view.get(NAMES) or ["You"])[0] if seat == YOU else view["colors"][seat].capitalize()


def headline(view: View, variant: Variant) -> str:
    if not view["over"]:
        return f"Round {len(view['rounds']) + 1}"
    if variant.seats > 1:
        return worded(view, f"{seat_name(view, variant, view['standing'].index(True))} wins")
    return "Solved" if sum(view["standing"]) == 1 else "Lost"


def describe_character(view: View, variant: Variant, seat: int) -> list[str]:
    """Its character with its personality, any that it mimics, and its temper. Empty if unknown."""
    if (character := view["characters"][seat]) is None:
        return []
    components = variant.components
    own, played = (
        components.personality_of(character),
        components.personality_names[personality_at(view, variant, seat)],
    )
    return [f"{character}: {own}", *([f"as {played}"] * (played != own)), components.temper_of(character)]


def outcome(played: View, names: list[str]) -> str:
    if not played["cards"]:
        return "hidden"
    if played["removed"] is not None:
        return f"{names[played['removed']]} is out"
    return "strike" if played["strike"] else "cyan escapes"


def text(view: View, variant: Variant) -> str:
    facts, names = [headline(view, variant)], [seat_name(view, variant, seat) for seat in range(SEATS)]
    if variant.seats == 1:
        facts += [f"Serial {view['serial'] or 'hidden'}", f"Strikes {view['strikes']} of {variant.options.strikes}"]
    lines, width = ["   ".join(facts)], max(map(len, names))
    for seat, name in enumerate(names):
        status = "out" if not view["standing"][seat] else "has special" if view["specials"][seat] else ""
        who = ", ".join(describe_character(view, variant, seat)) or "?" * (variant.seats == 1 and seat != YOU)
        pointer = "->" * (view["arrow"] == seat)
        color = "" if view["colors"][seat] in name.lower() else view["colors"][seat]
        lines.append(f"{pointer:<3}{seat}  {name:<{width}}  {color:<8}{status:<13}{who}".rstrip())
    for number, played in enumerate(view["rounds"], 1):
        if played["cards"]:
            lines.append(f"Round {number}: {' '.join(played['cards'])}   {outcome(played, names)}")
    return "\n".join(lines)
