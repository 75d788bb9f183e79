"""What `PPO` holds beside MaskablePPO's state, which its rollouts and updates share, and how it is saved."""

import time
from abc import abstractmethod
from collections.abc import Iterator
from contextlib import contextmanager
from fractions import Fraction
from typing import Any

import numpy as np
import torch
from gymnasium import spaces
from sb3_contrib import MaskablePPO
from torch import Tensor

from ...agents import forecast_positions, predicted_positions
from ...agents.neural import Carry, Network
from ...agents.sb3 import NetworkPolicy
from ...envs.support import check_format
from ...evaluation.parallel import ALONE
from ..environment.every_seat import EverySeatBatch
from ..environment.vec_env import GameVecEnv
from .arguments import check_env, games_in
from .rollout.buffer import DictRolloutBuffer, Minibatch, RolloutBuffer
from .rollout.recurrence import Recurrence
from .stock_network import StockNetwork
from .update.loss import Heads
from .update.magnet import Magnet
from .update.optimizers import muon_for

FORMAT_VERSION = 1  # of what `save` adds to Stable-Baselines3's .zip
NOT_SAVED = (
    "_network", "_adopted", "built_policy", "magnet", "recurrence", "predicted_at", "forecast_at", "rng", "seconds",
    "standardiser_rate", "statistics", "group", "in_run", "run_has_callback", "stale_rollouts", "batch_share",
    "update_is_due",
)  # fmt: skip


class BasePPO(MaskablePPO):
    # `PPO`'s further arguments
    optimizer_name: str
    precision: str
    shuffle: bool
    barrier_coef: float
    magnet_coef: float
    magnet_rate: float
    prediction_coef: float
    forecast_coef: float
    teacher: Any
    teacher_coef: float

    clockwork_format: int
    warm_started: bool
    iterations: int
    rollout_buffer: Any
    rng: np.random.Generator  # a run seeds it for each iteration, and otherwise torch's generator does
    statistics: dict[str, float]  # of the last update
    seconds: dict[str, float]  # the environment's are part of the rollout's
    update_is_due = False  # a rollout has been collected, and `finish_update` has not followed
    kept_share = 1.0
    standardiser_rate: float | None = None  # by default it follows the progress of `learn`

    # What a recipe's run sets
    in_run = False
    run_has_callback = False
    group = ALONE
    batch_share: int | Fraction = 1  # of `batch_size`, which rounds a worker's part of a minibatch up
    stale_rollouts = False  # whether they are played by the weights of an earlier update

    @abstractmethod
    def loss(self, batch: Minibatch, heads: Heads) -> Tensor: ...

    @abstractmethod
    def compute_advantages(self, rollout_buffer: Any) -> None: ...

    @abstractmethod
    def overrides(self, *names: str) -> bool: ...

    def _setup_model(self) -> None:
        check_format("This model", self.clockwork_format, FORMAT_VERSION)
        if self.rollout_buffer_class is None:
            is_dict = isinstance(self.observation_space, spaces.Dict)
            self.rollout_buffer_class = DictRolloutBuffer if is_dict else RolloutBuffer
        super()._setup_model()
        self.rng, self.built_policy = np.random.default_rng(self.seed), self.policy
        self.policy.set_training_mode(False)  # or a worker's first update would depend on whether it was resumed
        self.adopt_policy()

    def adopt_policy(self) -> None:
        """Make all that goes with `policy`, unless that is done: a user may assign another at any time."""
        policy: Any = getattr(self.policy, "_orig_mod", self.policy)  # inside `torch.compile`
        if policy is vars(self).get("_adopted"):
            return
        self._adopted, self.recurrence = policy, None
        self.predicted_at = self.forecast_at = np.zeros(0, np.int64)  # positions in an observation
        if isinstance(policy, NetworkPolicy):
            self._network: Network | StockNetwork = policy.network
            self.predicted_at = predicted_positions(policy.game, policy.architecture).ravel()
            self.forecast_at = forecast_positions(policy.game, policy.architecture).ravel()
            if size := policy.network.trunk.state_size:
                seats = max(one.variant.seats for one in self.game_env.agent_batches) if self.every_seat else 1
                self.recurrence = Recurrence(self.n_steps, self.n_envs, seats, size, self.device)
        else:
            self._network = StockNetwork(policy)
        self.magnet = Magnet(self._network)
        if self.optimizer_name == "muon":
            policy.optimizer = muon_for(policy, self._network, getattr(torch, self.precision))

    def _excluded_save_params(self) -> list[str]:
        is_ours = self.rollout_buffer_class in (RolloutBuffer, DictRolloutBuffer)  # so a .zip names no private class
        return [*super()._excluded_save_params(), *NOT_SAVED, *(["rollout_buffer_class"] if is_ours else [])]

    @property
    def network(self) -> Network | StockNetwork:
        """The layers of `policy`, as a function from inputs to logits and values."""
        self.adopt_policy()
        return self._network

    @property
    def game_env(self) -> GameVecEnv:
        """`env`, without its wrappers."""
        return check_env(self.env)

    @property
    def every_seat(self) -> bool:
        """Whether the learner may play several seats of a game."""
        games = games_in(self.env)
        return games is not None and isinstance(games.agent_batch, EverySeatBatch)

    @property
    def is_taught(self) -> bool:
        return bool(self.teacher and self.teacher_coef)

    def infer(self, inputs: Tensor, carry: Carry | None = None) -> tuple[np.ndarray, np.ndarray, Any]:
        """Return the logits, the values and the new states of any memory."""
        with torch.no_grad(), self.autocast():
            logits, values, *_, states = self._network(inputs, carry)
        return logits.cpu().numpy(), values.cpu().numpy(), states

    def autocast(self) -> torch.autocast:
        return torch.autocast(self.device.type, torch.bfloat16, enabled=self.precision == "bfloat16")

    @contextmanager
    def timed(self, part: str) -> Iterator[None]:
        started = time.perf_counter()
        yield
        self.seconds[part] += time.perf_counter() - started
