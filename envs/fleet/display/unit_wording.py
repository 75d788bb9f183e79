"""What a unit does to a piece, and what an order does to a unit, in words."""

from ...core import View
from ..components.cards import UnitEntry
from ..components.schema import Components
from ..rules.factions import dracovirum, glimmelschlager, plasmids, tractatores
from ..vocabulary import Hull
from .naming import hexes_apart, label, piece_in, title
from .phrases import counted, damage


def card_named(components: Components, name: str) -> UnitEntry:
    return next(entry for _, entry in components.cards if entry.name == name)


def salvage_words(view: View, unit: View, reach: int) -> str:
    near = (wreck for wreck in view["map"]["wrecks"] if hexes_apart(wreck["hex"], unit["hex"]) <= reach)
    return f"a wreck worth up to {max(wreck['salvage'] for wreck in near)} Omnium"


def weapon_words(unit: View, action: str) -> str:
    weapon = next(weapon for weapon in unit["weapons"] if weapon["action"] == action)
    fury = f", +{unit['conditions']['fury']} once" if "fury" in unit["conditions"] else ""
    return f"{title(weapon['name'])}: {damage(weapon)}{fury}"


def _odds(target: View, percent: int) -> str:
    felt = target["hits_felt_percent"]
    return f"{percent}% to hit, {felt}% of hits felt" if felt < 100 else f"{percent}% to hit"


def act_on(view: View, components: Components, piece: str) -> str:
    """Describe naming a piece in the action phase. If only one unit action is possible, describe that."""
    unit_actions, name = view["question"]["deeds"][piece], label(view, piece)
    unit, shots = (
        piece_in(view, view["question"]["unit"]),
        [action for action in unit_actions if action.startswith("fire")],
    )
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
    percent, pips = view["question"]["deeds"][piece][action], counted(house.repair_pips, "Pip")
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
            return f"Build a Nursery at {piece}: {plasmids.NURSERY_ROUNDS} rounds at {plasmids.ROUND_PRICE} Omnium"
        case "build":
            return f"Build a station at {piece}: {dracovirum.STATION_ROUNDS} rounds, {dracovirum.STATION_PRICE} Omnium"
        case "assist":
            return f"Double this round's work on the Nursery at {piece}, and its cost"
    return f"{title(action)} {name}"


def order_for(view: View, components: Components, piece: str) -> str:
    """Describe naming a unit in the fleet phase. If only one order is possible, describe that."""
    orders = list(view["question"]["deeds"][piece])
    if len(orders) == 1:
        return order_words(view, components, piece, orders[0])
    return f"Give {label(view, piece)} an order: {' or '.join(order.replace('-', ' ') for order in orders)}"


def order_words(view: View, components: Components, piece: str, order: str) -> str:
    house, unit, name = components.rules, piece_in(view, piece), label(view, piece)
    upgrade = f"Upgrade {name} (+{house.upgrade_damage} damage in {counted(house.upgrade_rounds, 'round')})"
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
