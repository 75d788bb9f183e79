"""The check of what a language model is sent."""

import itertools
from typing import Any

import numpy as np

from ..adapters.text import Conversation
from ..core import Game
from ..core.runtime import StateBatch
from .playing import dealt, play

GAMES, MOVES, STRIDE = 3, 120, 3


def check_text(game: str | Game, **options: Any) -> None:
    """A language model's prompt can be made, and does not depend on hidden information."""
    batch, rng = dealt(game, options, GAMES), np.random.default_rng(5)
    for live, _ in itertools.islice(play(batch), 0, MOVES, STRIDE):
        slots = rng.choice(live, 1)
        true, redrawn = batch.copy(slots), batch.copy(slots)
        if batch.variant.game.has_secrets:
            redrawn.redraw(redrawn.all, true.to_act, rng)
        for told, instead in itertools.zip_longest(_prompt(true), _prompt(redrawn)):
            assert told == instead, (
                f"Seat {true.to_act[0]} is sent {told!r} or {instead!r}, which depends on a secret. "
                "Make its text, notes and moves from its view alone, and keep secrets out of that."
            )


def _prompt(batch: StateBatch) -> list[str]:
    """A copy has no past to tell of. `check_events` covers that part."""
    (conversation := Conversation(int(batch.to_act[0]), 0, 0)).look(batch, 0)
    return [line for message in conversation.messages for line in message["content"].splitlines()]
