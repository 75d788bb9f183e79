"""A learner's opponents: fixed agents, its latest self and its past selves."""

import math
import pickle
from collections.abc import Sequence
from os import PathLike
from typing import Any

import cloudpickle
import numpy as np

from ...agents import label_of, resolve
from ...envs.core import InputError, Variant
from ...envs.core.runtime import CALLER, Agent, RandomAgent, SingleAgentBatch
from ...envs.support import Picklable, as_list, blamed_on
from ...evaluation.parallel import ALONE, WorkerGroup
from .settings import LeagueSettings

LEAST_PRIORITY = 0.01  # so that a beaten opponent is still met now and then
KEPT_AT_A_SNAPSHOT = 0.5  # of the weight of earlier results


class League(Picklable):
    """A pool of opponents for self-play with any algorithm. Give it to `make_vec_env` as `opponents`.

    Each game draws a member for each other seat by prioritised fictitious self-play (Vinyals et al., 2019): those that
    beat the learner are drawn more often.

    Args:
        opponents: Agents that stay in the pool. Each is anything that `agents.load_agent` takes.
        past_selves: How many snapshots to keep. A further one takes the place of the oldest.
        on_call: How many of those may be drawn until the next is added. Few, so that each plays in large batches.
        latest_share: The share of the seats for the latest snapshot. Until there is one, `random` stands in.

    Raises:
        InputError: A number is out of range.

    Example:
        >>> from clockwork_rl import training
        >>> league = training.League(["thrifty"])
        >>> env = training.make_vec_env("air-pirates", 16, opponents=league, seed=1)
        >>> model = training.PPO("MlpPolicy", env, n_steps=16, n_epochs=1)
        >>> for _ in range(2):
        ...     league.add(model.learn(256, reset_num_timesteps=False))
        >>> list(league.take_scores())
        ['thrifty', 'latest-self', 'past-selves']
    """

    def __init__(
        self, opponents: Sequence[Any] = (), *, past_selves: int = 20, on_call: int = 3, latest_share: float = 0.3
    ) -> None:
        given = {"past_selves": past_selves, "on_call": on_call, "latest_share": latest_share}
        checked = LeagueSettings.parse(given, "League")
        self._room, self._latest_share = checked.past_selves, checked.latest_share
        self._all_on_call = self._most_on_call = checked.on_call
        fixed = as_list(opponents)
        self.opponents: list[Any] = [*fixed, RandomAgent()]  # then the past selves
        self.latest, self._added, self._variant = len(fixed), 0, None
        self._names = [*map(label_of, fixed), "latest-self", *["past-selves"] * self._room]
        self.games, self.points = np.zeros((2, len(self._names)))  # the learner's, against each member
        self._new_games, self._new_points = np.zeros((2, len(self._names)))  # since `take_scores`
        self.on_call = np.arange(len(self._names)) < self.latest
        self._rng = np.random.default_rng(0)

    def load_for(self, variant: Variant) -> None:
        """Load the fixed opponents, once the game is known."""
        if variant.seats == 1:
            raise InputError(f"{variant.game.name} is a solo game: it takes no league.")
        if self._variant is None:
            self.opponents[:], self._variant = [resolve(agent, variant) for agent in self.opponents], variant
        elif (self._variant.game.name, self._variant.seats) != (variant.game.name, variant.seats):
            raise InputError("This league already plays another game, or another number of players. Make a new one.")

    def add(self, agent: Any) -> None:
        """Add a frozen copy of `agent`, as the latest self and as a past self.

        Args:
            agent: Your model as it stands, or anything else that `agents.load_agent` takes.

        Raises:
            InputError: The league has no environment yet, or `agent` cannot play its game or be pickled.
        """
        if self._variant is None:
            raise InputError("This league has no environment yet. First pass it to make_vec_env as opponents.")
        snapshot = resolve(agent, self._variant)
        if not isinstance(agent, str | PathLike):
            with blamed_on(f"Copying {label_of(agent)}"):
                snapshot = pickle.loads(cloudpickle.dumps(snapshot))  # unlike deepcopy, it copies a closure's contents
        self.opponents[self.latest] = snapshot
        self._fade_results(KEPT_AT_A_SNAPSHOT)
        if self._room:
            self._keep(snapshot, self._added % self._room)
            self._added += 1
            self._draw_on_call(self._rng)

    def take_scores(self, group: WorkerGroup = ALONE) -> dict[str, float]:
        """Return how often the learner finished ahead of each member since the last call, a tie counting half.

        The past selves count as one. NaN means that no game against that member has ended.
        """
        scores, tallies = {}, group.all_reduce(np.stack([self._new_games, self._new_points]))
        self.games += tallies[0] - self._new_games  # the other workers'
        self.points += tallies[1] - self._new_points
        for name in dict.fromkeys(self._names):
            games, points = (tally[np.equal(self._names, name)].sum() for tally in tallies)
            scores[name] = float(points / games) if games else math.nan
        self._new_games[:] = self._new_points[:] = 0
        return scores

    def shares(self) -> np.ndarray:
        """Each member's probability of filling a seat."""
        weights = self._priorities() * self.on_call
        weights[self.latest :] *= self._all_on_call / self._most_on_call  # they stand for those of all workers
        latest = self._latest_share if weights.any() else 1.0
        shares = (1 - latest) * weights / (weights.sum() or 1)
        shares[self.latest] = latest
        return shares

    def count(self, members: np.ndarray, points: np.ndarray) -> None:
        """Note the learner's `points` in a meeting with each of `members`."""
        games, totals = (np.bincount(members, weights, len(self.games)) for weights in (None, points))
        self.games += games
        self.points += totals
        self._new_games += games
        self._new_points += totals

    def _priorities(self) -> np.ndarray:
        """The square of the share of meetings that the learner loses."""
        return np.maximum((1 - (self.points + 0.5) / (self.games + 1)) ** 2, LEAST_PRIORITY)

    def _fade_results(self, kept: float) -> None:
        # A past self that is not on call keeps its record, which is the best guess there is.
        self.games[self.on_call] *= kept
        self.points[self.on_call] *= kept

    def _keep(self, past_self: Agent, place: int) -> None:
        member = self.latest + 1 + place
        self.opponents[member : member + 1], self.games[member], self.points[member] = [past_self], 0, 0

    def _draw_on_call(self, rng: np.random.Generator) -> None:
        if (past := np.arange(self.latest + 1, len(self.opponents))).size:
            odds, count = self._priorities()[past], min(self._most_on_call, len(past))
            self.on_call[past] = False
            self.on_call[rng.choice(past, count, replace=False, p=odds / odds.sum())] = True


class LeagueBatch(SingleAgentBatch):
    """Games whose other seats a league fills, and whose results it is told."""

    def __init__(self, league: League, variant: Variant, slots: int, **how: Any) -> None:
        league.load_for(variant)
        super().__init__(variant, slots, [RandomAgent()] * (variant.seats > 1), **how)
        self.league, self.opponents = league, league.opponents

    def choose_opponents(self, slots: np.ndarray) -> np.ndarray:
        shares = self.league.shares()
        return self.rng.choice(len(shares), (len(slots), self.variant.seats), p=shares)

    def restart(self, slots: np.ndarray) -> None:
        """Score the finished games first: a point for each member that the learner outlasted, half for a tie.

        With a partner, the point is for a win.
        """
        places, members = self.batch.places[slots], self.seating[slots]
        ours, others = places[np.arange(len(slots)), self.seats[slots], None], members != CALLER
        lead = places - ours if self.variant.has_rivals else self.batch.payoffs[slots]
        self.league.count(members[others], (1 + np.sign(lead))[others] / 2)
        super().restart(slots)

    def _let_others_play(self, slots: np.ndarray) -> None:
        with blamed_on("An opponent"):
            super()._let_others_play(slots)
