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

from ...agents import predicted_positions
from ...agents.neural import Standardiser, Trunk, activation_class, network_of, sample
from ...envs.core import InputError
from ...envs.core.runtime import Agent, ask
from ...envs.support import blamed_on
from ..runs.recipe import Recipe
from .buffer import Minibatch, Rollout
from .loss import PARTS, Weights, slopes
from .optimizers import Optimizers
from .vec_env import GameVecEnv


def stock_arguments(recipe: Recipe) -> dict[str, Any]:
    """The recipe's network, and the settings that it shares with stock MaskablePPO."""
    shared = "n_steps batch_size n_epochs learning_rate gamma gae_lambda clip_range ent_coef vf_coef max_grad_norm"
    network = {
        "features_extractor_class": Trunk,
        "features_extractor_kwargs": {"game": recipe.variant().game, "architecture": recipe.network},
        "net_arch": {"pi": list(recipe.network.policy), "vf": list(recipe.network.value)},
        "activation_fn": activation_class(recipe.network),
    }
    settings = recipe.ppo.model_dump(include=set(shared.split()))
    return {"policy": "MlpPolicy", "policy_kwargs": network, "device": recipe.device, **settings}


class BatchPPO(MaskablePPO):
    """All its randomness after the first weights comes from `rng`."""

    def __init__(self, recipe: Recipe, env: GameVecEnv) -> None:
        self.games = env
        self.rng = np.random.default_rng(recipe.seed)
        self.dtype: torch.dtype = getattr(torch, recipe.precision)
        self.barrier_coef = recipe.ppo.barrier_coef
        self.prediction_coef = recipe.ppo.prediction_coef
        self.teacher: Agent | None = None
        self.teacher_coef = 0.0
        self._predicted = predicted_positions(env.agent_batch.variant.game, recipe.network)
        self.statistics: dict[str, float] = {}
        self.seconds: dict[str, float] = defaultdict(float)  # the environment's are part of the rollout's
        with torch.random.fork_rng(devices=[]):
            torch.manual_seed(recipe.seed)
            super().__init__(
                env=env,
                rollout_buffer_class=cast(Any, Rollout),
                rollout_buffer_kwargs={"dtype": self.dtype, "target_shape": self._predicted.shape},
                **stock_arguments(recipe),
            )
        self.network = network_of(self.policy)
        self.rollout = cast(Rollout, self.rollout_buffer)
        self.optimizers = Optimizers(self.policy.parameters(), self.network, recipe.ppo.optimizer, self.dtype)

    def update(self, learning_rate: float) -> None:
        """Collect one rollout and learn from it."""
        self.optimizers.set_learning_rate(learning_rate)
        with self._timed("rollout"):
            self.collect()
        with self._timed("update"):
            self.train()

    def adapt_standardiser(self, rate: float) -> None:
        """Only between updates: a rollout must be learned from with the scaling that played it."""
        if isinstance(standardiser := self.network.trunk.standardiser, Standardiser):
            inputs = self.rollout.inputs.flatten(0, 1)
            standardiser.adapt(inputs[:: max(len(inputs) // 2048, 1)], rate)

    @torch.no_grad()
    def collect(self) -> None:
        rollout, agent_batch = self.rollout, self.games.agent_batch
        observations = agent_batch.observe(agent_batch.batch.all)
        uniform = self.rng.random((self.n_steps, self.n_envs), np.float32)
        with self._precision():
            for step in range(self.n_steps):
                rollout.inputs[step], rollout.masks[step] = self.network.inputs(observations), agent_batch.batch.masks
                logits, values, _ = self.network(rollout.inputs[step])
                rollout.values[step] = values.cpu().numpy()
                actions, rollout.log_probabilities[step] = sample(
                    logits.cpu().numpy(), rollout.masks[step], uniform[step]
                )
                if self.teacher_coef:
                    with blamed_on("The teacher"):
                        rollout.lessons[step] = ask(
                            self.teacher, agent_batch.batch, agent_batch.batch.all, self.rng
                        ).clip(0)
                with self._timed("environment"):
                    played, observations, finished, final_observations = self.games.advance(actions)
                if self._predicted.size:
                    rollout.targets[step] = observations[:, self._predicted]
                    rollout.targets[step, finished] = final_observations[:, self._predicted]
                rollout.actions[step], rollout.rewards[step] = actions, played.rewards
                # A truncated game pays out like a finished one, so its value is not bootstrapped.
                rollout.continues[step] = ~(played.terminated | played.truncated)
            rollout.estimate_advantages(self.network(self.network.inputs(observations)).values.cpu().numpy())
        self.num_timesteps += self.n_steps * self.n_envs

    def train(self) -> None:
        parts = []
        for _ in range(self.n_epochs):
            for minibatch in self.rollout.minibatches(cast(int, self.batch_size), self.rng):
                parts.append(self.backward(minibatch))
                self.optimizers.step(self.max_grad_norm)
        self.statistics = dict(zip(PARTS, np.mean(parts, axis=0).tolist(), strict=True))
        if not all(parameter.isfinite().all() for parameter in self.policy.parameters()):
            raise InputError("Training diverged. Start a new run with a lower ppo.learning_rate.")

    def backward(self, batch: Minibatch) -> np.ndarray:
        """Add the loss's gradient to each parameter's. Returns the loss's PARTS."""
        with self._precision():
            logits, values, predictions = self.network(batch.inputs)
        clip_range = cast(Any, self.clip_range)(1.0)
        weights = Weights(clip_range, self.vf_coef, self.ent_coef, self.barrier_coef, self.teacher_coef)
        found = slopes(logits.detach().cpu().numpy(), values.detach().cpu().numpy(), batch.experience, weights)
        outputs = [(logits, found.logits), (values, found.values)]
        if predictions is not None:  # their cross-entropy
            outputs.append((predictions, -self.prediction_coef / max(batch.targets.sum(), 1) * batch.targets))
        tensors, gradients = zip(*outputs, strict=True)
        torch.autograd.backward(tensors, [torch.from_numpy(gradient).to(self.device) for gradient in gradients])
        return found.parts

    @contextmanager
    def _timed(self, part: str) -> Iterator[None]:
        started = time.perf_counter()
        yield
        self.seconds[part] += time.perf_counter() - started

    def _precision(self) -> torch.autocast:
        return torch.autocast(self.device.type, torch.bfloat16, enabled=self.dtype == torch.bfloat16)
