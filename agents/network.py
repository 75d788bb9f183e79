"""The policy and value network."""

from itertools import pairwise

import torch
from torch import Tensor, nn

from ..envs.core import Game
from ..envs.core.features import size_of
from .architecture import ACTIVATIONS, Architecture

ILLEGAL_LOGIT = -1e8  # sb3-contrib's value


def activation_class(architecture: Architecture) -> type[nn.Module]:
    return getattr(nn, ACTIVATIONS[architecture.activation])


def hidden_layers(widths: tuple[int, ...], architecture: Architecture) -> list[nn.Module]:
    pairs = [(nn.Linear(before, after), activation_class(architecture)()) for before, after in pairwise(widths)]
    return [layer for pair in pairs for layer in pair]


class Standardiser(nn.Module):
    """Centres and scales each feature. Without it, rare features such as "the Hive is here" are learned late."""

    mean: Tensor
    variance: Tensor
    VARIANCE_FLOOR = 0.01

    def __init__(self, width: int) -> None:
        super().__init__()
        self.register_buffer("mean", torch.zeros(width))
        self.register_buffer("variance", torch.ones(width))

    @torch.no_grad()
    def adapt(self, observations: Tensor, rate: float) -> None:
        """Move the statistics by the share `rate` toward those of `observations`."""
        sample = observations.float()
        self.mean.lerp_(sample.mean(0), rate)
        self.variance.lerp_((sample - self.mean).square().mean(0), rate)

    def forward(self, observations: Tensor) -> Tensor:
        scale = (self.variance + self.VARIANCE_FLOOR).rsqrt()
        return torch.addcmul((-self.mean * scale).to(observations.dtype), observations, scale.to(observations.dtype))


class Trunk(nn.Module):
    """The layers that policy and value share. Stable-Baselines3 takes it as a features extractor."""

    def __init__(self, _space: object, game: Game, architecture: Architecture) -> None:
        super().__init__()
        widths = (size_of(game.observation), *architecture.shared)
        self.standardiser = Standardiser(widths[0]) if architecture.standardise else nn.Identity()
        self.layers = nn.Sequential(*hidden_layers(widths, architecture))
        self.features_dim = widths[-1]

    def forward(self, observations: Tensor) -> Tensor:
        return self.layers(self.standardiser(observations))


class Network(nn.Module):
    def __init__(self, trunk: nn.Module, policy: nn.Module, value: nn.Module) -> None:
        super().__init__()
        self.trunk, self.policy, self.value = trunk, policy, value

    @classmethod
    def build(cls, game: Game, architecture: Architecture) -> "Network":
        trunk = Trunk(None, game, architecture)

        def head(hidden: tuple[int, ...], outputs: int) -> nn.Module:
            widths = (trunk.features_dim, *hidden)
            return nn.Sequential(*hidden_layers(widths, architecture), nn.Linear(widths[-1], outputs))

        return cls(trunk, head(architecture.policy, len(game.actions)), head(architecture.value, 1))

    def forward(self, observations: Tensor, masks: Tensor) -> tuple[Tensor, Tensor]:
        """Log-probabilities of the actions, and the value, in float32 whatever the layers compute in."""
        features = self.trunk(observations)
        return self._log_probabilities(features, masks), self.value(features).float().flatten()

    def log_probabilities(self, observations: Tensor, masks: Tensor) -> Tensor:
        return self._log_probabilities(self.trunk(observations), masks)

    def _log_probabilities(self, features: Tensor, masks: Tensor) -> Tensor:
        return torch.where(masks, self.policy(features).float(), ILLEGAL_LOGIT).log_softmax(-1)


def sample(log_probabilities: Tensor, uniform: Tensor) -> Tensor:
    """An action for each row, given a number in [0, 1) for each. Never one of probability 0."""
    # softmax, because exp() is ten times slower on the illegal actions' huge negative numbers.
    so_far = log_probabilities.softmax(-1).cumsum(-1)
    target = (1 - uniform[..., None]) * so_far[..., -1:]
    return torch.searchsorted(so_far, target).squeeze(-1)
