"""Games seen from one seat, with agents playing the others. A solo game is the case with no others."""

import functools
from collections.abc import Mapping, Sequence
from typing import Any

import numpy as np

from ....support import InputError, Picklable, as_list, whole_number
from ...game import Variant
from ..players.agent import Agent, Chooser, ask, is_agent, seat_agent, single_chooser
from ..players.turns import CALLER, ask_movers
from ..states.actions import check_actions
from ..states.deals import following_deals
from ..states.drivers import ILLEGAL, TRUNCATED
from ..states.state_batch import StateBatch, Step

MAX_DEALS_WITHOUT_A_MOVE = 100


class SingleAgentBatch(Picklable):
    """A batch in which the caller plays one seat of each game, and agents play the others.

    A step runs from one of the caller's decisions to the next, and sums the rewards in between.

    Args:
        variant: The game and its options.
        size: The number of slots.
        opponents: One agent for all other seats, or one for each, clockwise from the caller.
        seat: The caller's seat. By default it is drawn for each game.
        strict: Raise `IllegalActionError` for an illegal action, which otherwise forfeits.
        skip_forced: Ask nobody, not even the caller, when only one action is legal.
        threads: How many threads share the slots. None chooses by the batch's size.
    """

    def __init__(
        self,
        variant: Variant,
        size: int,
        opponents: Agent | Sequence[Agent] = (),
        seat: int | None = None,
        strict: bool = False,
        skip_forced: bool = False,
        threads: int | None = 1,
    ) -> None:
        self.batch = StateBatch(variant, size, threads=threads)
        self.variant = variant
        self.opponents = self._check_opponents(opponents)
        self.fixed_seat = None if seat is None else whole_number("seat", seat, 0, variant.seats - 1)
        self.strict, self.skip_forced = strict, skip_forced
        self.rng = np.random.default_rng()
        self.seats = np.zeros(len(self.batch), np.int64)
        self.seating = np.full((len(self.batch), variant.seats), CALLER)  # indexes into `opponents`
        self.done = np.ones(len(self.batch), np.bool_)

    @functools.cached_property
    def _choosers(self) -> dict[int, tuple[Agent, Chooser]]:
        """By each agent's id. The agent is kept too, so that its id stays its own."""
        return {}

    def __getstate__(self) -> dict[str, Any]:
        return {name: value for name, value in vars(self).items() if name != "_choosers"}

    def _check_opponents(self, opponents: Any) -> list[Agent]:
        others = self.variant.seats - 1
        agents = as_list(opponents)
        if others == 0 and agents:
            raise InputError(f"{self.variant.game.name} is a solo game: it takes no opponents.")
        if others and len(agents) not in (1, others):
            raise InputError(f"Give one opponent for all other seats or {others}, not {len(agents)}.")
        for agent in agents:
            if not is_agent(agent):
                raise InputError(f"{agent!r} is not an agent: it needs act(observations, masks, rng).")
        return agents

    def seed(self, rng: np.random.Generator) -> None:
        """Give seats and opponents a generator of their own, drawn from `rng`."""
        seed = rng.integers(2**63)
        if self.variant.seats > 1:  # making one takes as long as several steps
            self.rng = np.random.default_rng(seed)

    def start(self, slots: np.ndarray, deals: np.ndarray, options: Mapping[str, Any] | None = None) -> None:
        """Deal new games and play them up to the caller's first decision."""
        for _ in range(MAX_DEALS_WITHOUT_A_MOVE):
            self.batch.start(slots, deals, options)
            self.done[slots] = False
            if self.variant.seats == 1 and not self.skip_forced:
                return
            self._take_seats(slots)
            self._let_others_play(slots)
            slots = slots[~self.batch.playing[slots, self.seats[slots]]]
            if not slots.size:
                return
            deals = following_deals(self.batch.deals[slots])
        raise InputError("These games keep ending before this seat has a move. Check the opponents.")

    def restart(self, slots: np.ndarray) -> None:
        """Start the game that follows each slot's last one."""
        self.start(slots, following_deals(self.batch.deals[slots]))

    def choose_opponents(self, slots: np.ndarray) -> np.ndarray:
        """Return an index into `opponents` for each seat of `slots`. The one for the caller's seat is ignored."""
        clockwise = (np.arange(self.variant.seats) - self.seats[slots, None]) % self.variant.seats
        return (clockwise - 1) % max(len(self.opponents), 1)

    def _take_seats(self, slots: np.ndarray) -> None:
        drawn = self.rng.integers(self.variant.seats, size=len(slots))
        self.seats[slots] = drawn if self.fixed_seat is None else self.fixed_seat
        self.seating[slots] = self.choose_opponents(slots)
        self.seating[slots, self.seats[slots]] = CALLER
        seating = self.seating[slots]
        for index in np.unique(seating[seating != CALLER]):
            seat_agent(self.opponents[index], self.batch, seating == index, slots)

    def step(self, slots: np.ndarray, actions: Any) -> Step:
        """Play the caller's actions, then the opponents' up to the caller's next decision."""
        return self.play(slots, check_actions(self.batch, slots, actions, self.strict))

    def play(self, slots: np.ndarray, actions: np.ndarray) -> Step:
        """Like `step`, for checked actions, which may be FORFEIT."""
        batch, seats = self.batch, self.seats[slots]
        paid = batch.payoffs[slots, seats]
        batch.move(slots, actions)
        illegal = batch.illegal[slots]
        if self.variant.seats > 1 or self.skip_forced:
            self._let_others_play(slots)
        self.done[slots] = done = ~batch.playing[slots, seats]
        truncated = batch.truncated[slots]
        return Step(batch.payoffs[slots, seats] - paid, done & ~truncated, truncated, illegal)

    def step_alone(self, action: int) -> tuple[float, bool, bool, bool]:
        """Do what `step` does in a batch of one, many times faster, and return its fields as plain values."""
        batch, seat = self.batch, self.seats.item()
        paid = batch.payoffs.item(seat)
        batch.single.move(action, self.strict)
        illegal = batch.flags.item(ILLEGAL)
        while (playing := batch.playing.item(seat)) and (mover := batch.to_act.item()) != seat:
            agent = self.opponents[self.seating.item(mover)]
            if id(agent) not in self._choosers:
                self._choosers[id(agent)] = agent, single_chooser(agent, batch)
            batch.single.play(self._choosers[id(agent)][1](self.rng))
        truncated = batch.flags.item(TRUNCATED)
        if not playing:
            self.done[0] = True
        return batch.payoffs.item(seat) - paid, not (playing or truncated), truncated, illegal

    def observe(self, slots: np.ndarray) -> np.ndarray:
        """Return a new array with the caller's observation in each of `slots`."""
        return self.batch.observe(slots, self.seats[slots])

    def masks(self) -> np.ndarray:
        """Return a new array of the caller's action masks, all zero where its game is done."""
        masks = self.batch.masks.copy()
        masks[self.done] = 0
        return masks

    def _let_others_play(self, slots: np.ndarray) -> None:
        for _, theirs, actions in ask_movers(self.batch, slots, self.seating, self._ask, self.seats, self.skip_forced):
            self.batch.move(theirs, actions)

    def _ask(self, opponent: int, slots: np.ndarray) -> np.ndarray:
        return ask(self.opponents[opponent], self.batch, slots, self.rng)
