"""Several variants of one game as one VecEnv, so that every minibatch has some of each."""

from collections.abc import Mapping, Sequence
from typing import Any

import numpy as np

from ...envs.core.runtime import Step
from .fields import Readings
from .transition import Transition
from .vec_env import GameVecEnv


class MixedVecEnv(GameVecEnv):
    """The slots of `parts`, one after another. It has only what a training run needs."""

    def __init__(self, parts: Sequence[GameVecEnv]) -> None:
        super().__init__(parts[0].agent_batch)
        self._parts = parts
        self.num_envs = self.starts[-1]

    @property
    def parts(self) -> Sequence[GameVecEnv]:
        return self._parts

    def reset(self) -> np.ndarray:
        for part, seed in zip(self._parts, np.random.SeedSequence(self._seeds[0]).spawn(len(self._parts)), strict=True):
            part.seed(int(seed.generate_state(1, np.uint64)[0]))
        return np.concatenate([part.reset() for part in self._parts])

    def observe(self) -> np.ndarray:
        return np.concatenate([part.observe() for part in self._parts])

    def action_masks(self) -> np.ndarray:
        return np.concatenate([part.action_masks() for part in self._parts])

    def advance(self, actions: Any) -> Transition:
        moved = [part.advance(own) for part, own in zip(self._parts, np.split(actions, self.starts[1:-1]), strict=True)]
        for part in self._parts:
            self.episodes.take_over(part.episodes)
        return Transition(
            Step(*map(np.concatenate, zip(*(one.step for one in moved), strict=True))),
            np.concatenate([one.observations for one in moved]),
            np.concatenate([one.finished + start for one, start in zip(moved, self.starts, strict=False)]),
            Readings(*map(np.concatenate, zip(*(one.final for one in moved), strict=True))),
            self.episodes.figure_names,
        )

    def snapshot(self) -> dict[str, np.ndarray]:
        parts = enumerate(part.snapshot() for part in self._parts)
        return {f"{number}/{name}": array for number, arrays in parts for name, array in arrays.items()}

    def restore(self, snapshot: Mapping[str, np.ndarray]) -> None:
        for number, part in enumerate(self._parts):
            part.restore({name: snapshot[f"{number}/{name}"] for name in part.snapshot()})
