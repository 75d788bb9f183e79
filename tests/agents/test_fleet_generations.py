"""Fleet's shipped network, and its default recipe."""

import warnings
from itertools import product
from types import SimpleNamespace

import pytest

from clockwork_rl import agents, envs
from clockwork_rl.envs.core import size_of
from clockwork_rl.training.runs.request import RunRequest


def test_pretrained_knows_every_table():
    with warnings.catch_warnings(action="error", category=agents.UnfamiliarWarning):
        for scenario, players in product(("skirmish", "long-watch", "four-fleets"), (2, 3, 4)):
            agents.load_agent("pretrained", "fleet", scenario=scenario, players=players)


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
