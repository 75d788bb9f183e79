"""Everything that training changes, and the checkpoint that holds it."""

import hashlib
import math
from collections.abc import Mapping
from pathlib import Path
from statistics import fmean

import numpy as np
import torch

from ...agents import Arrays, read_tensors, weights_of, within, write_tensors
from ...agents.neural import NeuralAgent
from ...envs.core import InputError
from ...envs.core.runtime import Agent, Purpose, SingleAgentBatch
from ..evaluation.arena import Entrant
from ..evaluation.evaluator import enter_opponent, selection_result
from ..ppo.algorithm import BatchPPO
from ..ppo.league import League
from ..ppo.shaped_env import ShapedVecEnv
from .metrics import Metrics
from .recipe import Recipe

KIND = "checkpoint"
FORMAT_VERSION = 1
MAX_BYTES = 64 << 30


class Learner:
    def __init__(self, recipe: Recipe, agents: Mapping[str, Agent] | None = None) -> None:
        """`agents` stand for the names in the recipe."""
        self.recipe = recipe
        self._agents = recipe.load_agents() if agents is None else agents
        self.variant = recipe.variant()
        self.league = League(recipe, self._agents) if self.variant.seats > 1 else None
        agent_batch = self.league or SingleAgentBatch(
            self.variant, recipe.ppo.slots, skip_forced=recipe.ppo.skip_forced
        )
        self.env = ShapedVecEnv(agent_batch, recipe.shaping)
        self.env.seed(recipe.seed)
        self.env.reset()
        self.model = BatchPPO(recipe, self.env)
        self.model.teacher = recipe.teacher and self._agents[recipe.teacher.agent]
        if self.league:
            self.league.join(self.model.network)
        self.metrics = Metrics(self.variant.game.pays_by_result)
        self.best_weights = self.weights()

    @property
    def updates_done(self) -> int:
        return len(self.metrics.rows)

    def weights(self) -> Arrays:
        return weights_of(self.model.network)

    def update(self) -> dict[str, float]:
        """One rollout and its lesson. Each has its own generator, so a checkpoint need not store any."""
        ppo, progress = self.recipe.ppo, self.updates_done / self.recipe.updates

        def faded(final_share: float) -> float:
            return 1 - progress * (1 - final_share)

        self.model.rng = np.random.default_rng([self.recipe.seed, Purpose.TRAINING, self.updates_done + 1])
        self.env.agent_batch.seed(self.model.rng)
        self.env.shaping_share = faded(ppo.final_shaping_share)
        self.model.ent_coef = ppo.ent_coef * faded(ppo.final_exploration_share)
        self.model.barrier_coef = ppo.barrier_coef * faded(ppo.final_exploration_share)
        learning_rate = ppo.learning_rate * faded(ppo.final_learning_rate_share)
        if teacher := self.recipe.teacher:
            lessons_left = max(1 - progress / teacher.until, 0)
            self.model.teacher_coef = teacher.weight * lessons_left + teacher.lasting_weight * (1 - progress)
            learning_rate += teacher.learning_rate * lessons_left**2
        self.model.update(learning_rate)
        # Early statistics go stale fast; late ones must hold still as the learning rate runs out.
        self.model.adapt_standardiser(
            max(0 if self.recipe.start else 1 / (self.updates_done + 1), 0.05) * (1 - progress) ** 2
        )
        if self.league:
            self.league.after_update(self.updates_done + 1)
        games, wins = self.env.take_tally()
        return self.model.statistics | {
            "steps": (self.updates_done + 1) * self.recipe.steps_per_update,
            "games": games,
            "training_win_rate": wins / games if games else math.nan,
            "learning_rate": learning_rate,
        }

    def opponent(self, name: str | None) -> Entrant | None:
        """One that the recipe names, or else the game's usual one."""
        return Entrant(name, self._agents[name]) if name else enter_opponent(None, self.variant)

    def selection_scores(self, entrant: Entrant) -> dict[str, float]:
        checks = self.recipe.evaluation
        opponents = [self.opponent(name) for name in checks.select_against or [checks.against]]
        games = math.ceil(checks.selection_games / len(opponents))
        results = [selection_result(self.variant, entrant, other, games, self.recipe.seed) for other in opponents]
        return {
            "selection_win_rate": fmean(result.win_rate for result in results),
            "selection_return": fmean(result.mean_return for result in results),
        }

    def select(self) -> dict[str, float]:
        """Score the current weights on the selection deals, and keep them if none has done better."""
        agent = NeuralAgent(self.model.network, greedy=self.variant.seats == 1)
        scores, criterion = self.selection_scores(Entrant("learner", agent)), self.metrics.criterion
        if not (self.metrics.column(criterion) > scores[criterion]).any():
            self.best_weights = self.weights()
        return scores

    def save(self, path: Path) -> None:
        groups = {
            "last": self.weights(),
            "best": self.best_weights,
            "metrics": self.metrics.snapshot(),
            "games": self.env.snapshot(),
            "league": self.league.snapshot() if self.league else {},
            **{f"optimizer{index}": moments for index, moments in enumerate(self.model.optimizers.snapshot())},
        }
        arrays = {f"{group}/{name}": array for group, named in groups.items() for name, array in named.items()}
        write_tensors(path, KIND, FORMAT_VERSION, arrays, {"state_layout": self._state_layout()})

    def load(self, path: Path) -> None:
        arrays, facts = read_tensors(path, KIND, FORMAT_VERSION, MAX_BYTES)
        moments = [within(arrays, f"optimizer{index}") for index, _ in enumerate(self.model.policy.parameters())]
        try:
            self.model.network.load_state_dict({name: torch.tensor(x) for name, x in within(arrays, "last").items()})
            self.model.optimizers.restore(moments)
            if self.league:
                self.league.restore(within(arrays, "league"))
            # A release that stores positions differently goes on with fresh games instead.
            if facts["state_layout"] == self._state_layout():
                self.env.restore(within(arrays, "games"))
        except (KeyError, ValueError, RuntimeError):
            raise InputError(f"{path} does not fit the recipe beside it. Undo any edits to that recipe.") from None
        self.best_weights = within(arrays, "best")
        self.metrics.restore(within(arrays, "metrics"))

    def _state_layout(self) -> str:
        return hashlib.sha256(str(self.env.agent_batch.batch.states.dtype.descr).encode()).hexdigest()
