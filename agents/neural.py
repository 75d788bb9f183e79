"""An agent that plays a network's policy."""

import numpy as np
import torch

from .network import Network, sample


class NeuralAgent:
    """Takes the policy's best action if `greedy`, and otherwise samples it."""

    def __init__(self, network: Network, greedy: bool) -> None:
        self.network = network
        self.greedy = greedy

    @torch.inference_mode()
    def act(self, observations: np.ndarray, masks: np.ndarray, rng: np.random.Generator) -> np.ndarray:
        if np.ndim(observations) == 1:
            return self.act(np.asarray(observations)[None], np.asarray(masks)[None], rng)[0]
        legal = np.asarray(masks) != 0
        actions, open_choices = legal.argmax(axis=1), np.flatnonzero(legal.sum(axis=1) > 1)
        if open_choices.size:
            actions[open_choices] = self._choose(
                np.asarray(observations, np.float32)[open_choices], legal[open_choices], rng
            )
        return actions

    def _choose(self, observations: np.ndarray, legal: np.ndarray, rng: np.random.Generator) -> np.ndarray:
        device = next(self.network.parameters()).device
        log_probabilities = self.network.log_probabilities(
            torch.as_tensor(observations, device=device),
            torch.as_tensor(legal, device=device),
        ).cpu()
        if self.greedy:
            return log_probabilities.argmax(-1).numpy()
        uniform = rng.random(log_probabilities.shape[:-1], np.float32)
        return sample(log_probabilities, torch.as_tensor(uniform)).numpy()
