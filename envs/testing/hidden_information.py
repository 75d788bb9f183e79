"""Checks that neither a game nor an agent shows a seat what it cannot know."""

from typing import Any

import numpy as np

from ..core import Game, InputError
from ..core.runtime import Agent, ask
from .naming import mask_difference, observation_difference, view_difference
from .playing import dealt, play
from .repeatability import streams_of


def check_redraw(game: str | Game, **options: Any) -> None:
    """A game with hidden information has a redraw, which reseeds every stream and changes nothing the seat sees."""
    batch, rng = dealt(game, options, 32), np.random.default_rng(3)
    rules = batch.variant.game
    try:
        batch.check_secrets()
    except InputError as error:
        raise AssertionError(str(error)) from None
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
                f"Seat {seat} sees a difference after a redraw: {leak}. "
                "If the seat may know this, keep it in `redraw`. If not, stop showing it."
            )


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
