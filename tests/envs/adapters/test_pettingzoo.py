import dataclasses
import functools
import pickle

import numpy as np
import pettingzoo
import pytest
from gymnasium.error import ResetNeeded
from pettingzoo import test as conformance
from pettingzoo.utils.conversions import aec_to_parallel

from clockwork_rl import agents, envs
from clockwork_rl.envs.adapters import GameAECEnv
from toy_game import game as toy_game

pirates = functools.partial(pettingzoo.make, "aec", "clockwork_rl/air_pirates-v0", players=3)
table = functools.partial(pettingzoo.make, "aec", "clockwork_rl/clockworks-v0")
parallel_table = functools.partial(pettingzoo.make, "parallel", "clockwork_rl/clockworks-v0")


def pick(mask, rng):
    return rng.choice(np.flatnonzero(mask))


def play_aec(env, seed):
    """The rewards and whether each agent is done, after every move of a random game."""
    env.reset(seed=seed)
    rng, steps = np.random.default_rng(seed), []
    for agent in env.agent_iter():
        if env.terminations[agent] or env.truncations[agent]:
            env.step(None)
        else:
            env.step(pick(env.observe(agent)["action_mask"], rng))
            steps.append((dict(env.rewards), dict(env.terminations), dict(env.truncations)))
    return steps


def play_parallel(env, seed):
    observations, _ = env.reset(seed=seed)
    rng, steps = np.random.default_rng(seed), []
    while env.agents:
        # A seat that is out has one action, and choosing among one draws nothing from the generator.
        observations, *outcome, _ = env.step({a: pick(observations[a]["action_mask"], rng) for a in env.agents})
        steps.append(outcome)
    return steps


def returns(steps):
    return {agent: sum(rewards.get(agent, 0) for rewards, *_ in steps) for agent in steps[0][0]}


EVERY_KIND = pytest.mark.parametrize(
    ("make", "play"),
    [(pirates, play_aec), (table, play_aec), (parallel_table, play_parallel)],
    ids=["pirates", "table", "parallel-table"],
)


@EVERY_KIND
def test_ending_together_pays_the_same_but_only_in_the_last_step(make, play):
    usual, together, early_exits = make(), make(end_together=True), 0
    for seed in range(5):
        expected, (*earlier, (rewards, terminations, truncations)) = play(usual, seed), play(together, seed)
        assert len(earlier) + 1 == len(expected)
        assert not any(any(part.values()) for step in earlier for part in step)
        assert rewards == pytest.approx(returns(expected))
        assert all(terminations[agent] != truncations[agent] for agent in usual.possible_agents)
        early_exits += any(any(step[1].values()) for step in expected[:-1])
    assert early_exits


def test_every_mask_can_be_sampled_when_seats_end_together():
    env, rng = pirates(end_together=True), np.random.default_rng(0)
    env.reset(seed=0)
    for mover in env.agent_iter():
        masks = {agent: env.observe(agent)["action_mask"] for agent in env.agents}
        assert all(np.flatnonzero(mask).tolist() == [0] for agent, mask in masks.items() if agent != mover)
        action = pick(masks[mover], rng)
        env.step(None if env.terminations[mover] or env.truncations[mover] else action)


def test_a_seat_that_is_out_but_stays_needs_no_action_and_cannot_offend():
    env = parallel_table(end_together=True, strict=True)
    env.reset(seed=0, options={"arrow": 5})
    observations, rewards, *_ = env.step(dict.fromkeys(env.agents, 0))
    assert (observations["player_5"]["action_mask"].tolist(), rewards["player_5"]) == ([1, 0, 0], 0)
    assert env.ask(agents.load_agent("random", "clockworks-table"), "player_5") == 0
    others = dict.fromkeys(env.agents[:5], 0)
    twin = pickle.loads(pickle.dumps(env))
    assert env.step(others)[1:] == twin.step(others | {"player_5": 99})[1:]
    while twin.agents:
        rewards = twin.step(dict.fromkeys(twin.agents, 0))[1]
    assert rewards["player_5"] == pytest.approx(-0.2)


@pytest.mark.parametrize("end_together", [False, True])
def test_max_cycles_truncates_the_seats_in_and_pays_only_what_was_lost(end_together):
    env = parallel_table(max_cycles=1, end_together=end_together)
    for _ in range(2):  # the count starts again
        env.reset(seed=0, options={"arrow": 5})
        _, rewards, terminations, truncations, _ = env.step(dict.fromkeys(env.agents, 0))
        assert list(rewards.values()) == pytest.approx([0] * 5 + [-0.2])
        assert (list(truncations.values()), list(terminations.values())) == ([True] * 5 + [False], [False] * 5 + [True])
        assert not env.agents


def test_a_cycle_is_a_move_for_each_seat():
    *earlier, (rewards, terminations, truncations) = play_aec(pirates(max_cycles=4), 0)
    assert (len(earlier) + 1, all(truncations.values())) == (12, True)
    assert not any([*rewards.values(), *terminations.values()])


def test_a_cycle_is_one_round_in_both_interfaces_as_seats_go_out():
    aec, parallel = table(max_cycles=3), parallel_table(max_cycles=3)
    for seed in range(10):
        moves, rounds = play_aec(aec, seed), play_parallel(parallel, seed)
        assert len(rounds) <= 3
        assert (len(moves), moves[-1]) == (sum(len(rewards) for rewards, *_ in rounds), tuple(rounds[-1]))


@pytest.mark.parametrize("arguments", [{"max_cycles": 0}, {"max_cycles": "many"}, {"end_together": "no"}])
def test_a_bad_argument_is_named(arguments):
    with pytest.raises(envs.InputError, match=next(iter(arguments))):
        pirates(**arguments)


def test_a_users_game_keeps_its_own_max_cycles():
    class Own(toy_game.options):
        max_cycles: int = 9

    env = GameAECEnv(dataclasses.replace(toy_game, options=Own), max_cycles=2)
    assert (env.variant.options.max_cycles, env.max_cycles) == (2, None)


@pytest.mark.parametrize("make", [pirates, parallel_table])
def test_the_state_is_every_seats_observation(make):
    env = make()
    with pytest.raises(ResetNeeded):
        env.state()
    env.reset(seed=1)
    expected = np.concatenate([env.position().observe(seat) for seat in range(len(env.agents))])
    assert np.array_equal(env.state(), expected)
    assert env.state() in env.state_space


@pytest.mark.parametrize(
    "arguments", [{}, {"end_together": True}, {"max_cycles": 2}, {"end_together": True, "max_cycles": 2}], ids=str
)
def test_pettingzoos_own_tests_pass(arguments):
    for make in (pirates, table):
        conformance.api_test(make(**arguments), 200)
        conformance.state_test(make(**arguments), parallel_table(**arguments))
    conformance.parallel_api_test(parallel_table(**arguments), arguments.get("max_cycles", 1000))


def test_converting_to_parallel_gives_the_parallel_environments_masks():
    for seed in range(10):
        assert play_parallel(aec_to_parallel(table()), seed) == play_parallel(parallel_table(), seed)


def test_a_mask_is_empty_off_turn_and_after_a_simultaneous_choice():
    turns, together = pirates(), table()
    turns.reset(seed=0)
    assert [agent for agent in turns.agents if turns.observe(agent)["action_mask"].any()] == [turns.agent_selection]
    together.reset(seed=0)
    together.step(0)
    assert [together.observe(agent)["action_mask"].any() for agent in together.agents] == [False] + [True] * 5


def test_a_conversion_that_would_skip_turns_is_refused_at_once():
    with pytest.raises(AssertionError, match="is_parallelizable"):
        aec_to_parallel(table(end_together=True))
