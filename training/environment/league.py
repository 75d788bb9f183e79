"""The learner's opponents: fixed agents, its latest self and its past selves."""

import math
from collections.abc import Mapping

import numpy as np

from ...agents import Arrays, weights_of, within
from ...agents.neural import Network, NeuralAgent
from ...envs.core import Variant
from ...envs.core.runtime import CALLER, Agent, RandomAgent, SingleAgentBatch
from ...envs.support import blamed_on
from ..workers import ALONE, Team
from .settings import LeagueSettings

RESULT_DECAY = 0.97  # what is left of a result's weight after one update
LEAST_PRIORITY = 0.01  # so that a beaten opponent is still met now and then
UPDATES_BETWEEN_DRAWS = 8


class League(SingleAgentBatch):
    """`opponents` holds the fixed agents, then the latest self, then each past self as it is added.

    Each game draws the learner's seat, and a member for each other seat by prioritised fictitious self-play
    (Vinyals et al., 2019): those that beat the learner are drawn more often.
    Only a few past selves are on call at a time, so that each is asked in large batches. A run may have several
    `copies` in its workers, with the same members. Each then has some of those on call.
    """

    def __init__(
        self, variant: Variant, slots: int, skip_forced: bool, settings: LeagueSettings, agents: Mapping[str, Agent],
        copies: int = 1,
    ) -> None:  # fmt: skip
        super().__init__(variant, slots, RandomAgent(), skip_forced=skip_forced)
        self._settings = settings
        self._most_on_call = math.ceil(settings.on_call / copies)
        self._latest = len(self._settings.opponents)
        # The first games are dealt before the learner exists; until then it is as good as random.
        self.opponents = [*(agents[name] for name in self._settings.opponents), RandomAgent()]
        size = self._latest + 1 + self._settings.past_selves
        self.games, self.points = np.zeros(size), np.zeros(size)  # the learner's, against each member
        self._new_games, self._new_points = np.zeros((2, size))  # since `take_scores`
        self.on_call = np.arange(size) < self._latest

    def join(self, network: Network) -> None:
        """Seat the learner's own network as the latest self."""
        self._network = network
        self.opponents[self._latest] = NeuralAgent(network, greedy=False)

    def priorities(self) -> np.ndarray:
        """The square of the share of meetings that the learner loses."""
        return np.maximum((1 - (self.points + 0.5) / (self.games + 1)) ** 2, LEAST_PRIORITY)

    def shares(self) -> np.ndarray:
        """Each member's probability of filling a seat."""
        weights = self.priorities() * self.on_call
        weights[self._latest :] *= self._settings.on_call / self._most_on_call  # they stand for all the copies'
        latest = self._settings.latest_share if weights.any() else 1.0
        shares = (1 - latest) * weights / (weights.sum() or 1)
        shares[self._latest] = latest
        return shares

    def choose_opponents(self, slots: np.ndarray) -> np.ndarray:
        return self.rng.choice(len(self.games), (len(slots), self.variant.seats), p=self.shares())

    def restart(self, slots: np.ndarray) -> None:
        """Score the finished games first: a point for each member that the learner outlasted, half for a tie."""
        places, members = self.batch.places[slots], self.seating[slots]
        ours = places[np.arange(len(slots)), self.seats[slots], None]
        others = members != CALLER
        games = np.bincount(members[others], minlength=len(self.games))
        points = np.bincount(members[others], (1 + np.sign(places - ours))[others] / 2, len(self.games))
        self.games += games
        self.points += points
        self._new_games += games
        self._new_points += points
        super().restart(slots)

    def take_scores(self, team: Team = ALONE) -> dict[str, float]:
        """Return the learner's mean points against each member since the last call. Past selves count as one."""
        names = [*self._settings.opponents, "latest-self", *["past-selves"] * self._settings.past_selves]
        scores, tallies = {}, team.sum(np.stack([self._new_games, self._new_points]))
        self.games += tallies[0] - self._new_games  # the other workers'
        self.points += tallies[1] - self._new_points
        for name in dict.fromkeys(names):
            games, points = (tally[np.equal(names, name)].sum() for tally in tallies)
            scores[f"against/{name}"] = points / games if games else math.nan
        self._new_games[:] = self._new_points[:] = 0
        return scores

    def _let_others_play(self, slots: np.ndarray) -> None:
        with blamed_on("An opponent"):
            super()._let_others_play(slots)

    def after_update(self, updates_done: int, total_updates: int) -> None:
        """Fade the results, add a past self when one is due, and now and then redraw which are on call.

        Past `total_updates`, in an extended run, each new past self takes the place of the oldest.
        """
        # A past self that is not on call keeps its record, which is the best guess there is.
        self.games[self.on_call] *= RESULT_DECAY
        self.points[self.on_call] *= RESULT_DECAY
        first, room = self._latest + 1, self._settings.past_selves
        due, due_before = (done * (room + 1) // total_updates for done in (updates_done, updates_done - 1))
        if len(self.opponents) - first < min(due, room):
            self.opponents.append(self._past_self())
        elif room and updates_done > total_updates and due > due_before:
            oldest = first + (due - room - 2) % room
            self.opponents[oldest], self.games[oldest], self.points[oldest] = self._past_self(), 0, 0
        if updates_done % UPDATES_BETWEEN_DRAWS == 0 and (past := np.arange(first, len(self.opponents))).size:
            odds, count = self.priorities()[past], min(self._most_on_call, len(past))
            self.on_call[past] = False
            self.on_call[self.rng.choice(past, count, replace=False, p=odds / odds.sum())] = True

    def _past_self(self, weights: Arrays | None = None) -> NeuralAgent:
        return NeuralAgent(self._network.copy(weights), greedy=False)

    def tallies(self) -> Arrays:
        """Return the live arrays that are this worker's own."""
        return {"games": self.games, "points": self.points, "on_call": self.on_call}

    def snapshot(self) -> Arrays:
        arrays = self.tallies()
        for index, agent in enumerate(self.opponents[self._latest + 1 :]):
            assert isinstance(agent, NeuralAgent)
            arrays |= {f"past{index}/{name}": array for name, array in weights_of(agent.network).items()}
        return arrays

    def restore(self, arrays: Mapping[str, np.ndarray]) -> None:
        self.games[:], self.points[:], self.on_call[:] = arrays["games"], arrays["points"], arrays["on_call"]
        for index in range(self._settings.past_selves):
            if weights := within(arrays, f"past{index}"):
                self.opponents.append(self._past_self(weights))
