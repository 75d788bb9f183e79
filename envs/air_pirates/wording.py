"""What a captain is asked, and what each action would do, in words."""

from ..core import Variant, View
from .state import DICE

HIDDEN = ("low", "middle", "high")


def question(view: View, _variant: Variant) -> str:
    phase, seat = view["phase"], view["seat"]
    if phase == "reroll":
        return f"You threw {', '.join(view['build_dice'])}. Keep the dice, or reroll some of them once?"
    if phase == "claim":
        return f"Which section do you claim with {', '.join(view['build_dice'])}?"
    if phase == "target":
        return "Which ship do you attack?"
    foe = view["attacker"] + view["defender"] - seat
    if phase == "hide":
        return f"Which die do you hide from player_{foe}?"
    totals = f"You have {sum(view['my_dice'])}, against {sum(view['showing'][foe])} and a hidden die."
    return f"{totals} Spend a resource, or pass{' and show the dice' * view['passes']}?"


def describe(view: View, variant: Variant, action: str) -> str:
    verb, _, rest = action.partition("-")
    if verb == "reroll":
        dice = (f"die {die} ({view['build_dice'][int(die) - 1]})" for die in rest)
        return "Reroll all three dice" if len(rest) == DICE else f"Reroll {' and '.join(dice)}"
    if verb == "claim":
        section, built = variant.components.section(rest), rest in view["ships"][view["to_act"]]["sections"]
        name = rest.replace("-", " ")
        return (
            f"Stock the {name} with up to {section.stocks} {section.resource}"
            if built
            else f"Build the {name}, for +1 damage rating"
        )
    if verb == "attack":
        return f"Attack player_{(view['to_act'] + int(rest)) % len(view['ships'])}"
    if verb == "hide":
        return f"Hide the {rest} die ({view['my_dice'][HIDDEN.index(rest)]})"
    if verb == "spend":
        low = view["showing"][view["to_act"]][0]
        becomes = {"ammunition": low + 1, "crew": "a new roll", "engine": 7 - low, "orders": 6}[rest]
        return f"Spend {rest}: the {low} becomes {becomes}"
    return "Keep the dice" if verb == "keep" else "Claim nothing" if view["phase"] == "claim" else "Pass"
