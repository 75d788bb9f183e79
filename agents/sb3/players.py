"""A Stable-Baselines3 model, or its .zip file, as an agent."""

import zipfile
from collections.abc import Mapping
from pathlib import Path
from typing import Any

import numpy as np
import torch
from stable_baselines3.common.save_util import load_from_zip_file

from ...envs.core import InputError, Variant
from ...envs.core.runtime import Agent
from ...envs.support import blamed_on, check_file
from ..agent_file import MAX_BYTES
from ..migrations.versions import translated_for, version_learned
from ..neural import NeuralAgent, pick_actions
from .convert import as_network, check_spaces
from .normalisation import check_unnormalised


class PolicyAgent:
    """Plays a policy that has no `Network` form, among the legal actions. One with Q-values is always greedy."""

    def __init__(self, policy: Any, greedy: bool) -> None:
        self._policy = policy
        self.greedy = greedy or not self.can_sample

    @property
    def can_sample(self) -> bool:
        return self._q_net is None

    @property
    def _q_net(self) -> Any:
        return getattr(self._policy, "q_net", getattr(self._policy, "quantile_net", None))

    @torch.inference_mode()
    def act(self, observations: np.ndarray, masks: np.ndarray, rng: np.random.Generator) -> np.ndarray:
        inputs = self._inputs(observations)
        if not self.can_sample:
            scores = self._q_net(inputs)
            return _pick(scores.mean(1) if scores.ndim == 3 else scores, masks, True, rng)  # QR-DQN has quantiles
        return _pick(self._policy.get_distribution(inputs).distribution.logits, masks, self.greedy, rng)

    def _inputs(self, observations: np.ndarray) -> torch.Tensor:
        self._policy.set_training_mode(False)
        return self._policy.obs_to_tensor(observations)[0]


class LstmAgent(PolicyAgent):
    """Plays a `RecurrentPPO` policy, with a hidden state for each game."""

    def __init__(self, policy: Any, greedy: bool) -> None:
        super().__init__(policy, greedy)
        self._states: dict[int, torch.Tensor] = {}

    @torch.inference_mode()
    def act_with_memory(
        self, observations: np.ndarray, masks: np.ndarray, rng: np.random.Generator, game_ids: np.ndarray,
        first_moves: np.ndarray,
    ) -> np.ndarray:  # fmt: skip
        inputs, lstm = self._inputs(observations), self._policy.lstm_actor
        blank = torch.zeros(2, lstm.num_layers, lstm.hidden_size, device=inputs.device)
        states = torch.stack([self._states.get(game, blank) for game in game_ids.tolist()], 2)
        starts = torch.as_tensor(first_moves, dtype=torch.float32, device=inputs.device)
        distribution, states = self._policy.get_distribution(inputs, tuple(states), starts)
        for game, state in zip(game_ids.tolist(), torch.stack(states).unbind(2), strict=True):
            self._states[game] = state.clone()
        return _pick(distribution.distribution.logits, masks, self.greedy, rng)


def _pick(scores: torch.Tensor, masks: np.ndarray, greedy: bool, rng: np.random.Generator) -> np.ndarray:
    actions = pick_actions(scores.cpu().numpy(), np.atleast_2d(masks) != 0, greedy, rng)
    return actions.reshape(np.shape(masks)[:-1])[()]


def agent_of_model(model: Any, variant: Variant) -> Agent:
    return _agent_of(model.policy, vars(model), "This model", variant)


def _agent_of(policy: Any, attributes: Mapping[str, Any], name: object, variant: Variant) -> Agent:
    game = version_learned(variant.game, spaces=(policy.observation_space, policy.action_space))
    check_spaces(policy, game)
    check_unnormalised(attributes, name)
    agent: Any
    try:
        agent = NeuralAgent.playing(variant, as_network(policy, game))
    except InputError:
        agent = (LstmAgent if hasattr(policy, "lstm_actor") else PolicyAgent)(policy, greedy=not variant.has_rivals)
    agent.training_variants = list(attributes.get("training_variants", ()))
    return translated_for(variant, agent, game)


def read_zip(path: Path, variant: Variant) -> Agent:
    """Load what `model.save` wrote, for any algorithm. That unpickles it."""
    check_file(path, "Stable-Baselines3 model", MAX_BYTES)
    if not zipfile.is_zipfile(path):
        raise InputError(f"{path} is truncated or not a zip file. Copy it or save it again.")
    with blamed_on(f"Loading {path} as a Stable-Baselines3 model"), torch.random.fork_rng(devices=[]):
        data, parameters, _ = load_from_zip_file(path, device="cpu")
        if not data or "policy" not in parameters:
            raise ValueError("It holds no policy.")
        spaces = data["observation_space"], data["action_space"]
        policy = data["policy_class"](*spaces, lambda _progress: 0.0, **data["policy_kwargs"])
        policy.load_state_dict(parameters["policy"])
    return _agent_of(policy, data, path, variant)
