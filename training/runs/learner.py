"""What a recipe trains: the model, its environment and its league."""

from collections.abc import Mapping

import numpy as np

from ...agents import Arrays, weights_of
from ...envs.core.runtime import Agent, Purpose, SingleAgentBatch
from ..ppo import Shaping
from ..ppo.algorithm import BatchPPO
from ..ppo.league import League
from ..ppo.schedule import schedule_at, standardiser_rate
from ..ppo.shaped_env import ShapedVecEnv
from .recipe import Recipe


class Learner:
    """`agents` holds the opponents and the teacher by their names in the recipe. By default they are loaded."""

    def __init__(self, recipe: Recipe, agents: Mapping[str, Agent] | None = None) -> None:
        agents = recipe.load_agents() if agents is None else agents
        self.recipe, self.variant, self.updates_done = recipe, recipe.variant(), 0
        ppo = recipe.ppo
        self.league = League(self.variant, ppo, recipe.league, agents) if self.variant.seats > 1 else None
        agent_batch = self.league or SingleAgentBatch(self.variant, ppo.slots, skip_forced=ppo.skip_forced)
        self.env = ShapedVecEnv(agent_batch, Shaping(self.variant.game, recipe.shaping))
        self.env.seed(recipe.seed)
        self.env.reset()
        self.model = BatchPPO(
            self.env,
            recipe.network,
            ppo,
            seed=recipe.seed,
            device=recipe.device,
            precision=recipe.precision,
            teacher=agents[recipe.teacher.agent] if recipe.teacher else None,
        )
        if self.league:
            self.league.join(self.model.network)

    def weights(self) -> Arrays:
        return weights_of(self.model.network)

    def update(self) -> dict[str, float]:
        """Run one PPO iteration: collect a rollout, then update the network. Return its row of the metrics."""
        recipe, number = self.recipe, self.updates_done + 1
        progress = self.updates_done / recipe.updates
        schedule = schedule_at(progress, recipe.ppo, recipe.teacher)
        # Each iteration seeds its own generator, so a checkpoint need not store one.
        self.model.rng = np.random.default_rng([recipe.seed, Purpose.TRAINING, number])
        self.env.agent_batch.seed(self.model.rng)
        self.env.shaping.fade(progress, schedule.shaping_share)
        statistics = self.model.update(schedule)
        self.model.adapt_standardiser(standardiser_rate(progress, number, warm_started=bool(recipe.start)))
        if self.league:
            statistics |= self.league.take_scores()
            self.league.after_update(number, recipe.updates)
        self.updates_done = number
        settings = {"steps": number * recipe.steps_per_update, "learning_rate": schedule.learning_rate}
        return statistics | self.env.episodes.take_means() | settings
