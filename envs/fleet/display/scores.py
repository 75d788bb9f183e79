"""Victory Percentage in words: each change of it, how a battle ended, and the score sheet."""

from collections.abc import Sequence

from ...core import Event, ScoreSheet, State, Variant, is_in
from ...render import finishing_order, listed
from ..components.schema import Components
from ..rules.scoring import score
from ..state import Arena, Battle
from ..vocabulary import NONE, Cause, Status
from .naming import piece_id, piece_label, side_name

KILLS, SITES, STATIONS = "Ships beaten", "Sites taken", "Stations built or taken"
# The row of the score sheet, and the reason in the log: with the piece, its id alone, and the site under it.
CAUSES = {
    Cause.KILL: (KILLS, "for beating {piece}"),
    Cause.COMMAND_KILL: (KILLS, "for beating {piece}, a Command unit, which counts double"),
    Cause.CAPTURE: ("Captures", "for the capture of {id}, by this map's own rule"),
    Cause.SITE: (SITES, "for taking {site}"),
    Cause.SITE_DOUBLED: (SITES, "for taking {site}, which counts double without a Command unit"),
    Cause.RIVAL_DOUBLED: ("Shares of doubled sites", "from {site} too, for having beaten that Command unit"),
    Cause.CLUE: ("Clues", "for reaching the clue at {id}"),
    Cause.STATION_GAINED: (STATIONS, "for the station at {id}"),
    Cause.STATION_LOST: ("Stations lost", "with the station at {id}"),
    Cause.SCIENTIST: ("Scientists posted", "for posting a captive scientist at {id}"),
    Cause.RAID: (
        "Raid, beyond the cap",
        "for raiding a Command unit and capturing a Maven, which the cap does not limit",
    ),
    Cause.NURSERY: ("Nurseries, beyond the cap", "for the Nursery at {id}, which the cap does not limit"),
    Cause.WITHDRAWAL: ("Forfeited by withdrawing", "by withdrawing"),
    Cause.CARD: ("Cards", "by that card"),
    Cause.DELIVERY: ("Deliveries", "for bringing {piece} to the end of the journey"),
}


def sentence(components: Components, b: Battle, side: int, cause: int, worth: int, change: int, slot: int) -> str:
    """Tell of something `worth` that much, which made this `change` to a score."""
    fleet, why = b.fleets[side], CAUSES[Cause(cause)][1]
    if fleet.command == NONE and not fleet.contends:
        return ""  # the strangers' score counts only where they contend
    if slot != NONE:
        piece, site = piece_label(components, b, slot), piece_label(components, b, slot, ground=True)
        why = why.format(id=piece_id(slot), piece=piece, site=site)
    share = f"{abs(worth)}%" if change == worth else f"{f'{abs(change)}%' if change else 'none'} of the {abs(worth)}%"
    standing = f"is at the cap of {fleet.cap}%" if change < worth else f"has {score(fleet)}%"
    after = "" if cause == Cause.WITHDRAWAL else f", and {standing}"
    return f"{side_name(side)} {'earns' if worth > 0 else 'loses'} {share} {why}{after}."


def why_it_ended(b: Battle) -> str:
    if b.rounds >= b.round_limit:
        return "The last round is over"
    fighting = {unit.owner for unit in b.units if unit.status == Status.FIELDED and b.fleets[unit.owner].contends}
    return "Every objective is taken" if len(fighting) > 1 else "No enemy is left"


def in_order(s: State, points: Sequence[int]) -> str:
    return ", ".join(f"player_{seat} {points[seat]}%" for seat in finishing_order(s, points))


def level_with_the_winner(s: State, points: Sequence[int]) -> tuple[list[int], list[int]]:
    """Return the seats that won, and those that lost with as many points."""
    winners = [seat for seat in range(s.seats) if is_in(s, seat)]
    return winners, [seat for seat in range(s.seats) if seat not in winners and points[seat] == points[winners[0]]]


def names(seats: Sequence[int]) -> str:
    return listed(map(side_name, seats))


def _scores(s: Arena) -> list[int]:
    return [int(score(fleet)) for fleet in s.battle.fleets[: s.seats]]


def _tie(s: Arena) -> str:
    if not s.battle.over:
        return ""
    winners, level = level_with_the_winner(s, _scores(s))
    if any(not s.battle.fleets[seat].withdrawn for seat in level):
        return f"A tie goes to a fleet that never lost its Command unit, and so to {names(winners)}."
    if len(winners) > 1:
        return "The Command units, kept or lost, do not settle the tie, so it stands."
    return "A fleet that has withdrawn loses a tie." * bool(level)


def ending(s: Arena, _variant: Variant) -> str:
    cause = why_it_ended(s.battle) if s.battle.over else "The others have forfeited"
    return f"{cause}: {in_order(s, _scores(s))}. {_tie(s)}".strip()


def score_sheet(s: Arena, _variant: Variant, events: Sequence[Event]) -> ScoreSheet:
    """A row for each way in which anybody scored, at full worth, and then what the cap took off again."""
    capped, floored = "Over the cap", "Made up to zero"
    rows = {label: [0] * s.seats for label in (*(row for row, _ in CAUSES.values()), capped, floored)}
    for event in events:
        if event.points:
            (seat, change), (cause, worth, _) = event.points, event.values
            rows[CAUSES[cause][0]][seat] += worth
            rows[capped if worth > 0 else floored][seat] += int(change) - worth
    shown = [(label, cells) for label, cells in rows.items() if any(cells) or label in (KILLS, SITES)]
    leaders = ("Command unit", ["lost" if fleet.story_lost else "kept" for fleet in s.battle.fleets[: s.seats]])
    return ScoreSheet([*shown, leaders], ("Victory Percentage", _scores(s)), _tie(s))
