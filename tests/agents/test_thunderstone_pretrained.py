import json
import warnings

import numpy as np
import pytest

from clockwork_rl import agents, envs
from clockwork_rl.agents.architecture import item_positions
from clockwork_rl.envs.thunderstone import barricades, game
from clockwork_rl.envs.thunderstone.components.schema import DRAWN, LISTED
from clockwork_rl.training.recipes.request import RunRequest
from helpers import ROOT


@pytest.mark.parametrize(
    "options",
    [
        *({"adventure": name} for name in (*LISTED, *DRAWN)),
        {"players": 3, "adventure": "epic", "hero_piles": True},
        {"players": 4, "prestige": False, "side_quests": False, "guilds": False},
        {"deal_guilds": True},
    ],
)
def test_it_knows_every_table(options):
    with warnings.catch_warnings(record=True, action="always") as caught:
        agents.load_agent("pretrained", game, **options)
    assert [one.message for one in caught if issubclass(one.category, agents.UnfamiliarWarning)] == []


def test_on_today_s_values_no_source_but_monsters_gives_a_third_of_its_xp_and_it_joins_every_guild():
    rows = json.loads((ROOT / "results/thunderstone/choices.json").read_text())["rows"]
    assert {row["components"] for row in rows} == {game.configure().components_digest}
    assert max(one["share"] for row in rows for name, one in row["sources"].items() if name != "Monsters") < 1 / 3
    assert all(max(row["guilds"][guild]["win_rate"] for row in rows) > 0.1 for guild in rows[0]["guilds"])


def test_the_first_generation_warns_that_it_learned_on_other_values():
    with pytest.warns(agents.ComponentsWarning):
        agents.load_agent("pretrained-1", game)


@pytest.mark.parametrize("name", ["thunderstone", "barricades"])
def test_the_earlier_values_load_as_components_and_are_the_first_generation_s(name):
    earlier = {"components": ROOT / f"envs/migrations/defaults-{name}.toml"}
    recipe = RunRequest.of(ROOT / f"benchmarks/recipes/{name}-gen1.toml").load()
    assert recipe.variant().components_digest == envs.find_variant(name, earlier).components_digest
    with warnings.catch_warnings(record=True, action="always") as caught:
        agents.load_agent("pretrained-1", name, **earlier)
    assert agents.ComponentsWarning not in [one.category for one in caught]


def test_other_keys_get_a_warning():
    with pytest.warns(UserWarning, match="not trained with keys=6"):
        agents.load_agent("pretrained", game, keys=6)


@pytest.mark.big_game("barricades")
def test_with_more_players_the_first_defender_warns_and_ignores_the_seats_that_it_never_saw():
    with pytest.warns(UserWarning, match="not trained with players=4"):
        agent = agents.load_agent("pretrained-1", barricades.game, players=4)
    batch = envs.make_batch(barricades.game, 4, seed=0, players=4)
    seen, blanked = batch.observe(), batch.observe().copy()
    blanked[:, item_positions(barricades.game, "champions")[2:]] = 0
    assert (seen != blanked).any()
    np.testing.assert_allclose(*(agent.policy(one, batch.action_masks())[0] for one in (seen, blanked)), atol=1e-6)
