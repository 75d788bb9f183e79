"""Backpropagation by hand learns what autograd does, and stands aside for whatever needs autograd."""

import numpy as np
import pytest
import torch

from clockwork_rl import training
from clockwork_rl.training.ppo.backpropagation import Backpropagation


def model_of(network, **settings):
    env = training.make_vec_env("air-pirates", 32, seed=1)
    return training.PPO("MlpPolicy", env, n_steps=8, batch_size=100, n_epochs=2, seed=1, network=network, **settings)


def weights_after_learning(model):
    return torch.nn.utils.parameters_to_vector(model.learn(512).policy.parameters()).numpy(force=True)


@pytest.mark.parametrize(("precision", "tolerance"), [("float32", 1e-6), ("bfloat16", 1e-4)])
@pytest.mark.parametrize("shared", [[24], [24, 16, 8]], ids=str)
def test_the_weights_are_those_that_autograd_gives(monkeypatch, precision, tolerance, shared):
    by_hand = weights_after_learning(model := model_of({"shared": shared}, precision=precision))
    assert model._by_hand
    monkeypatch.setattr(Backpropagation, "of", lambda *_: None)
    model = model_of({"shared": shared}, precision=precision)
    assert abs(torch.nn.utils.parameters_to_vector(model.policy.parameters()).numpy(force=True) - by_hand).max() > 1e-3
    np.testing.assert_allclose(by_hand, weights_after_learning(model), atol=tolerance)


@pytest.mark.parametrize("network", [{"activation": "tanh"}, {"policy": [8]}, {"value": [8]}], ids=str)
def test_other_networks_use_autograd(network):
    assert Backpropagation.of(model_of({"shared": [8]} | network).network, torch.float32) is None


@pytest.mark.parametrize("on_module", [True, False])
@pytest.mark.filterwarnings("ignore:Full backward hook")
def test_a_backward_hook_is_called(on_module):
    model, calls = model_of({"shared": [8]}), []
    first = model.network.trunk.layers[0]
    (first.register_full_backward_hook if on_module else first.weight.register_hook)(lambda *_: calls.append(1))
    model.learn(256)
    assert len(calls) == 6


@pytest.mark.parametrize(
    "change",
    [
        lambda layers: setattr(layers[4], "weight", layers[2].weight),
        lambda layers: layers.__setitem__(4, layers[2]),
        lambda layers: setattr(layers[2], "bias", None),
        lambda layers: layers[2].bias.requires_grad_(False),
        lambda layers: setattr(layers[1], "forward", torch.tanh),
    ],
    ids=["tied weights", "a layer used twice", "no bias", "frozen", "another forward"],
)
def test_a_changed_network_uses_autograd(change):
    network = model_of({"shared": [8, 8, 8]}).network
    assert Backpropagation.of(network, torch.float32)
    change(network.trunk.layers)
    assert Backpropagation.of(network, torch.float32) is None


@pytest.mark.parametrize("kind", ["forward", "full_backward"])
def test_a_global_hook_needs_autograd(kind):
    network = model_of({"shared": [8]}).network
    with getattr(torch.nn.modules.module, f"register_module_{kind}_hook")(lambda *_: None):
        assert Backpropagation.of(network, torch.float32) is None


def test_it_follows_a_parameter_that_is_given_new_memory():
    network, inputs = model_of({"shared": [8]}).network, torch.ones(2, 1)
    by_hand, first = Backpropagation.of(network, torch.float32), network.trunk.layers[0]
    first.weight.data = first.weight.data.abs()
    inputs = inputs.expand(-1, first.in_features)
    torch.testing.assert_close(by_hand.forward(inputs).values, network(inputs).values.detach())
