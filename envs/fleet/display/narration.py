"""The words for a battle's events: one function for each kind of field in the rules' reports."""

from collections.abc import Callable
from typing import Any

from ...core import Variant
from ...render import plural
from ..components.kit import ARMS, STAGES, Kit
from ..components.schema import Components
from ..hexes import distance
from ..rules.combat import CRITICAL, DAMAGE_A_DR, resistance, resisted
from ..rules.factions import mercenaries, tractatores
from ..state import BORROWED, Battle, Marker, Unit
from ..vocabulary import NONE, Faction, Hull, Stat, Status
from . import scores, sequences
from .naming import card_title, piece_id, piece_label, side_name, title
from .phrases import boon, goal, pools, wreck_name
from .view.battle import wreck_view
from .view.question import marker_terms
from .view.units import PERKS, weapon_name

FATES = {
    Status.WRECKED: "is left as a wreck",
    Status.DEAD: "is gone for good",
    Status.CAPTIVE: "leaves the map",
    Status.BANISHED: "is banished, and leaves no wreck",
    Status.RETREATED: "leaves the battle",
    Status.LOST: "is lost",
    Status.ABSENT: "is gone",
}
HULLS = {Hull.SKEIN: "Skeins", Hull.DREADNOUGHT: "Dreadnoughts", Hull.COLOSSUS: "Colossi"}


def words(variant: Variant, kind: str, value: Any) -> str:
    if kind in PLAIN:
        return PLAIN[kind](value)
    return WITH_COMPONENTS[kind](variant.components, *(value if isinstance(value, tuple) else (value,)))


def _travels(_components: Components, b: Battle, slot: int, start: int, anchor: int) -> str:
    end, there = b.units[slot].hex, b.occupant[anchor]
    moves = "stays where it is" if start == end else f"moves {plural(distance(start, end), 'hex')}"
    if there == NONE:
        return moves
    gap = distance(end, anchor)
    return f"{moves}, and is {'beside' if gap == 1 else plural(gap, 'hex') + ' from'} {piece_id(there)}"


def _weapon(components: Components, weapon: int, arm: int) -> str:
    name = title(weapon_name(components.cards, weapon))
    if arm == BORROWED:
        return f"the {name} of its mercenary, {card_title(components, weapon // ARMS)}"
    return f"its {name}"


def _gunner(components: Components, slot: int, mercenary: int) -> str:
    return piece_id(slot) + ("" if mercenary == NONE else f"'s {card_title(components, mercenary)} mercenary")


def _roll(_components: Components, d20: int, margin: int, sure: bool) -> str:
    return "needs no roll, and" if sure else f"rolls {d20}, needing {min(max(-margin, 2), 20)}, and"


def _blow(
    _components: Components, kit: Kit, unit: Unit, rolled: int, force: int, kind: int, pierced: int, dealt: int
) -> str:
    """The damage that a hit dealt, and how it came from what was rolled."""
    if dealt == 0 and resisted(kit, unit, rolled - unit.condition, force, kind, pierced) > 0:
        return "for nothing: the hit passes through, as most do with a Hanakane"
    stopped = DAMAGE_A_DR * max(resistance(kit, unit, kind) - pierced, 0)
    steps = (
        unit.condition and f"{-unit.condition:+} for upkeep",
        stopped and f"less {stopped} for DR",
        force == CRITICAL and "doubled as a critical",
        kit.cards[unit.card].family == Faction.TRACTATORES and "halved",
    )
    return f"for {dealt}" + f" ({', '.join(map(str, (rolled, *filter(None, steps))))})" * any(steps)


def _stage(components: Components, unit: Unit, die: int) -> str:
    sequence, stage = sequences.sequences_of(components)[unit.sequence], unit.stage - 1
    total = unit.rolls[stage]
    rolled = f"{die} on a d{tractatores.STAGE_DICE[stage]}" + f", plus {total - die} for INT," * int(total != die)
    step = f"{sequences.STAGE_NAMES[stage]}, round {unit.stage} of {STAGES} of {title(sequence.name)}"
    return f"rolls {rolled} for {step}: {sequences.outcome(sequence, stage, total)}"


def _marker(components: Components, marker: Marker) -> str:
    terms = marker_terms(marker, components.cards)
    return f"{title(terms['sequence'])}. It {sequences.strike(components, terms)}"


def _boon(components: Components, card: int) -> str:
    remleit = components.cards[card][1].remleit
    return f"meets its Rëmleit, to {goal(remleit)}, and gains a boon: {boon(remleit)}" if remleit else ""


def _support(_components: Components, action: int, unit: Unit) -> str:
    if action == mercenaries.GIVE_PIPS:
        return f"Pips, to {unit.pips}"
    return f"Shields, to {unit.shields}" if action == mercenaries.GIVE_SHIELDS else f"Armor, to {unit.armor}"


PLAIN: dict[str, Callable[[Any], str]] = {
    "piece": piece_id,
    "side": side_name,
    "rounds": lambda number: plural(number, "round"),
    "round": lambda b: f"Round {b.rounds} of {b.round_limit}",
    "stat": lambda stat: Stat(stat).name,
    "fate": FATES.__getitem__,
    "passes": lambda passed: "passes" if passed else "fails",
    "beaten": lambda family: "beaten" if family == Faction.TRACTATORES else "destroyed",
    "vitae": lambda unit: pools(unit.shields, unit.armor + unit.bulwark, unit.hp),
    "perk": lambda stat: title(PERKS[stat] or ""),
    "hulls": lambda value: HULLS[Hull(value[0].index(value[1]))],
    "doom": lambda at_foundry: (
        "it has left the foundry, or an enemy holds that, before its shell was built"
        if at_foundry
        else "its time is up, and it has neither retreated nor reached a foundry"
    ),
}
WITH_COMPONENTS: dict[str, Callable[..., str]] = {
    "card": card_title,
    "unit": piece_label,
    "site": lambda components, b, where: piece_label(components, b, b.occupant[where], ground=True),
    "wreck": lambda components, b, kit, where: wreck_name(wreck_view(b, kit, components.cards, where)),
    "sequence": lambda components, number: title(sequences.sequences_of(components)[number].name),
    "travels": _travels,
    "weapon": _weapon,
    "gunner": _gunner,
    "roll": _roll,
    "blow": _blow,
    "stage": _stage,
    "marker": _marker,
    "boon": _boon,
    "support": _support,
    "scores": scores.sentence,
}
