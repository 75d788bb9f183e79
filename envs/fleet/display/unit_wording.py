"""What a unit does to a piece, and what an order does to a unit, in words."""

from ...core import View
from ...render import listed, plural
from ..components.schema import Components, family_of
from ..rules.factions import dracovirum, glimmelschlager, plasmids, tractatores
from ..rules.scoring import NURSERY_PERCENT
from ..vocabulary import Faction, Hull
from .naming import card_named, hexes_apart, label, piece_in, scenario_of, title
from .phrases import damage, wreck_name


def salvage_words(view: View, unit: View, reach: int) -> str:
    near = [wreck for wreck in view["map"]["wrecks"] if hexes_apart(wreck["hex"], unit["hex"]) <= reach]
    if len(near) == 1:
        return f"the {wreck_name(near[0])}, worth {near[0]['salvage']} Omnium"
    return f"a wreck worth up to {max(wreck['salvage'] for wreck in near)} Omnium"


def station_value(view: View, components: Components) -> int:
    doubled = family_of(view["fleets"][view["to_act"]]["faction"]) == Faction.DRACOVIRUM
    return scenario_of(view, components).station_value * (2 if doubled else 1)


def weapon_words(unit: View, action: str) -> str:
    weapon = next(weapon for weapon in unit["weapons"] if weapon["action"] == action)
    fury = f", +{unit['conditions']['fury']} for its wounds" if "fury" in unit["conditions"] else ""
    return f"{title(weapon['name'])}: {damage(weapon)}{fury}"


def _odds(target: View, percent: int) -> str:
    felt = target["hits_felt_percent"]
    return f"{percent}% to hit, {felt}% of hits felt" if felt < 100 else f"{percent}% to hit"


def act_on(view: View, components: Components, piece: str) -> str:
    """Describe naming a piece in the action phase. If only one unit action is possible, describe that."""
    unit_actions, name = view["question"]["deeds"][piece], label(view, piece)
    unit = piece_in(view, view["question"]["unit"])
    shots = [action for action in unit_actions if action.startswith("fire")]
    if not shots:
        return " or ".join(unit_action_words(view, components, piece, action) for action in unit_actions)
    odds = _odds(piece_in(view, piece), unit_actions[shots[0]])
    if len(unit_actions) == 1:
        return f"Attack {name} with {weapon_words(unit, shots[0])} ({odds})"
    others = {"capture": "capture it", "attach": "attach to it"}
    instead = (f" or {words} ({unit_actions[action]}%)" for action, words in others.items() if action in unit_actions)
    return f"Aim at {name}, to fire ({odds}){''.join(instead)}"


def unit_action_words(view: View, components: Components, piece: str, action: str) -> str:
    house, target, name = components.rules, piece_in(view, piece), label(view, piece)
    percent, pips = view["question"]["deeds"][piece][action], plural(house.repair_pips, "Pip")
    match action:
        case "fire-1" | "fire-2" | "fire-borrowed":
            return f"Fire {weapon_words(piece_in(view, view['question']['unit']), action)} ({_odds(target, percent)})"
        case "capture":
            return f"Try to capture {name} ({percent}%)"
        case "attach":
            return f"Try to attach to {name} ({percent}%)"
        case "repair" if target["status"] == "wrecked":
            price = card_named(components, target["card"]).price * house.wreck_percent // 100
            return f"Restore the wreck of {name} for {price} Omnium and {pips}"
        case "repair":
            return f"Repair {name} by {house.repair_percent}% for {pips}"
        case "build" if target["suitable"]:
            terms = f"{plasmids.NURSERY_ROUNDS} rounds at {plasmids.ROUND_PRICE} Omnium"
            return f"Build a Nursery at {piece}, worth {NURSERY_PERCENT}%: {terms}"
        case "build":
            terms = f"{dracovirum.STATION_PRICE} Omnium, and {dracovirum.STATION_ROUNDS} rounds beside it"
            return f"Build a station at {piece}, worth {station_value(view, components)}%: {terms}"
        case "assist":
            return f"Double this round's work on the Nursery at {piece}, and its cost"
    return f"{title(action)} {name}"


def order_for(view: View, components: Components, piece: str) -> str:
    """Describe naming a unit in the fleet phase. If only one order is possible, describe that."""
    orders = list(view["question"]["deeds"][piece])
    if len(orders) == 1:
        return order_words(view, components, piece, orders[0])
    return f"Give {label(view, piece)} an order: {listed((order.replace('-', ' ') for order in orders), 'or')}"


def order_words(view: View, components: Components, piece: str, order: str) -> str:
    house, unit, name = components.rules, piece_in(view, piece), label(view, piece)
    upgrade = f"Upgrade {name} (+{house.upgrade_damage} damage in {plural(house.upgrade_rounds, 'round')})"
    match order:
        case "repair":
            return f"Repair {name} by {house.repair_percent}% for {house.repair_price} Omnium"
        case "salvage":
            return f"Have {name} salvage {salvage_words(view, unit, house.fleet_salvage_reach)}"
        case "recall":
            return f"Recall {name} for {tractatores.RECALL_FEE[Hull.number(unit['hull'])]} Omnium"
        case "escape":
            return f"Pay {glimmelschlager.ESCAPE_PRICE} Omnium for {name} to try to escape; failure wrecks it"
        case "upgrade":
            return f"{upgrade} for {house.upgrade_price} Omnium"
        case "upgrade-by-sacrifice":
            return f"{upgrade} by sacrificing a mercenary"
    return f"{title(order)} {name}"
