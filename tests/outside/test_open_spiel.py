"""Our examples against OpenSpiel's games."""

import runpy

import numpy as np
import pyspiel
import pytest

from clockwork_rl import agents, envs, training
from helpers import CONNECT_FOUR, KUHN_POKER, LEDUC_POKER, ROOT

SCRIPT = runpy.run_path(ROOT / "benchmarks/poker.py")
exact_exploitability = SCRIPT["exact_exploitability"]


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


@pytest.mark.parametrize(("ours", "endings"), [(KUHN_POKER, 30), (LEDUC_POKER, 1116)])
def test_poker_agrees_in_every_way_that_a_hand_can_go(ours, endings):
    game, seen = pyspiel.load_game(SCRIPT["THEIRS"][envs.find_game(ours).name]), set()

    def walk(position):
        state = SCRIPT["their_state"](game, position)
        assert (position.legal_actions(), position.payoffs) == (state.legal_actions(), state.returns())
        assert position.to_act == max(state.current_player(), -1)
        seen.add(tuple(state.history()) if position.over else None)
        for action in position.legal_actions():
            (later := position.copy()).apply(action)
            walk(later)

    batch, deals = envs.make_batch(ours, 400, seed=0), {}
    for position in map(batch.position, range(400)):
        ahead = position.copy()
        for _ in range(2):
            ahead.apply(1)
        deals[ahead.view(0)["card"], ahead.view(1)["card"], ahead.view(0).get("shared")] = position
    for position in deals.values():
        walk(position)
    assert len(seen - {None}) == endings


@pytest.mark.parametrize(("game", "random", "learned"), [(KUHN_POKER, 11 / 24, 0.1), (LEDUC_POKER, 2.373611, 0.9)])
def test_self_play_makes_poker_far_less_exploitable_than_random_play(game, random, learned, tmp_path):
    assert exact_exploitability(game) == pytest.approx(random)
    settings = {"evaluation.games": 100, "workers": 1, "ppo.slots": 512, "ppo.batch_size": 1024}
    run = training.train(envs.find_game(game).name, out=tmp_path, steps=600_000, settings=settings)
    assert exact_exploitability(game, agents.load_agent(run, game)) < learned
