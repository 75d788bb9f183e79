"""A match with agents at its seats, and perhaps a person at one."""

import math
import time
from collections.abc import Sequence
from concurrent.futures import Future, wait
from itertools import islice
from typing import Self

import numpy as np

from ...agents import Answer, TextAgent
from ...envs.core import InputError, Variant
from ...envs.core.runtime import FORFEIT, StateBatch, ask, has_memory, new_deals, seat_agent
from ...envs.support import blamed_on
from ..matches.arena import Entrant
from ..records.match import PERSON, Match


class PlaySession:
    """A match and its agents. `players` has one for each seat, with None for the person; for a replay it is empty."""

    def __init__(self, match: Match, players: Sequence[Entrant | None], rng: np.random.Generator) -> None:
        self.match, self._rng = match, rng
        self.entrants = {seat: entrant for seat, entrant in enumerate(players) if entrant}
        self._hint_rng = rng.spawn(1)[0]  # asking for a hint must not change what the agents do
        self._asked: tuple[StateBatch, Future[Answer]] | None = None  # of a text agent. A take-back replaces the batch
        for seat, entrant in self.entrants.items():  # the match may be a saved one
            self._remind(entrant, seat, match.batch)
            if isinstance(entrant.agent, TextAgent):
                match.batch.keep_log()

    @classmethod
    def begin(cls, variant: Variant, players: Sequence[Entrant | None], rng: np.random.Generator) -> Self:
        """Deal a new game, and seat `players` at it."""
        batch = StateBatch(variant, 1)
        batch.start(batch.all, new_deals(rng, 1))
        for seat, entrant in enumerate(players):
            seat_agent(entrant and entrant.agent, batch, np.arange(variant.seats)[None] == seat)
        return cls(Match(variant, int(batch.deals[0]), names_of(players), batch.arrangement(0)), players, rng)

    @property
    def agent_to_act(self) -> bool:
        return self.match.to_act in self.entrants

    def advance(self, seconds: float = math.inf) -> None:
        """Let the agents play until it is the person's move, the game ends, or the time is up."""
        deadline, match = time.monotonic() + seconds, self.match
        while entrant := self.entrants.get(match.to_act):
            if isinstance(entrant.agent, TextAgent):
                self._await_reply(entrant, entrant.agent, deadline - time.monotonic())
            else:
                match.play(int(entrant.decide(match.batch, match.batch.all, self._rng)[0]))
            if time.monotonic() >= deadline:
                return

    def _await_reply(self, entrant: Entrant, agent: TextAgent, seconds: float) -> None:
        """Play the agent's move if it comes in time. Otherwise the next call goes on waiting for the same reply."""
        match = self.match
        if not self._asked or self._asked[0] is not match.batch:
            self._asked = match.batch, agent.ask(match.batch, 0)
        if wait([future := self._asked[1]], None if seconds == math.inf else max(seconds, 0)).done:
            self._asked = None  # so that after an error it is asked again
            if words := entrant.count(answer := future.result(), match.batch, 0):
                match.replies[len(match.actions)] = words
            match.play(answer.action)

    def hint(self, adviser: Entrant) -> str:
        """Return the adviser's move. It is asked on a redraw of the hidden state, so no hint can depend on a secret."""
        determinization = self.match.batch.copy(self.match.batch.all)
        determinization.redraw(determinization.all, determinization.to_act.copy(), self._hint_rng)
        self._remind(adviser, self.match.to_act, determinization)
        with blamed_on(adviser.label):
            action = ask(adviser.agent, determinization, determinization.all, self._hint_rng)[0]
        if action == FORFEIT or not determinization.masks[0, action]:
            raise InputError(f"{adviser.label} names no legal move here.")
        return self.match.variant.game.action_names[action]

    def taken_back_to(self, number: int) -> "PlaySession":
        """Take the match back to after `number` moves, and return the session that goes on from there."""
        self.match.take_back(number)
        return PlaySession(self.match, [self.entrants.get(seat) for seat in range(self.match.variant.seats)], self._rng)

    def _remind(self, entrant: Entrant, seat: int, batch: StateBatch) -> None:
        """Show an agent with memory the seat's decisions so far, as if they had been made in `batch`."""
        if has_memory(entrant.agent):
            for past in islice(self.match.history(), len(self.match.actions)):
                if past.to_act[0] == seat:
                    past.game_ids = batch.game_ids
                    with blamed_on(entrant.label):
                        ask(entrant.agent, past, past.all, self._hint_rng)


def names_of(players: Sequence[Entrant | None]) -> list[str]:
    return [entrant.label if entrant else PERSON for entrant in players]
