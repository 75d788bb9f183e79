"""What the campaign's own actions would do, in words. The rest are the Arena's."""

from ....core import Variant, View
from ....render import plural
from ...display.naming import label, piece_chosen, piece_in
from ...display.unit_wording import act_on
from ...display.wording import describe_in_battle
from . import phrases
from .card_text import risk_text

OWN_ACTIONS = ("board", "reactivate")


def describe(view: View, variant: Variant, action: str) -> str:
    question, piece = view["question"], piece_chosen(view, action)
    asks = question["asks"]
    if asks == "escort":
        return _escort(view, question["unit"], action == "accept-escort")
    if asks == "restart":
        again = "Fight this battle again: its Percentage is struck out, and its losses stand"
        return again if action == "restart" else "End the campaign here: the highest total wins"
    if action in OWN_ACTIONS:
        return _own_action(view, question["other"], action)
    if piece and asks == "run-stranger":
        return act_on(view, variant.components, piece)
    if piece and asks == "act":
        return _act_on(view, variant, piece)
    words, mover = describe_in_battle(view, variant.components, action), phrases.stranger_in(view, question["unit"])
    to_goal = asks == "move" and piece and mover and mover["goal"] and mover["goal"]["site"] == piece
    return f"{words}, its goal" if to_goal else words


def _escort(view: View, piece: str, accepts: bool) -> str:
    convoy = phrases.stranger_in(view, piece)
    if not accepts or convoy is None:
        return f"Decline to escort {label(view, piece)}"
    trip = f"to {phrases.destination(convoy)} within {plural(convoy['countdown']['rounds'], 'round')}"
    return f"Escort {label(view, piece)} {trip}, for {phrases.payment(convoy)}"


def _act_on(view: View, variant: Variant, piece: str) -> str:
    unit_actions = view["question"]["deeds"][piece]
    others = {action: chance for action, chance in unit_actions.items() if action not in OWN_ACTIONS}
    own = [_own_action(view, piece, action) for action in OWN_ACTIONS if action in unit_actions]
    if not others:
        return own[0]
    words = act_on(view | {"question": view["question"] | {"deeds": {piece: others}}}, variant.components, piece)
    return words + "".join(f" or {action} it" for action in OWN_ACTIONS if action in unit_actions)


def _own_action(view: View, piece: str, action: str) -> str:
    name, target, derelict = label(view, piece), piece_in(view, piece), phrases.stranger_in(view, piece)
    if action == "reactivate" and derelict:
        price = derelict["reactivation"]
        fickle = "; it may wake allied, neutral or hostile" if "vip" in target["tags"] else ""
        return f"Reactivate {name} for {price['omnium']} Omnium{risk_text(price['risk_percent'])}{fickle}"
    if "kind" in target:
        return f"Land on {name}: win a sidebar to take it, for {target['value']}%"
    return f"Board {name}: win a sidebar to {phrases.STAKES['station' if 'structure' in target['tags'] else 'ship']}"
