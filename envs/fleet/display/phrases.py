"""The state of a battle in short phrases, for both text and pictures. All are ASCII, which the font can draw."""

from collections import Counter

from ...core import View
from ...render import listed, plural, seat_name
from ..components.cards import RemleitEntry
from ..components.kit import STAGES
from ..vocabulary import STRANGERS
from .naming import SIDE_LETTERS, label, title

PHASES = {"fleet": "orders", "movement": "movement", "actions": "actions", "timers": "end of the round"}
CONDITIONS = {
    "shut-down": "shut down",
    "delayed": "refilling",
    "burning": "burning",
    "jammed": "jammed",
    "upkeep": "stats {:+}",
    "made-ammunition": "made ammo",
    "misses": "+{} to hit",
    "hardened": "+{} DR",
    "fury": "+{} damage",
    "scars": "scarred",
    "capture-cooldown": "cannot capture",
    "upgrading": "upgrading",
    "upgrades": "upgraded",
}
TIMERS = {"recall": "recall in {}", "death": "dies in {}", "shell": "shell in {}"}
STATUSES = {"waiting": "not yet deployed", "reserved": "in reserve", "dead": "gone for good", "retreated": "retreated"}
FLEET_STATES = {"withdrawn": "withdrawn", "stranded": "no Command unit", "story_lost": "Story Loss"}


def pools(shields: int, armor: int, hp: int) -> str:
    return listed((shields and plural(shields, "Shield"), armor and f"{armor} Armor", hp and f"{hp} HP")) or "nothing"


def goal(remleit: RemleitEntry) -> str:
    return remleit.goal.replace("-", " ").replace("rhexis", "Rhexis")


def boon(remleit: RemleitEntry) -> str:
    return listed(
        (remleit.amount and f"+{remleit.amount} {remleit.stat.upper()}", remleit.damage and f"+{remleit.damage} damage")
    )


def wreck_name(wreck: View) -> str:
    return f"wreck of {wreck['of']} {title(wreck['card'])}" if wreck["card"] else "wreck of a stranger"


def player(view: View, side: int) -> str:
    return "Strangers" if side == STRANGERS else seat_name(view, side)


def phase(view: View) -> str:
    return "over" if view["over"] else PHASES[view["phase"]]


def progress(view: View) -> str:
    return f"{title(view['scenario'])}, round {view['round']} of {view['round_limit']}, {phase(view)}"


def mercenary_in_question(view: View) -> View:
    return view["fleets"][view["question"]["seat"]]["mercenaries"][view["question"]["mercenary"]]


def harm(view: View) -> str:
    pending, source = view["question"]["harm"], view["question"]["other"] and label(view, view["question"]["other"])
    if pending["by"]:
        return f"the {title(pending['by'])} of {source}"
    if pending["kind"] == "damage":
        return f"{pending['damage']} damage" + (f" from {source}" if source else "")
    return f"{pending['kind']} by {source}"


def fleet_name(view: View, side: int) -> str:
    faction = "" if side == STRANGERS else f"{title(view['fleets'][side]['faction'])}, "
    return faction + player(view, side)


def fleet_facts(fleet: View) -> list[str]:
    facts = [words for name, words in FLEET_STATES.items() if fleet[name]]
    if upkeep := fleet["upkeep"]:
        missed = f", missed for {plural(upkeep['unpaid'], 'round')}" * bool(upkeep["unpaid"])
        facts.append(f"upkeep {upkeep['due']}{missed}")
    if fleet["mercenaries"] and not fleet["narghile_works"]:
        facts.append("mercenaries idle: no Narghile")
    return facts


def mercenaries(members: list[View]) -> str:
    def whereabouts(mercenary: View) -> str:
        if mercenary["arrives_in"]:
            return f"bound for {mercenary['host'] or 'any host'}"
        if mercenary["post"]:
            return f"at {mercenary['post']}"
        return f"on {mercenary['host']}" if mercenary["host"] else "in reserve"

    alike = Counter(
        f"{title(one['card'])}{' facsimile' * (one['service'] == 'facsimile')} {whereabouts(one)}" for one in members
    )
    return ", ".join(f"{words} ({count} of them)" if count > 1 else words for words, count in alike.items())


def troubles(view: View, unit: View) -> list[str]:
    """Return where the unit is, if not on the map, and what is unusual about it, the most pressing first."""
    timer, sequence, facts = unit["timer"], unit["sequence"], []
    if unit["status"] == "aboard":
        facts += [f"aboard {host['id']}" for host in view["units"] if host["passenger"] == unit["id"]] or ["aboard"]
    elif unit["status"] == "captive":
        facts.append(f"captive of {SIDE_LETTERS[unit['captor']]}")
    elif unit["status"] != "fielded":
        facts.append(STATUSES.get(unit["status"], unit["status"]))
    if timer:
        facts.append(
            TIMERS[timer["until"]].format(plural(timer["rounds"], "round")) if timer["rounds"] else "may be recalled"
        )
    if sequence:
        facts.append(f"{title(sequence['name'])}, round {sequence['stage']} of {STAGES}")
    if unit["attached_to"]:
        facts.append(f"attached to {unit['attached_to']}")
    if unit["drift"]:
        facts.append(f"drifts {unit['drift']['heading']}")
    facts += [CONDITIONS[name].format(amount) for name, amount in unit["conditions"].items() if name != "boon"]
    return facts


def hosted(view: View, unit: View) -> int:
    return sum(hand["host"] == unit["id"] for fleet in view["fleets"] for hand in fleet["mercenaries"])


def unit_facts(view: View, unit: View) -> list[str]:
    """Return its `troubles`, and then what it can call on."""
    facts = troubles(view, unit) + ["boon"] * ("boon" in unit["conditions"])
    if count := hosted(view, unit):
        facts.append(plural(count, "mercenary"))
    if unit["status"] == "fielded" and unit["pips"]:
        facts.append(plural(unit["pips"], "Pip"))
    if unit["status"] == "fielded" and unit["perks"]:
        facts.append(plural(len(unit["perks"]), "perk"))
    return facts


def damage(weapon: View) -> str:
    hit = f"{weapon['damage']} {title(weapon['type'])}"
    return f"{weapon['attacks']} shots of {hit}" if weapon["attacks"] > 1 else hit


def readiness(weapon: View) -> str:
    """Return a weapon's ammunition or that it is not ready, or nothing if it is ready and needs no ammunition."""
    if weapon["ammunition"] is not None and (weapon["ready"] or not weapon["ammunition"]):
        return f"ammo {weapon['ammunition']}" if weapon["ammunition"] else "no ammo"
    return "" if weapon["ready"] else "not ready"


def weapon_line(weapon: View) -> str:
    parts = (f"{title(weapon['name'])}: {damage(weapon)}", f"range {weapon['range']}", readiness(weapon))
    return ", ".join(filter(None, parts))


def site_facts(view: View, site: View) -> list[str]:
    facts = [site["aspect"]] if site["aspect"] else []
    if site["suitable"]:
        facts.append("suits a Nursery")
    if site["value"] > 0:
        facts.append(f"worth {site['value']}%")
    if site["settled_by"] is not None:
        facts.append(f"taken by {SIDE_LETTERS[site['settled_by']]}")
    else:
        held, needed = enumerate(site["progress"]), plural(view["rounds_to_hold"], "round")
        facts += [f"held by {SIDE_LETTERS[side]} for {rounds} of {needed}" for side, rounds in held if rounds]
    if building := site["building"]:
        facts.append("{builder} has built for {work} of {needed} rounds".format(**building))
    return facts


def sides_shown(view: View) -> list[int]:
    """Return the sides that fight in this battle or have units in it."""
    owners = {unit["owner"] for unit in view["units"]}
    return sorted(owners | {side for side, fleet in enumerate(view["fleets"]) if fleet["contends"]})
