import warnings

import numpy as np
import pytest

from clockwork_rl import agents, envs
from clockwork_rl.agents.architecture import item_positions
from clockwork_rl.envs.thunderstone import game
from clockwork_rl.envs.thunderstone.components.schema import LISTED


def weights(**options):
    return agents.load_agent("pretrained", game, **options).network.trunk.layers[0].weight.tolist()


def test_every_adventure_but_the_default_gets_the_network_of_random_setups():
    with warnings.catch_warnings(action="ignore", category=agents.UnfamiliarWarning):
        default, *others = (weights(adventure=name) for name in (*LISTED, "random", "epic"))
    assert all(other == others[0] != default for other in others)


def test_other_keys_get_a_warning():
    with pytest.warns(UserWarning, match="not trained with keys=6"):
        weights(keys=6)


@pytest.mark.big_game("thunderstone")
def test_with_more_players_it_warns_and_ignores_the_seats_that_it_never_saw():
    with pytest.warns(UserWarning, match="not trained with players=4"):
        agent = agents.load_agent("pretrained", game, players=4)
    batch = envs.make_batch(game, 4, seed=0, players=4)
    seen, blanked = batch.observe(), batch.observe().copy()
    blanked[:, item_positions(game, "champions")[2:]] = 0
    assert (seen != blanked).any()
    np.testing.assert_allclose(*(agent.policy(one, batch.action_masks())[0] for one in (seen, blanked)), atol=1e-6)
