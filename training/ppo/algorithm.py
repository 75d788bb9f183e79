"""MaskablePPO with the same loss, and a rollout and update loop made for batched games.

The stock loops spend most of their time outside the network: on a dict for every slot, on building and
validating distributions, and on copying the buffer.
"""

import math
import time
from collections import defaultdict
from collections.abc import Iterator, Mapping, Sequence
from contextlib import contextmanager
from fractions import Fraction
from itertools import starmap
from typing import Any, NamedTuple, cast

import numpy as np
import torch
from sb3_contrib import MaskablePPO
from stable_baselines3.common.callbacks import BaseCallback
from stable_baselines3.common.vec_env import VecEnv
from torch import Tensor
from torch.nn.utils import parameters_to_vector

from ...agents import forecast_positions, predicted_positions, resolve, training_variant
from ...agents.neural import Carry, Network, Standardiser, sample
from ...agents.sb3 import NetworkPolicy
from ...envs.core import InputError
from ...envs.core.runtime import FORFEIT, ask
from ...envs.support import blamed_on, check_format
from ...evaluation.parallel import ALONE, WorkerGroup
from ..environment.mixed import MixedVecEnv
from ..environment.vec_env import GameVecEnv
from .arguments import FurtherArguments, check_env, network_policy
from .averaging import FlatGradients, average_buffers
from .buffer import Minibatch, RolloutBuffer
from .gradients import STATISTICS, gradients
from .loss import Coefficients, Heads, ppo_loss
from .magnet import Magnet
from .optimizers import Muon, denormals_flushed, optimizer_for
from .recurrence import Recurrence
from .schedule import standardiser_rate
from .settings import LONG_UPDATE
from .staleness import fill_proximal, revalued_minibatches
from .stock_network import StockNetwork

FORMAT_VERSION = 1  # of what `save` adds to Stable-Baselines3's .zip
STANDARDISER_SAMPLE = 2048  # about this many of a rollout's observations update the running statistics


class EnvStep(NamedTuple):
    observations: Any
    rewards: np.ndarray
    dones: np.ndarray
    infos: Any
    final_observations: Any  # of the games that ended


class PPO(MaskablePPO):
    """sb3-contrib's `MaskablePPO`, several times as fast on the environments of `make_vec_env`, wrapped or not.

    It takes the same arguments, and `learn`, `predict`, `save`, `load`, the logger and callbacks work alike. It differs
    in that a truncated game's value is not bootstrapped, because such a game pays out like a finished one.

    Args:
        policy: `"MlpPolicy"`, or a subclass of `MaskableActorCriticPolicy`.
        env: From `make_vec_env`.
        *args: As for `MaskablePPO`, and so is `**kwargs`, except `rollout_buffer_class`.
        network: In place of `policy_kwargs`, a recipe's `network` table, such as `{"custom": "mine.py:Net"}`.
        optimizer: `adam`, or `muon` for the hidden layers' weights.
        precision: `float32`, or `bfloat16`, which is faster on processors that have it.
        shuffle: Draw a minibatch's rows at random. With many games, a run of neighbours is as good, and faster.
        barrier_coef: The weight of the legal actions' mean log-probability.
        magnet_coef: The weight of the KL divergence from the magnet, a moving average of the network. It steadies
            self-play (Sokota et al., 2023). After `load`, the magnet starts again from the network.
        magnet_rate: How far the magnet moves toward the network after each update.
        prediction_coef: The weight of the loss of `network.per_item.predict`.
        forecast_coef: The weight of the loss of `network.forecast`.
        teacher: An agent whose choices the policy is also trained to copy. It is anything that `load_agent` takes.
        teacher_coef: The weight of that loss.

    Raises:
        InputError: `env` is not from `make_vec_env`, or one of the arguments above is not valid.

    Example:
        >>> from clockwork_rl import training
        >>> env = training.make_vec_env("cabal", 64, seed=1)
        >>> model = training.PPO("MlpPolicy", env, n_steps=16, batch_size=512, n_epochs=1).learn(2048)
        >>> actions, _ = model.predict(env.reset(), action_masks=env.action_masks())
        >>> actions.shape
        (64,)
    """

    rollout_buffer: Any  # our `RolloutBuffer`
    group = ALONE
    stale_rollouts = False  # whether they are played by the weights of an earlier update
    recurrence: Recurrence | None = None  # for a network with memory
    every_seat = False  # whether the learner may play several seats of a game

    def __init__(
        self, policy: Any, env: Any, *args: Any, network: Mapping[str, Any] | None = None, optimizer: str = "adam",
        precision: str = "float32", shuffle: bool = True, barrier_coef: float = 0.0, prediction_coef: float = 1.0,
        forecast_coef: float = 1.0, teacher: Any = None, teacher_coef: float = 1.0, magnet_coef: float = 0.0,
        magnet_rate: float = 0.02, **kwargs: Any,
    ) -> None:  # fmt: skip
        given = locals()
        further = FurtherArguments.parse({name: given[name] for name in FurtherArguments.model_fields}, "PPO")
        self.optimizer_name, self.precision, self.shuffle = further.optimizer, further.precision, further.shuffle
        self.barrier_coef, self.teacher_coef = further.barrier_coef, further.teacher_coef
        self.magnet_coef, self.magnet_rate = further.magnet_coef, further.magnet_rate
        self.prediction_coef, self.forecast_coef = further.prediction_coef, further.forecast_coef
        self.teacher = None if teacher is None else resolve(teacher, check_env(env).agent_batch.variant)
        self.clockwork_format, self.warm_started, self.iterations = FORMAT_VERSION, False, 0
        self.training_variants: list[Any] = []  # saved, so that an agent made from the .zip knows them too
        self.normalised_observations: bool | None = None  # whether it last learned from VecNormalize's
        self.standardiser_rate: float | None = None  # by default it follows the progress of `learn`
        self.statistics: dict[str, float] = {}  # of the last update
        self.seconds: dict[str, float] = defaultdict(float)  # the environment's are part of the rollout's
        if kwargs.get("rollout_buffer_class"):
            raise InputError("PPO has a buffer of its own. Leave out rollout_buffer_class, or use MaskablePPO.")
        if network is not None:
            policy, kwargs["policy_kwargs"] = network_policy(policy, env, network, kwargs.get("policy_kwargs"))
        super().__init__(policy, env, *args, **kwargs)

    @staticmethod
    def _wrap_env(env: Any, verbose: int = 0, monitor_wrapper: bool = True) -> VecEnv:
        check_env(env)
        return env

    def _setup_model(self) -> None:
        check_format("This model", self.clockwork_format, FORMAT_VERSION)
        self.rollout_buffer_class = cast(Any, lambda *_args, **_kwargs: None)  # ours needs the policy first
        super()._setup_model()
        self.rng, dtype = np.random.default_rng(self.seed), getattr(torch, self.precision)
        predicted = forecast = np.zeros(0, np.int64)
        width: Any = self.observation_space.shape
        if isinstance(policy := self.policy, NetworkPolicy):
            self.network: Network | StockNetwork = policy.network
            width = (policy.network.trunk.width,)
            predicted = predicted_positions(policy.game, policy.architecture)
            forecast = forecast_positions(policy.game, policy.architecture)
            if size := policy.network.trunk.state_size:
                seats = self.game_env.agent_batch.variant.seats if self.every_seat else 1
                self.recurrence = Recurrence(self.n_steps, self.n_envs, seats, size, self.device)
        else:
            self.network = StockNetwork(policy)
        self.magnet = Magnet(self.network)
        policy.set_training_mode(False)  # or a worker's first update would depend on whether it was resumed
        policy.optimizer = optimizer_for(policy, self.network, self.optimizer_name, dtype)
        inputs = torch.empty((self.n_steps, self.n_envs, *width), dtype=dtype, device=self.device)
        self.rollout_buffer = RolloutBuffer(inputs, int(cast(Any, self.action_space).n), predicted, forecast)

    def _setup_learn(self, *args: Any, **kwargs: Any) -> Any:
        wrapper = self.get_vec_normalize_env()
        self.normalised_observations = wrapper is not None and bool(wrapper.norm_obs)
        for games in self.game_env.agent_batches:
            if (variant := training_variant(games.variant)) not in self.training_variants:
                self.training_variants.append(variant)
        return super()._setup_learn(*args, **kwargs)

    def _excluded_save_params(self) -> list[str]:
        rebuilt = ["network", "magnet", "rng", "rollout_buffer_class", "seconds", "standardiser_rate", "statistics"]
        return [*super()._excluded_save_params(), *rebuilt, "group", "stale_rollouts", "recurrence"]

    def join(self, group: WorkerGroup, slots: int) -> None:
        """Learn in step with other processes, whose environments have `slots` in all. Each minibatch is shared out."""
        if slots > self.n_envs:  # also in a worker that only plays, which must cut the same slices as its partner
            minibatches = math.ceil(slots * self.n_steps / cast(int, self.batch_size))
            self.group, self.batch_size = group, cast(Any, Fraction(self.n_envs * self.n_steps, minibatches))
            if isinstance(self.policy.optimizer, Muon):
                self.policy.optimizer.group = group

    @property
    def game_env(self) -> GameVecEnv:
        """`env`, without its wrappers."""
        return check_env(self.env)

    def collect_rollouts(  # pyright: ignore[reportIncompatibleMethodOverride]
        self, env: VecEnv, callback: BaseCallback, rollout_buffer: RolloutBuffer, n_rollout_steps: int,
        use_masking: bool = True,
    ) -> bool:  # fmt: skip
        """Play `n_rollout_steps` in every slot, and estimate the advantages. Return False if `callback` stops it."""
        self.policy.set_training_mode(False)
        callback.on_rollout_start()
        # Inside any autocast, even a disabled one, torch keeps its bfloat16 copies of the weights between steps.
        with self._timed("rollout"), torch.autocast(self.device.type, enabled=False):
            if not self._play_rollout(env, callback, rollout_buffer, use_masking):
                return False
            if self.stale_rollouts:  # their advantages wait for the weights that learn from them
                rollout_buffer.proximal_log_probs[:] = np.nan if self.proximal_slices else rollout_buffer.log_probs
            else:
                self._estimate_advantages()
        self._note_recent_games()
        callback.on_rollout_end()
        return True

    def _play_rollout(self, env: Any, callback: BaseCallback, rollout_buffer: RolloutBuffer, use_masking: bool) -> bool:
        # Callbacks read these variables, so they have the names that Stable-Baselines3 gives them.
        n_rollout_steps = self.n_steps
        uniform = self.rng.random((n_rollout_steps, self.n_envs), np.float32)
        if self.recurrence and self._last_episode_starts is not None:  # the environment may have been reset
            self.recurrence.forget(self._last_episode_starts)
        for n_steps in range(n_rollout_steps):
            action_masks = np.asarray(env.env_method("action_masks")) if use_masking else 1
            actions, values, log_probs = self._act(n_steps, action_masks, uniform[n_steps])
            with self._timed("environment"):
                new_obs, rewards, dones, infos, final_observations = _step(env, actions)
            if self.recurrence:
                self.recurrence.forget(dones)
            self.num_timesteps += self.n_envs
            callback.update_locals(locals())
            if not callback.on_step():
                self._last_obs = new_obs
                return False
            if (positions := rollout_buffer.target_positions).size:
                rollout_buffer.targets[n_steps] = new_obs[:, positions]
                rollout_buffer.targets[n_steps, dones] = final_observations[:, positions]
            rollout_buffer.rewards[n_steps], rollout_buffer.continues[n_steps] = rewards, ~dones
            rollout_buffer.successors[n_steps] = n_steps + 1
            self._last_obs, self._last_episode_starts = new_obs, dones
        self.network.inputs(cast(Any, self._last_obs), rollout_buffer.last_inputs)
        return True

    def _estimate_advantages(self) -> None:
        rollout = self.rollout_buffer
        carry = self.recurrence.carry() if self.recurrence else None
        rollout.bootstraps[-1] = self._infer(rollout.last_inputs, carry)[1]
        rollout.estimate_advantages(self.gamma, self.gae_lambda)

    def _act(self, step: int, masks: Any, uniform: np.ndarray, seats: Any = 0) -> tuple[np.ndarray, Tensor, Tensor]:
        """Sample an action in each slot, and store it. Return the actions, values and log-probabilities."""
        rollout = self.rollout_buffer
        rollout.masks[step] = masks
        inputs = self.network.inputs(cast(Any, self._last_obs), rollout.inputs[step])
        logits, values, states = self._infer(inputs, self.recurrence.carry(seats=seats) if self.recurrence else None)
        if self.recurrence:
            self.recurrence.add(step, states, rollout.masks[step], seats)
        actions, log_probs = sample(logits, rollout.masks[step], uniform)
        rollout.actions[step], rollout.log_probs[step], rollout.values[step] = actions, log_probs, values
        if self.teacher and self.teacher_coef:
            batches = [games.batch for games in self.game_env.agent_batches]
            with blamed_on("The teacher"):
                advice = np.concatenate([ask(self.teacher, batch, batch.all, self.rng) for batch in batches])
            legal = np.concatenate([batch.masks for batch in batches])
            is_legal = (advice != FORFEIT) & (legal[np.arange(len(advice)), advice] != 0)
            rollout.teacher_actions[step] = np.where(is_legal, advice, actions)
        return actions, torch.as_tensor(values[:, None], device=self.device), torch.from_numpy(log_probs)

    def _infer(self, inputs: Tensor, carry: Carry | None = None) -> tuple[np.ndarray, np.ndarray, Any]:
        """Return the logits, the values and the new states of any memory."""
        with torch.no_grad(), self._autocast():
            logits, values, *_, states = self.network(inputs, carry)
        return logits.cpu().numpy(), values.cpu().numpy(), states

    def _note_recent_games(self) -> None:
        """Give the logger its `rollout/` values, which need no `VecMonitor`."""
        games, wins = cast(Any, self.ep_info_buffer), cast(Any, self.ep_success_buffer)
        games.clear()
        wins.clear()
        for won, paid, length in self.game_env.episodes.recent[-games.maxlen :].tolist():
            games.append({"r": paid, "l": length})
            wins.append(won)

    def train(self) -> None:
        """Take a gradient step on each minibatch of the rollout, `n_epochs` times."""
        self._update_learning_rate(self.policy.optimizer)
        with self._timed("update"):
            if self.stale_rollouts:
                self.fill_proximal(self.proximal_slices[::-1])
                self._estimate_advantages()
            self.policy.set_training_mode(True)
            with denormals_flushed():
                means = np.mean(list(self._optimize()), axis=0)
        self.policy.set_training_mode(False)
        if not parameters_to_vector(self.policy.parameters()).isfinite().all():
            raise InputError("Training diverged. Start a new run with a lower ppo.learning_rate.")
        self.iterations += 1
        self.magnet.follow(self.magnet_rate)
        self.adapt_standardiser()
        average_buffers(self.policy, self.group)
        means = self.group.all_reduce(np.append(means, self.rollout_buffer.explained_variance())) / self.group.size
        self.statistics = dict(zip([*STATISTICS, "explained_variance"], means.tolist(), strict=True))
        self._log_update(**self.statistics)

    def _optimize(self) -> Iterator[np.ndarray]:
        """Yield each minibatch's STATISTICS."""
        grads = FlatGradients(self.policy.parameters())
        for _ in range(self.n_epochs):
            self._n_updates += 1
            for batch, heads in self._epoch():
                grads.clear()
                yield (statistics := self._backward(batch, heads))
                if self.target_kl is not None and statistics[STATISTICS.index("approx_kl")] > 1.5 * self.target_kl:
                    return
                grads.average_and_clip(self.group, self.max_grad_norm)
                self.policy.optimizer.step()

    def _epoch(self) -> Iterator[tuple[Minibatch, Heads]]:
        """Yield each minibatch, and what the network now says of it."""
        rollout, size = self.rollout_buffer, self._minibatch_size
        if self.stale_rollouts:
            return revalued_minibatches(rollout, rollout.slices(size), self._forward, self.gamma, self.gae_lambda)
        if self.recurrence:
            batches = starmap(rollout.minibatch, self.recurrence.minibatches(len(rollout.slices(size)), self.rng))
        else:
            batches = rollout.minibatches(size, self.rng, self.shuffle)
        return ((batch, self._forward(batch)) for batch in batches)

    @property
    def _minibatch_size(self) -> int:
        return self.batch_size or self.rollout_buffer.values.size

    @property
    def proximal_slices(self) -> list[slice]:
        """The rows of a stale rollout that the update's first weights must judge again. In a short update, none."""
        slices = self.rollout_buffer.slices(self._minibatch_size)
        return slices if len(slices) * self.n_epochs >= LONG_UPDATE else []

    def fill_proximal(self, slices: Sequence[slice]) -> None:
        """Find the present policy's log-probabilities in some of `proximal_slices`. `train` finds the rest."""
        with denormals_flushed():
            fill_proximal(self.rollout_buffer, slices, lambda inputs: self._infer(inputs)[0])

    def _forward(self, batch: Minibatch) -> Heads:
        with self._autocast():
            logits, values, predictions, features, _ = self.network(batch.inputs, batch.carry)
            return Heads(logits, values, predictions, self.network.forecast(features, batch.actions))

    def loss(self, batch: Minibatch, heads: Heads) -> Tensor:
        """Return a minibatch's whole loss. Override it to add a term, and training then differentiates it by autograd.

        Args:
            batch: The tensors `inputs`, `masks`, `actions`, `old_log_probabilities`, `old_values`, `advantages` and
                `returns`, with a row for each step.
            heads: The network's `logits`, which are not masked, and its `values`.
        """
        return ppo_loss(batch, heads, self._coefficients())

    def _backward(self, batch: Minibatch, heads: Heads) -> np.ndarray:
        """Put the loss's gradient in each parameter's cleared one, and return the minibatch's STATISTICS."""
        if self.magnet_coef:
            with self._autocast():
                batch = batch._replace(magnet_logits=self.magnet.logits(batch.inputs, batch.carry))
        grads, statistics = gradients(batch, heads, self._coefficients())
        if getattr(self.loss, "__func__", None) is not PPO.loss:  # overridden
            self.loss(batch.as_tensors(), heads).backward()
        else:
            torch.autograd.backward([head for head in heads if head is not None], grads)
        return statistics

    def _coefficients(self) -> Coefficients:
        remaining, clip_range_vf = self._current_progress_remaining, cast(Any, self.clip_range_vf)
        return Coefficients(
            cast(Any, self.clip_range)(remaining), clip_range_vf(remaining) if clip_range_vf else math.inf,
            self.normalize_advantage, self.vf_coef, self.ent_coef, self.barrier_coef, self.magnet_coef,
            self.teacher_coef if self.teacher else 0.0, self.prediction_coef, self.forecast_coef,
        )  # fmt: skip

    def adapt_standardiser(self) -> None:
        """Update the observation statistics. Only between updates: a rollout needs the scaling that played it."""
        if isinstance(self.network, Network) and isinstance(scaler := self.network.trunk.standardiser, Standardiser):
            inputs, rate = self.rollout_buffer.inputs.flatten(0, 1), self.standardiser_rate
            if rate is None:
                progress = (self.num_timesteps - len(inputs)) / self._total_timesteps
                rate = standardiser_rate(progress, self.iterations, self.warm_started)
            if rate:
                scaler.adapt(inputs[:: max(len(inputs) * self.group.size // STANDARDISER_SAMPLE, 1)], rate)

    def _log_update(self, policy_loss: float, entropy: float, **others: float) -> None:
        loss = policy_loss + self.vf_coef * others["value_loss"] - self.ent_coef * entropy
        named = {"policy_gradient_loss": policy_loss, "entropy_loss": -entropy, "loss": loss, **others}
        for name, value in (named | {"clip_range": self._coefficients().clip_range}).items():
            self.logger.record(f"train/{name}", value)
        self.logger.record("train/n_updates", self._n_updates, exclude="tensorboard")

    @contextmanager
    def _timed(self, part: str) -> Iterator[None]:
        started = time.perf_counter()
        yield
        self.seconds[part] += time.perf_counter() - started

    def _autocast(self) -> torch.autocast:
        return torch.autocast(self.device.type, torch.bfloat16, enabled=self.precision == "bfloat16")


def _step(env: VecEnv, actions: np.ndarray) -> EnvStep:
    if isinstance(env, MixedVecEnv) or type(env) is GameVecEnv:
        moved = env.advance(actions)
        dones = moved.step.terminated | moved.step.truncated
        return EnvStep(
            moved.observations, moved.step.rewards.astype(np.float32), dones, moved, moved.final.observations
        )
    observations, rewards, dones, infos = env.step(actions)
    final = [infos[slot]["terminal_observation"] for slot in np.flatnonzero(dones)]
    return EnvStep(
        observations, rewards, dones, infos, np.reshape(final, (-1, *cast(Any, env.observation_space.shape)))
    )
