"""Layers that share their weights along an axis, and forecasts."""

import numpy as np
import pytest
import torch

from clockwork_rl import envs
from clockwork_rl.agents.architecture import Architecture, item_positions
from clockwork_rl.agents.neural import NeuralAgent, build_network
from clockwork_rl.envs.core import features_of

CABAL = envs.find_game("cabal")
ALSO = ("hall.starts", "places.way.starts")
DIRECTIONS = {"field": "streets", "also": ALSO, "layers": [8], "first_action": "north", "symmetric": True}
ROWS = item_positions(CABAL, "streets", ALSO)


def observations():
    batch = envs.make_batch("cabal", 64, seed=0)
    rng = np.random.default_rng(0)
    for _ in range(20):
        batch.step((batch.action_masks() * rng.random((64, 23))).argmax(axis=1))
    return batch.observe()


def test_an_item_has_its_own_entry_of_each_further_field():
    features = features_of(CABAL.observation)
    assert ROWS.shape == (4, 8 + 1 + 9)
    for name in ("streets.gear", *ALSO):
        assert set(features[name].positions[..., 2].flat) <= set(ROWS[2])


def test_turning_the_items_turns_their_scores_and_changes_nothing_else():
    torch.manual_seed(0)
    network, plain = build_network(CABAL, Architecture(per_item=DIRECTIONS)), observations()
    network.trunk.standardiser.adapt(network.inputs(plain), 1.0)
    turned = plain.copy()
    turned[:, ROWS] = plain[:, np.roll(ROWS, 1, axis=0)]
    network.policy[-1].weight.data.zero_(), network.policy[-1].bias.data.zero_()
    before, after = (network(network.inputs(batch)) for batch in (plain, turned))
    assert before.logits[:, :4].std(dim=1).mean() > 0.01
    assert not before.logits[:, 4:].any()
    torch.testing.assert_close(after.logits[:, :4], before.logits[:, :4].roll(1, 1), atol=1e-4, rtol=0)
    torch.testing.assert_close(after.features, before.features, atol=1e-4, rtol=0)


@pytest.mark.parametrize("layer", ["policy.0", "value", "trunk.query", "trunk.per_item.layers.0"])
def test_a_hook_on_a_layer_is_called_and_changes_no_output_or_gradient(layer):
    network, calls = build_network(CABAL, Architecture(per_item=DIRECTIONS)), []

    def outputs_and_gradients():
        logits, values, *_ = network(network.inputs(observations()))
        return logits, values, torch.autograd.grad(logits.square().mean() + values.mean(), [*network.parameters()])

    joined = outputs_and_gradients()
    network.get_submodule(layer).register_forward_hook(lambda *arguments: calls.append(arguments))
    torch.testing.assert_close(outputs_and_gradients(), joined)
    assert len(calls) == 1


@pytest.mark.parametrize("settings", [{}, {"standardise": False, "up_to": "streets"}])
def test_inputs_in_bfloat16_are_those_in_float32_rounded(settings):
    network = build_network(CABAL, Architecture(**settings))
    if not settings:
        network.trunk.standardiser.adapt(network.inputs(observations()), 0.5)
    plain = network.inputs(observations())
    rounded = network.inputs(observations(), torch.empty(plain.shape, dtype=torch.bfloat16))
    torch.testing.assert_close(rounded.float(), plain, atol=1e-6, rtol=2**-8)
    assert (rounded == plain.bfloat16()).float().mean() > 0.99


def test_each_action_has_its_own_forecast():
    network = build_network(CABAL, Architecture(forecast=["on_gear", "phase"]))
    features = network(network.inputs(observations()[[0, 0, 0]])).features
    forecasts = network.forecast(features, np.array([1, 2, 1]))
    assert forecasts.shape == (3, 1 + 5)
    assert torch.allclose(forecasts[0], forecasts[2], atol=1e-6)
    assert not torch.allclose(forecasts[0], forecasts[1], atol=1e-3)


@pytest.mark.parametrize(
    ("network", "message"),
    [
        ({"per_item": DIRECTIONS | {"also": ["hall.start"]}}, "Did you mean 'hall.starts'"),
        ({"per_item": DIRECTIONS | {"also": ["owned"]}}, "a further list of 4"),
        ({"per_item": DIRECTIONS | {"also": ["streets.gear"]}}, "a further list of 4"),
        ({"per_item": DIRECTIONS | {"first_action": "suffer"}}, "too few actions follow"),
        ({"forecast": ["health"]}, "does not lie between 0 and 1"),
    ],
)
def test_layers_that_do_not_fit_the_game_are_refused(network, message):
    with pytest.raises(envs.InputError, match=message):
        Architecture.parse(network, "network").check_fit(CABAL)


@pytest.mark.parametrize("change", ["data", "assigned weights", "layer"])
def test_an_agent_that_has_played_follows_a_replaced_tensor_or_layer(change):
    agent, masks = NeuralAgent(build_network(CABAL, Architecture(per_item=DIRECTIONS)), True), np.ones((64, 23))
    network, bias = agent.network, 100 * torch.eye(23)[7]
    assert (agent.act(observations(), masks, None) != 7).any()
    if change == "data":
        network.policy[0].bias.data = bias
    elif change == "assigned weights":
        network.load_state_dict(network.state_dict() | {"policy.0.bias": bias}, assign=True)
    else:
        network.policy[0] = torch.nn.Linear(128, 23)
        network.policy[0].bias.data.copy_(bias)
    assert (agent.act(observations(), masks, None) == 7).all()
