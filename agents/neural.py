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
            actions[open_choices] = self._choose(np.asarray(observations)[open_choices], legal[open_choices], rng)
        return actions

    @torch.inference_mode()
    def judge(self, observations: np.ndarray, masks: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
        """Each action's probability, and the reward that the network expects is still to come."""
        log_probabilities, values, _ = self.network(*self._tensors(observations, masks != 0))
        return log_probabilities.softmax(-1).cpu().numpy(), values.cpu().numpy()

    def _tensors(self, observations: np.ndarray, legal: np.ndarray) -> tuple[torch.Tensor, torch.Tensor]:
        device = next(self.network.parameters()).device
        return torch.as_tensor(observations, dtype=torch.float32, device=device), torch.as_tensor(legal, device=device)

    def _choose(self, observations: np.ndarray, legal: np.ndarray, rng: np.random.Generator) -> np.ndarray:
        log_probabilities = self.network.log_probabilities(*self._tensors(observations, legal)).cpu()
        if self.greedy:
            return log_probabilities.argmax(-1).numpy()
        uniform = rng.random(log_probabilities.shape[:-1], np.float32)
        return sample(log_probabilities, torch.as_tensor(uniform)).numpy()
