"""What PettingZoo's two interfaces share: one game with every seat an agent, and when each is paid and leaves."""

import functools
from typing import Any, NamedTuple

import numpy as np
from gymnasium import spaces
from gymnasium.error import ResetNeeded
from pettingzoo import AECEnv

from ..catalog import find_game, variant_from_keywords
from ..core import Game, View
from ..core.runtime import Agent, Position, StateBatch, ask, check_reset_seed, new_deals, recent_events
from ..support import InputError, Picklable, unknown
from . import common

Observation = dict[str, np.ndarray]

IDLE_ACTION = 0  # all that `end_together` offers a seat with no move. Being certain, it gives a policy no gradient


class Outcome(NamedTuple):
    """What a step did, by agent."""

    rewards: dict[str, float]
    terminations: dict[str, bool]
    truncations: dict[str, bool]


class PettingZooBase(Picklable):
    """The members that `GameAECEnv` and `GameParallelEnv` share."""

    _cycles = _moves_left_in_cycle = 0
    _out_of_cycles = False

    def __init__(
        self,
        game: str | Game,
        *,
        end_together: bool = False,
        max_cycles: int | None = None,
        strict: bool = False,
        render_mode: str | None = None,
        **options: Any,
    ) -> None:
        game = find_game(game)
        if max_cycles is not None and "max_cycles" in game.option_names:  # a user's game keeps its own option
            options["max_cycles"], max_cycles = max_cycles, None
        if not isinstance(end_together, bool | np.bool_):
            raise InputError(f"end_together must be True or False, not {end_together!r}.")
        self.variant = variant = variant_from_keywords(game, options)
        # `aec_to_parallel` expects a turn from every agent listed, and in AEC a seat that is out takes none.
        parallelizable = game.simultaneous and not (end_together and isinstance(self, AECEnv))
        self.metadata = common.new_metadata(name=f"{game.name}_v{game.version}", is_parallelizable=parallelizable)
        self.render_mode = common.check_render_mode(render_mode)
        self.max_cycles = common.check_limit("max_cycles", max_cycles)
        self.action_names = game.action_names
        self.possible_agents = [f"player_{seat}" for seat in range(variant.seats)]
        self.agents: list[str] = []
        self.action_spaces: dict[str, Any] = {agent: game.action_space() for agent in self.possible_agents}
        self.observation_spaces: dict[str, Any] = {agent: _observation_space(game) for agent in self.possible_agents}
        self._seats = {agent: seat for seat, agent in enumerate(self.possible_agents)}
        self._batch = StateBatch(variant, 1)
        self._strict, self._end_together = strict, bool(end_together)
        self._rng: np.random.Generator | None = None

    def observation_space(self, agent: str) -> spaces.Space:
        """Return the `Dict` space of `agent`: a flat `observation`, and an `int8` `action_mask`."""
        return self.observation_spaces[agent]

    def action_space(self, agent: str) -> spaces.Space:
        """Return the `Discrete` space of `agent`. An action is an index into `action_names`."""
        return self.action_spaces[agent]

    @functools.cached_property
    def state_space(self) -> spaces.Box:
        """The space of `state()`."""
        one, seats = self.variant.game.observation_space(), self.variant.seats
        return spaces.Box(np.tile(one.low, seats), np.tile(one.high, seats), dtype=one.low.dtype.type)

    def state(self) -> np.ndarray:
        """Return every seat's observation, end to end from `player_0`, for a centralised critic.

        It holds each seat's secrets, so a policy must not read it. It does not hold what no seat knows, such as
        coming dice.

        Example:
            >>> import pettingzoo
            >>> import clockwork_rl.envs
            >>> env = pettingzoo.make("aec", "clockwork_rl/air_pirates-v0", players=3)
            >>> env.reset(seed=1)
            >>> len(env.state()) == 3 * len(env.observe("player_0")["observation"])
            True
        """
        self._require_a_game()
        seats = np.arange(self.variant.seats)
        return self._batch.observe(np.zeros_like(seats), seats).ravel()

    def view(self, agent: str) -> View:
        """Return what `agent`, such as `"player_0"`, knows, as a JSON-ready dict. It works for a seat that is out."""
        return self._batch.view(0, self._seat(agent))

    def events(self, agent: str) -> list[str]:
        """Return what `agent` saw happen in the last `step` that moved, in sentences."""
        return recent_events(self._batch, self._seat(agent))

    def position(self) -> Position:
        """Return a copy of the game to look ahead from. It holds every seat's secrets until it is redrawn."""
        self._require_a_game()
        return Position(self._batch)

    def render(self) -> Any:
        """Return the view of the seat to act as text (`ansi`) or an RGB array (`rgb_array`), or print it (`human`)."""
        if not self.render_mode:
            return None
        view = self.view(self.possible_agents[max(self._batch.to_act[0], 0)])
        return common.render(self.variant, view, self.render_mode)

    def close(self) -> None:
        """Do nothing, since the environment holds no window, file or process."""

    def _require_a_game(self) -> None:
        if self._rng is None:
            raise ResetNeeded("There is no game yet. Call reset() first.")

    def _require_agents(self) -> None:
        if not self.agents:
            raise ResetNeeded("No game is in progress. Call reset() first.")

    def _seat(self, agent: str) -> int:
        self._require_a_game()
        if agent not in self._seats:
            raise unknown("agent", agent, self._seats)
        return self._seats[agent]

    def _deal(self, seed: int | None, options: dict[str, Any] | None) -> None:
        rng = np.random.default_rng(self._rng if seed is None else check_reset_seed(seed))
        self._batch.start(self._batch.all, new_deals(rng, 1), options)
        self._batch.single.mark()
        self._rng = rng
        self.agents = list(self.possible_agents)
        self._cycles, self._moves_left_in_cycle, self._out_of_cycles = 0, len(self.agents), False
        self._withheld = dict.fromkeys(self.agents, 0.0)  # under `end_together`, from the seats that are out
        self._render_if_human()

    def _move(self, action: int, marks: bool = True) -> None:
        """Play `action` for the seat to act, and count it towards `max_cycles`."""
        self._batch.single.move(action, self._strict, marks)
        if self.max_cycles is not None:
            self._moves_left_in_cycle -= 1
            if self._moves_left_in_cycle <= 0:
                self._cycles += 1
                self._moves_left_in_cycle = int(self._batch.playing.sum())
                self._out_of_cycles = self._cycles >= self.max_cycles

    def _settle(self, payoffs_before: list[float]) -> Outcome:
        """Pay the agents still listed what they have earned since `payoffs_before`, and say which of them leave."""
        batch, outcome = self._batch, Outcome({}, {}, {})
        payoffs, playing = batch.payoffs.tolist()[0], batch.playing.tolist()[0]
        episode_over = self._out_of_cycles or bool(batch.over[0])
        for agent in self.agents:
            seat = self._seats[agent]
            reward, leaves = payoffs[seat] - payoffs_before[seat], episode_over or not playing[seat]
            if self._end_together and leaves:
                self._withheld[agent] += reward
                reward, leaves = self._withheld[agent] if episode_over else 0.0, episode_over
            cut_short = leaves and (playing[seat] or bool(batch.truncated[0] and batch.places[0, seat] == 1))
            outcome.rewards[agent] = reward
            outcome.terminations[agent], outcome.truncations[agent] = leaves and not cut_short, cut_short
        return outcome

    def _observation(self, seat: int, mask: np.ndarray | None) -> Observation:
        """`mask` is None for a seat that has no move."""
        if mask is None:
            mask = np.zeros(len(self.action_names), np.int8)
            mask[IDLE_ACTION] = self._end_together
        return {"observation": self._batch.single.observe(seat), "action_mask": mask}

    def _with_seat_to_act(self, seat: int) -> StateBatch:
        """Return a copy of a game of simultaneous moves in which `seat`, which must be in, is asked next."""
        batch = self._batch.copy(self._batch.all)
        batch.states["to_act"], batch.game_ids = seat, self._batch.game_ids  # to an agent with memory, the same game
        batch.refresh(batch.all)
        return batch

    def _render_if_human(self) -> None:
        if self.render_mode == "human":
            self.render()

    @staticmethod
    def _ask(agent: Agent, batch: StateBatch, rng: np.random.Generator | None) -> int:
        return int(ask(agent, batch, batch.all, np.random.default_rng(rng))[0])


def _observation_space(game: Game) -> spaces.Dict:
    mask = spaces.Box(0, 1, (len(game.actions),), np.int8)
    return spaces.Dict({"observation": game.observation_space(), "action_mask": mask})
