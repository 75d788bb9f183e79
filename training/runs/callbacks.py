"""A user's Stable-Baselines3 callbacks in a training run."""

import math
import re
from numbers import Real
from typing import Any

from stable_baselines3.common.callbacks import BaseCallback
from stable_baselines3.common.logger import KVWriter, Logger

from ...envs.support import blamed_on
from ..ppo.algorithm import PPO

WHO = "The callback"
UPDATE_VALUES = (
    "approx_kl", "clip_fraction", "clip_range", "entropy_loss", "explained_variance", "learning_rate", "loss",
    "n_updates", "policy_gradient_loss", "value_loss",
)  # fmt: skip
LOGGED_BY_PPO = re.compile(rf"(time|rollout)/.*|train/({'|'.join(UPDATE_VALUES)})")  # the metrics have these already


class RunCallback(BaseCallback):
    """Passes every event on, and names the user's line if one raises.

    A request to stop takes effect once the update under way is whole, so that the run can be extended from there.
    """

    def __init__(self, model: PPO, callback: Any) -> None:
        super().__init__()
        self.stopped, self._records = False, _Records()
        model.set_logger(Logger(None, [self._records]))
        self._given, model.run_has_callback = callback, callback is not None

    def _init_callback(self) -> None:
        with blamed_on(WHO):
            given = list(self._given) if isinstance(self._given, tuple) else self._given
            self._callback = self.model._init_callback(given)

    def _on_training_start(self) -> None:
        with blamed_on(WHO):
            self._callback.on_training_start(self.locals, self.globals)

    def _on_rollout_start(self) -> None:
        with blamed_on(WHO):
            self._callback.on_rollout_start()

    def update_child_locals(self, locals_: dict[str, Any]) -> None:
        self._callback.update_locals(locals_)

    def _on_step(self) -> bool:
        if self._given is not None and not self.stopped:
            with blamed_on(WHO):
                self.stopped = not self._callback.on_step()
        return True

    def _on_rollout_end(self) -> None:
        if not self.stopped:
            with blamed_on(WHO):
                self._callback.on_rollout_end()

    def _on_training_end(self) -> None:
        with blamed_on(WHO):
            self._callback.on_training_end()

    def take_records(self) -> dict[str, float]:
        """Return the numbers that callbacks and a user's algorithm have logged since the last call."""
        self.logger.dump(self.model.num_timesteps)
        taken, self._records.numbers = self._records.numbers, {}
        return taken


class _Records(KVWriter):
    def __init__(self) -> None:
        self.numbers: dict[str, float] = {}

    def write(self, key_values: dict[str, Any], key_excluded: Any, step: int = 0) -> None:
        for name, value in key_values.items():
            value = value.item() if getattr(value, "ndim", None) == 0 else value  # a tensor or an array
            if isinstance(value, Real) and math.isfinite(value) and not LOGGED_BY_PPO.fullmatch(name):
                self.numbers[name] = float(value)
