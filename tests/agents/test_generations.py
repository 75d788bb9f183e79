"""Shipped agents are yardsticks, so a name keeps its weights."""

import hashlib

import pytest
import torch

from clockwork_rl import agents, envs
from clockwork_rl.agents.familiarity import unfamiliar_options
from clockwork_rl.agents.loading import WEIGHTS
from clockwork_rl.agents.neural import build_network
from clockwork_rl.training.recipes.request import RunRequest

# Add a line for each new file. Never change one.
DIGESTS = {
    "air-pirates-2": "6ca5a31a798e",
    "air-pirates-3": "7bdc9523f4c5",
    "air-pirates-4": "75f53070f4d0",
    "air-pirates-bluffer": "723c6cfa9339",
    "air-pirates-engineer": "72351b56113b",
    "air-pirates-gunner": "57039e402954",
    "cabal": "9cc0ec9369a7",
    "cabal-gen2": "7317b05d6376",
    "cabal-gen3": "1471c981ea35",
    "clockworks-gen2": "f7619afdfb6d",
    "clockworks-hidden": "4d90a7d8107b",
    "clockworks-hidden-gen2": "7810b41feb1a",
    "clockworks-gen3": "288ad9ca39ca",
    "clockworks-hidden-gen3": "6d13f8ac7556",
    "clockworks-table": "76925bbf676e",
    "clockworks-table-gen2": "6a29807bcac0",
    "clockworks": "1c7ac9ff1345",
    "air-pirates-2-gen2": "6fcc014b11fd",
    "air-pirates-3-gen2": "f22161ea84bf",
    "air-pirates-4-gen2": "95dad2eba5d0",
    "air-pirates-2-gen3": "2796dea7310e",
    "air-pirates-3-4-gen3": "ecc4a4ed3ebe",
    "clockworks-table-self-play": "6b2cf1ee8631",
    "thunderstone-v1": "cea44f90dd88",
    "thunderstone-gen2": "9b2f2c3936d7",
    "fleet-v1": "88db4829c9e9",
    "fleet-gen2": "e77a0da7dc42",
    "fleet-campaign-v1": "8df830176293",
    "fleet-campaign-gen2": "ca323a16422c",
    "barricades": "c2f4efe6c1fa",
    "barricades-gen2": "fce30b9a9863",
}


def same_weights(first, second):
    ours, theirs = first.state_dict(), second.state_dict()
    return ours.keys() == theirs.keys() and all(torch.equal(ours[name], theirs[name]) for name in ours)


def test_no_shipped_file_has_changed():
    assert {path.stem: hashlib.sha256(path.read_bytes()).hexdigest()[:12] for path in WEIGHTS.iterdir()} == DIGESTS


@pytest.mark.parametrize("name", envs.game_names())
def test_pretrained_is_the_newest_generation(name):
    generations = [agent for agent in agents.agent_names(name) if agent.startswith("pretrained-")]
    assert generations == [f"pretrained-{number + 1}" for number in range(len(generations))]
    assert same_weights(*(agents.load_agent(agent, name).network for agent in ("pretrained", generations[-1])))


@pytest.mark.parametrize("players", [2, 3, 4])
def test_the_pretrained_captain_learned_at_every_table(players):
    variant = envs.find_variant("air-pirates", {"players": players})
    assert unfamiliar_options(agents.load_agent("pretrained", "air-pirates", players=players), variant) == []


def started_from(source, settings):
    recipe = RunRequest.of(source, settings).load()
    recipe.warm_start(network := build_network(recipe.variant().game, recipe.network))
    return network


def test_a_released_recipe_starts_from_the_generation_that_fits_its_network(tmp_path):
    (tmp_path / "old.toml").write_text('game = "cabal"\nstart.agent = "pretrained"\nnetwork.shared = [192, 128]')
    assert same_weights(started_from(tmp_path / "old.toml", {}), agents.load_agent("pretrained-1", "cabal").network)


@pytest.mark.parametrize(
    ("game", "settings", "expected"),
    [
        ("cabal", {"start.agent": "pretrained"}, "pretrained-3"),
        ("cabal", {"start.agent": "pretrained", "network.shared": [192, 128]}, "pretrained-1"),
        ("cabal", {"start.agent": str(WEIGHTS / "cabal.safetensors")}, "pretrained-1"),
        ("clockworks", {"start.agent": "pretrained-1"}, "pretrained-1"),
    ],
)
def test_a_shipped_recipe_takes_the_layers_of_the_agent_that_it_starts_from(game, settings, expected):
    assert same_weights(started_from(game, settings), agents.load_agent(expected, game).network)
