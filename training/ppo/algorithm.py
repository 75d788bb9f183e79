"""MaskablePPO with the same loss, and a rollout and update loop made for batched games.

The stock loops spend most of their time outside the network: on a dict for every slot, on building and
validating distributions, and on copying the buffer. tests/training/ppo/test_ppo.py compares the gradients.
"""

import time
from collections import defaultdict
from collections.abc import Iterator
from contextlib import contextmanager
from typing import Any, cast

import numpy as np
import torch
from sb3_contrib import MaskablePPO

from ...agents import Architecture, forecast_positions, predicted_positions
from ...agents.neural import Standardiser, Trunk, activation_class, network_of, sample
from ...envs.core import Game, InputError
from ...envs.core.runtime import Agent, ask
from ...envs.support import blamed_on
from .buffer import Minibatch, RolloutBuffer
from .loss import STATISTICS, Coefficients, gradients
from .optimizers import Optimizers, denormals_flushed
from .schedule import Schedule
from .settings import PPOSettings
from .vec_env import GameVecEnv

STANDARDISER_SAMPLE = 2048  # about this many of a rollout's observations update the running statistics


def stock_arguments(game: Game, architecture: Architecture, settings: PPOSettings, device: str) -> dict[str, Any]:
    """Return the arguments that give stock MaskablePPO this network, and the settings that it has too."""
    shared = "n_steps batch_size n_epochs learning_rate gamma gae_lambda clip_range ent_coef vf_coef max_grad_norm"
    policy_kwargs = {
        "features_extractor_class": Trunk,
        "features_extractor_kwargs": {"game": game, "architecture": architecture},
        "net_arch": {"pi": list(architecture.policy), "vf": list(architecture.value)},
        "activation_fn": activation_class(architecture),
    }
    hyperparameters = settings.model_dump(include=set(shared.split()))
    return {"policy": "MlpPolicy", "policy_kwargs": policy_kwargs, "device": device, **hyperparameters}


class BatchPPO(MaskablePPO):
    """Call `update` once for each iteration. `seed` fixes the first weights, and `rng` all later randomness."""

    def __init__(
        self, env: GameVecEnv, architecture: Architecture, settings: PPOSettings, *,
        seed: int, device: str, precision: str, teacher: Agent | None = None,
    ) -> None:  # fmt: skip
        game = env.agent_batch.variant.game
        self.game_env = env  # `self.env` too, which Stable-Baselines3 may wrap
        self.rng = np.random.default_rng(seed)
        self.dtype: torch.dtype = getattr(torch, precision)
        self.barrier_coef, self.prediction_coef = settings.barrier_coef, settings.prediction_coef
        self.forecast_coef = settings.forecast_coef
        self.teacher, self.teacher_coef = teacher, 0.0
        predicted = predicted_positions(game, architecture)
        self._targets, self._predicted = np.append(predicted, forecast_positions(game, architecture)), predicted.size
        self.seconds: dict[str, float] = defaultdict(float)  # the environment's are part of the rollout's
        with torch.random.fork_rng(devices=[]):
            torch.manual_seed(seed)
            super().__init__(
                env=env,
                rollout_buffer_class=cast(Any, RolloutBuffer),
                rollout_buffer_kwargs={"dtype": self.dtype, "targets": len(self._targets)},
                **stock_arguments(game, architecture, settings, device),
            )
        self.network = network_of(self.policy)
        self.rollout = cast(RolloutBuffer, self.rollout_buffer)
        self.optimizers = Optimizers(self.policy.parameters(), self.network, settings.optimizer, self.dtype)

    def update(self, schedule: Schedule) -> dict[str, float]:
        """Run one PPO iteration: collect a rollout, then update the network. Return the mean STATISTICS."""
        self.optimizers.set_learning_rate(schedule.learning_rate)
        self.ent_coef, self.barrier_coef = schedule.ent_coef, schedule.barrier_coef
        self.teacher_coef = schedule.teacher_coef
        with self._timed("rollout"):
            self.collect_rollout()
        with self._timed("update"), denormals_flushed():
            return self.optimize() | {"explained_variance": self.rollout.explained_variance()}

    @torch.no_grad()
    def collect_rollout(self) -> None:
        """Play `n_steps` in every slot, and estimate the advantages."""
        rollout, agent_batch = self.rollout, self.game_env.agent_batch
        batch = agent_batch.batch
        observations = agent_batch.observe(batch.all)
        uniform = self.rng.random((self.n_steps, self.n_envs), np.float32)
        with self._autocast():
            for step in range(self.n_steps):
                rollout.inputs[step], rollout.masks[step] = self.network.inputs(observations), batch.masks
                logits, values, *_ = self.network(rollout.inputs[step])
                actions, log_probabilities = sample(logits.cpu().numpy(), rollout.masks[step], uniform[step])
                rollout.actions[step], rollout.log_probabilities[step] = actions, log_probabilities
                rollout.values[step] = values.cpu().numpy()
                if self.teacher_coef:
                    with blamed_on("The teacher"):
                        rollout.teacher_actions[step] = ask(self.teacher, batch, batch.all, self.rng).clip(0)
                with self._timed("environment"):
                    result, observations, finished, final_observations = self.game_env.advance(actions)
                if self._targets.size:
                    rollout.targets[step] = observations[:, self._targets]
                    rollout.targets[step, finished] = final_observations[:, self._targets]
                rollout.rewards[step] = result.rewards
                # A truncated game pays out like a finished one, so its value is not bootstrapped.
                rollout.continues[step] = ~(result.terminated | result.truncated)
            rollout.estimate_advantages(self.network(self.network.inputs(observations)).values.cpu().numpy())
        self.num_timesteps += self.n_steps * self.n_envs

    def optimize(self) -> dict[str, float]:
        """Take a gradient step on each minibatch of the rollout, `n_epochs` times. Return the mean STATISTICS."""
        statistics = []
        for _ in range(self.n_epochs):
            for minibatch in self.rollout.minibatches(cast(int, self.batch_size), self.rng):
                statistics.append(self.backward(minibatch))
                self.optimizers.step(self.max_grad_norm)
        if not all(parameter.isfinite().all() for parameter in self.policy.parameters()):
            raise InputError("Training diverged. Start a new run with a lower ppo.learning_rate.")
        return dict(zip(STATISTICS, np.mean(statistics, axis=0).tolist(), strict=True))

    def backward(self, batch: Minibatch) -> np.ndarray:
        """Add the loss's gradient to each parameter's, and return the minibatch's STATISTICS."""
        with self._autocast():
            logits, values, predictions, features = self.network(batch.inputs)
            forecasts = self.network.forecast(features, batch.experience.actions)
        clip_range = cast(Any, self.clip_range)(1.0)
        coefficients = Coefficients(clip_range, self.vf_coef, self.ent_coef, self.barrier_coef, self.teacher_coef)
        grads = gradients(logits.detach().cpu().numpy(), values.detach().cpu().numpy(), batch.experience, coefficients)
        outputs, output_grads = [logits, values], [grads.logits, grads.values]
        one_hots, flags = np.hsplit(batch.targets, [self._predicted])
        if predictions is not None:  # log-probabilities, so their cross-entropy's gradient is the targets', negated
            outputs.append(predictions)
            output_grads.append(-self.prediction_coef / max(one_hots.sum(), 1) * one_hots.reshape(predictions.shape))
        if forecasts is not None:  # logits, with a binary cross-entropy each
            outputs.append(forecasts)
            output_grads.append(self.forecast_coef / len(flags) * (forecasts.detach().sigmoid().cpu().numpy() - flags))
        torch.autograd.backward(outputs, [torch.from_numpy(grad).to(self.device) for grad in output_grads])
        return grads.statistics

    def adapt_standardiser(self, rate: float) -> None:
        """Update the observation statistics. Only between updates: a rollout needs the scaling that played it."""
        if isinstance(standardiser := self.network.trunk.standardiser, Standardiser):
            inputs = self.rollout.inputs.flatten(0, 1)
            standardiser.adapt(inputs[:: max(len(inputs) // STANDARDISER_SAMPLE, 1)], rate)

    @contextmanager
    def _timed(self, part: str) -> Iterator[None]:
        started = time.perf_counter()
        yield
        self.seconds[part] += time.perf_counter() - started

    def _autocast(self) -> torch.autocast:
        return torch.autocast(self.device.type, torch.bfloat16, enabled=self.dtype == torch.bfloat16)
