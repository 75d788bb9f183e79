"""Any of sb3-contrib's own policies, behind the interface of our `Network`."""

from typing import Any

import numpy as np
from sb3_contrib.common.maskable.policies import MaskableActorCriticPolicy
from stable_baselines3.common.utils import obs_as_tensor
from torch import Tensor, nn

from ...agents.neural import Outputs


class StockNetwork(nn.Module):
    def __init__(self, policy: MaskableActorCriticPolicy) -> None:
        super().__init__()
        self.policy = policy

    def inputs(self, observations: np.ndarray, out: Tensor | None = None) -> Any:
        inputs: Any = obs_as_tensor(observations, self.policy.device)
        return inputs if out is None else out.copy_(inputs)

    def forward(self, inputs: Tensor, _carry: None = None) -> Outputs:
        policy: Any = self.policy
        if type(policy) is MaskableActorCriticPolicy and policy.share_features_extractor:  # skip the distribution
            latent_pi, latent_vf = policy.mlp_extractor(policy.extract_features(inputs))
            logits, values = policy.action_net(latent_pi), policy.value_net(latent_vf)
        else:
            categorical: Any = policy.get_distribution(inputs).distribution
            logits, values = categorical.logits, policy.predict_values(inputs)
        return Outputs(logits.float(), values.float().flatten(), None, inputs)

    def forecast(self, _features: Tensor, _actions: np.ndarray) -> None:
        return None
