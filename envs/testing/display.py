"""The check of what a person is shown: names, questions, pictures and the score sheet."""

import math
from numbers import Real
from typing import Any

import numpy as np

from ..core import Event, Game
from ..core.runtime import StateBatch, events_of
from ..render import parts_of, score_sheet_of, seat_names, shown_view
from .playing import dealt, play

MOVES = 400  # they are run again as Python, so a longer game's score sheet goes unchecked


def check_display(game: str | Game, **options: Any) -> None:
    """Pictures and questions can be made, seat names reveal nothing hidden, and the score sheet adds up."""
    batch, rng = dealt(game, options, 1), np.random.default_rng(5)
    variant, events, last, before = batch.variant, [], [], batch.copy(batch.all)
    for number, (_, actions) in zip(range(MOVES), play(batch), strict=False):
        if number == math.isqrt(number) ** 2:  # ever more rarely
            seat = int(batch.to_act[0])
            view = shown_view(batch, seat, _names(batch, seat, rng), last, before.view(0, seat))
            parts_of(variant, view), variant.text(view), variant.question(view)  # pyright: ignore
        events += (last := events_of(batch, actions.tolist()))
        before = batch.copy(batch.all)
    if batch.over[0]:
        parts_of(variant, shown_view(batch, 0, _names(batch, 0, rng), last, before.view(0, 0)))
        _check_score_sheet(batch, events)


def _names(batch: StateBatch, seat: int, rng: np.random.Generator) -> list[str]:
    labels, guess = ["agent"] * batch.variant.seats, batch.copy(batch.all)
    if batch.variant.game.has_secrets and not batch.over[0]:
        guess.redraw(guess.all, np.array([seat]), rng)
    names = seat_names(batch, labels, seat)
    assert names == seat_names(guess, labels, seat), f"`badge` tells seat {seat} a secret: {names}."
    return names


def _check_score_sheet(batch: StateBatch, events: list[Event]) -> None:
    variant, written = batch.variant, score_sheet_of(batch, events)
    for label, *cells in [*written["rows"], *filter(None, [written["total"]])]:
        assert len(cells) == variant.seats, f"The score sheet's row {label!r} needs a cell for each seat."
    sheet = variant.game.score_sheet and variant.game.score_sheet(batch.states[0], variant, events)
    if not (sheet and sheet.total):
        return
    scored = [event.points for event in events if event.points]
    for seat, total in enumerate(sheet.total[1]):
        rows = sum(float(cells[seat]) for _, cells in sheet.rows if isinstance(cells[seat], Real))
        reported = sum(points for who, points in scored if who == seat)
        if isinstance(total, Real):
            assert math.isclose(rows, total), f"Seat {seat}'s rows add up to {rows:g}, but its total is {total:g}."
            assert not scored or math.isclose(reported, total), f"Seat {seat} was reported {reported:g} of {total:g}."
