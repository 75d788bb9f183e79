"""The words for a battle's events, and all that there is to know of a piece."""

from collections.abc import Iterable
from typing import Any

from ...core import State, Variant, View
from ..hexes import distance
from ..rules.combat import CRITICAL
from ..rules.scoring import score
from ..state import Arena, Battle
from ..vocabulary import FIRST_SITE, STRANGERS, Stat, Status
from .naming import label, piece_id, title
from .phrases import counted, site_notes, unit_notes, weapon_line

FATES = {
    Status.WRECKED: "lies as a wreck",
    Status.DEAD: "is gone for good",
    Status.CAPTIVE: "is captured",
    Status.BANISHED: "is banished",
    Status.RETREATED: "leaves the battle",
    Status.LOST: "is lost",
    Status.ABSENT: "is gone",
}
SITES = {
    "objective": "Hold it, by being the only side with fighting units beside it as rounds end, to score it.",
    "rhexis": "A rift. A large ship beside it can build a station on it, and one with a value can be held.",
    "star": "A star. It feeds a Hanakane's Shields, and Plasmids can build a Nursery at a suitable one.",
    "foundry": "A foundry. A Daedalust that stays beside it builds itself a new shell.",
    "clue": "A clue. A Dracovirum unit that comes beside it scores it.",
    "body": "A passing body. Win a boarding action on it to score it.",
}


def words(variant: Variant, kind: str, value: Any) -> str:
    match kind:
        case "piece":
            return piece_id(value)
        case "side":
            return "The strangers' side" if value == STRANGERS else f"player_{value}"
        case "card":
            return title(variant.components.cards[value][1].name)
        case "site":
            b, where = value
            return next(piece_id(FIRST_SITE + index) for index, site in enumerate(b.sites) if site.hex == where)
        case "rounds":
            return counted(value, "round")
        case "travels":
            start, end, anchor = value
            moves = "stays where it is, at" if start == end else f"moves {counted(distance(start, end), 'hex')}, to"
            return f"{moves} a range of {distance(end, anchor)}"
        case "stat":
            return Stat(value).name
        case "fate":
            return FATES[value]
        case "hits":
            return "critically hits" if value == CRITICAL else "hits"
        case "passes":
            return "passes" if value else "fails"
    return f"{value.shields} Shields, {value.armor + value.bulwark} Armor and {value.hp} HP"


def why_it_ended(b: Battle) -> str:
    if b.rounds >= b.round_limit:
        return "The last round is over"
    fighting = {unit.owner for unit in b.units if unit.status == Status.FIELDED and b.fleets[unit.owner].contends}
    return "Every objective is taken" if len(fighting) > 1 else "No enemy is left"


def in_order(s: State, points: Iterable[int]) -> str:
    scores = list(points)
    order = sorted(range(s.seats), key=lambda seat: (s.lost_in_place[seat], -scores[seat]))
    return ", ".join(f"player_{seat} {scores[seat]}%" for seat in order)


def ending(s: Arena, _variant: Variant) -> str:
    scores = [int(score(fleet)) for fleet in s.battle.fleets[: s.seats]]
    tied = s.battle.over and scores.count(max(scores)) > s.seats_in
    cause = why_it_ended(s.battle) if s.battle.over else "The others have forfeited"
    return f"{cause}: {in_order(s, scores)}." + " The tie goes to the fleet that kept its Command unit." * bool(tied)


def unit_note(view: View, unit: View) -> str:
    stats = ", ".join(f"{name.upper()} {value}" for name, value in unit["stats"].items())
    parts = [
        f"{label(view, unit['id'])} ({', '.join([title(unit['hull']), *unit['tags']])})",
        "{shields} Shields, {armor} Armor, {hp} HP, speed {speed}".format(**unit),
        stats,
        unit["dr"] and "DR " + ", ".join(f"{kind} {amount}" for kind, amount in unit["dr"].items()),
        *map(weapon_line, unit["weapons"]),
        unit["perks"] and f"Perks: {', '.join(map(title, unit['perks']))}",
        ", ".join(unit_notes(view, unit)),
    ]
    return " ".join(f"{part}." for part in parts if part)


def site_note(view: View, site: View) -> str:
    return f"{label(view, site['id'])}: {', '.join(site_notes(view, site))}. {SITES.get(site['kind'], '')}".replace(
        ": .", "."
    )
