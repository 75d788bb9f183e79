"""Fleet's shipped network, and its default recipe."""

import warnings
from itertools import product

from clockwork_rl import agents, envs
from clockwork_rl.envs.core import size_of
from clockwork_rl.training.runs.request import RunRequest


def test_pretrained_knows_every_table():
    with warnings.catch_warnings(action="error", category=agents.UnfamiliarWarning):
        for scenario, players in product(("skirmish", "long-watch", "four-fleets"), (2, 3, 4)):
            agents.load_agent("pretrained", "fleet", scenario=scenario, players=players)


def test_pretrained_reads_only_the_overview():
    assert agents.load_agent("pretrained", "fleet").network.trunk.width == size_of(envs.find_game("fleet").overview)


def test_the_default_recipe_trains_that_network_from_random_weights():
    recipe = RunRequest.of("fleet").load()
    assert (recipe.start, recipe.teacher) == (None, None)
    assert recipe.network == agents.load_agent("pretrained", "fleet").network.trunk.architecture


def test_the_default_recipe_takes_a_pair_of_factions():
    recipe = RunRequest.of("fleet", {"options.factions": "mems,sein"}).load()
    tables = {(table.seats, table.options.factions) for table in recipe.mixed_slots(32)}
    assert tables == {(2, "mems,sein"), (3, "random"), (4, "random")}
