"""Notes: all that there is to know of a unit, a site or a wreck, with the rules that bear on it."""

from collections.abc import Iterator

from ...core import View
from ...render import listed, plural, sentences
from ..components.cards import RemleitEntry, UnitEntry
from ..components.schema import Components
from ..rules.combat import DAMAGE_A_DR
from ..rules.factions import gnatus, mems, mercenaries, sein, tractatores
from ..rules.perks import PERK_STAT, RHEXIS_DAMAGE, SHELL_VITAE
from ..rules.scoring import NURSERY_PERCENT
from ..rules.unit_actions import REPAIR_REACH
from ..vocabulary import Damage, Hull
from . import sequences
from .naming import card_named, label, scenario_of, side_name, title
from .phrases import boon, damage, goal, pools, wreck_name

PERKS = {
    "impenetrable-shell": f"+{SHELL_VITAE} HP, and +{SHELL_VITAE} Armor for a round",
    "preternatural-dodge": "avoids one attack",
    "interposing-rhexis": f"a Via attack ignores DR, does +{RHEXIS_DAMAGE} damage, and leaves its target burning",
    "infiniums-horizon": "one more damage die for each attack",
    "sight-beyond": "a sure critical hit, for double damage",
    "by-appointment": "brings in a VIP from the reserve next round",
    "indomitable-oburance": "cancels one harm, or has a failed roll made again",
}
# With the condition's amount, as it is and as a number of rounds.
CONDITIONS = {
    "shut-down": "It is shut down until upkeep is paid",
    "delayed": "It misses its turns while its fund is refilled",
    "burning": "It burns for {rounds}, taking damage as each ends",
    "jammed": "Its Narghile is jammed, so no mercenary works",
    "upkeep": "Upkeep gives it {amount:+} to every stat and to its damage",
    "made-ammunition": "It has made ammunition this round",
    "misses": "Its last misses give it +{amount} to hit",
    "hardened": "Attacks have hardened it by {amount} DR",
    "fury": "Its wounds add {amount} damage to its first hit in each attack",
    "scars": "Its scars add {amount} to its number of damage dice",
    "capture-cooldown": "It must rest before it tries another capture",
    "upgrading": "Its upgrade is ready in {rounds}",
    "upgrades": "Its upgrades are counted in its damage",
}
TAGS = {
    "command": "It is a Command unit: without one a fleet moves at half speed, and can order no repair or reload",
    "non-combatant": "As a non-combatant it holds no objective",
    "repair": f"It can repair an ally within {REPAIR_REACH} hexes, or restore its wreck",
    "salvage": "It can salvage wrecks for Omnium",
    "capture": "It can try to capture an enemy beside it that is at half strength or less",
    "maven": "It is a Maven: a person, who improves the aim of the ship that it rides in",
    "untouchable": "Nothing can harm it",
}
TIMERS = {
    "death": f"A Daedalust is the pilot of a destroyed ship. It dies in {{rounds}}, unless it retreats from its home "
    f"hexes, or gets beside a foundry and stays there for {mems.ROUNDS_TO_BUILD} more",
    "shell": "It has a shell to fight in after {rounds} more, and dies if it leaves the foundry or an enemy holds that",
    "recall": "It is banished, and can be recalled for {fee} Omnium after {rounds} more",
}
MERCENARIES = {
    "assault": "fires {damage} whenever its ship attacks",
    "boarder": "fights only in boarding actions, which a lone battle does not have",
    "support": f"fires {{damage}} whenever its ship attacks, and as a round ends gives an ally within "
    f"{mercenaries.SUPPORT_REACH} hexes {mercenaries.SUPPORT_VITAE} Shields, {mercenaries.SUPPORT_VITAE} Armor or "
    f"{mercenaries.SUPPORT_PIPS} Pips",
    "captive": "lends its ship its best weapon, and a third of its stats, Shields, Armor and HP",
    "facsimile": "lends its ship its best weapon, and a ninth of its stats, Shields, Armor and HP",
}
HOLD = "To score it, be the only side with fighting ships beside it at the end of {rounds}, which need not be in a row"
SITES = {
    "objective": "",
    "rhexis": "A rift in space. A large ship beside it can build a station there, worth {station}%",
    "star": f"It feeds the Shields of Hanakane ships. At a suitable one Plasmids can build a Nursery, worth "
    f"{NURSERY_PERCENT}%",
    "foundry": "A Daedalust, the pilot of a destroyed MEMS ship, builds itself a shell by staying beside it",
    "clue": "Only Dracovirum and Fjarlaegur ships score it, by coming beside it. Their nearest ship must head for it",
    "body": "A ship with boarders can land on it, and scores it by winning the fight there",
}
OMNIUM = "Omnium is money. It pays for repairs, stations and upkeep."
VITAE = "Damage goes through Shields, then Armor, then HP. A ship with no HP is destroyed."
STATS = (
    "An attack hits if a d20 plus the attacker's PER is at least 10 plus the target's YAR. A 20 doubles the damage. "
    f"Each point of DR stops {DAMAGE_A_DR} damage a hit. The other stats are added to a d20 in checks."
)


def perk_note(perk: str) -> str:
    return f"{title(perk)} (a perk, once a battle for a stat of {PERK_STAT}): {PERKS[perk]}"


def pips_note(card: UnitEntry) -> str:
    uses = (
        any(weapon.pips for weapon in card.weapons) and "its shots",
        card.sequences and "its Sequences",
        "repair" in card.tags and "the repairs that it makes",
    )
    most = plural(card.pips, "Pip")
    return f"It holds up to {most}. Pips pay for {listed(uses) or 'abilities'}, and one comes back each round"


def boon_note(remleit: RemleitEntry, unit: View) -> str:
    if "boon" in unit["conditions"]:
        return f"It has met its goal, to {goal(remleit)}, and so has a boon for life: {boon(remleit)}"
    return f"Its goal is to {goal(remleit)}, which earns it a boon for life: {boon(remleit)}"


def mercenary_duty(components: Components, mercenary: View) -> str:
    if mercenary["service"] != "hired":
        return MERCENARIES[mercenary["service"]]
    return MERCENARIES[mercenary["card"]].format(damage=card_named(components, mercenary["card"]).weapons[0].damage)


def mercenary_notes(view: View, components: Components, unit: View) -> list[str]:
    aboard = (one for fleet in view["fleets"] for one in fleet["mercenaries"] if one["host"] == unit["id"])
    notes = (f"Its {title(one['card'])} mercenary {mercenary_duty(components, one)}" for one in aboard)
    return list(dict.fromkeys(notes))


def situation(view: View, components: Components, unit: View) -> Iterator[str]:
    """Yield a sentence for each rule that is acting on the unit now, or that it could call on."""
    card, timer = card_named(components, unit["card"]), unit["timer"]
    if running := unit["sequence"]:
        yield f"It is running {title(running['name'])}. {'. '.join(sequences.rolls_so_far(components, running))}"
    if timer:
        fee = tractatores.RECALL_FEE[Hull.number(unit["hull"])]
        yield TIMERS[timer["until"]].format(rounds=plural(timer["rounds"], "round"), fee=fee)
    if unit["attached_to"]:
        yield f"It is attached to {unit['attached_to']}: +{gnatus.ATTACHED_STRIKE} to hit, and it gnaws every round"
    for name, amount in unit["conditions"].items():
        if name in CONDITIONS:
            yield CONDITIONS[name].format(amount=amount, rounds=plural(amount, "round"))
    if unit["grudges"]:
        yield f"Each of its grudges gives +{sein.GRUDGE_STRIKE} to hit one side"
    if card.remleit:
        yield boon_note(card.remleit, unit)
    if card.pips:
        yield pips_note(card)
    yield from map(perk_note, unit["perks"])
    yield from mercenary_notes(view, components, unit)


def stats_line(unit: View) -> str:
    return ", ".join(f"{name.upper()} {value}" for name, value in unit["stats"].items())


def _resistance(unit: View) -> str:
    least = min(unit["dr"].get(kind, 0) for kind in Damage.names())
    more = listed(f"{amount} against {title(kind)} damage" for kind, amount in unit["dr"].items() if amount > least)
    return f"DR {least}, or {more}" if least and more else f"DR {more or least}" * bool(more or least)


def unit_note(view: View, components: Components, unit: View) -> str:
    """Return what the unit is and can do. Its wounds and ammunition are left out, so that the note seldom changes."""
    card = card_named(components, unit["card"])
    prize = card.prize * (2 if "command" in card.tags else 1)
    kind = next((tag for tag in ("structure", "maven") if tag in card.tags), card.hull)
    return sentences(
        f"{label(view, unit['id'])}, a {title(kind)}" + f" worth {prize}% to whoever beats it" * bool(prize),
        f"Unharmed it has {pools(card.shields, card.armor, card.hp)}. Its speed is {unit['speed']}",
        *(f"{title(weapon['name'])}: {damage(weapon)}, range {weapon['range']}" for weapon in unit["weapons"]),
        *(f"It can run {sequences.summary(sequence)}" for sequence in card.sequences),
        stats_line(unit),
        _resistance(unit),
        *situation(view, components, unit),
        *(TAGS[tag] for tag in unit["tags"] if tag in TAGS),
    )


def wounds(unit: View) -> list[str]:
    """Return a note of what the unit has now, if that is not what it has unharmed."""
    changed = unit["status"] == "fielded" and unit["vitae"] != unit["full_vitae"]
    return [f"{unit['id']} now has {pools(unit['shields'], unit['armor'], unit['hp'])}."] * changed


def site_note(view: View, components: Components, site: View) -> str:
    is_open = site["kind"] in ("objective", "rhexis") and site["value"] and site["settled_by"] is None
    rules = sentences(SITES[site["kind"]], is_open and HOLD).format(
        rounds=plural(view["rounds_to_hold"], "round"), station=scenario_of(view, components).station_value
    )
    facts = (
        site["aspect"] and f"a {site['aspect']}",
        site["suitable"] and "suitable for a Nursery",
        site["value"] and f"worth {site['value']}%",
        site["settled_by"] is not None and f"already taken by {side_name(site['settled_by'])}",
    )
    return ", ".join((f"{site['id']} {title(site['kind'])}", *(fact for fact in facts if fact))) + f". {rules}".rstrip()


def holding(view: View, site: View) -> list[str]:
    needed = plural(view["rounds_to_hold"], "round")
    held = enumerate(site["progress"] if site["settled_by"] is None else ())
    return [f"{side_name(side)} has held {site['id']} for {rounds} of {needed}." for side, rounds in held if rounds]


def score_note(side: int, fleet: View) -> str:
    earned = "Beaten ships, sites and stations earn it, and the most wins"
    return f"{side_name(side)}'s Victory Percentage. {earned}. In a battle it stops at the cap of {fleet['cap']}%."


def marker_note(components: Components, marker: View) -> str:
    return f"{title(marker['sequence'])}, the Sequence of {marker['caster']}, {sequences.strike(components, marker)}."


def wreck_note(wreck: View) -> str:
    worth = f"worth {wreck['salvage']} Omnium to a ship that can salvage"
    return f"The {wreck_name(wreck)}, {worth}. Other ships may cross it, but not stop on it."
