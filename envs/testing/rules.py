"""Checks that games end, offer a move, observe within bounds and pay zero-sum, or a team alike."""

import json
from typing import Any

import numpy as np

from ..core import Game, bounds_of
from ..core.runtime import RandomAgent, StateBatch, ask
from .naming import observation_field
from .playing import dealt, play

FORFEIT_CHANCE = 0.04


def check_random_play(game: str | Game, **options: Any) -> None:
    """Games end, offer a legal action, and keep observations in bounds. Payoffs are zero-sum, or equal in a team."""
    batch = dealt(game, options, 256)
    bounds = bounds_of(batch.variant.game.observation)
    moved = batch.all
    for live, _ in play(batch):
        _check_movers(batch, live, "apply")
        _check_observations(batch, moved, *bounds)
        moved = live
    _check_observations(batch, moved, *bounds)
    assert not batch.masks.any(), "A finished game offers actions."
    _check_payoffs(batch, "payoff")


def check_forfeits(game: str | Game, **options: Any) -> None:
    """An illegal action loses the game for that seat, or for its team. Any opponents can play on."""
    batch, rng = dealt(game, options, 256), np.random.default_rng(2)
    while (live := np.flatnonzero(~batch.over)).size:
        _check_movers(batch, live, "forfeit")
        quits = rng.random(len(live)) < FORFEIT_CHANCE
        quitters, seats = live[quits], batch.to_act[live[quits]]
        batch.forfeit(quitters)
        paid = batch.payoffs[quitters, seats]
        assert (paid < 0).all(), f"`payoff` is {paid.max():g} for a seat that forfeited. Pay it less than 0."
        batch.move(live[~quits], ask(RandomAgent(), batch, live[~quits], rng))
    _check_payoffs(batch, "forfeit")


def _check_movers(batch: StateBatch, live: np.ndarray, rule: str) -> None:
    movers = batch.to_act[live]
    out, stuck = ~batch.playing[live, movers], ~batch.masks[live].any(axis=1)
    assert not out.any(), f"`to_act` is {movers[out][0]}, a seat that is out. In `{rule}`, move on with next_in."
    assert not stuck.any(), f"`legal` marks no action for seat {movers[stuck][0]}. Mark one, or end the game."


def _check_observations(batch: StateBatch, slots: np.ndarray, low: np.ndarray, high: np.ndarray) -> None:
    for seat in range(batch.variant.seats):
        observations = batch.observe(slots, np.full(len(slots), seat))
        if not ((low <= observations.min(axis=0)) & (observations.max(axis=0) <= high)).all():
            row, position = np.argwhere(~((low <= observations) & (observations <= high)))[0]
            raise AssertionError(
                f"The observation's `{observation_field(batch.variant.game, position)}` is "
                f"{observations[row, position]:g}, outside {low[position]:g} to {high[position]:g}. "
                "Scale it in `observe`, or annotate it with Bounds(low, high)."
            )
        if slots[0] == 0:
            json.dumps(batch.view(0, seat))


def _check_payoffs(batch: StateBatch, rule: str) -> None:
    if batch.variant.game.cooperative:
        apart = (batch.payoffs != batch.payoffs[:, :1]).any(axis=1) | (batch.places != batch.places[:, :1]).any(axis=1)
        assert not apart.any(), (
            f"A co-operative game paid {batch.payoffs[apart][0].tolist()}, or put only some seats out. "
            f"In `{rule}`, give all seats the same payoff, and end with finish or lose_together."
        )
        return
    uneven = ~np.isclose(batch.payoffs.sum(axis=1), 0)
    assert batch.variant.seats == 1 or not uneven.any(), (
        f"A game paid {batch.payoffs[uneven][0].tolist()}. Change `{rule}` so that the seats' payoffs add up to 0."
    )
