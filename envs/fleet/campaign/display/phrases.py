"""The state of a campaign in short phrases, for both text and pictures."""

from ....core import Variant, View
from ....render import plural
from ...display import questions
from ...display.naming import SIDE_LETTERS, piece_in, title
from ..components.schema import CampaignComponents
from .card_text import outcome_text, risk_text

QUESTIONS = questions.QUESTIONS | {
    "escort": "Escort {unit}? Whoever does moves it, and is paid if it arrives in time.",
    "run-stranger": "Which of its nearest targets does {unit} attack? The players take turns to choose for strangers.",
    "restart": "Every fleet is short of the threshold of {threshold}%. Fight the battle again?",
}
STAKES = {"ship": "wreck it", "station": "capture it", "landing": "take it", "trial": "keep it"}


def chapter(view: View) -> str:
    campaign = view["campaign"]
    return f"Battle {campaign['chapter']} of {campaign['chapters']}: {title(campaign['name'])}"


def question(view: View, _variant: Variant) -> str:
    return questions.asking(view, QUESTIONS, threshold=view["campaign"]["threshold"])


def legacy_facts(view: View, legacy: View) -> str:
    if not legacy["playing"] and not view["over"]:
        return "out"
    facts = [] if legacy["branch"] == "opening" else [f"{legacy['branch']} branch"]
    if losses := legacy["story_losses"]:
        facts.append(plural(losses, "Story Loss"))
    if young := sum(legacy["reinforcements"].values()):
        facts.append(plural(young, "reinforcement"))
    if legacy["recruit"]:
        facts.append(f"{title(legacy['recruit'])} joins")
    return ", ".join(facts)


def latest_card(view: View, components: CampaignComponents) -> tuple[str, str]:
    """Which card it was, and what it did."""
    campaign = view["campaign"]
    if not (drawn := campaign["latest_card"]):
        return "No card drawn yet", ""
    card = next(card for card in components.decks[drawn["deck"]] if card.name == drawn["name"])
    now = campaign["sidebar"]["main_round"] if campaign["sidebar"] else view["round"]
    when = f"round {drawn['round']}" if drawn["round"] <= now else "an earlier battle"
    name = f"{title(drawn['deck']).removesuffix('s')}: {title(card.name)}, drawn by player_{drawn['seat']} in {when}"
    return name, outcome_text(card, components, drawn["outcome"])


def cards_left(view: View) -> str:
    left = view["campaign"]["cards_left"].items()
    return "Cards left: " + ", ".join(plural(count, title(deck).removesuffix("s")) for deck, count in left)


def stranger_in(view: View, piece: str) -> View | None:
    return next((stranger for stranger in view["campaign"]["strangers"] if stranger["id"] == piece), None)


def destination(stranger: View) -> str:
    return stranger["goal"]["site"] or "the far side"


def payment(stranger: View) -> str:
    return "{omnium} Omnium and {percent}%".format(**stranger["payment"])


def _conduct(view: View, stranger: View) -> str:
    conduct, owner = stranger["conduct"], SIDE_LETTERS[piece_in(view, stranger["id"])["owner"]]
    if price := stranger["reactivation"]:
        return f"derelict, {price['omnium']} Omnium to reactivate{risk_text(price['risk_percent'])}"
    if conduct == "allied":
        return f"allied to {owner}"
    rounds = plural(stranger["countdown"]["rounds"], "round")
    stay = f"{rounds} left" if stranger["countdown"]["running"] else f"to stay {rounds}"
    if conduct == "roamer":
        return f"hostile, roams the {stranger['quadrant']}, {stay}"
    if conduct == "escort":
        escort = "unescorted" if owner == "X" else f"escorted by {owner}"
        trip = f"{escort}, bound for {destination(stranger)}, {stay}"
        return trip if owner == "X" else f"{trip}, pays {payment(stranger)}"
    return f"{'neutral' if conduct == 'neutral' else 'hostile'}, bound for {destination(stranger)}, {stay}"


def stranger_note(view: View, stranger: View) -> str:
    return f"A stranger: {_conduct(view, stranger)}."


def strangers(view: View) -> list[str]:
    """Return a line for each stranger. Those that are alike share one."""
    alike: dict[str, list[str]] = {}
    for stranger in view["campaign"]["strangers"]:
        words = f"{title(piece_in(view, stranger['id'])['card'])}: {_conduct(view, stranger)}"
        alike.setdefault(words, []).append(stranger["id"])
    return [f"{', '.join(ids)} {words}" for words, ids in alike.items()]


def sidebar(view: View) -> list[str]:
    """Who boards what, what is at stake, and where the main battle stands."""
    fight = view["campaign"]["sidebar"]
    unit, target = (piece and f"{piece['id']} {title(piece['name'])}" for piece in (fight["unit"], fight["target"]))
    ours, theirs = (
        f"{SIDE_LETTERS[party['side']]} {party['percentage']}%" for party in (fight["attacker"], fight["defender"])
    )
    opening = f"{unit} {'lands on' if fight['kind'] == 'landing' else 'boards'}" if unit else "The trial of"
    scores = ", ".join(
        f"{SIDE_LETTERS[seat]} {legacy['this_battle']}%" for seat, legacy in enumerate(view["campaign"]["seats"])
    )
    return [
        f"{opening} {target}",
        f"{ours} against {theirs}. {SIDE_LETTERS[fight['attacker']['side']]} must end ahead to {STAKES[fight['kind']]}",
        f"Main battle: {title(fight['main_scenario'])}, round {fight['main_round']}, {scores}",
    ]
