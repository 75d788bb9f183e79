"""The quick ways through a network agree with the plain ones."""

import numpy as np
import pytest
import torch

from clockwork_rl import envs
from clockwork_rl.agents.architecture import Architecture
from clockwork_rl.agents.neural import NeuralAgent, Standardiser, build_network
from clockwork_rl.agents.neural.numpy_network import NumpyNetwork
from clockwork_rl.envs.core import bounds_of
from clockwork_rl.training.recipes.machine import torch_threads


def test_a_standardiser_that_has_adapted_to_a_sample_centres_and_scales_it():
    standardiser, sample = Standardiser(7), torch.tensor(np.random.default_rng(0).normal(3, 20, (500, 7))).float()
    for _ in range(2):
        standardiser.adapt(standardiser(sample), 1.0)
        variance, mean = torch.var_mean(standardiser(sample), 0, correction=0)
        assert (mean, variance) == (pytest.approx([0] * 7, abs=1e-4), pytest.approx([1] * 7, abs=1e-3))


@pytest.mark.filterwarnings("error")
@pytest.mark.parametrize("standardise", [True, False])
def test_a_network_takes_any_view_of_observations_that_are_wide_enough(standardise):
    network = build_network(envs.find_game("cabal"), Architecture(standardise=standardise))
    observations, width = envs.make_batch("cabal", 5, seed=0).observe(), network.trunk.width
    wanted = network.inputs(observations).flip(0)
    observations.flags.writeable = False
    assert network.inputs(observations[::-1]).equal(wanted)
    with pytest.raises(ValueError, match=f"reads {width} values of an observation, not {width - 1}"):
        network.inputs(observations[:, :-1])


@pytest.mark.parametrize("heads", [{}, {"policy": [8]}, {"value": [8]}])
def test_logits_and_values_are_those_of_their_own_layers(heads):
    network = build_network(envs.find_game("cabal"), Architecture(**heads))
    inputs = network.inputs(envs.make_batch("cabal", 5, seed=0).observe())
    logits, values, _, features, _ = network(inputs)
    torch.testing.assert_close(logits, network.policy(features))
    torch.testing.assert_close(values, network.value(features)[:, 0])


STREETS = {"field": "streets", "also": ["hall.starts"], "layers": [8], "first_action": "north"}
PIECES = {"field": "pieces", "layers": [8, 4], "groups": ["ours", "foe"], "first_action": "own-1", "context": 96}
SMALL_NETWORKS = {
    "flat": ("cabal", {"activation": "tanh", "policy": [8], "value": [4], "up_to": "streets", "standardise": False}),
    "per item": ("cabal", {"per_item": STREETS}),
    "symmetric": ("cabal", {"per_item": STREETS | {"symmetric": True}, "shared": []}),
    "predicting": ("clockworks", {"per_item": {"field": "seats", "layers": [8, 4], "predict": "last_card"}}),
    "pointer": ("fleet", {"pointer": PIECES, "standardise": False}),
}


@pytest.mark.filterwarnings("error")
@pytest.mark.parametrize("rows", [1, 3, 601])
@pytest.mark.parametrize("kind", SMALL_NETWORKS)
def test_numpy_gives_the_logits_and_values_of_torch_even_after_training(kind, rows):
    game, rng = envs.find_game(SMALL_NETWORKS[kind][0]), np.random.default_rng(0)
    network = build_network(game, Architecture(**SMALL_NETWORKS[kind][1]))
    in_numpy, (low, high) = NumpyNetwork(network), bounds_of(game.observation)
    observations = rng.uniform(low, high + 0.9, (rows, len(low))) * (rng.random((rows, len(low))) < 0.2)
    observations = observations.astype(low.dtype)[::-1]
    observations.flags.writeable = False
    for tensor in network.state_dict().values():
        tensor += torch.tensor(rng.uniform(0, 0.01, tensor.shape))
    for found, wanted in zip(in_numpy(observations, True), network(network.inputs(observations)), strict=False):
        np.testing.assert_allclose(found, wanted.detach().numpy(), rtol=1e-4, atol=1e-4)


def test_an_agent_that_has_played_still_heeds_a_new_hook_and_weights_that_move():
    agent = NeuralAgent(build_network(envs.find_game("cabal"), Architecture()), greedy=True)
    observation, mask = envs.make_batch("cabal", 1, seed=0).observe()[0], np.ones(23, np.int8)
    assert agent.policy(observation, mask)[1] != 0
    for tensor in agent.network.parameters():
        tensor.data = torch.zeros_like(tensor)
    assert agent.policy(observation, mask)[1] == 0
    agent.network.value.register_forward_hook(lambda _, __, values: values + 1)
    assert agent.policy(observation, mask)[1] == 1


@pytest.mark.parametrize(("rows", "threads"), [(1, 1), (100, 1), (1000, 2)])
def test_only_a_large_batch_takes_torch_s_threads_and_the_setting_is_kept(rows, threads):
    agent, used = NeuralAgent(build_network(envs.find_game("cabal"), Architecture()), greedy=True), []
    agent.network.value.register_forward_hook(lambda *_: used.append(torch.get_num_threads()))
    with torch_threads(2):
        agent.policy(np.zeros((rows, agent.network.trunk.width)), np.ones((rows, 23)))
        assert (used, torch.get_num_threads()) == ([threads], 2)
