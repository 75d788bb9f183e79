"""Layers that share their weights along an axis, and forecasts."""

import numpy as np
import pytest
import torch

from clockwork_rl import envs
from clockwork_rl.agents.architecture import Architecture, item_positions
from clockwork_rl.agents.neural import build_network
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
    before, after = (network.trunk.read(network.inputs(batch)) for batch in (plain, turned))
    assert before.pointed[0].tolist() == [0, 1, 2, 3]
    assert before.pointed[1].std(dim=1).mean() > 0.01
    torch.testing.assert_close(after.pointed[1], before.pointed[1].roll(1, 1), atol=1e-4, rtol=0)
    torch.testing.assert_close(after.features, before.features, atol=1e-4, rtol=0)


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
