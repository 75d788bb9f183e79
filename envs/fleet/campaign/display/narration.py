"""The words for the events that a campaign adds to a battle's."""

from typing import Any

from ....core import Variant, is_in
from ...display import narration
from ...display.naming import piece_id, title
from ...display.phrases import counted
from ...rules.scoring import score
from ...vocabulary import Service, Status, berths_of
from ..rules.legacy import has_survived, is_dead
from ..state import Campaign
from ..vocabulary import MAIN, Conduct, Deck, When
from .card_text import outcome_text


def words(variant: Variant, kind: str, value: Any) -> str:
    components = variant.components
    match kind:
        case "drawn":
            deck = Deck(value.deck).label
            card = components.decks[deck][value.card]
            outcome = When(value.outcome).label if card.task or value.outcome == When.TERRIBLE_DAY else "always"
            return f"the {title(deck).removesuffix('s')} {title(card.name)}. {outcome_text(card, components, outcome)}"
        case "chapter":
            return title(components.chapters[value].name)
        case "conduct":
            return Conduct(value).label
        case "result":
            b = value.battles[MAIN]
            return f"{narration.why_it_ended(b)}: {narration.in_order(value, map(score, b.fleets))}."
        case "legacies":
            goes_on = value.chapter + 1 < variant.kit.chapter_count
            return " ".join(_legacy(value, seat) for seat in range(value.seats) if goes_on and is_in(value, seat))
        case "weather":
            return "flare" if value else "hazard"
    return narration.words(variant, kind, value)


def _legacy(s: Campaign, seat: int) -> str:
    b, legacy = s.battles[MAIN], s.legacies[seat]
    fleet, units = b.fleets[seat], {piece_id(slot): b.units[slot] for slot in berths_of(seat)}
    kept = sum(one.service != Service.HIRED for one in b.pools[seat].members[: fleet.mercenary_count])
    marked = [name for name, one in units.items() if has_survived(one) and (one.has_boon or one.scars or one.upgrades)]
    gone = [name for name, one in units.items() if is_dead(one) or one.status == Status.CAPTIVE]
    parts = [
        f"{legacy.total}% in all",
        f"{fleet.omnium} Omnium",
        kept and counted(kept, "captive"),
        any(legacy.reinforcements) and counted(sum(legacy.reinforcements), "reinforcement"),
        marked and f"the boons, scars and upgrades of {' '.join(marked)}",
        gone and f"the loss of {' '.join(gone)}",
        fleet.story_lost and "a Story Loss",
    ]
    return f"player_{seat} carries over {', '.join(part for part in parts if part)}."


def ending(s: Campaign, variant: Variant) -> str:
    totals, threshold = [int(legacy.total) for legacy in s.legacies], variant.kit.chapters[s.chapter].threshold
    if not s.scored:
        cause = "The others have forfeited"
    elif s.chapter + 1 == variant.kit.chapter_count:
        cause = "The last battle is over"
    else:
        cause = f"{'No' if max(totals) < threshold else 'Only one'} fleet has reached the threshold"
    tied = s.scored and totals[: s.seats].count(max(totals)) > s.seats_in
    return f"{cause}: {narration.in_order(s, totals)}." + " The tie goes to the fewest Story Losses." * bool(tied)
