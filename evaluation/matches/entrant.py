"""An agent as it takes part: its label, its faults and its replies."""

import reprlib
from collections import Counter
from dataclasses import dataclass, field
from typing import Any

import numpy as np

from ...agents import Answer, FunctionAgent, KeptReplies, ReplyError, built_in_name, label_of, resolve
from ...envs.core import Variant
from ...envs.core.runtime import FORFEIT, Agent, StateBatch, answers_of, ask, playable
from ...envs.support import RuleFault, describe_error

LEGAL_MOVES_SHOWN = 6


@dataclass
class Entrant:
    """An agent under a label. If it raises, it forfeits that game and the other games go on."""

    label: str
    agent: Agent
    built_in: str | None = None  # its name, if it is one of ours
    first_error: str | None = None
    forfeits: int = 0
    first_illegal_move: str | None = None  # what it returned, and what was legal
    kept: KeptReplies | None = None  # where a text agent's replies are kept
    usage: Counter[str] = field(default_factory=Counter, init=False)  # of a text agent

    @classmethod
    def of(cls, agent: Any, variant: Variant) -> "Entrant":
        return cls(label_of(agent), resolve(agent, variant), built_in_name(agent, variant.game))

    @property
    def policy(self) -> str | None:
        """`greedy` or `sampled` for a neural agent, and None for any other."""
        return {True: "greedy", False: "sampled"}.get(getattr(self.agent, "greedy", None))  # pyright: ignore

    def decide(self, batch: StateBatch, slots: np.ndarray, rng: np.random.Generator) -> np.ndarray:
        """Return its action in each slot, with FORFEIT wherever it raises."""
        if isinstance(agent := self.agent, FunctionAgent):
            return np.array([self._decide_by_name(agent, batch, slot) for slot in slots.tolist()], np.int64)
        try:
            return self._ask(batch, slots, rng)
        except BaseException as error:
            self._raise_unless_forfeit(error)
            if len(slots) == 1:
                self.first_error = self.first_error or describe_error(error)
                return np.array([FORFEIT])
        # One game at a time, so that only the games it cannot answer are lost.
        return np.concatenate([self.decide(batch, slot, rng) for slot in slots[:, None]])

    def count(self, answer: Answer, batch: StateBatch, slot: int) -> list[str]:
        """Take note of a text agent's answer before it is played, and return its words."""
        for _, prompt, completion, is_reused in answer.replies:
            self.usage.update(replies=1, reused=int(is_reused), prompt_tokens=prompt, completion_tokens=completion)
        if answer.replies:
            self.usage["unreadable"] += len(answer.replies) - (answer.action != FORFEIT)
        if answer.action == FORFEIT and not self.first_illegal_move:
            self.first_illegal_move = _describe_illegal(answer.replies[-1].text[-80:], FORFEIT, batch, slot)
        return [reply.text for reply in answer.replies]

    def _decide_by_name(self, agent: FunctionAgent, batch: StateBatch, slot: int) -> int:
        try:
            action = agent.action_named(answer := agent.answer(batch, slot), batch)
            if not self.first_illegal_move and (action == FORFEIT or not batch.masks[slot, action]):
                self.first_illegal_move = _describe_illegal(answer, action, batch, slot)
        except BaseException as error:
            self._raise_unless_forfeit(error)
            self.first_error = self.first_error or describe_error(error)
            return FORFEIT
        return action

    def _raise_unless_forfeit(self, error: BaseException) -> None:
        if isinstance(error, KeyboardInterrupt):
            error.add_note(f"It was {self.label}'s move.")
        if isinstance(error, RuleFault | ReplyError) or not isinstance(error, Exception | SystemExit):
            raise error

    def _ask(self, batch: StateBatch, slots: np.ndarray, rng: np.random.Generator) -> np.ndarray:
        if self.built_in:
            return ask(self.agent, batch, slots, rng)
        actions = playable(answers := answers_of(self.agent, batch, slots, rng), batch)
        if not self.first_illegal_move and (illegal := (actions == FORFEIT) | (batch.masks[slots, actions] == 0)).any():
            row = int(illegal.argmax())
            self.first_illegal_move = _describe_illegal(answers[row], int(actions[row]), batch, int(slots[row]))
        return actions


def _describe_illegal(answer: object, action: int, batch: StateBatch, slot: int) -> str:
    names, legal = batch.variant.game.action_names, batch.legal_names(slot)
    answer = answer.item() if isinstance(answer, np.generic) else answer
    shown = repr(answer[:80]) if isinstance(answer, str) else reprlib.repr(answer)
    meaning = f" ({names[action]})" if isinstance(answer, int) and action != FORFEIT else ""
    more = f" and {len(legal) - LEGAL_MOVES_SHOWN} more" if len(legal) > LEGAL_MOVES_SHOWN else ""
    return f"{shown}{meaning}, when the legal ones were {', '.join(legal[:LEGAL_MOVES_SHOWN])}{more}"
