"""Every edit that changes a driver's machine code changes its fingerprint, or keeps it out of the cache."""

from types import ModuleType

import pytest

from clockwork_rl import agents, envs
from clockwork_rl.agents.scripted import script
from clockwork_rl.agents.search import guides, tree
from clockwork_rl.envs.core.jit.fingerprint import UncacheableError, fingerprint
from clockwork_rl.envs.core.runtime.states.drivers import drivers_for

IMPORTS = """
import collections, enum, functools, math, types
import numba
import numpy as np
from clockwork_rl.envs.core import Record, blank, rule

def module(**values):
    made = types.ModuleType("settings")
    vars(made).update(values)
    return made

def enclosing(number):
    return rule(lambda: number)
"""


def rules(definitions, expression):
    """A module whose `driver` calls a rule that returns `expression`."""
    module = ModuleType("the_rules")
    source = f"{IMPORTS}\n{definitions}\n@rule\ndef answer(row):\n    return {expression}\n"
    exec(f"{source}def driver(row):\n    return answer(row)\n", vars(module))
    return module


@pytest.mark.parametrize(
    ("definitions", "expression", "before", "after"),
    [
        ("N = {}", "N", "1", "2"),
        ("N = {}", "N", "1", "1.0"),
        ("N = {}", "N", "1", "True"),
        ("game = module(settings=module(ANTE={}))", "game.settings.ANTE", "1", "5"),
        ("HAND = slice(0, {})", "row[HAND]", "2", "3"),
        ("", "row[0:{}]", "2", "3"),  # a constant of its own kind from Python 3.14
        ("", "row[0] in {{1, {}}}", "2", "3"),
        ("BEST = {}", "BEST(row[0], row[1])", "min", "max"),
        ("ROUND = math.{}", "ROUND(row[0])", "floor", "ceil"),
        ("WIDTH = np.{}", "WIDTH(row[0])", "int8", "int16"),
        ("WIDTH = numba.{}", "WIDTH(row[0])", "int8", "int16"),
        ("TURNS = range({})", "len(TURNS)", "2", "3"),
        ("COSTS = np.array([0] * 2000 + [{}] + [0] * 2000)", "COSTS[row[0]]", "1", "2"),
        ("COSTS = ((1, 2), (3, {}))", "COSTS[1][1]", "4", "5"),
        ("PAIR = collections.namedtuple('Pair', '{}')(1, 2)", "PAIR.low", "low high", "high low"),
        ("Suit = enum.IntEnum('Suit', '{}')", "Suit.RED", "RED BLUE", "BLUE RED"),
        ("RED = enum.IntEnum('Suit', '{}').RED", "RED", "RED BLUE", "BLUE RED"),
        ("class Hand(Record):\n    cards: {}", "blank(Hand).cards", "int", "float"),
        ("@rule\ndef bonus(size={}):\n    return size", "bonus()", "1", "2"),
        ("bonus = enclosing({})", "bonus()", "1", "2"),
        ("N = {}", "(lambda: N)()", "1", "2"),
        ("one, two = enclosing(1), enclosing(2)\nLAST = {}", "one() + two() + LAST()", "one", "two"),
    ],
)
def test_an_edit_changes_the_fingerprint(definitions, expression, before, after):
    first, again, edited = (
        fingerprint(rules(definitions.format(value), expression.format(value)).driver)
        for value in (before, before, after)
    )
    assert first == again != edited


@pytest.mark.parametrize(
    ("definitions", "expression", "named"),
    [
        ("bonus = numba.extending.register_jitable(lambda: 1)", "bonus()", "bonus"),
        ("bonus = numba.njit(lambda: 1)", "bonus()", "bonus"),
        ("settings = module(ANTE=1)", "(settings, 0)[0].ANTE", "settings"),
        ("settings = types.SimpleNamespace(ANTE=1)", "settings.ANTE", "settings"),
        ("COSTS = (1, object())", "COSTS[0]", "COSTS"),
        ("class Rules:\n    ANTE = 1", "Rules.ANTE", "Rules"),
    ],
)
def test_what_cannot_be_described_is_named_and_not_cached(definitions, expression, named):
    with pytest.raises(UncacheableError, match=f"answer uses {named} "):
        fingerprint(rules(definitions, expression).driver)


def test_a_constant_that_changes_while_the_program_runs_stops_the_caching():
    """Numba keeps the rule as it first compiled it, which may have been with either value."""
    module = rules("N = 1", "N")
    fingerprint(module.driver)
    for module.N in (2, 1):
        with pytest.raises(UncacheableError, match="what answer uses has changed"):
            fingerprint(module.driver)


@pytest.mark.parametrize("name", envs.game_names())
def test_every_built_in_game_and_script_can_be_cached(name):
    game, variant = envs.find_game(name), envs.find_variant(name)
    factories = agents.built_in_agents(game).items()
    made = [make(variant) for agent, make in factories if not agent.startswith(("pretrained", "search"))]
    policies = {agent._policy for agent in made if isinstance(agent, script.Script)}
    assert policies
    drivers = [*drivers_for(game, False), *(getattr(loop, "py_func", loop) for loop in tree._drivers(game))]
    for policy in (*policies, guides.play_at_random):
        drivers += [script.make_choose_kernel(policy, game), script.make_play_out_kernel(policy, game)]
    assert len({fingerprint(driver) for driver in drivers}) == len(drivers)
