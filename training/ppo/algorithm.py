"""`PPO`: MaskablePPO, which hands each rollout and update either to the loops that it inherits or to our own."""

import math
from collections import defaultdict
from collections.abc import Iterator, Mapping, Sequence
from contextlib import contextmanager
from fractions import Fraction
from functools import partial
from typing import Any, Self, cast

import numpy as np
import torch
from stable_baselines3.common import buffers
from stable_baselines3.common.callbacks import BaseCallback
from stable_baselines3.common.utils import obs_as_tensor
from stable_baselines3.common.vec_env import VecEnv
from torch import Tensor

from ...agents import resolve, training_variant
from ...agents.sb3 import NetworkPolicy
from ...envs.core import InputError
from ...evaluation.parallel import WorkerGroup
from .arguments import FurtherArguments, check_env, check_muon, games_in, network_policy
from .base import FORMAT_VERSION, BasePPO
from .choice import is_lean, skipped_by_fast_loops, uses_fast_loops, uses_own_update
from .rollout.buffer import LinkedBuffer, Minibatch, was_played_fast
from .rollout.fast import play_rollout, prepare_buffer, value_last_step
from .rollout.recorder import RolloutRecorder
from .rollout.self_play import play_every_seat
from .update.averaging import steps_averaged
from .update.epochs import coefficients, finish_update, proximal_slices, update
from .update.loss import Heads, ppo_loss
from .update.optimizers import Muon, muon_for


class PPO(BasePPO):
    """sb3-contrib's `MaskablePPO`, with compiled loops for the environments of `make_vec_env`, and further arguments.

    The compiled loops run when all of these hold:

    - The environment comes straight from `make_vec_env`, with no wrapper.
    - The policy and the rollout buffer are the ones that this class made.
    - Any callbacks are the libraries' own.
    - No subclass overrides `collect_rollouts` or `train`.

    They compute what MaskablePPO does, with other random numbers. Otherwise MaskablePPO's own loops run, and a seed
    gives the same weights as there.

    The further arguments and the two hooks, `loss` and `compute_advantages`, work in both cases or raise an error.
    Returns and the win rate are logged without a `VecMonitor`.

    Args:
        policy: As for `MaskablePPO`, and so are `env`, `*args` and `**kwargs`.
        network: In place of `policy_kwargs`, a recipe's `network` table, such as `{"custom": "mine.py:Net"}`.
        optimizer: `adam`, or `muon` for the hidden layers' weights.
        precision: `float32`, or `bfloat16`, which is faster on CPUs that support it.
        shuffle: Draw a minibatch's rows at random. If false, the compiled loops take consecutive games.
        barrier_coef: The weight of a log-barrier bonus: the mean log-probability of the legal actions.
        magnet_coef: The weight of the KL divergence from the magnet, a moving average of the network. It steadies
            self-play (Sokota et al., 2023). After `load`, the magnet starts again from the network.
        magnet_rate: How far the magnet moves toward the network after each update.
        kept_share: Learn only from this share of each rollout, the steps with the largest absolute advantages
            (advantage filtering; Sokota et al., 2025).
        prediction_coef: The weight of the loss of `network.per_item.predict`.
        forecast_coef: The weight of the loss of `network.forecast`.
        teacher: An agent whose choices the policy is also trained to copy. It is anything that `load_agent` takes.
        teacher_coef: The weight of that loss.

    Attributes:
        saved_attributes: Define it in a subclass, as a tuple of attribute names. A run's checkpoint then holds those
            attributes, and its schedules leave them alone.

    Raises:
        InputError: One of the further arguments is not valid, or `network` or `teacher` is given for an environment
            that is not from `make_vec_env`.

    Example:
        >>> from clockwork_rl import training
        >>> env = training.make_vec_env("cabal", 64, seed=1)
        >>> model = training.PPO("MlpPolicy", env, n_steps=16, batch_size=512, n_epochs=1).learn(2048)
        >>> actions, _ = model.predict(env.reset(), action_masks=env.action_masks())
        >>> actions.shape
        (64,)
    """

    def __init__(
        self, policy: Any, env: Any, *args: Any, network: Mapping[str, Any] | None = None, optimizer: str = "adam",
        precision: str = "float32", shuffle: bool = True, barrier_coef: float = 0.0, prediction_coef: float = 1.0,
        forecast_coef: float = 1.0, teacher: Any = None, teacher_coef: float = 1.0, magnet_coef: float = 0.0,
        magnet_rate: float = 0.02, kept_share: float = 1.0, **kwargs: Any,
    ) -> None:  # fmt: skip
        given = locals()
        self._set_further({name: given[name] for name in [*FurtherArguments.model_fields, "teacher"]}, env)
        self.clockwork_format, self.warm_started, self.iterations = FORMAT_VERSION, False, 0
        self.training_variants: list[Any] = []  # saved, so that an agent made from the .zip knows them too
        self.normalised_observations: bool | None = None  # whether it last learned from VecNormalize's
        self.statistics, self.seconds = {}, defaultdict(float)
        if network is not None:
            policy, kwargs["policy_kwargs"] = network_policy(policy, env, network, kwargs.get("policy_kwargs"))
        super().__init__(policy, env, *args, **kwargs)
        if self.optimizer_name == "muon":
            check_muon(self.policy_kwargs)

    def _set_further(self, given: Mapping[str, Any], env: Any) -> None:
        """Check and set some of the further arguments."""
        stored_as = {name: name for name in FurtherArguments.model_fields} | {"optimizer": "optimizer_name"}
        values = {name: given[name] if name in given else getattr(self, own) for name, own in stored_as.items()}
        for name, value in FurtherArguments.parse(values, "PPO"):
            setattr(self, stored_as[name], value)
        if "teacher" in given:
            teacher = given["teacher"]
            self.teacher = None if teacher is None else resolve(teacher, check_env(env).agent_batch.variant)

    @classmethod
    def load(cls, path: Any, env: Any = None, *args: Any, **kwargs: Any) -> Self:
        """As `MaskablePPO.load`. Keywords may also change the further arguments, except `network`.

        Another `optimizer` starts without the saved one's state.
        """
        if "network" in kwargs:
            raise InputError("A saved model keeps its network. Leave `network` out of load.")
        further = {name: kwargs.pop(name) for name in [*FurtherArguments.model_fields, "teacher"] if name in kwargs}
        model = super().load(path, env, *args, **kwargs)
        policy, saved = model.policy, model.optimizer_name
        model._set_further(further, model.env)
        if model.optimizer_name != saved == "muon":
            settings: dict[str, Any] = {"lr": model.lr_schedule(1), **policy.optimizer_kwargs}
            policy.optimizer = policy.optimizer_class(policy.parameters(), **settings)
        elif model.optimizer_name != saved:
            check_muon(model.policy_kwargs)
            policy.optimizer = muon_for(policy, model.network, getattr(torch, model.precision))
        elif isinstance(policy.optimizer, Muon):
            policy.optimizer.dtype = getattr(torch, model.precision)
        return model

    def loss(self, batch: Minibatch, heads: Heads) -> Tensor:
        """Return a minibatch's whole loss. Override it to add a term, and training then differentiates it by autograd.

        Args:
            batch: The tensors `inputs`, `masks`, `actions`, `old_log_probabilities`, `old_values`, `advantages` and
                `returns`, with a row for each step.
            heads: The network's `logits`, which are not masked, and its `values`.
        """
        return ppo_loss(batch, heads, coefficients(self))

    def compute_advantages(self, rollout_buffer: Any) -> None:
        """Set the buffer's `advantages`, and its `returns`, which are the value targets, by GAE.

        It is called once for each rollout, before the callbacks' `on_rollout_end`. Override it to edit the `rewards`
        first, or to set either array otherwise: both already hold the usual estimates.

        Args:
            rollout_buffer: A `MaskableRolloutBuffer`, whose arrays have the shape (n_steps, n_envs). In self-play a
                slot's next step may be another seat's. So PPO's own buffer also has, for the same seat's next decision,
                `next_values` (0 if the game ended first), `continues` (1, or 0 if it did) and `successors` (its step,
                or `n_steps` if it lies past the rollout).
        """
        if isinstance(rollout_buffer, LinkedBuffer):
            rollout_buffer.restore_layout()
            rollout_buffer.link_steps()
            rollout_buffer.estimate_advantages()
        else:
            with torch.no_grad():
                last_values = self.policy.predict_values(obs_as_tensor(cast(Any, self._last_obs), self.device))
            rollout_buffer.compute_returns_and_advantage(last_values, self._last_episode_starts)

    def collect_rollouts(
        self, env: VecEnv, callback: BaseCallback, rollout_buffer: Any, n_rollout_steps: int, use_masking: bool = True
    ) -> bool:
        """Play `n_rollout_steps` in every slot, and estimate the advantages. Return False if `callback` stops it."""
        self.adopt_policy()
        if self.update_is_due and self.overrides("train"):  # by one that does not call ours
            finish_update(self)
        is_fast = uses_fast_loops(self, env, callback, rollout_buffer, n_rollout_steps)
        if not self.in_run and (is_fast or self.teacher):
            self.rng = np.random.default_rng(torch.randint(2**62, (2,)).tolist())
        if is_fast:
            self.update_is_due = self._collect_fast(env, callback, rollout_buffer, use_masking)
        else:
            recorder = RolloutRecorder(
                self, rollout_buffer, callback, partial(self._call_advantages_hook, rollout_buffer)
            )
            self.update_is_due = super().collect_rollouts(env, recorder, rollout_buffer, n_rollout_steps, use_masking)
        return self.update_is_due

    def _collect_fast(self, env: Any, callback: BaseCallback, buffer: Any, use_masking: bool) -> bool:
        self.policy.set_training_mode(False)
        if not (buffer.is_lean and is_lean(self)):
            buffer.reset()
            prepare_buffer(self, buffer)
        callback.on_rollout_start()
        # Inside any autocast, even a disabled one, torch keeps its bfloat16 copies of the weights between steps.
        with self.timed("rollout"), torch.autocast(self.device.type, enabled=False):
            if not (play_every_seat if buffer.by_seat else play_rollout)(self, env, callback, buffer, use_masking):
                return False
            if self.stale_rollouts:  # their advantages wait for the weights that learn from them
                buffer.proximal_log_probs[:] = np.nan if proximal_slices(self) else buffer.log_probs
            else:
                value_last_step(self, buffer)
                buffer.estimate_advantages()
        self._call_advantages_hook(buffer)
        self._log_games(int(buffer.episode_starts[1:].sum() + np.sum(cast(Any, self._last_episode_starts))))
        callback.on_rollout_end()
        return True

    def _call_advantages_hook(self, buffer: Any) -> None:
        """The buffer has the usual estimates by now, so only an override has anything to do."""
        if not self.overrides("compute_advantages"):
            return
        usual = LinkedBuffer.compute_returns_and_advantage, buffers.RolloutBuffer.compute_returns_and_advantage
        if type(buffer).compute_returns_and_advantage not in usual:
            raise InputError("Both compute_advantages and the buffer's class define the advantages. Keep one of them.")
        if self.compute_advantages(buffer) is not None:
            raise InputError("compute_advantages must set rollout_buffer.advantages and .returns, and return nothing.")

    def _update_info_buffer(self, infos: Sequence[dict[str, Any]], dones: np.ndarray | None = None) -> None:
        super()._update_info_buffer(cast(Any, infos), dones)
        self._log_games(sum("figures" in info and not info.keys() & {"episode", "is_success"} for info in infos))

    def _log_games(self, count: int) -> None:
        """Give the logger's `rollout/` values the last `count` games, which no monitor has reported."""
        if count and (games := games_in(self.env)):
            infos, wins = cast(Any, self.ep_info_buffer), cast(Any, self.ep_success_buffer)
            for won, paid, length in games.episodes.recent[-min(count, infos.maxlen) :].tolist():
                infos.append({"r": paid, "l": length})
                wins.append(won)

    def train(self) -> None:
        """Take a gradient step on each minibatch of the rollout, `n_epochs` times."""
        self.adopt_policy()
        with self.timed("update"):
            if uses_own_update(self):
                update(self)
            else:
                super().train()
                finish_update(self)

    def _setup_learn(self, *args: Any, **kwargs: Any) -> Any:
        wrapper = self.get_vec_normalize_env()
        self.normalised_observations = wrapper is not None and bool(wrapper.norm_obs)
        if env := games_in(self.env):
            for games in env.agent_batches:
                if (variant := training_variant(games.variant)) not in self.training_variants:
                    self.training_variants.append(variant)
        if self._last_episode_starts is None:  # a run does not reset its games
            self._last_episode_starts = np.zeros(self.n_envs, np.bool_)
        return super()._setup_learn(*args, **kwargs)

    def overrides(self, *names: str) -> bool:
        """Whether a subclass, or an assignment, has replaced any of these methods."""
        return any(getattr(getattr(self, name), "__func__", None) is not getattr(PPO, name) for name in names)

    def join(self, group: WorkerGroup, slots: int) -> None:
        """Take part in a run, whose workers' environments have `slots` in all. Each minibatch is shared out."""
        if not isinstance(self.policy, NetworkPolicy):
            raise InputError("A run keeps the policy that its recipe describes. Change the layers with network.custom.")
        self.in_run, buffer = True, self.rollout_buffer
        if is_lean(self) and not skipped_by_fast_loops(self, self.env, buffer, self.n_steps):
            prepare_buffer(self, buffer)
            buffer.make_lean()
        if slots > self.n_envs:  # also in a worker that only plays, which must cut the same slices as its partner
            minibatches = math.ceil(slots * self.n_steps / (self.batch_size or slots * self.n_steps))
            rows = Fraction(self.n_envs * self.n_steps, minibatches)
            self.group, self.batch_size, self.batch_share = group, math.ceil(rows), rows / math.ceil(rows)
            if isinstance(self.policy.optimizer, Muon):
                self.policy.optimizer.group = group

    def pair_up(self) -> None:
        """After `join`: only collect rollouts, or only learn from those that a partner collected an update earlier."""
        if not getattr(self.rollout_buffer, "is_lean", False):
            raise InputError(
                f"Paired workers would skip what {type(self).__name__} changes in the rollouts, advantages or update. "
                "Set overlap = false."
            )
        self.stale_rollouts = True

    def train_in_run(self) -> None:
        """Call `train`. If its update is not our own, also seed it, average its gradients and finish it."""
        if was_played_fast(self.rollout_buffer) and not self.overrides("train"):
            self.train()
            return
        self.update_is_due = True
        with steps_averaged(self.group), _numpy_seeded(int(self.rng.spawn(1)[0].integers(2**32))):
            self.train()
        if self.update_is_due:
            finish_update(self)
        self.policy.set_training_mode(False)


@contextmanager
def _numpy_seeded(seed: int) -> Iterator[None]:
    """A buffer's `get` shuffles with NumPy's global generator."""
    before = np.random.get_state()
    np.random.seed(seed)
    try:
        yield
    finally:
        np.random.set_state(before)
