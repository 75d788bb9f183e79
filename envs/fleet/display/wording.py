"""What each action would do, in words."""

from collections.abc import Sequence

from ...core import Variant, View, plain_words
from ...render import listed, plural
from ..components.schema import Components
from ..hexes import DIRECTION_NAMES
from ..rules.factions import funds, mems, mercenaries, tractatores
from ..rules.perks import BURN_DICE, RHEXIS_DAMAGE
from . import notes, sequences
from .naming import (
    AXIAL_STEPS,
    Hex,
    card_named,
    hexes_apart,
    is_marked,
    label,
    piece_chosen,
    piece_in,
    scenario_of,
    title,
)
from .phrases import harm, mercenary_in_question, wreck_name
from .unit_wording import act_on, order_for, order_words, salvage_words, unit_action_words

FIXED = {
    **{
        perk: f"Spend the perk {title(perk)}: {notes.PERKS[perk]}"
        for perk in ("impenetrable-shell", "infiniums-horizon", "sight-beyond", "by-appointment")
    },
    "deploy-all": "Deploy every waiting unit",
    "muster": "Reassign the captives",
}
# With the ids of the unit in question and the other party.
TEMPLATES = {
    "scuttle": "Scuttle {unit}, leaving no captive and no salvage",
    "vip-beside": "Place {other} beside {unit}",
    "vip-aboard": "Put {other} aboard {unit}",
}
GIFTS = {
    "assist": f"{mercenaries.SUPPORT_VITAE} Shields",
    "repair": f"{mercenaries.SUPPORT_VITAE} Armor",
    "reload": f"{mercenaries.SUPPORT_PIPS} Pips",
}
PASSES = {
    "deploy": "Hold the rest back",
    "hire": "Hire no more for {unit}",
    "appoint": "Bring in no VIP",
    "orders": "Give no more orders",
    "move": "Stop {unit} here",
    "act": "Do nothing more with {unit}",
    "scuttle": "Let {unit} be captured",
    "mark": "Abandon the Sequence",
    "pick-wreck": "Leave this wreck",
    "retry": "Accept the failure of {unit}",
}


def describe(view: View, variant: Variant, action: str) -> str:
    return describe_in_battle(view, variant.components, action)


def describe_in_battle(view: View, components: Components, action: str) -> str:
    """Say what `action` would do, from any seat's view. An extension's action or question gets plain words."""
    question = view["question"]
    asks = question["asks"]
    if piece := piece_chosen(view, action):
        return _piece(view, components, piece)
    if action in FIXED:
        return FIXED[action]
    if action in TEMPLATES:
        return TEMPLATES[action].format(**question)
    if action.startswith("interposing-rhexis"):
        die = action.rpartition("-")[2]
        burn = f"{BURN_DICE}{die} more each round for a {die} of rounds"
        return f"Spend the perk Interposing Rhexis: ignore DR, +{RHEXIS_DAMAGE} damage, and {burn}"
    if asks == "deed":
        return unit_action_words(view, components, question["other"], action)
    if asks == "order":
        return order_words(view, components, question["unit"], action)
    if asks == "assign":
        return _assignment(view, components, action)
    if action == "done" and asks in PASSES:
        return PASSES[asks].format(**question)
    words = _choice(view, components, action) or (question["unit"] and _without_a_target(view, components, action))
    return words or plain_words(action)


def _piece(view: View, components: Components, piece: str) -> str:
    question, name, target = view["question"], label(view, piece), piece_in(view, piece)
    match question["asks"]:
        case "move":
            near, wreck = question["approach"][piece], "the wreck of " if target.get("status") == "wrecked" else ""
            return f"Move {question['unit']} toward {wreck}{name}" + f", to range {near}" * (near > 1)
        case "close-in":
            return f"Move {question['unit']} toward {name}"
        case "act":
            return act_on(view, components, piece)
        case "orders":
            return order_for(view, components, piece)
        case "aim":
            return f"Throw {question['other']} toward {name}"
        case "deploy":
            return f"Deploy {name}"
        case "appoint":
            fits = "maven" in piece_in(view, question["other"])["tags"] and "maven" not in target["tags"]
            return f"Bring {label(view, question['other'])} {'aboard or ' * fits}beside {name}"
        case "mark":
            return setting(view, name)
        case "support":
            return f"Support {name}"
        case "assign":
            mercenary = title(mercenary_in_question(view)["card"])
            if "kind" in target or "structure" in target["tags"]:
                gain = scenario_of(view, components).station_value // 2
                return f"Post {mercenary} at {name} for the rest of the battle, gaining {gain}%"
            return f"Shuttle {mercenary} to {name}" if view["phase"] == "fleet" else f"Put {mercenary} aboard {name}"
    return f"Choose {name}"


def setting(view: View, place: str) -> str:
    marker = view["question"]["marker"]
    strike = f"{sequences.area(marker['area'], 'that hex')} {sequences.fuse(marker['countdown'])}"
    return f"Set {title(marker['sequence'])} on {place}: it strikes {strike}"


def _aim(view: View) -> str:
    """Say where a Sequence's aim has got to, from its caster."""
    caster = view["question"]["unit"]
    gap = hexes_apart(view["question"]["hex"], piece_in(view, caster)["hex"])
    return f"{plural(gap, 'hex')} from {caster}" if gap else f"on {caster}"


def _reroll(view: View, components: Components, keeps: bool) -> str:
    unit = piece_in(view, view["question"]["unit"])
    sequence, rolls = sequences.sequence_named(components, unit["sequence"]["name"]), unit["sequence"]["rolls"]
    stage = len(rolls) - 1
    if keeps:
        return f"Keep the {rolls[-1]}: {sequences.outcome(sequence, stage, rolls[-1])}"
    return f"Reroll the d{tractatores.STAGE_DICE[stage]}: {sequences.chances(sequence, stage, unit['stats']['int'])}"


def _choice(view: View, components: Components, action: str) -> str | None:
    """Describe an answer to upkeep, an interrupt, a reroll, Support, a wreck or an aim, or else return None."""
    question = view["question"]
    match question["asks"], action:
        case "upkeep", _:
            upkeep = view["fleets"][view["to_act"]]["upkeep"]
            missed = f"Miss upkeep: {-upkeep['unpaid'] - 1} to every stat"
            if upkeep["unpaid"] + 1 == mems.WITHDRAW_AFTER:
                missed += ", and withdraw"
            return f"Pay {upkeep['due']} Omnium of upkeep" if action != "done" else missed
        case "defend" | "shrug", "done":
            return f"Accept {harm(view)} against {question['unit']}"
        case "defend" | "shrug", _:
            return f"Spend the perk {title(action)}: cancel {harm(view)}"
        case "retry", _:
            return f"Spend the perk {title(action)}: cancel the failure, and roll again"
        case "support", _:
            return f"Give {label(view, question['other'])} up to {GIFTS[action]}"
        case "pick-wreck", _:
            wreck = next(wreck for wreck in view["map"]["wrecks"] if wreck["hex"] == question["hex"])
            return f"Salvage the {wreck_name(wreck)}, worth {wreck['salvage']} Omnium"
        case "mark", "fire-1":
            return setting(view, f"the hex aimed at, {_aim(view)}")
        case "mark", _:
            return f"Move the aim 1 hex {action.removeprefix('step-')} (it is {_aim(view)})"
        case "reroll", _:
            return _reroll(view, components, action == "done")
    return None


def _without_a_target(view: View, components: Components, action: str) -> str | None:
    """What the unit in question does without naming a piece."""
    unit = piece_in(view, view["question"]["unit"])
    name, card, fleet = unit["id"], card_named(components, unit["card"]), view["fleets"][view["to_act"]]
    match action.split("-", 1):
        case ["step", direction]:
            return _step(view, unit, direction)
        case ["close", "in"]:
            foes = _foes(view, unit)
            foe = label(view, foes[0]["id"]) if len(foes) == 1 else "an enemy of its choice"
            return f"Have {name} close in on {foe}"
        case ["withdraw"]:
            nearest = min(_foes(view, unit), key=lambda foe: (hexes_apart(foe["hex"], unit["hex"]), foe["turn"]))
            return f"Move {name} away from {label(view, nearest['id'])}"
        case ["plan", number]:
            return f"Begin {sequences.summary(card.sequences[int(number) - 1])}"
        case ["hire", role]:
            price = f"{card_named(components, role).price} of {name}'s {unit['fund']} Omnium"
            duty = notes.mercenary_duty(components, {"card": role, "service": "hired"})
            return f"Hire {title(role)} for {price}: it {duty}"
        case ["refill", "fund"]:
            wait = plural(funds.REFILL_DELAY, "round")
            return f"Refill {name}'s fund for {card.fund - unit['fund']} Omnium; it then waits {wait}"
        case ["retreat"]:
            leads = name == fleet["command"] and not fleet["stranded"]
            return f"Retreat {name} for the rest of the battle" + ", leaving the fleet with no Command unit" * leads
        case ["salvage"]:
            return f"Salvage {salvage_words(view, unit, 1)}"
        case ["make", "ammunition"] if "made-ammunition" in unit["conditions"] and not fleet["stranded"]:
            return f"Make ammunition for allies within {mems.SUPPLY_REACH} hexes of {name}"
        case ["make", "ammunition"]:
            return f"Make ammunition for {name}, in place of its {'move' if view['phase'] == 'movement' else 'action'}"
        case ["let", "go"] if unit["attached_to"]:
            return f"Have {name} let go of {label(view, unit['attached_to'])}"
        case ["let", "go"]:
            return f"Stop {name} drifting"
        case ["break", "free"]:
            skeins = [other["id"] for other in view["units"] if other["attached_to"] == name]
            each = " each" if len(skeins) > 1 else ""
            return f"Try to break {name} free of {listed(skeins)}, with a MIG check{each}"
    return None


def _foes(view: View, unit: View) -> list[View]:
    fielded = (other for other in view["units"] if other["status"] == "fielded")
    return [other for other in fielded if other["owner"] != unit["owner"] and "untouchable" not in other["tags"]]


def _step(view: View, unit: View, direction: str) -> str:
    question = view["question"]
    if question["asks"] == "aim":
        return f"Throw {question['other']} {direction}"
    east, south = AXIAL_STEPS[DIRECTION_NAMES.index(direction)]
    where = [unit["hex"][0] + east, unit["hex"][1] + south]
    left = f" ({plural(question['moves_left'] - 1, 'hex')} left)" if question["moves_left"] else ""
    return f"Step {unit['id']} {direction}{_peril(view, where)}{left}"


def moving_to(view: View, where: Hex, actions: Sequence[str]) -> str:
    """Describe the steps that end a move on a hex."""
    unit, steps = view["question"]["unit"], sum(action != "done" for action in actions)
    return f"Move {unit} {plural(steps, 'hex')}, to here{_peril(view, where)}" if steps else f"Stop {unit} here"


def _peril(view: View, where: Sequence[int]) -> str:
    if list(where) in view["map"]["hazards"]:
        return ", into a hazard"
    return ", into a Sequence" if is_marked(view, where) else ""


def _assignment(view: View, components: Components, action: str) -> str:
    mercenary = mercenary_in_question(view)
    name, price = title(mercenary["card"]), card_named(components, mercenary["card"]).price
    return {
        "done": f"Leave {name} " + (f"with {mercenary['host']}" if mercenary["host"] else "in reserve"),
        "to-ragout-gras": f"Send {name} to the reserve, the Ragout Gras",
        "call-up": f"Call up {name}, to join the first unit with room in {mercenaries.ROUNDS_WITHOUT} rounds",
        "ransom": f"Ransom {name}, gaining {mercenaries.RANSOM_TIMES * price} Omnium",
        "destroy-captive": f"Destroy {name}, gaining {price * components.rules.wreck_percent // 100} Omnium",
    }[action]
