"""A Tractatores Sequence in words: its three rolls, and what it does once it is set."""

from collections import Counter

from ...core import View
from ...render import listed, plural
from ..components.cards import SequenceEntry
from ..components.kit import STAGES
from ..components.schema import Components
from ..rules.factions.tractatores import STAGE_DICE, widening
from .naming import title

STAGE_NAMES = ("Planning", "Permutations", "Perfunction")


def sequences_of(components: Components) -> list[SequenceEntry]:
    """Return every Sequence, by its number."""
    return [entry for _, card in components.cards for entry in card.sequences]


def sequence_named(components: Components, name: str) -> SequenceEntry:
    return next(entry for entry in sequences_of(components) if entry.name == name)


def outcome(sequence: SequenceEntry, stage: int, total: int) -> str:
    """Say what a roll of `total` changes in a stage, counted from 0."""
    row = [row for row in sequence.tables[stage] if row.lowest <= total][-1]
    changes = (
        row.damage and f"{row.damage:+} damage",
        row.area and f"an area {plural(abs(row.area), 'hex')} {'wider' if row.area > 0 else 'narrower'}",
        row.countdown
        and f"a strike {plural(abs(row.countdown), 'round')} {'later' if row.countdown > 0 else 'sooner'}",
        row.dc and f"a save {abs(row.dc)} {'harder' if row.dc > 0 else 'easier'}",
    )
    return listed(changes) or "no change"


def chances(sequence: SequenceEntry, stage: int, intellect: int) -> str:
    """Say how likely each outcome of a stage's roll is."""
    sides, bonus = STAGE_DICE[stage], widening(intellect, stage)
    faces = Counter(outcome(sequence, stage, face + bonus) for face in range(1, sides + 1))
    return "; ".join(f"{round(100 * count / sides)}% for {words}" for words, count in faces.items())


def area(hexes: int, centre: str = "its mark") -> str:
    return f"every ship within {plural(hexes, 'hex')} of {centre}" if hexes else f"any ship on {centre}"


def fuse(countdown: int) -> str:
    return f"as {('this round', 'the next round', 'the round after next')[countdown]} ends"


def strike(components: Components, marker: View, centre: str = "its mark") -> str:
    """Say what a Sequence does, given the terms that its rolls have set."""
    sequence, bonus = sequence_named(components, marker["sequence"]), marker["damage_bonus"]
    damage = sequence.damage + (f" {'plus' if bonus > 0 else 'less'} {abs(bonus)}" if bonus else "")
    save = f"A ship halves that if a d20 plus its {sequence.save.upper()} reaches {marker['dc']}"
    return f"strikes {area(marker['area'], centre)} {fuse(marker['countdown'])}, for {damage} damage. {save}"


def summary(sequence: SequenceEntry) -> str:
    """Say what beginning the Sequence leads to."""
    wait = f", {plural(sequence.countdown, 'round')} after it is set" if sequence.countdown else ""
    return (
        f"{title(sequence.name)} for {plural(sequence.pips, 'Pip')}: {STAGES} rounds without moving or firing, "
        f"then {sequence.damage} damage to {area(sequence.area, 'a chosen hex')}{wait}"
    )


def rolls_so_far(components: Components, running: View) -> list[str]:
    """Return a line for each stage of a Sequence in progress."""
    sequence, rolls = sequence_named(components, running["name"]), running["rolls"]

    def result(stage: int) -> str:
        if not sequence.tables[stage]:
            return "no roll"
        return f"{rolls[stage]}, {outcome(sequence, stage, rolls[stage])}" if stage < len(rolls) else "to come"

    return [f"{name} (d{STAGE_DICE[stage]}): {result(stage)}" for stage, name in enumerate(STAGE_NAMES)]
