"""The open question in words, for anyone who looks on as well as for the seat that must answer."""

from ...core import Variant, View
from ...render import listed, plural, seat_name, won_by
from ..components.kit import STAGES
from ..rules.factions.tractatores import STAGE_DICE
from .naming import label, piece_in, title
from .phrases import harm, mercenary_in_question
from .sequences import STAGE_NAMES

QUESTIONS = {
    "upkeep": "Pay this round's upkeep?",
    "deploy": "Which ships deploy now? Any others can come in a later round.",
    "hire": "Hire a mercenary for {unit}?",
    "appoint": "Which ship does {other} join?",
    "lodge": "Does {other} go aboard {unit}, or beside it?",
    "orders": "Any orders before the ships move? A fleet has one repair, reload or salvage a round.",
    "order": "Which order does {unit} get?",
    "assign": "Where does the mercenary {mercenary} go?",
    "move": "Where does {unit} move? It has {moves} left.",
    "close-in": "Which enemy does {unit} close in on? It has {moves} left.",
    "act": "What does {unit} do with its action?",
    "deed": "What does {unit} do to {other}?",
    "aim": "Which way does {unit} throw {other}?",
    "defend": "Does {unit} spend a perk against {harm}, before the dice are rolled?",
    "shrug": "Does {unit} spend its perk to cancel {harm}?",
    "scuttle": "{other} has captured {unit}. Is it scuttled instead?",
    "reroll": "Keep the roll of {unit}, or use this Sequence's one reroll? {stage}",
    "mark": "On which hex does {unit} set its Sequence? It strikes friend and foe.",
    "pick-wreck": "Does {unit} salvage this wreck?",
    "support": "Which ally does the Support mercenary aboard {unit} help?",
    "support-with": "What does the Support mercenary aboard {unit} give {other}?",
    "retry": "Does {unit} spend its perk to roll again?",
}
PILOTS = {
    "death": " This pilot dies in {}, unless it retreats from its home hexes or reaches a foundry.",
    "shell": " This pilot dies if it leaves the foundry before its shell is built, in {}.",
}


def question(view: View, _variant: Variant) -> str:
    return asking(view, QUESTIONS)


def asking(view: View, templates: dict[str, str], **more: object) -> str:
    """Fill in the template for the open question. An extension gives templates for its own questions too."""
    if (asked := view["question"]) is None:
        return "The battle is over." if view["over"] else "The battle is paused."
    asks = "support-with" if asked["asks"] == "support" and asked["other"] else asked["asks"]
    words = templates[asks].format(
        unit=asked["unit"] and label(view, asked["unit"]),
        other=asked["other"] and label(view, asked["other"]),
        moves=plural(asked["moves_left"] or 0, "hex"),
        mercenary=asked["mercenary"] is not None and title(mercenary_in_question(view)["card"]),
        harm=asked["harm"] and harm(view),
        stage=asked["asks"] == "reroll" and _stage(piece_in(view, asked["unit"])["sequence"]["stage"]),
        **more,
    )
    if asked["declared"]:
        words += f" The attack has {listed(map(title, asked['declared']))}."
    if asks in ("move", "act") and (timer := piece_in(view, asked["unit"])["timer"]):
        words += PILOTS[timer["until"]].format(plural(timer["rounds"], "round"))
    return words


def _stage(stage: int) -> str:
    return f"It is the d{STAGE_DICE[stage - 1]} for {STAGE_NAMES[stage - 1]}, round {stage} of {STAGES}."


def headline(view: View, variant: Variant) -> str:
    """Who is asked what, or who won."""
    if winners := view["winners"]:
        return "A draw" if len(winners) == len(view["fleets"]) else won_by(view)
    asked = variant.question(view)
    return asked if view["question"] is None else f"To move: {seat_name(view, view['to_act'])}. {asked}"
