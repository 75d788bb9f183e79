"""The league of a training run: it takes its own snapshots, and a checkpoint holds it."""

import math
from collections.abc import Mapping

import numpy as np

from ...agents import Arrays, weights_of, with_prefix
from ...agents.neural import Network, NeuralAgent, RecurrentNeuralAgent
from ...envs.core import Variant
from ...envs.core.runtime import Agent, SeatMemory
from .league import League
from .settings import LeagueSettings

KEPT_AT_AN_UPDATE = 0.97  # of the weight of earlier results
UPDATES_BETWEEN_DRAWS = 8


class RunLeague(League):
    """A run may have several `copies` in its workers, with the same members. Each then has some of those on call."""

    def __init__(self, settings: LeagueSettings, agents: Mapping[str, Agent], copies: int = 1) -> None:
        super().__init__(settings.opponents, **settings.model_dump(exclude={"opponents", "every_seat"}))
        self.opponents[: self.latest] = [agents[name] for name in settings.opponents]
        self._most_on_call = math.ceil(settings.on_call / copies)

    def load_for(self, variant: Variant) -> None:
        """Its opponents are loaded already, and play every variant of a `mix`."""

    def join(self, network: Network) -> None:
        """Seat the learner's own network as the latest self."""
        self._network = network
        self._seat_memory = SeatMemory(network.trunk.state_size)  # a self may take over a seat in mid-game
        self.opponents[self.latest] = self._self_of(network)

    def set_latest_share(self, share: float) -> None:
        self._latest_share = share

    def after_update(self, updates_done: int, total_updates: int, rng: np.random.Generator) -> None:
        """Fade the results, add a past self when one is due, and now and then redraw which are on call.

        Past `total_updates`, in an extended run, each new past self takes the place of the oldest.
        """
        self._fade_results(KEPT_AT_AN_UPDATE)
        kept, room = len(self.opponents) - self.latest - 1, self._room
        due, due_before = (done * (room + 1) // total_updates for done in (updates_done, updates_done - 1))
        if kept < min(due, room):
            self._keep(self._past_self(), kept)
        elif room and updates_done > total_updates and due > due_before:
            self._keep(self._past_self(), (due - room - 2) % room)
        if updates_done % UPDATES_BETWEEN_DRAWS == 0:
            self._draw_on_call(rng)

    def _past_self(self, weights: Arrays | None = None) -> NeuralAgent:
        return self._self_of(self._network.copy(weights))

    def _self_of(self, network: Network) -> NeuralAgent:
        agent = NeuralAgent(network, greedy=False)
        if isinstance(agent, RecurrentNeuralAgent):
            agent.seat_memory = self._seat_memory
        return agent

    def tallies(self) -> Arrays:
        """Return the live arrays that are this worker's own."""
        return {"games": self.games, "points": self.points, "on_call": self.on_call}

    def snapshot(self) -> Arrays:
        arrays = self.tallies()
        for index, agent in enumerate(self.opponents[self.latest + 1 :]):
            arrays |= {f"past{index}/{name}": array for name, array in weights_of(agent.network).items()}
        return arrays

    def restore(self, arrays: Mapping[str, np.ndarray]) -> None:
        self.games[:], self.points[:], self.on_call[:] = arrays["games"], arrays["points"], arrays["on_call"]
        for index in range(self._room):
            if weights := with_prefix(arrays, f"past{index}"):
                self.opponents.append(self._past_self(weights))
