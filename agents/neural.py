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
        device = next(self.network.parameters()).device
        log_probabilities = self.network.log_probabilities(
            torch.as_tensor(np.require(observations, np.float32, ["C", "W"]), device=device),
            torch.as_tensor(np.asarray(masks) != 0, device=device),
        ).cpu()
        if self.greedy:
            return log_probabilities.argmax(-1).numpy()
        uniform = rng.random(log_probabilities.shape[:-1], np.float32)
        return sample(log_probabilities, torch.as_tensor(uniform)).numpy()
