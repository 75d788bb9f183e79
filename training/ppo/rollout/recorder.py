"""A callback that makes MaskablePPO's own rollout record what `PPO`'s further losses need."""

from collections.abc import Callable
from typing import Any

import numpy as np
from stable_baselines3.common.callbacks import BaseCallback

from ..base import BasePPO
from .buffer import LinkedBuffer
from .fast import NO_ADVICE, ask_teacher


class RolloutRecorder(BaseCallback):
    """Passes every event on to `callback`. It stores the teacher's actions and the fields that the network predicts,
    and calls `when_full` before `callback` hears that the rollout has ended."""

    def __init__(self, model: BasePPO, buffer: Any, callback: BaseCallback, when_full: Callable[[], None]) -> None:
        super().__init__()
        self.model = self._ppo = model
        self._buffer, self._callback, self._when_full = buffer, callback, when_full
        self._records, self._advice = isinstance(buffer, LinkedBuffer), None

    def _on_rollout_start(self) -> None:
        self._callback.on_rollout_start()
        if self._records:
            self._buffer.keep_targets(self._ppo.predicted_at, self._ppo.forecast_at)
            self._advice = ask_teacher(self._ppo) if self._ppo.is_taught else None

    def update_child_locals(self, locals_: dict[str, Any]) -> None:
        self._callback.update_locals(locals_ | {"callback": self._callback})

    def _on_step(self) -> bool:
        goes_on = self._callback.on_step()
        if self._records:
            self._record(*(self.locals[name] for name in ("n_steps", "actions", "new_obs", "dones", "infos")))
        return goes_on

    def _record(self, step: int, actions: np.ndarray, new_obs: np.ndarray, dones: np.ndarray, infos: Any) -> None:
        buffer = self._buffer
        if buffer.target_positions.size:
            final = [infos[slot]["terminal_observation"] for slot in np.flatnonzero(dones)]
            buffer.add_targets(step, new_obs, dones, np.reshape(final, (-1, new_obs.shape[1])))
        if self._advice is not None:
            buffer.teacher_actions[step] = np.where(self._advice == NO_ADVICE, actions, self._advice)
        self._advice = ask_teacher(self._ppo) if self._ppo.is_taught and step + 1 < buffer.buffer_size else None

    def _on_rollout_end(self) -> None:
        self._when_full()
        self._callback.on_rollout_end()
