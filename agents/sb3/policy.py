"""Our networks as a Stable-Baselines3 policy."""

from typing import Any

import torch
from sb3_contrib.common.maskable.distributions import MaskableDistribution
from sb3_contrib.common.maskable.policies import MaskableActorCriticPolicy
from torch import Tensor, nn

from ...envs.core import Game
from ..architecture import Architecture
from ..neural import CustomNetwork, Network, Trunk, activation_class


def trunk_arguments(game: Game, architecture: Architecture) -> dict[str, Any]:
    """Return the `policy_kwargs` that give a stock policy these layers. It would not add the items' logits."""
    return {
        "features_extractor_class": Trunk,
        "features_extractor_kwargs": {"game": game, "architecture": architecture},
        "net_arch": {"pi": list(architecture.policy), "vf": list(architecture.value)},
        "activation_fn": activation_class(architecture),
    }


def network_of(policy: Any) -> Network:
    """Return the layers of an actor-critic `policy` as a `Network`. They are shared, not copied."""
    hidden = policy.mlp_extractor
    return Network(
        policy.features_extractor,
        nn.Sequential(*hidden.policy_net, policy.action_net),
        nn.Sequential(*hidden.value_net, policy.value_net),
    )


class NetworkPolicy(MaskableActorCriticPolicy):
    """The policy whose `network` is what a recipe's table of that name describes. Stock MaskablePPO can train it."""

    network: Network

    def __init__(
        self, observation_space: Any, action_space: Any, lr_schedule: Any, game: Game, network: dict[str, Any],
        **optimizer: Any,
    ) -> None:  # fmt: skip
        self.game, self.architecture = game, Architecture.parse(network, "network")
        super().__init__(
            observation_space, action_space, lr_schedule, **trunk_arguments(game, self.architecture), **optimizer
        )

    def _build(self, lr_schedule: Any) -> None:
        if reference := self.architecture.custom:
            assert isinstance(self.features_extractor, Trunk)
            network = CustomNetwork(self.features_extractor, self.game, reference)
            self.custom = network.custom  # with the first weights that its class gave it
            settings = {"lr": lr_schedule(1), **self.optimizer_kwargs}
            self.optimizer = self.optimizer_class(self.parameters(), **settings)
        else:
            super()._build(lr_schedule)
            network = network_of(self)
        vars(self)["network"] = network  # not as a submodule, since its layers are ours already

    def _get_constructor_parameters(self) -> dict[str, Any]:
        spaces = {"observation_space": self.observation_space, "action_space": self.action_space}
        network = self.architecture.model_dump(mode="json")
        return spaces | {"lr_schedule": self._dummy_schedule, "game": self.game, "network": network}

    def _evaluate(self, observations: Tensor, masks: Any) -> tuple[MaskableDistribution, Tensor]:
        logits, values, *_ = self.network(self.network.trunk.inputs(observations))
        distribution = self.action_dist.proba_distribution(action_logits=logits)
        if masks is not None:
            distribution.apply_masking(masks)
        return distribution, values[:, None]

    def forward(self, obs: Tensor, deterministic: bool = False, action_masks: Any = None) -> tuple[Tensor, ...]:  # pyright: ignore
        distribution, values = self._evaluate(obs, action_masks)
        actions = distribution.get_actions(deterministic=deterministic)
        return actions, values, distribution.log_prob(actions)

    def evaluate_actions(self, obs: Tensor, actions: Tensor, action_masks: Any = None) -> tuple[Any, Any, Any]:
        distribution, values = self._evaluate(obs, action_masks)
        return values, distribution.log_prob(actions), distribution.entropy()

    def get_distribution(self, obs: Any, action_masks: Any = None) -> MaskableDistribution:
        return self._evaluate(obs, action_masks)[0]

    def predict_values(self, obs: Any) -> torch.Tensor:
        return self._evaluate(obs, None)[1]


NetworkPolicy.__module__ = str(__package__).rpartition(".")[0]  # a saved model names it, so in a package that stays
