"""The words for the events that a campaign adds to a battle's, and how it ended."""

from collections import Counter
from collections.abc import Sequence
from typing import Any

from ....core import Event, ScoreSheet, Variant, is_in
from ....render import listed, plural
from ...display import narration, scores
from ...display.naming import piece_label, title
from ...rules.scoring import score, standing
from ...state import Unit
from ...vocabulary import NONE, Faction, Service, Status, berths_of
from ..components.schema import CampaignComponents
from ..encoding import total_of
from ..state import Campaign
from ..vocabulary import MAIN, Branch, Conduct
from .card_text import drawn_text

CONDUCTS = {Conduct.ALLIED: "joins the fleet", Conduct.NEUTRAL: "is neutral", Conduct.ROAMER: "is hostile"}
MISSING = {Status.CAPTIVE: "Still held captive", Status.DEAD: "Gone for good, with the pilot"}


def words(variant: Variant, kind: str, value: Any) -> str:
    components = variant.components
    match kind:
        case "drawn":
            return "{}. {}".format(*drawn_text(components, *value))
        case "round" if components.maps[value.scenario].name == "sidebar":
            return f"Sidebar, round {value.rounds} of {value.round_limit}"
        case "scores" if components.maps[value[0].scenario].name == "sidebar":
            return scores.sentence(components, *value).removesuffix(".") + " in the sidebar."
        case "spoils":
            salvager = piece_label(components, *value)
            return f"The wrecks go to the leading fleet's salvager, {salvager}." * any(value[0].wreck_of != NONE)
        case "chapter":
            return _chapter(components, value[0]) + ", fought again" * int(value[1])
        case "conduct":
            return CONDUCTS[value]
        case "result":
            return _result(value)
        case "legacy":
            return _legacy(components, *value)
        case "boarding":
            verdict = "win" if value[0] > value[1] else "are beaten off"
            return f"The boarders {verdict}, with {value[0]}% against {value[1]}%."
        case "weather":
            return "flare" if value else "hazard"
    return narration.words(variant, kind, value)


def _chapter(components: CampaignComponents, number: int) -> str:
    return f"Battle {number + 1}: {title(components.chapters[number].name)}"


def _result(s: Campaign) -> str:
    """Say who has won the battle that has just been scored, as the Arena would judge it."""
    b = s.battles[MAIN]
    seats = sorted((seat for seat in range(s.seats) if is_in(s, seat)), key=lambda seat: -standing(b.fleets[seat]))
    winners = [seat for seat in seats if standing(b.fleets[seat]) == standing(b.fleets[seats[0]])]
    level = [seat for seat in seats if score(b.fleets[seat]) == score(b.fleets[seats[0]])]
    verdict = f"player_{seats[0]} wins it" if len(winners) == 1 else f"It is a draw between {scores.names(winners)}"
    if any(seat not in winners and not b.fleets[seat].withdrawn for seat in level):
        verdict += ", as a tie goes to a fleet that had no Story Loss"
    points = ", ".join(f"player_{seat} {score(b.fleets[seat])}%" for seat in seats)
    totals = ", ".join(f"player_{seat} {s.legacies[seat].total}%" for seat in seats)
    in_all = f" In all: {totals}." * int(s.chapter > 0)
    return f"Battle {s.chapter + 1} ends. {verdict}. {scores.why_it_ended(b)}: {points}.{in_all}"


def _gains(unit: Unit) -> str:
    counts = {"boon": unit.has_boon, "scar": unit.scars, "grudge": sum(unit.grudges), "upgrade": unit.upgrades}
    return listed(noun if count == 1 else plural(count, noun) for noun, count in counts.items() if count)


def _legacy(components: CampaignComponents, s: Campaign, seat: int, omnium: int) -> str:
    """Say what a fleet has brought into the battle that has just been laid out, by reading that battle."""
    b, young = s.battles[MAIN], sum(s.legacies[seat].reinforcements)
    fleet, units = b.fleets[seat], {piece_label(components, b, slot): b.units[slot] for slot in berths_of(seat)}
    present = {name: unit for name, unit in units.items() if unit.status not in MISSING}
    services = Counter(Service(one.service).label for one in b.pools[seat].members[: fleet.mercenary_count])
    roster = next(entry.roster for entry in components.fleets if entry.name == Faction(fleet.faction).label)
    kept = (
        f"{omnium} Omnium",
        *(plural(count, service) for service, count in services.items()),
        young and plural(young, "reinforcement"),
        *(f"the VIP {name}" for name in list(units)[len(roster) :] if units[name].status == Status.WAITING),
        *(f"{name}'s {_gains(unit)}" for name, unit in present.items() if _gains(unit)),
    )
    missing = {why: listed(name for name in units if units[name].status == status) for status, why in MISSING.items()}
    absences = "".join(f" {why}: {names}." for why, names in missing.items() if names)
    return f"player_{seat} carries over {listed(kept)}.{absences}{_branch(components, s, seat)}"


def _branch(components: CampaignComponents, s: Campaign, seat: int) -> str:
    branch = Branch(s.legacies[seat].branch)
    if branch == Branch.OPENING:
        return ""
    terms, cap = getattr(components.chapters[s.chapter], branch.label), s.battles[MAIN].fleets[seat].cap
    gifts = listed((terms.omnium and not s.replay and f"{terms.omnium} more Omnium", terms.cap and f"a cap of {cap}%"))
    return f" The {branch.label} branch gives player_{seat} {gifts}." * bool(gifts)


def _totals(s: Campaign) -> list[int]:
    return [int(total_of(s, seat)) for seat in range(s.seats)]


def _tie(s: Campaign) -> str:
    winners, level = scores.level_with_the_winner(s, _totals(s))
    if not s.scored:
        return ""
    if any(s.legacies[seat].story_losses > s.legacies[winners[0]].story_losses for seat in level):
        return f"A tie goes to the fewest Story Losses, and so to {scores.names(winners)}."
    return "The Story Losses are equal too, so the tie stands." * (len(winners) > 1)


def ending(s: Campaign, variant: Variant) -> str:
    totals, threshold = _totals(s), variant.kit.chapters[s.chapter].threshold
    if not s.scored:
        cause = "The others have forfeited"
    elif s.chapter + 1 == variant.kit.chapter_count:
        cause = "The last battle is over"
    else:
        cause = f"{'No' if max(totals) < threshold else 'Only one'} fleet has reached the threshold of {threshold}%"
    return f"{cause}: {scores.in_order(s, totals)}. {_tie(s)}".strip()


def score_sheet(s: Campaign, variant: Variant, events: Sequence[Event]) -> ScoreSheet:
    """A row for each battle, with any VIP's trial that followed it."""
    battles, number = [[0.0] * s.seats for _ in range(s.chapter + 1)], 0
    for event in events:
        if event.kind == "chapter":
            number = event.values[0][0]
        elif event.points:
            battles[number][event.points[0]] += event.points[1]
    rows = [(_chapter(variant.components, number), cells) for number, cells in enumerate(battles)]
    losses = ("Story Losses", [str(legacy.story_losses) for legacy in s.legacies[: s.seats]])
    return ScoreSheet([*rows, losses], ("Victory Percentage", _totals(s)), _tie(s))
