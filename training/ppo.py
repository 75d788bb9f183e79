"""MaskablePPO with the same loss, and a rollout and update loop made for batched games.

The stock loops spend most of their time outside the network: on a dict for every slot, on building and
validating distributions, and on copying the buffer. tests/training/test_ppo.py compares the gradients.
"""

import time
from collections import defaultdict
from collections.abc import Iterator
from contextlib import contextmanager
from typing import Any, NamedTuple, cast

import numpy as np
import torch
from sb3_contrib import MaskablePPO
from torch import Tensor

from ..agents.architecture import predicted_positions
from ..agents.export import network_of
from ..agents.network import Standardiser, Trunk, activation_class, sample
from ..envs.core import InputError
from ..envs.core.agent import Agent, ask
from ..envs.core.user_code import blamed_on
from .optimizers import Optimizers
from .recipe import Recipe
from .vec_env import GameVecEnv


class Minibatch(NamedTuple):
    observations: Tensor
    masks: Tensor
    actions: Tensor
    log_probabilities: Tensor
    advantages: Tensor
    lessons: Tensor  # the teacher's actions
    targets: Tensor  # what the trunk should have predicted
    returns: Tensor


class Rollout:
    """Tensors of shape (steps, slots, ...), filled in place."""

    def __init__(
        self, steps: int, observation_space: Any, action_space: Any, device: torch.device, *,
        gamma: float, gae_lambda: float, n_envs: int, dtype: torch.dtype, target_shape: tuple[int, ...],
    ) -> None:  # fmt: skip
        def empty(dtype: torch.dtype, *shape: int) -> Tensor:
            return torch.empty(steps, n_envs, *shape, dtype=dtype, device=device)

        self.gamma, self.gae_lambda = gamma, gae_lambda
        self.observations = empty(dtype, *observation_space.shape)
        self.masks = empty(torch.bool, int(action_space.n))
        self.actions, self.lessons = empty(torch.int64), empty(torch.int64)
        self.targets = empty(torch.float32, *target_shape)
        self.log_probabilities, self.values, self.rewards, self.continues, self.advantages = (
            empty(torch.float32) for _ in range(5)
        )

    def estimate_advantages(self, next_value: Tensor) -> None:
        """Generalised advantage estimation."""
        advantage = torch.zeros_like(next_value)
        for step in reversed(range(len(self.values))):
            discount = self.gamma * self.continues[step]
            surprise = self.rewards[step] + discount * next_value - self.values[step]
            self.advantages[step] = advantage = surprise + discount * self.gae_lambda * advantage
            next_value = self.values[step]

    def minibatches(self, size: int, rng: np.random.Generator) -> Iterator[Minibatch]:
        """Runs of neighbouring rows, in random order. Neighbours are unrelated games, so nothing is copied."""
        columns = (self.observations, self.masks, self.actions, self.log_probabilities, self.advantages)
        columns += (self.lessons, self.targets)
        flat = [column.flatten(0, 1) for column in (*columns, self.advantages + self.values)]
        for start in rng.permutation(range(0, len(flat[0]) - 1, size)):
            yield Minibatch(*(column[start : start + size] for column in flat))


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
        self._predicted = predicted_positions(env.table.variant.game, recipe.network)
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
            observations = self.rollout.observations.flatten(0, 1)
            standardiser.adapt(observations[:: max(len(observations) // 2048, 1)], rate)

    @torch.no_grad()
    def collect(self) -> None:
        rollout, table = self.rollout, self.games.table
        observations = table.observe(table.positions.all)
        uniform = self._tensor(self.rng.random((self.n_steps, self.n_envs), np.float32))
        with self._precision():
            for step in range(self.n_steps):
                rollout.observations[step] = torch.from_numpy(observations)
                rollout.masks[step] = torch.from_numpy(table.masks().view(np.bool_))
                log_probabilities, rollout.values[step], _ = self.network(
                    rollout.observations[step], rollout.masks[step]
                )
                rollout.actions[step] = actions = sample(log_probabilities, uniform[step])
                rollout.log_probabilities[step] = log_probabilities.gather(1, actions[:, None])[:, 0]
                if self.teacher_coef:
                    with blamed_on("The teacher"):
                        lessons = ask(self.teacher, table.positions, table.positions.all, self.rng)
                    rollout.lessons[step] = torch.from_numpy(lessons.clip(0))
                chosen = actions.cpu().numpy()
                with self._timed("environment"):
                    played, observations, finished, final_observations = self.games.advance(chosen)
                if self._predicted.size:
                    targets = observations[:, self._predicted]
                    targets[finished] = final_observations[:, self._predicted]
                    rollout.targets[step] = torch.from_numpy(targets)
                rollout.rewards[step] = torch.from_numpy(played.rewards)
                # A truncated game pays out like a finished one, so its value is not bootstrapped.
                rollout.continues[step] = torch.from_numpy(~(played.terminated | played.truncated))
            rollout.estimate_advantages(
                self.network.value(self.network.trunk(self._tensor(observations).float())).float().flatten()
            )
        self.num_timesteps += self.n_steps * self.n_envs

    def train(self) -> None:
        totals: dict[str, Tensor] = {}
        count = 0
        for _ in range(self.n_epochs):
            for minibatch in self.rollout.minibatches(cast(int, self.batch_size), self.rng):
                loss, parts = self.loss(minibatch)
                self.optimizers.descend(loss, self.max_grad_norm)
                totals = {name: totals.get(name, 0) + part for name, part in parts.items()}
                count += 1
        self.statistics = {name: float(total) / count for name, total in totals.items()}
        if not all(parameter.isfinite().all() for parameter in self.policy.parameters()):
            raise InputError("Training diverged. Start a new run with a lower ppo.learning_rate.")

    def loss(self, batch: Minibatch) -> tuple[Tensor, dict[str, Tensor]]:
        with self._precision():
            log_probabilities, values, predictions = self.network(batch.observations, batch.masks)
        log_ratio = log_probabilities.gather(1, batch.actions[:, None])[:, 0] - batch.log_probabilities
        ratio, clip_range = log_ratio.exp(), cast(Any, self.clip_range)(1.0)
        advantages = (batch.advantages - batch.advantages.mean()) / (batch.advantages.std() + 1e-8)
        clipped = ratio.clamp(1 - clip_range, 1 + clip_range)
        parts = {
            "policy_loss": -torch.min(advantages * ratio, advantages * clipped).mean(),
            "value_loss": torch.nn.functional.mse_loss(values, batch.returns),
            "entropy": -(log_probabilities.softmax(-1) * log_probabilities).sum() / len(values),
        }
        loss = parts["policy_loss"] + self.vf_coef * parts["value_loss"] - self.ent_coef * parts["entropy"]
        if self.barrier_coef:
            # Entropy's pull fades as an action's probability does; the mean log-probability's does not.
            legal = batch.masks.float()
            loss = loss - self.barrier_coef * ((log_probabilities * legal).sum(-1) / legal.sum(-1)).mean()
        if self.teacher_coef:
            loss = loss - self.teacher_coef * log_probabilities.gather(1, batch.lessons[:, None]).mean()
        if predictions is not None:
            misses = -(batch.targets * predictions).sum() / batch.targets.sum().clamp(min=1)
            loss = loss + self.prediction_coef * misses
        parts["approx_kl"] = (ratio.detach() - 1 - log_ratio.detach()).mean()
        return loss, {name: part.detach() for name, part in parts.items()}

    @contextmanager
    def _timed(self, part: str) -> Iterator[None]:
        started = time.perf_counter()
        yield
        self.seconds[part] += time.perf_counter() - started

    def _precision(self) -> torch.autocast:
        return torch.autocast(self.device.type, torch.bfloat16, enabled=self.dtype == torch.bfloat16)

    def _tensor(self, array: np.ndarray) -> Tensor:
        return torch.from_numpy(array).to(self.device)
