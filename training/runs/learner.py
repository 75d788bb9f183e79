"""What a recipe trains: the model, its environment and its league."""

import math
from collections.abc import Iterator, Mapping
from contextlib import contextmanager, nullcontext
from functools import partial
from itertools import starmap
from typing import Any, cast

import numpy as np
import torch
from stable_baselines3.common.utils import ConstantSchedule

from ...agents import Arrays, weights_of
from ...agents.neural import Network, NeuralAgent
from ...agents.scripted import Script
from ...envs.core import Variant, size_of
from ...envs.core.runtime import Agent, Purpose, RandomAgent, SingleAgentBatch
from ...evaluation.parallel import ALONE, WorkerGroup
from ..environment import LeagueBatch, Reward, Shaping
from ..environment.every_seat import EverySeatBatch
from ..environment.mixed import MixedVecEnv
from ..environment.run_league import RunLeague
from ..environment.vec_env import GameVecEnv
from ..ppo.choice import is_lean
from ..ppo.schedule import Progression, Schedule, schedule_at, standardiser_rate
from ..recipes.recipe import Recipe
from .callbacks import RunCallback
from .own_algorithm import make_model


class Learner:
    """`agents` holds the opponents and the teacher by their names in the recipe. By default they are loaded.
    `variant` replaces the recipe's options and components.

    In a `group`, each worker has a learner with a share of the slots. Their networks stay the same.
    """

    plays = True  # whether this worker collects rollouts

    def __init__(
        self,
        recipe: Recipe,
        agents: Mapping[str, Agent] | None = None,
        group: WorkerGroup = ALONE,
        variant: Variant | None = None,
    ) -> None:
        agents = recipe.load_agents() if agents is None else agents
        self.recipe, self.variant, self.group, self.updates_done = recipe, variant or recipe.variant(), group, 0
        shares, learners = self._shares()
        ppo, slots, self.league = recipe.ppo, shares.part_of(recipe.ppo.slots), None
        every_seat = recipe.league.every_seat and self.variant.seats > 1
        if self.variant.seats > 1:
            self.league = RunLeague(recipe.league, agents, shares.size)
        self.shaping = Shaping(self.variant.game, recipe.shaping)
        bonuses = [self.shaping, Reward(recipe.reward) if recipe.reward else None]

        def env_of(variant: Variant, slots: int) -> GameVecEnv:
            kind = (
                partial(EverySeatBatch if every_seat else LeagueBatch, self.league) if self.league else SingleAgentBatch
            )
            return GameVecEnv(kind(variant, slots, skip_forced=ppo.skip_forced), Purpose.TRAINING, bonuses=bonuses)

        self.mix = {} if variant else recipe.mixed_slots(slots)
        self.env = MixedVecEnv([*starmap(env_of, self.mix.items())]) if self.mix else env_of(self.variant, slots)
        self.env.seed(group.seed(recipe.seed))
        self.env.reset()
        with _torch_seeded(recipe.seed):
            self.model = make_model(
                recipe, self.env, network=recipe.network.model_dump(mode="json"), device=recipe.device,
                precision=recipe.precision, shuffle=False, teacher=recipe.teacher and agents[recipe.teacher.agent],
                **ppo.model_arguments(),
            )  # fmt: skip
        self.network, self.model.warm_started = cast(Network, self.model.network), bool(recipe.start)
        self.model.join(learners, ppo.slots)
        if self.league:
            self.league.join(self.network)
        self.callback: RunCallback | None = None
        given = {name: getattr(ppo, name) for name in Schedule._fields if hasattr(ppo, name)}
        saved = getattr(self.model, "saved_attributes", ())
        # What the run anneals, each with the value that it last gave the model.
        self._scheduled = {name: one for name, one in (given | {"teacher_coef": 1.0}).items() if name not in saved}

    def _shares(self) -> tuple[WorkerGroup, WorkerGroup]:
        """Return who shares out the slots, and who averages gradients with this worker."""
        return self.group, self.group

    def weights(self) -> Arrays:
        return weights_of(self.network)

    def begin(self, callback: Any = None) -> RunCallback:
        """Do what `learn` does before its loop, going on from `updates_done`. `update` calls it if nobody has."""
        model, recipe = self.model, self.recipe
        model.iterations, model.num_timesteps = self.updates_done, self.updates_done * recipe.steps_per_update
        self.callback = RunCallback(model, callback)
        for games in self.env.agent_batches:
            games.batch.overview_only = self._reads_only_the_overview()
        model._last_obs = self.env.observe()
        model._setup_learn(recipe.total_steps - model.num_timesteps, self.callback, reset_num_timesteps=False)
        self.callback.on_training_start({"self": model, "total_timesteps": recipe.total_steps}, {})
        return self.callback

    def _reads_only_the_overview(self) -> bool:
        """Whether nothing in this run would miss the rest of an observation, which then need not be written."""
        overview, buffer = self.variant.game.overview, self.model.rollout_buffer
        if not overview or self.recipe.reward or not (is_lean(self.model) and getattr(buffer, "is_lean", False)):
            return False
        agents = [self.model.teacher, *(self.league.opponents if self.league else ())]
        others = [agent for agent in agents if agent and not isinstance(agent, Script | RandomAgent)]
        networks = [self.network, *(agent.network for agent in others if isinstance(agent, NeuralAgent))]
        widths = [self.shaping.width, *(network.trunk.width or math.inf for network in networks)]
        return all(isinstance(agent, NeuralAgent) for agent in others) and max(widths) <= size_of(overview)

    def update(self) -> dict[str, float]:
        """Run one PPO iteration: collect a rollout, then update the network. Return its row of the metrics."""
        with self._iteration(self.updates_done + 1):
            self._collect()
            self.model.train_in_run()
        return self._finish_update(self._take_results())

    @contextmanager
    def _iteration(self, number: int) -> Iterator[None]:
        """Set the hyperparameters of an iteration. It seeds its own generators, so a checkpoint need not store any."""
        if not self.callback:
            self.begin()
        self._follow_schedule(done=number - 1)
        # A worker counts only its own steps. Once the rollout is whole, its model has the count of the whole run.
        own_steps = self.plays * self.model.n_envs * self.model.n_steps
        self.model.num_timesteps = number * self.recipe.steps_per_update - own_steps
        self.model._update_current_progress_remaining(self.model.num_timesteps, self.recipe.total_steps)
        seeds = np.random.SeedSequence([self.group.seed(self.recipe.seed), Purpose.TRAINING, number])
        self.model.rng = np.random.default_rng(seeds)
        for games in self.env.agent_batches:
            games.seed(self.model.rng)
        may_draw = self.recipe.network.custom or self.recipe.algorithm
        with _torch_seeded(int(seeds.generate_state(1)[0])) if may_draw else nullcontext():
            yield

    def _follow_schedule(self, done: int) -> None:
        recipe, model = self.recipe, self.model
        progress = Progression(done / recipe.updates, min(done / recipe.fade_updates, 1))
        schedule = schedule_at(progress, recipe.schedule, recipe.ppo, recipe.teacher, recipe.league.latest_share)
        for name, last in list(self._scheduled.items()):
            is_rate, value = name == "learning_rate", getattr(schedule, name)
            if (self._learning_rate() if is_rate else getattr(model, name)) != last:
                del self._scheduled[name]  # the user's algorithm or callback has set it, and keeps it
                continue
            self._scheduled[name] = value
            if is_rate:
                model.lr_schedule = ConstantSchedule(value)
            else:
                setattr(model, name, value)
            if name in ("gamma", "gae_lambda") and any(getattr(point, name) is not None for point in recipe.schedule):
                setattr(model.rollout_buffer, name, value)
        if self.league:
            self.league.set_latest_share(schedule.latest_share)
        model.standardiser_rate = standardiser_rate(progress.fading, done + 1, model.warm_started)
        self.shaping.fade(progress.fading, schedule.shaping_share)

    def _learning_rate(self) -> float:
        return self.model.lr_schedule(self.model._current_progress_remaining)

    def _collect(self) -> None:
        model = self.model
        model.collect_rollouts(self.env, cast(RunCallback, self.callback), model.rollout_buffer, model.n_steps)
        model._update_current_progress_remaining(model.num_timesteps, self.recipe.total_steps)

    def _take_results(self) -> dict[str, float]:
        """Return the metrics of the games that the whole group has finished since the last call."""
        scores = self.league.take_scores(self.group) if self.league else {}
        return self.env.episodes.take_means(self.group) | {f"against/{name}": score for name, score in scores.items()}

    def _finish_update(self, results: dict[str, float]) -> dict[str, float]:
        self.updates_done += 1
        if self.league:
            self.league.after_update(self.updates_done, self.recipe.fade_updates, self.env.agent_batch.rng)
        steps = self.updates_done * self.recipe.steps_per_update
        return self.model.statistics | results | {"steps": steps, "learning_rate": self._learning_rate()}


@contextmanager
def _torch_seeded(seed: int) -> Iterator[None]:
    with torch.random.fork_rng(devices=[]):
        torch.manual_seed(seed)
        yield
