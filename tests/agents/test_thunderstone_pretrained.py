import warnings

import numpy as np
import pytest

from clockwork_rl import agents, envs
from clockwork_rl.agents.architecture import item_positions
from clockwork_rl.envs.thunderstone import barricades, game


@pytest.mark.parametrize("options", [{}, {"adventure": "epic"}, {"adventure": "random", "players": 4}])
def test_it_knows_the_adventures_and_player_counts_of_its_recipe(options):
    with warnings.catch_warnings(record=True, action="always") as caught:
        agents.load_agent("pretrained", game, **options)
    assert [one.message for one in caught if one.category is agents.UnfamiliarWarning] == []


def test_other_keys_get_a_warning():
    with pytest.warns(UserWarning, match="not trained with keys=6"):
        agents.load_agent("pretrained", game, keys=6)


@pytest.mark.big_game("barricades")
def test_with_more_players_the_defender_warns_and_ignores_the_seats_that_it_never_saw():
    with pytest.warns(UserWarning, match="not trained with players=4"):
        agent = agents.load_agent("pretrained", barricades.game, players=4)
    batch = envs.make_batch(barricades.game, 4, seed=0, players=4)
    seen, blanked = batch.observe(), batch.observe().copy()
    blanked[:, item_positions(barricades.game, "champions")[2:]] = 0
    assert (seen != blanked).any()
    np.testing.assert_allclose(*(agent.policy(one, batch.action_masks())[0] for one in (seen, blanked)), atol=1e-6)
