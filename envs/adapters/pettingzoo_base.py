"""What PettingZoo's two interfaces share: one game with every seat an agent."""

from typing import Any, ClassVar

import numpy as np
from gymnasium import spaces
from gymnasium.error import ResetNeeded

from ..catalog import find_variant
from ..core import Game, View
from ..core.runtime import Agent, Position, StateBatch, ask, check_seed, new_deals
from ..support import Picklable, unknown
from . import common

Observation = dict[str, np.ndarray]


class PettingZooBase(Picklable):
    renamed_attributes: ClassVar = {"_game": "_batch"}

    def __init__(
        self, game: str | Game, *, strict: bool = False, render_mode: str | None = None, **options: Any
    ) -> None:
        self.variant = variant = find_variant(game, options)
        rules = variant.game
        self.metadata = common.METADATA | {
            "name": f"{rules.name}_v{rules.version}",
            "is_parallelizable": rules.simultaneous,
        }
        self.render_mode = common.check_render_mode(render_mode)
        self.action_names = rules.action_names
        self.possible_agents = [f"player_{seat}" for seat in range(variant.seats)]
        self.agents: list[str] = []
        self.action_spaces: dict[str, Any] = {agent: common.action_space(rules) for agent in self.possible_agents}
        self.observation_spaces: dict[str, Any] = {agent: _observation_space(rules) for agent in self.possible_agents}
        self._seats = {agent: seat for seat, agent in enumerate(self.possible_agents)}
        self._batch = StateBatch(variant, 1)
        self._strict = strict
        self._rng: np.random.Generator | None = None

    def __setstate__(self, state: dict[str, Any]) -> None:
        super().__setstate__(state)
        self._seats = {agent: seat for seat, agent in enumerate(self.possible_agents)}  # older pickles hold arrays

    def observation_space(self, agent: str) -> spaces.Space:
        return self.observation_spaces[agent]

    def action_space(self, agent: str) -> spaces.Space:
        return self.action_spaces[agent]

    def view(self, agent: str) -> View:
        """What `agent` knows, as JSON-ready data. It works for a seat that is out."""
        return self._batch.view(0, self._seat(agent))

    def position(self) -> Position:
        """A copy of the game."""
        self._seat(self.possible_agents[0])
        return Position(self._batch)

    def render(self) -> Any:
        """The game as the seat to act sees it."""
        if self.render_mode:
            return common.render(
                self.variant, self.view(self.possible_agents[max(self._batch.to_act[0], 0)]), self.render_mode
            )
        return None

    def close(self) -> None:
        pass

    def _seat(self, agent: str) -> int:
        if self._rng is None:
            raise ResetNeeded("There is no game yet. Call reset() first.")
        if agent not in self._seats:
            raise unknown("agent", agent, self._seats)
        return self._seats[agent]

    def _deal(self, seed: int | None, options: dict[str, Any] | None) -> None:
        rng = np.random.default_rng(self._rng if seed is None else check_seed(seed))
        self._batch.start(self._batch.all, new_deals(rng, 1), options)
        self._rng = rng
        self.agents = list(self.possible_agents)
        self._show()

    def _show(self) -> None:
        if self.render_mode == "human":
            self.render()

    def _observation(self, agent: str, mask: np.ndarray) -> Observation:
        return {"observation": self._batch.single.observe(self._seat(agent)), "action_mask": mask}

    def _outcome(self, paid: list[float]) -> tuple[dict[str, float], dict[str, bool], dict[str, bool]]:
        """Rewards since `paid`, terminations and truncations, for the agents still listed."""
        batch = self._batch
        payoffs, playing = batch.payoffs.tolist()[0], batch.playing.tolist()[0]
        rewards, terminations, truncations = {}, {}, {}
        for agent in self.agents:
            seat = self._seats[agent]
            cut_short = not playing[seat] and bool(batch.truncated[0] and batch.places[0, seat] == 1)
            rewards[agent] = payoffs[seat] - paid[seat]
            terminations[agent], truncations[agent] = not (playing[seat] or cut_short), cut_short
        return rewards, terminations, truncations

    @staticmethod
    def _ask(agent: Agent, batch: StateBatch, rng: np.random.Generator | None) -> int:
        return int(ask(agent, batch, batch.all, np.random.default_rng(rng))[0])


def _observation_space(game: Game) -> spaces.Dict:
    mask = spaces.Box(0, 1, (len(game.actions),), np.int8)
    return spaces.Dict({"observation": common.observation_space(game), "action_mask": mask})
