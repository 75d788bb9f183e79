"""What a person is shown beside a seat's view: the seats' names, the last move, and the score sheet."""

import string
from collections.abc import Iterable, Sequence
from typing import Any

from ..core import LAST_MOVE, LAST_VIEW, NAMES, YOU, Event, ScoreSheet, View, named
from ..core.runtime import StateBatch, ending_of

LONGEST_LABEL = 32


def seat_names(batch: StateBatch, labels: Sequence[str], you: int | None = None) -> list[str]:
    """One name for each seat of a batch of one: "You", or its label with the seat's colour or letter."""
    variant, names = batch.variant, []
    for seat, label in enumerate(labels):
        short, badge = _without_folders(label), variant.game.badge
        mark = badge(batch.states[0], variant, seat) if badge else string.ascii_uppercase[seat]
        names.append(YOU if seat == you else short if len(labels) == 1 else f"{short} ({mark})")
    return names


def _without_folders(label: str) -> str:
    """An agent's path loses leading folders until it is short."""
    while len(label) > LONGEST_LABEL and (rest := label.partition("/")[2]):
        label = rest
    return label


def shown_view(
    batch: StateBatch, seat: int, names: Sequence[str] = (), events: Iterable[Event] = (), before: View | None = None
) -> View:
    """Return the view of `seat` in a batch of one, with all that its text and picture may add for a person.

    Args:
        names: From `seat_names`.
        events: All since the viewer's last look. Those that `seat` may not know are left out here.
        before: The plain view of `seat` at that look.
    """
    known = [
        {"kind": event.kind, "values": event.values, "text": named(event.text, names)}
        for event in events
        if event.is_known_to(seat)
    ]
    return batch.view(0, seat) | {NAMES: list(names), LAST_MOVE: known, LAST_VIEW: before}


def score_sheet_of(batch: StateBatch, events: Sequence[Event], names: Sequence[str] = ()) -> dict[str, Any]:
    """Return the score sheet of a finished batch of one, given all its events, as JSON-ready text.

    Its keys are `ending` and `tie`, which are sentences or empty; `seats` and `results`, with an entry for each seat;
    and `rows` and `total`, where a row is a label followed by a cell for each seat. `total` may be None.
    """
    variant, payoffs = batch.variant, batch.payoffs[0].tolist()
    game, names = variant.game, list(names) or [f"player_{seat}" for seat in range(variant.seats)]
    default = ScoreSheet([] if game.pays_by_result else [("Payoff", payoffs)])
    sheet = game.score_sheet(batch.states[0], variant, events) if game.score_sheet else default

    def written(label: str, cells: Sequence[float | str]) -> list[str]:
        return [named(cell, names) if isinstance(cell, str) else f"{cell:g}" for cell in (label, *cells)]

    return {
        "ending": named(ending_of(variant, batch), names),
        "seats": names,
        "rows": [written(*row) for row in sheet.rows],
        "total": sheet.total and written(*sheet.total),
        "results": ["Won" if payoff > 0 else "Lost" if payoff < 0 else "Drew" for payoff in payoffs],
        "tie": named(sheet.tie, names),
    }
