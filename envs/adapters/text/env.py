"""One seat of any game as a Gymnasium environment of strings."""

import sys
from collections.abc import Sequence
from typing import Any

import gymnasium
import numpy as np
from gymnasium.error import ResetNeeded

from ...core import InputError, Variant
from ...core.runtime import FORFEIT, Agent, SingleAgentBatch, new_deals
from ...support import Picklable
from .conversation import Conversation, check_limits


class AnyText(Picklable, gymnasium.spaces.Text):
    """Every string. Gymnasium's own `Text` must list its characters."""

    def __init__(self) -> None:
        super().__init__(max_length=64, min_length=0)  # of a sample

    def contains(self, x: Any) -> bool:
        return isinstance(x, str)


class TextEnv(Picklable, gymnasium.Env[str, str]):
    """What `envs.make_text_env` returns, and documents."""

    def __init__(self, variant: Variant, opponents: Sequence[Agent], seat: int | None, retries: int) -> None:
        self.observation_space, self.action_space = AnyText(), AnyText()
        self._retries, _ = check_limits(retries, 0)
        self._agent_batch = SingleAgentBatch(variant, 1, opponents, seat, skip_forced=True)
        self._agent_batch.batch.keep_log()

    def reset(self, *, seed: int | None = None, options: dict[str, Any] | None = None) -> tuple[str, dict[str, Any]]:
        """Deal the game that `gymnasium.make` deals for `seed` and `options`. Return the rules and the first turn."""
        super().reset(seed=int(seed) if isinstance(seed, np.integer) else seed)
        agent_batch, deals = self._agent_batch, new_deals(self.np_random, 1)
        agent_batch.seed(self.np_random)
        agent_batch.start(agent_batch.batch.all, deals, options)
        self._conversation = Conversation(agent_batch.seats.item(), self._retries, sys.maxsize, options)
        self._conversation.look(agent_batch.batch, 0)
        return "\n\n".join(message["content"] for message in self._conversation.messages), self._info(False)

    def step(self, action: str) -> tuple[str, float, bool, bool, dict[str, Any]]:
        """Play the move that the reply `action` names, and the others' moves up to this seat's next decision."""
        agent_batch, conversation = self._agent_batch, getattr(self, "_conversation", None)
        if agent_batch.done.item() or not conversation:
            raise ResetNeeded("No game is in progress. Call reset() first.")
        if not isinstance(action, str):
            raise InputError(f"An action is a reply such as '<move>1</move>', not {action!r:.60}.")
        reward, terminated, truncated = 0.0, False, False
        if (move := conversation.hear(action)) is not None:
            step = agent_batch.play(agent_batch.batch.all, np.array([move]))
            reward, terminated, truncated, _ = (one.item() for one in step)
            conversation.look(agent_batch.batch, 0)
        return conversation.messages[-1]["content"], reward, terminated, truncated, self._info(move in (None, FORFEIT))

    def _info(self, unreadable: bool) -> dict[str, Any]:
        legal = [] if self._agent_batch.done.item() else self._agent_batch.batch.legal_names(0)
        return {"legal_moves": legal, "unreadable": unreadable}
