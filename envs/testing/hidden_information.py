"""Checks that neither a game nor an agent shows a seat what it cannot know."""

import itertools
import json
from typing import Any

import numpy as np

from ..core import Game, Stream
from ..core.runtime import Agent, StateBatch, ask
from .naming import mask_difference, observation_difference, state_fields, view_difference
from .playing import dealt, play
from .repeatability import streams_of

PROBED_GAMES, PROBED_MOVES = 512, 12  # later, hardly any two games still look alike to a seat


def check_redraw(game: str | Game, **options: Any) -> None:
    """A game with secrets has a redraw, which replaces all luck and changes nothing that its seat can see."""
    batch, rng = dealt(game, options, 32), np.random.default_rng(3)
    rules = batch.variant.game
    if rules.may_leak:
        secret = _find_secret(dealt(game, options, PROBED_GAMES))
        assert not secret, f"{secret} {rules.leak_warning}"
        rules.warn_if_it_may_leak()
    for move, (live, _) in enumerate(play(batch)):
        for seat in range(batch.variant.seats):
            seats, redrawn = np.full(len(live), seat), batch.copy(live)
            redrawn.redraw(redrawn.all, seats, rng)
            renewed = streams_of(redrawn) != streams_of(batch)[live]
            assert renewed.all(), "A Stream survived a redraw. Do not set or copy one in `redraw`."
            assert np.array_equal(redrawn.to_act, batch.to_act[live]), "`redraw` changed `to_act`. Leave it as it is."
            ours, row = redrawn.to_act == seat, move % len(live)
            leak = (
                observation_difference(rules, batch.observe(live, seats), redrawn.observe(redrawn.all, seats))
                or mask_difference(rules, batch.masks[live][ours], redrawn.masks[ours])
                or view_difference(batch.view(live[row], seat), redrawn.view(row, seat))
            )
            assert not leak, (
                f"Seat {seat} can tell a game from its redraw: {leak}. "
                "If the seat may know this, keep it in `redraw`. If not, stop showing it."
            )


def _find_secret(batch: StateBatch) -> str | None:
    """Look for two games that have looked the same to a seat all along, but whose states differ."""
    histories = np.zeros((batch.variant.seats, len(batch)), np.int64)  # a hash of all that each seat saw and did
    for live, actions in itertools.islice(play(batch), PROBED_MOVES):
        states = _with_piles_sorted(batch.states[live])
        for seat, history in enumerate(histories):
            history[live] = [hash((history[slot], _shown(batch, slot, seat))) for slot in live]
            _, firsts, groups = np.unique(history[live], return_index=True, return_inverse=True)
            twins = firsts[groups]
            secrets = [
                f"`{name}` is {column[twins[unlike[0]]]} or {column[unlike[0]]}"
                for name, kind, column in state_fields(batch.variant.game.state, states)
                if kind is not Stream and (unlike := np.flatnonzero(column != column[twins])).size
            ]
            if secrets:
                return f"Seat {seat} cannot tell whether the state's {min(secrets, key=len)}."
        histories[batch.to_act[live], live] += actions
    return None


def _shown(batch: StateBatch, slot: int, seat: int) -> tuple[Any, ...]:
    observation, to_act = batch.observe(np.array([slot]), np.array([seat])), batch.to_act[slot]
    mask = batch.masks[slot].tobytes() if to_act == seat else None
    return json.dumps(batch.view(slot, seat)), observation.tobytes(), to_act, mask


def _with_piles_sorted(records: np.ndarray) -> np.ndarray:
    """Sort each pile's cards, in place. Their order is no secret, since `draw` picks at random."""
    names = records.dtype.names or ()
    if "cards" in names and "count" in names and records["cards"].ndim == records.ndim + 1:
        cards = records["cards"]
        cards[np.arange(cards.shape[-1]) >= records["count"][..., None]] = 0
        cards.sort()
    for name in names:
        _with_piles_sorted(records[name])
    return records


def check_agent(agent: Agent, game: str | Game, **options: Any) -> None:
    """Check that an agent plays legally, and picks the same action after a redraw of what its seat cannot know.

    Args:
        agent: What `agents.load_agent` returns.
        game: A game's name, `file.py:name`, or a `Game`.
        **options: The game's options.

    Raises:
        AssertionError: The agent chose an illegal action, or used a secret.

    Example:
        >>> from clockwork_rl import agents
        >>> from clockwork_rl.envs import testing
        >>> testing.check_agent(agents.load_agent("scripted", "air-pirates"), "air-pirates")
    """
    batch, rng = dealt(game, options, 32), np.random.default_rng(8)
    for live, actions in play(batch, agent):
        assert (actions >= 0).all(), "The agent named an action that does not exist."
        assert batch.masks[live, actions].all(), "The agent chose an illegal action."
        true, redrawn = batch.copy(live), batch.copy(live)
        redrawn.redraw(redrawn.all, redrawn.to_act.copy(), rng)
        first, second = (ask(agent, side, side.all, np.random.default_rng(9)) for side in (true, redrawn))
        assert np.array_equal(first, second), "The agent uses what its seat cannot know."
