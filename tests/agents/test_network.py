"""The quick ways through a network agree with the plain ones."""

import numpy as np
import pytest
import torch

from clockwork_rl import agents, envs
from clockwork_rl.agents.architecture import Architecture
from clockwork_rl.agents.neural import Bfloat16Agent, FrozenAgent, Standardiser, build_network, frozen_logits


@pytest.mark.parametrize("scalar", [np.float32, np.int8, np.float16])
def test_the_compiled_standardiser_agrees_with_torch_s(scalar):
    rng, standardiser = np.random.default_rng(0), Standardiser(37)
    observations = rng.normal(3, 20, (500, 40)).astype(scalar)  # wider, as for an agent of an earlier version
    read = torch.tensor(observations[:, :37], dtype=torch.float32)
    standardiser.adapt(read, 1.0)
    exact = standardiser.on_cpu()(observations, None)
    torch.testing.assert_close(exact, standardiser(read))
    assert standardiser.on_cpu()(observations, torch.empty(500, 37, dtype=torch.bfloat16)).equal(exact.bfloat16())
    with pytest.raises(ValueError, match="reads 37 values of an observation, not 36"):
        standardiser.on_cpu()(observations[:, :36], None)


@pytest.mark.parametrize("heads", [{}, {"policy": [8]}, {"value": [8]}])
def test_logits_and_values_are_those_of_their_own_layers(heads):
    network = build_network(envs.find_game("cabal"), Architecture(**heads))
    inputs = network.inputs(envs.make_batch("cabal", 5, seed=0).observe())
    logits, values, _, features = network(inputs)
    torch.testing.assert_close(logits, network.policy(features))
    torch.testing.assert_close(logits, network.logits(inputs))
    torch.testing.assert_close(values, network.value(features)[:, 0])


@pytest.mark.parametrize("slots", [3, 64, 200])
def test_a_league_s_self_plays_as_its_network_does_and_nearly_so_in_bfloat16(slots):
    exact, batch = agents.load_agent("pretrained", "air-pirates"), envs.make_batch("air-pirates", slots, seed=0)
    for turn in range(12):
        batch.step(batch.ask(exact, turn))
    assert (batch.ask(FrozenAgent(exact.network, greedy=False), 0) == batch.ask(exact, 0)).all()
    assert (batch.ask(Bfloat16Agent(exact.network, greedy=False), 0) == batch.ask(exact, 0)).mean() > 0.95


@pytest.mark.parametrize("activation", ["relu", "tanh"])
def test_a_frozen_network_gives_what_autocast_gave_when_it_was_frozen(activation):
    network = build_network(envs.find_game("cabal"), Architecture(activation=activation))
    inputs = network.inputs(envs.make_batch("cabal", 5, seed=0).observe()).bfloat16()
    with torch.no_grad(), torch.autocast("cpu", torch.bfloat16):
        logits, values, *_ = network(inputs)
    frozen = frozen_logits(network, torch.bfloat16, with_value=True)
    torch.nn.init.zeros_(network.trunk.layers[0].weight)
    assert frozen(inputs) == pytest.approx(np.column_stack([logits, values]), abs=1e-3)


def test_a_network_with_a_hook_is_not_frozen():
    network = build_network(envs.find_game("cabal"), Architecture())
    assert frozen_logits(network, torch.float32)
    network.trunk.layers[0].register_forward_hook(print)
    assert frozen_logits(network, torch.float32) is None
