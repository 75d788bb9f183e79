"""What each of Air Pirates' actions would do, in words."""

from ..core import Variant, View

HIDDEN = ("low", "middle", "high")


def describe(view: View, variant: Variant, action: str) -> str:
    verb, _, rest = action.partition("-")
    if verb == "reroll":
        return "Reroll " + " and ".join(f"die {die} ({view['build_dice'][int(die) - 1]})" for die in rest)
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
