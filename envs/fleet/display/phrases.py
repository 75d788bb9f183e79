"""The state of a battle in short phrases, for both text and pictures. All are ASCII, which the font can draw."""

from collections import Counter

from ...core import View
from ...render import seat_name, won_by
from ..components.kit import STAGES
from ..vocabulary import STRANGERS
from .naming import SIDE_LETTERS, label, title

PROMPTS = {
    "upkeep": "may pay upkeep",
    "deploy": "may deploy units",
    "hire": "may hire mercenaries for {unit}",
    "appoint": "picks the unit that {other} joins",
    "lodge": "places {other} with {unit}",
    "orders": "may give orders",
    "order": "gives {unit} an order",
    "assign": "assigns the mercenary {mercenary}",
    "move": "moves {unit}, {moves} left",
    "close-in": "picks the enemy that {unit} closes in on, {moves} left",
    "act": "acts with {unit}",
    "deed": "picks what {unit} does to {other}",
    "aim": "aims the throw of {other}",
    "defend": "may defend {unit} against {harm}",
    "shrug": "may have {unit} shrug off {harm}",
    "scuttle": "may scuttle {unit}, which {other} has captured",
    "reroll": "may reroll the Sequence of {unit}",
    "mark": "sets the Sequence of {unit}",
    "pick-wreck": "may have {unit} salvage the wreck of {other}",
    "support": "picks whom a Support mercenary aboard {unit} helps, and how",
    "retry": "may have {unit} make a failed roll again",
}
PHASES = {"fleet": "fleet phase", "movement": "movement", "actions": "actions", "timers": "end of the round"}
CONDITIONS = {
    "shut-down": "shut down",
    "upkeep": "stats {:+}",
    "made-ammunition": "made ammo",
    "misses": "+{} to hit",
    "hardened": "+{} DR",
    "fury": "+{} damage",
    "boon": "boon",
    "upgrading": "upgrading",
    "upgrades": "grade +{}",
}
TIMERS = {"recall": "recall in {}", "death": "{} to flee", "shell": "shell in {}"}


def counted(number: int, noun: str) -> str:
    return f"{number} {noun}" + ("" if number == 1 else "es" if noun == "hex" else "s")


def player(view: View, side: int) -> str:
    return "Strangers" if side == STRANGERS else seat_name(view, side)


def progress(view: View) -> str:
    phase = "" if view["over"] else f", {PHASES.get(view['phase'], view['phase'])}"
    return f"{title(view['scenario'])}, round {view['round']} of {view['round_limit']}{phase}"


def headline(view: View) -> str:
    """What is being asked, or how the game ended."""
    question, winners = view["question"], view.get("winners")
    if winners:
        return "A draw" if len(winners) == len(view["fleets"]) else won_by(view)
    if question is None:
        return "The battle is over" if view["over"] else "The battle is paused"
    unknown = f"decides: {question['asks'].replace('-', ' ')}" + (" ({unit})" if question["unit"] else "")
    prompt = PROMPTS.get(question["asks"], unknown).format(
        unit=question["unit"] and label(view, question["unit"]),
        other=question["other"] and label(view, question["other"]),
        moves=counted(question["moves_left"] or 0, "hex"),
        mercenary=question["mercenary"] is not None and title(mercenary_in_question(view)["card"]),
        harm=question["harm"] and harm(view),
    )
    declared = f", with {' and '.join(map(title, question['declared']))}" if question["declared"] else ""
    return f"{player(view, question['seat'])} {prompt}{declared}"


def mercenary_in_question(view: View) -> View:
    return view["fleets"][view["question"]["seat"]]["mercenaries"][view["question"]["mercenary"]]


def harm(view: View) -> str:
    pending, source = view["question"]["harm"], view["question"]["other"]
    if pending["by"]:
        return f"{source}'s {title(pending['by'])}"
    if pending["kind"] == "damage":
        return f"{pending['damage']} damage" + (f" from {source}" if source else "")
    return f"{pending['kind']} by {source}"


def fleet_name(view: View, side: int) -> str:
    faction = "" if side == STRANGERS else f"{title(view['fleets'][side]['faction'])}, "
    return faction + player(view, side)


def fleet_notes(fleet: View) -> list[str]:
    notes = [name.replace("_", " ") for name in ("withdrawn", "stranded", "story_lost") if fleet[name]]
    if upkeep := fleet["upkeep"]:
        streak = f"{upkeep['unpaid']} unpaid" if upkeep["unpaid"] else f"{upkeep['paid']} paid"
        notes.append(f"upkeep {upkeep['due']} ({streak})")
    if fleet["mercenaries"] and not fleet["narghile_works"]:
        notes.append("no Narghile")
    return notes


def mercenaries(members: list[View]) -> str:
    def whereabouts(mercenary: View) -> str:
        if mercenary["arrives_in"]:
            return f"bound for {mercenary['host'] or 'any host'}"
        if mercenary["post"]:
            return f"at {mercenary['post']}"
        return f"on {mercenary['host']}" if mercenary["host"] else "in the Ragout Gras"

    alike = Counter(f"{title(mercenary['card'])} {whereabouts(mercenary)}" for mercenary in members)
    return ", ".join(f"{count} x {words}" if count > 1 else words for words, count in alike.items())


def unit_notes(view: View, unit: View) -> list[str]:
    """Return where the unit is, if not on the map, and what is unusual about it, the most pressing first."""
    timer, sequence, notes = unit["timer"], unit["sequence"], []
    if unit["status"] == "aboard":
        notes += [f"aboard {host['id']}" for host in view["units"] if host["passenger"] == unit["id"]] or ["aboard"]
    elif unit["status"] == "captive":
        notes.append(f"captive of {SIDE_LETTERS[unit['captor']]}")
    elif unit["status"] != "fielded":
        notes.append(unit["status"])
    if timer:
        notes.append(TIMERS[timer["until"]].format(timer["rounds"]) if timer["rounds"] else "may be recalled")
    if sequence:
        notes.append(f"{title(sequence['name'])} {sequence['stage']}/{STAGES}")
    if unit["attached_to"]:
        notes.append(f"attached to {unit['attached_to']}")
    if unit["drift"]:
        notes.append(f"drifts {unit['drift']['heading']}")
    for name, amount in unit["conditions"].items():
        notes.append(CONDITIONS[name].format(amount) if name in CONDITIONS else f"{name.replace('-', ' ')} {amount}")
    if hosted := sum(hand["host"] == unit["id"] for fleet in view["fleets"] for hand in fleet["mercenaries"]):
        notes.append(counted(hosted, "merc"))
    if unit["status"] == "fielded" and unit["pips"]:
        notes.append(counted(unit["pips"], "Pip"))
    if unit["status"] == "fielded" and unit["perks"]:
        notes.append(counted(len(unit["perks"]), "perk"))
    return notes


def damage(weapon: View) -> str:
    hit = f"{weapon['damage']} {title(weapon['type'])}"
    return f"{weapon['attacks']} x {hit}" if weapon["attacks"] > 1 else hit


def readiness(weapon: View) -> str:
    """Return a weapon's ammunition or that it is not ready, or nothing if it is ready and needs no ammunition."""
    if weapon["ammunition"] is not None and (weapon["ready"] or not weapon["ammunition"]):
        return f"ammo {weapon['ammunition']}"
    return "" if weapon["ready"] else "not ready"


def weapon_line(weapon: View) -> str:
    parts = (f"{title(weapon['name'])} {damage(weapon)}", f"range {weapon['range']}", readiness(weapon))
    return ", ".join(filter(None, parts))


def fuse(marker: View) -> str:
    return f"in {counted(marker['countdown'], 'round')}" if marker["countdown"] else "this round"


def site_notes(view: View, site: View) -> list[str]:
    notes = [site["aspect"]] if site["aspect"] else []
    if site["kind"] == "rhexis":
        notes.append(counted(site["extent"], "hex"))
    if site["suitable"]:
        notes.append("suits a Nursery")
    if site["value"] > 0:
        notes.append(f"{site['value']}%")
    if site["settled_by"] is not None:
        notes.append(f"won by {SIDE_LETTERS[site['settled_by']]}")
    else:
        held = enumerate(site["progress"])
        notes += [f"{SIDE_LETTERS[side]} {rounds}/{view['rounds_to_hold']}" for side, rounds in held if rounds]
    if building := site["building"]:
        notes.append("{builder} builds {work}/{needed}".format(**building))
    return notes


def sides_shown(view: View) -> list[int]:
    """Return the sides that fight in this battle or have units in it."""
    owners = {unit["owner"] for unit in view["units"]}
    return sorted(owners | {side for side, fleet in enumerate(view["fleets"]) if fleet["contends"]})
