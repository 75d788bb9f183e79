"""An agent that plays a network's policy."""

from typing import Any

import numpy as np
import torch

from ...envs.core import Game
from ...envs.support import pickled_as
from ..agent_file import weights_of
from ..architecture import Architecture
from ..tensor_file import Arrays
from .network import Network
from .sampling import sample


class NeuralAgent:
    """Takes the policy's best action if `greedy`, and otherwise samples it."""

    def __init__(self, network: Network, greedy: bool) -> None:
        self.network = network
        self.greedy = greedy

    def __reduce_ex__(self, protocol: Any) -> Any:
        trunk = self.network.trunk
        if trunk.game is None:
            return super().__reduce_ex__(protocol)
        architecture = trunk.architecture.model_dump(mode="json")
        return pickled_as("neural-agent", trunk.game, architecture, weights_of(self.network), self.greedy)

    @torch.inference_mode()
    def act(self, observations: np.ndarray, masks: np.ndarray, rng: np.random.Generator) -> np.ndarray:
        if np.ndim(observations) == 1:
            return self.act(np.asarray(observations)[None], np.asarray(masks)[None], rng)[0]
        legal = np.asarray(masks) != 0
        actions, open_choices = legal.argmax(axis=1), np.flatnonzero(legal.sum(axis=1) > 1)
        if open_choices.size:
            actions[open_choices] = self._choose(np.asarray(observations)[open_choices], legal[open_choices], rng)
        return actions

    @torch.inference_mode()
    def judge(self, observations: np.ndarray, masks: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
        """Return each action's probability and the value estimate, with a row for each observation."""
        logits, values, *_ = self.network(self.network.inputs(observations))
        legal_logits = logits.cpu().masked_fill(torch.as_tensor(masks == 0), -torch.inf)
        return legal_logits.softmax(-1).numpy(), values.cpu().numpy()

    # Under training's bfloat16, each new batch size builds its own kernels, at ten times the cost of using them.
    @torch.autocast("cpu", enabled=False)
    def _choose(self, observations: np.ndarray, legal: np.ndarray, rng: np.random.Generator) -> np.ndarray:
        logits = self.network(self.network.inputs(observations)).logits.cpu().numpy()
        if self.greedy:
            return np.where(legal, logits, -np.inf).argmax(axis=1)
        return sample(logits, legal, rng.random(len(legal), np.float32))[0]


def stored_agent(game: Game, architecture: dict[str, Any], weights: Arrays, greedy: bool) -> NeuralAgent:
    """Rebuild a pickled agent."""
    return NeuralAgent(Network.from_weights(game, Architecture.parse(architecture, "network"), weights), greedy)
