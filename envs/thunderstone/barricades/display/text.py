"""A Barricades view as text."""

from collections import Counter

from ....core import Variant, View
from ....render import seat_name
from ...components.index import dungeon_of
from ...components.kit import GUARDIAN
from ...display import text as quest_text
from ...display.card_text import card_list, counted, title
from ..state import DEFEATS

NUMERALS = ("", "I", "II", "III", "IV", "V", "VI", "VII")


def guardian_values(view: View, variant: Variant) -> dict[str, int]:
    """Those on its card, with what the Threat Level adds."""
    card = dungeon_of(variant).monsters[GUARDIAN]
    return {value: getattr(card, value) + view["guardian"].get(value, 0) for value in quest_text.DEFENCES}


def _headline(view: View) -> str:
    if view["question"] or view["truncated"]:
        return quest_text.headline(view)
    return "The team has won" if view["winners"] else "The Village has fallen"


def progress(view: View, variant: Variant) -> str:
    threat = f"Threat Level {NUMERALS[view['threat']]} of {NUMERALS[variant.options.threat]}"
    stage = f"Round {view['round']}" if view["round"] else "Setting up"
    return f"{stage}, {threat}, {counted(view['keys'], 'Key')} found"


def defences(there: View) -> str:
    if not there["walls"]:
        return "a ruin"
    facts = [counted(there["walls"], "wall"), counted(there["barricades"], "barricade")]
    return ", ".join(facts + [f"{counted(there['attacks'], 'attack')} coming"] * bool(there["attacks"]))


def errand(champion: View) -> str:
    """Where it has chosen to go this round."""
    verbs = ("fights", "fought") if champion["place"] == "guardian" else ("goes to", "went to")
    return f"{verbs[champion['has_acted']]} the {title(champion['place'])}" if champion["place"] else ""


def text(view: View, variant: Variant) -> str:
    guardian, values = view["guardian"], guardian_values(view, variant)
    dealt = f", {guardian['chits']} dealt this round" * bool(guardian["chits"])
    lines = [
        f"{_headline(view)}. {progress(view, variant)}.",
        f"The Guardian: {values['health']} Health{dealt}, {values['xp']} XP.",
        f"  Defeated {guardian['defeats']} of {DEFEATS} times.",
    ]
    lines += [f"  {title(name):<17}{defences(there)}" for name, there in view["village"].items()]
    lines += [f"  {room['chits']} dealt in {title(room['name'])}" for room in view["rooms"][1:] if room["chits"]]
    lines.append("Hands:")
    for seat, champion in enumerate(view["champions"]):
        totals = champion["hand_totals"] and f" ({quest_text.totals(champion['hand_totals'])})"
        who = " ".join(filter(None, [seat_name(view, seat), errand(champion)]))
        lines.append(f"  {who}: {card_list(Counter(champion['hand'])) or 'no cards'}{totals or ''}")
    return "\n".join([*lines, quest_text.table_text(view, variant)])
