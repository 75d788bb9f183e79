"""Our networks as a Stable-Baselines3 policy."""

from typing import Any

import numpy as np
import torch
from sb3_contrib.common.maskable.distributions import MaskableDistribution
from sb3_contrib.common.maskable.policies import MaskableActorCriticPolicy
from torch import Tensor, nn

from ...envs.core import Game, InputError
from ..architecture import Architecture
from ..neural import Carry, CustomNetwork, Network, Trunk, activation_class, kept_states

STOCK_PARTS = ("features_extractor", "mlp_extractor", "action_net", "value_net")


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

    def __setattr__(self, name: str, value: Any) -> None:
        """A layer that is assigned later, such as a fresh `value_net`, takes its place in `network` too."""
        super().__setattr__(name, value)
        if name in STOCK_PARTS and "network" in vars(self):
            if self.architecture.custom:
                raise InputError(f"A policy with network.custom has no {name}. Its layers are in policy.custom.")
            layers = network_of(self)
            self.network.trunk, self.network.policy, self.network.value = layers.trunk, layers.policy, layers.value

    def _get_constructor_parameters(self) -> dict[str, Any]:
        spaces = {"observation_space": self.observation_space, "action_space": self.action_space}
        network = self.architecture.model_dump(mode="json")
        return spaces | {"lr_schedule": self._dummy_schedule, "game": self.game, "network": network}

    def _evaluate(self, observations: Tensor, masks: Any) -> tuple[MaskableDistribution, Tensor]:
        logits, values, *_ = self.network(self.network.trunk.inputs(observations))
        return self._masked(logits, masks), values[:, None]

    def _masked(self, logits: Tensor, masks: Any) -> MaskableDistribution:
        distribution = self.action_dist.proba_distribution(action_logits=logits)
        if masks is not None:
            distribution.apply_masking(masks)
        return distribution

    @torch.no_grad()
    def predict(
        self, observation: Any, state: Any = None, episode_start: Any = None, deterministic: bool = False,
        action_masks: Any = None,
    ) -> tuple[np.ndarray, Any]:  # fmt: skip
        """With memory, pass back the `state` that the last call returned, as with sb3-contrib's `RecurrentPPO`."""
        if not (size := self.network.trunk.state_size):
            return super().predict(observation, state, episode_start, deterministic, action_masks)
        self.set_training_mode(False)
        observations, is_batch = self.obs_to_tensor(observation)
        assert isinstance(observations, Tensor)
        shape = len(observations), size
        before = np.zeros(shape, np.float32) if state is None else np.array(state[0], np.float32)
        if before.shape != shape:
            raise InputError(f"state must be None, or what predict returned for {shape[0]} observation(s).")
        if episode_start is not None:
            before[np.asarray(episode_start, np.bool_).reshape(-1)] = 0
        carry = Carry(torch.as_tensor(before, device=self.device))
        logits, *_, after = self.network(self.network.trunk.inputs(observations), carry)
        if action_masks is not None:
            masks = torch.as_tensor(np.array(action_masks), device=self.device).reshape(logits.shape)
            after = kept_states(carry.states, after, masks)
        actions = self._masked(logits, action_masks).get_actions(deterministic=deterministic).cpu().numpy()
        return actions if is_batch else actions.squeeze(0), (after.cpu().numpy(),)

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
