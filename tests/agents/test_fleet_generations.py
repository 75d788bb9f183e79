"""The shipped networks and default recipes of Fleet and its campaign."""

import warnings
from itertools import cycle
from types import SimpleNamespace

import pytest

from clockwork_rl import agents, envs
from clockwork_rl.envs.core import size_of
from clockwork_rl.training.recipes.request import RunRequest

both_games = pytest.mark.parametrize("name", ["fleet", "fleet-campaign"])


@both_games
def test_pretrained_knows_every_table(name):
    tables = [{"scenario": scenario} for scenario in ("skirmish", "long-watch", "four-fleets")]
    tables += [{"factions": "mems,random"}, *({"battles": count} for count in range(1, 5) if name == "fleet-campaign")]
    with warnings.catch_warnings(action="error", category=agents.UnfamiliarWarning):
        for table, players in zip(tables, cycle((2, 3, 4))):  # options are compared one by one
            agents.load_agent("pretrained", name, players=players, **table)


@pytest.mark.parametrize(
    ("learned", "familiar", "others"),
    [
        ("random", ["mems", "mems,sein", "sein,random", "mems,sein,mems"], []),
        ("mems,random", ["mems", "mems,sein"], ["random", "sein,mems"]),
        ("mems,mems", ["mems"], ["mems,random", "mems,sein", "mems,mems,sein"]),
    ],
)
def test_a_faction_that_training_drew_at_random_is_familiar(learned, familiar, others):
    agent = SimpleNamespace(
        training_variants=[agents.training_variant(envs.find_variant("fleet", {"factions": learned}))]
    )
    for factions in familiar + others:
        found = agents.unfamiliar_options(agent, envs.find_variant("fleet", {"factions": factions}))
        assert (f"factions={factions}" in found) == (factions in others)


@both_games
def test_pretrained_reads_only_the_overview(name):
    assert agents.load_agent("pretrained", name).network.trunk.width == size_of(envs.find_game(name).overview)


@both_games
def test_the_default_recipe_trains_that_network_from_random_weights(name):
    recipe = RunRequest.of(name).load()
    assert (recipe.start, recipe.teacher) == (None, None)
    assert recipe.network == agents.load_agent("pretrained", name).network.trunk.architecture


@both_games
def test_the_default_recipe_takes_a_pair_of_factions(name):
    recipe = RunRequest.of(name, {"options.factions": "mems,sein"}).load()
    tables = {(table.seats, table.options.factions) for table in recipe.mixed_slots(32)}
    assert tables == {(2, "mems,sein"), (3, "random"), (4, "random")}
