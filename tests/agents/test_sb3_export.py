"""`save_agent` writes only files that load, and that play as the model does."""

import functools

import pytest
import torch
from sb3_contrib import MaskablePPO, RecurrentPPO
from stable_baselines3 import A2C, DQN, PPO
from torch import nn

from clockwork_rl import agents, envs, training


def model(algorithm=MaskablePPO, policy="MlpPolicy", **policy_kwargs):
    small = {"buffer_size": 8} if algorithm is DQN else {"n_steps": 128}
    return algorithm(policy, training.make_vec_env("cabal", 1), policy_kwargs=policy_kwargs, device="cpu", **small)


def with_layer(index, layer):
    edited = model()
    edited.policy.mlp_extractor.policy_net[index] = layer
    return edited


def diverged():
    edited = model()
    with torch.no_grad():
        edited.policy.action_net.bias[0] = torch.nan
    return edited


def in_double_precision():
    edited = model()
    edited.policy.double()
    return edited


@pytest.mark.parametrize(
    ("make", "message"),
    [
        (lambda: model(RecurrentPPO, "MlpLstmPolicy"), "RecurrentPPO policy"),
        (lambda: model(DQN), "stock MlpPolicy"),
        (lambda: with_layer(1, nn.LayerNorm(64)), "stock MlpPolicy"),
        (lambda: with_layer(1, nn.Sigmoid()), "stock MlpPolicy"),  # its file would load, and play otherwise
        (lambda: model(activation_fn=functools.partial(nn.LeakyReLU, 0.5)), "activation"),
        (diverged, "finite float32"),
        (in_double_precision, "finite float32"),
        (lambda: "model.zip", "stock MlpPolicy"),
    ],
)
def test_a_model_that_a_file_cannot_hold_is_refused(make, message, tmp_path):
    with pytest.raises(envs.InputError, match=message):
        agents.save_agent(make(), tmp_path / "mine.safetensors", "cabal")
    assert not list(tmp_path.iterdir())


def test_a_name_that_would_not_load_is_refused(tmp_path):
    with pytest.raises(envs.InputError, match=r"mine\.safetensors"):
        agents.save_agent(model(), tmp_path / "mine.zip", "cabal")


@pytest.mark.parametrize("algorithm", [MaskablePPO, PPO, A2C])
@pytest.mark.parametrize("settings", [{}, {"net_arch": []}, {"share_features_extractor": False}], ids=str)
def test_stock_actor_critics_are_saved_and_load(algorithm, settings, tmp_path):
    original = model(algorithm, **settings)
    loaded = agents.load_agent(agents.save_agent(original, tmp_path / "mine.safetensors", "cabal"), "cabal")
    assert torch.equal(loaded.network.policy[-1].weight, original.policy.action_net.weight)
