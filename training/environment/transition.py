"""One step of a VecEnv as arrays. A dict for each slot would cost more than the step does."""

import functools
from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np

from ...envs.core.runtime import Step
from .fields import Readings


@dataclass
class Transition(Sequence[dict[str, Any]]):
    """It is also the sequence of the slots' info dicts, which are made only if one is read."""

    step: Step
    observations: np.ndarray  # of the new game, where one ended
    finished: np.ndarray  # slot numbers
    final: Readings  # a row for each of `finished`
    figure_names: list[str]

    @functools.cached_property
    def infos(self) -> list[dict[str, Any]]:
        flags = zip(self.step.illegal_action.tolist(), self.step.truncated.tolist(), strict=True)
        infos = [{"illegal_action": illegal, "TimeLimit.truncated": truncated} for illegal, truncated in flags]
        for slot, observation, figures in zip(self.finished, *self.final, strict=True):
            infos[slot]["terminal_observation"] = observation
            infos[slot]["figures"] = dict(zip(self.figure_names, figures.tolist(), strict=True))
        return infos

    def __getitem__(self, index: Any) -> Any:
        return self.infos[index]

    def __len__(self) -> int:
        return len(self.observations)
