"""Clockworks' shipped networks play every table, and play it well."""

import itertools

import pytest

from clockwork_rl import agents, training
from clockwork_rl.envs.clockworks import module
from clockwork_rl.envs.clockworks.state import MAX_STRIKES


@pytest.mark.parametrize("reveal", [True, False])
def test_no_table_of_the_module_is_unfamiliar(reveal):
    for ruleset, strikes, history in itertools.product(["manual", "module"], range(1, MAX_STRIKES + 1), [True, False]):
        options = {"reveal": reveal, "ruleset": ruleset, "strikes": strikes, "history": history}
        agent = agents.load_agent("pretrained", "clockworks", **options)
        assert agents.unfamiliar_options(agent, module.configure(options)) == []


def test_the_third_generation_keeps_the_seconds_hidden_network_at_its_own_table():
    def is_kept(**options):
        agent = agents.load_agent("pretrained-3", "clockworks", reveal=False, **options)
        return agent.network.trunk.architecture == second.network.trunk.architecture

    second = agents.load_agent("pretrained-2", "clockworks", reveal=False)
    assert is_kept()
    assert is_kept(strikes=1)
    assert not is_kept(strikes=2)


@pytest.mark.parametrize(
    ("game", "options", "least"),
    [
        ("clockworks", {"ruleset": "module", "history": False}, 0.99),
        ("clockworks", {"ruleset": "module", "reveal": False}, 0.5),
        ("clockworks-table", {}, 0.985),
        ("clockworks-table", {"ruleset": "module"}, 0.985),
    ],
)
def test_it_wins_without_a_warning(game, options, least):
    result = training.evaluate(game, "pretrained", games=1000, **options).results[0]
    assert not result.unfamiliar
    assert result.win_rate > least


def test_it_takes_no_strike_just_because_it_has_some_to_spare():
    result = training.evaluate("clockworks", "pretrained", games=500, strikes=MAX_STRIKES).results[0]
    assert result.figures["strikes"] < 0.02
