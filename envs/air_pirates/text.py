"""An Air Pirates view as text."""

from ..core import Variant, View
from ..render import seat_name
from .state import DICE, THROWS

PROMPTS = {
    "reroll": "keeps the dice, or rerolls",
    "claim": "claims a section, or passes",
    "target": "picks a ship to attack",
    "hide": "hides a die",
    "spend": "spends a resource, or passes",
}


def stage(view: View) -> str:
    if view["phase"] == "over":
        return "The battle is over"
    return f"Throw {view['throws'][view['to_act']] + 1} of {THROWS}" if view["build_dice"] else "Battle"


def headline(view: View) -> str:
    if view["phase"] == "over":
        return "No ship flies" if view["winner"] is None else f"{seat_name(view, view['winner'])} wins"
    after = ", after one pass" * view["passes"]
    return f"{stage(view)}{after}: {seat_name(view, view['to_act'])} {PROMPTS[view['phase']]}"


def role(view: View, seat: int) -> str:
    if not view["build_dice"] and not view["ships"][seat]["damage_rating"]:
        return "out"
    return "attacker" if seat == view["attacker"] else "defender" if seat == view["defender"] else ""


def battle_dice(view: View, seat: int) -> list[tuple[int | None, bool]]:
    """A fighter's dice as this view knows them: the value or None, and whether it is the hidden one."""
    if seat == view["seat"] and view["my_dice"]:
        dice, hidden = list(view["my_dice"]), view["my_hidden"]
        if hidden:
            dice.remove(hidden)
        return [(die, False) for die in dice] + [(hidden, True)] * bool(hidden)
    if view["showing"][seat]:
        return [*((die, False) for die in view["showing"][seat]), (None, True)]
    return [(None, False)] * DICE if view["phase"] == "hide" and role(view, seat) in ("attacker", "defender") else []


def skirmish_result(last: View) -> str:
    if (loser := last["loser"]) is None:
        return "a tie"
    return f"player_{last['attacker'] + last['defender'] - loser} hit player_{loser}"


def last_skirmish(view: View) -> str:
    if not (last := view["last_skirmish"]):
        return ""
    sides = [
        f"player_{last[side]} {'+'.join(map(str, last[f'{side}_dice']))} = {sum(last[f'{side}_dice'])}"
        for side in ("attacker", "defender")
    ]
    return f"Last skirmish: {' against '.join(sides)}; {skirmish_result(last)}"


def text(view: View, variant: Variant) -> str:
    lines = [headline(view)]
    if view["build_dice"]:
        lines.append("Dice: " + ", ".join(f"{place} {color}" for place, color in enumerate(view["build_dice"], 1)))
    width = max(len(seat_name(view, seat)) for seat in range(len(view["ships"])))
    for seat, ship in enumerate(view["ships"]):
        dice = " ".join(f"[{die or '?'}]" if hidden else str(die or "?") for die, hidden in battle_dice(view, seat))
        rating = f"damage rating {ship['damage_rating']}"
        lines.append(f"{seat_name(view, seat):<{width}}  {rating}  {role(view, seat):<10}{dice}".rstrip())
        for section, stock in ship["sections"].items():
            lines.append(f"    {section.replace('-', ' '):<15}{stock} {variant.components.section(section).resource}")
    return "\n".join([*lines, last_skirmish(view)]).rstrip()
