"""What a recipe trains: the model, its environment and its league."""

from collections.abc import Iterator, Mapping
from contextlib import contextmanager, nullcontext
from typing import Any, cast

import numpy as np
import torch
from stable_baselines3.common.utils import ConstantSchedule

from ...agents import Arrays, weights_of
from ...agents.neural import Network
from ...envs.core.runtime import Agent, Purpose, SingleAgentBatch
from ..environment import Reward, Shaping
from ..environment.league import League
from ..environment.vec_env import GameVecEnv
from ..ppo.algorithm import PPO
from ..ppo.schedule import Progression, schedule_at, standardiser_rate
from ..workers import ALONE, Team
from .callbacks import RunCallback
from .recipe import Recipe


class Learner:
    """`agents` holds the opponents and the teacher by their names in the recipe. By default they are loaded.

    In a `team`, each worker has a learner with a share of the slots. Their networks stay the same.
    """

    def __init__(self, recipe: Recipe, agents: Mapping[str, Agent] | None = None, team: Team = ALONE) -> None:
        agents = recipe.load_agents() if agents is None else agents
        self.recipe, self.variant, self.team, self.updates_done = recipe, recipe.variant(), team, 0
        ppo, slots, self.league = recipe.ppo, team.part_of(recipe.ppo.slots), None
        if self.variant.seats > 1:
            self.league = League(self.variant, slots, ppo.skip_forced, recipe.league, agents, team)
        agent_batch = self.league or SingleAgentBatch(self.variant, slots, skip_forced=ppo.skip_forced)
        self.shaping = Shaping(self.variant.game, recipe.shaping)
        bonuses = [self.shaping, Reward(recipe.reward) if recipe.reward else None]
        self.env = GameVecEnv(agent_batch, Purpose.TRAINING, bonuses=bonuses)
        self.env.seed(team.seed(recipe.seed))
        self.env.reset()
        with _torch_seeded(recipe.seed):
            self.model = PPO(
                "MlpPolicy", self.env, network=recipe.network.model_dump(mode="json"), device=recipe.device,
                precision=recipe.precision, shuffle=False, teacher=recipe.teacher and agents[recipe.teacher.agent],
                **ppo.model_arguments(),
            )  # fmt: skip
        self.network, self.model.warm_started = cast(Network, self.model.network), bool(recipe.start)
        self.model.join(team, ppo.slots)
        if self.league:
            self.league.join(self.network)
        self.callback: RunCallback | None = None

    def weights(self) -> Arrays:
        return weights_of(self.network)

    def begin(self, callback: Any = None) -> RunCallback:
        """Do what `learn` does before its loop, going on from `updates_done`. `update` calls it if nobody has."""
        model, recipe = self.model, self.recipe
        model.iterations, model.num_timesteps = self.updates_done, self.updates_done * recipe.steps_per_update
        model._last_obs, self.callback = self.env.observe(), RunCallback(model, callback)
        model._setup_learn(recipe.total_steps - model.num_timesteps, self.callback, reset_num_timesteps=False)
        self.callback.on_training_start({"self": model, "total_timesteps": recipe.total_steps}, {})
        return self.callback

    def update(self) -> dict[str, float]:
        """Run one PPO iteration: collect a rollout, then update the network. Return its row of the metrics."""
        recipe, model, number = self.recipe, self.model, self.updates_done + 1
        callback = self.callback or self.begin()
        learning_rate = self._follow_schedule()
        # Each iteration seeds its own generators, so a checkpoint need not store any.
        seeds = np.random.SeedSequence([self.team.seed(recipe.seed), Purpose.TRAINING, number])
        model.rng = np.random.default_rng(seeds)
        self.env.agent_batch.seed(model.rng)
        with _torch_seeded(int(seeds.generate_state(1)[0])) if recipe.network.custom else nullcontext():
            model.collect_rollouts(self.env, callback, model.rollout_buffer, model.n_steps)
            model._update_current_progress_remaining(model.num_timesteps, recipe.total_steps)
            model.train()
        row = model.statistics | self.env.episodes.take_means(self.team)
        if self.league:
            row |= self.league.take_scores()
            self.league.after_update(number, recipe.fade_updates)
        self.updates_done = number
        return row | {"steps": number * recipe.steps_per_update, "learning_rate": learning_rate}

    def _follow_schedule(self) -> float:
        """Set this update's hyperparameters, and return its learning rate."""
        recipe, model, done = self.recipe, self.model, self.updates_done
        progress = Progression(done / recipe.updates, min(done / recipe.fade_updates, 1))
        schedule = schedule_at(progress, recipe.ppo, recipe.teacher)
        model.lr_schedule = ConstantSchedule(schedule.learning_rate)
        model.ent_coef, model.barrier_coef = schedule.ent_coef, schedule.barrier_coef
        model.teacher_coef = schedule.teacher_coef
        model.standardiser_rate = standardiser_rate(progress.fading, done + 1, model.warm_started)
        self.shaping.fade(progress.fading, schedule.shaping_share)
        return schedule.learning_rate


@contextmanager
def _torch_seeded(seed: int) -> Iterator[None]:
    with torch.random.fork_rng(devices=[]):
        torch.manual_seed(seed)
        yield
