"""Our examples against OpenSpiel's games."""

import runpy

import numpy as np
import pyspiel
import pytest

from clockwork_rl import agents, envs, training
from helpers import CONNECT_FOUR, KUHN_POKER, ROOT

SCRIPT = runpy.run_path(ROOT / "benchmarks/kuhn_exploitability.py")
exact_exploitability, Uniform = SCRIPT["exact_exploitability"], SCRIPT["Uniform"]


def test_connect_four_agrees_move_for_move_over_10_000_games():
    ours, rng = envs.make_batch(CONNECT_FOUR, 10_000, autoreset=False, strict=True), np.random.default_rng(0)
    game, returns = pyspiel.load_game("connect_four"), np.zeros((10_000, 2))
    theirs = dict(enumerate(game.new_initial_state() for _ in range(10_000)))
    agent = agents.load_agent("random", CONNECT_FOUR)
    while theirs:
        observations, masks, seats = ours.observe(), ours.action_masks(), ours.to_act
        actions = agent.act(observations, masks, rng)
        step = ours.step(actions)
        returns += step.rewards
        for slot, state in list(theirs.items()):
            assert (seats[slot], masks[slot].tolist()) == (state.current_player(), state.legal_actions_mask())
            marks = np.array([list(row) for row in str(state).split()])[::-1].T
            discs = [marks == "xo"[seat] for seat in (seats[slot], 1 - seats[slot])]
            assert np.array_equal(observations[slot].reshape(2, 7, 6), discs)
            state.apply_action(actions[slot])
            assert (step.terminated[slot], returns[slot].tolist()) == (state.is_terminal(), state.returns())
            if state.is_terminal():
                del theirs[slot]
    assert set(returns[:, 0]) == {-1, 0, 1}


def test_kuhn_poker_pays_as_open_spiel_does():
    game, ours, rng = (
        pyspiel.load_game("kuhn_poker"),
        envs.make_batch(KUHN_POKER, 600, seed=0),
        np.random.default_rng(0),
    )
    endings = set()
    for position in map(ours.position, range(ours.slots)):
        state = game.new_initial_state()
        for seat in (0, 1):
            state.apply_action(("jack", "queen", "king").index(position.view(seat)["card"]))
        while not state.is_terminal():
            assert position.to_act == state.current_player()
            position.apply(action := int(rng.integers(2)))
            state.apply_action(action)
        assert (position.over, position.payoffs) == (True, state.returns())
        endings.add(str(state))
    assert len(endings) == 30


def test_the_league_makes_kuhn_poker_far_less_exploitable_than_random_play(tmp_path):
    assert exact_exploitability(Uniform()) == pytest.approx(11 / 24)
    run = training.train("kuhn-poker", out=tmp_path, steps=500_000, settings={"evaluation.games": 100})
    assert exact_exploitability(agents.load_agent(run, KUHN_POKER)) < 0.15
