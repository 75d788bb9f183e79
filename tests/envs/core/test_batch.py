import numpy as np
import pytest

import toy_game
from clockwork_rl import agents, envs
from clockwork_rl.envs.adapters.single import GameEnv
from clockwork_rl.envs.core.runtime import RandomAgent, Repeated, SingleAgentBatch
from clockwork_rl.envs.core.runtime.states.slots import BUILT_IN_MODULES
from toy_game import Bid


def test_autoreset_replaces_a_finished_game_within_its_last_step():
    batch = envs.make_batch("cabal", 4, seed=0, hours=1)
    batch.step(batch.action_masks().argmax(axis=1))
    step = batch.step(batch.action_masks().argmax(axis=1))
    assert step.terminated.all()
    assert step.rewards.tolist() == [[-1.0]] * 4
    assert batch.view(0)["phase"] == "setup"


def test_without_autoreset_a_finished_game_waits_and_pays_once():
    batch = envs.make_batch("cabal", 1, seed=0, autoreset=False)
    assert batch.step([0]).rewards.item() == -1
    assert batch.step([99]).rewards.item() == 0
    assert batch.to_act.tolist() == [-1]


@pytest.mark.parametrize("actions", [[23, 21], [-1, 21], [2**40, 21], [21.0, 21.0], [21], [[21, 21]], ["a", "b"], None])
def test_actions_that_do_not_exist_are_refused_and_change_nothing(actions):
    batch = envs.make_batch("cabal", 2, seed=0)
    with pytest.raises(envs.InputError):
        batch.step(actions)
    assert [batch.view(slot)["phase"] for slot in range(2)] == ["setup", "setup"]


@pytest.mark.parametrize("slots", [0, -1, 10**12, 1.5, True, "many"])
def test_the_number_of_slots_has_limits(slots):
    with pytest.raises(envs.InputError, match="from 1 to 262,144"):
        envs.make_batch("cabal", slots)


def test_a_forfeit_costs_that_seat_its_stake_at_once_and_the_rest_play_on():
    batch = envs.make_batch(toy_game.game, 1, players=3)
    step = batch.step([Bid.NEVER])
    assert (step.rewards.tolist(), step.illegal_action.item(), step.terminated.item()) == ([[-0.5, 0, 0]], True, False)
    assert batch.to_act.tolist() == [1]
    assert batch.step([Bid.NEVER]).rewards.tolist() == [[0, -0.5, 1]]


def test_a_truncated_game_is_shared_by_the_seats_still_in():
    batch, seen = envs.make_batch(toy_game.game, 500, seed=0, players=3, autoreset=False), set()
    returns = np.zeros((500, 3))
    while (batch.to_act >= 0).any():
        returns += (step := batch.step(np.zeros(500, int))).rewards
    seen = {(bool(cut), *sorted(row)) for cut, row in zip(step.truncated, returns.tolist(), strict=True)}
    assert seen == {(False, -0.5, -0.5, 1.0), (True, -0.5, 0.25, 0.25), (True, 0.0, 0.0, 0.0)}


def test_one_seat_is_paid_for_what_happens_on_the_moves_of_others():
    class Quitter:
        def act(self, observations, masks, rng):
            return np.full(len(masks), Bid.NEVER)

    env = GameEnv(toy_game.game, opponents=Quitter(), seat=0)
    env.reset(seed=0)
    assert env.step(Bid.LOW)[1:4] == (1.0, True, False)


def test_opponents_must_be_agents_and_fill_the_table():
    with pytest.raises(envs.InputError, match="not an agent"):
        GameEnv(toy_game.game, opponents=object())
    with pytest.raises(envs.InputError, match="or 3, not 2"):
        GameEnv(toy_game.game, opponents=[RandomAgent()] * 2, players=4)


@pytest.mark.parametrize("actions", [1, 7, 33, 306])
def test_the_random_agent_takes_the_legal_action_that_its_draw_falls_on(actions):
    masks = np.random.default_rng(0).random((400, actions)) < np.linspace(0, 1, 400)[:, None]
    draws = np.random.default_rng(1).random(400)
    legal = [mask.nonzero()[0].tolist() or [0] for mask in masks]
    expected = [one[int(draw * len(one))] for one, draw in zip(legal, draws, strict=True)]
    assert RandomAgent().act(masks, masks, np.random.default_rng(1)).tolist() == expected


@pytest.mark.parametrize("opponent", ["random", "scripted"])
def test_the_quick_way_to_step_one_game_plays_as_the_plain_one(opponent):
    variant, rng = envs.find_variant("air-pirates", {"players": 3}), np.random.default_rng(0)
    quick, plain = pair = [SingleAgentBatch(variant, 1, agents.load_agent(opponent, "air-pirates")) for _ in range(2)]
    slots = plain.batch.all
    for one in pair:
        one.seed(np.random.default_rng(1))
    for _ in range(2 * Repeated.BUSY):
        if plain.done[0]:
            for one in pair:
                one.restart(slots)
        action = RandomAgent().choose(plain.batch, slots, rng)
        assert quick.step_alone(action.item()) == tuple(field.item() for field in plain.step(slots, action))
        assert quick.batch.states.tobytes() == plain.batch.states.tobytes()
        assert np.array_equal(quick.batch.single.observe(quick.seats.item()), plain.observe(slots)[0])


def test_a_built_in_game_s_view_is_not_passed_through_json():
    assert envs.find_game("cabal").view.__module__.startswith(BUILT_IN_MODULES)
    assert not toy_game.game.view.__module__.startswith(BUILT_IN_MODULES)


def test_a_script_plays_out_a_game_as_it_would_move_by_move():
    script, at_once = agents.load_agent("scripted", "cabal"), envs.make_batch("cabal", 16, seed=0)._batch
    by_moves, rng = at_once.copy(at_once.all), np.random.default_rng(0)
    script.play_out(at_once, at_once.all, at_once.all)
    while (live := np.flatnonzero(~by_moves.over)).size:
        by_moves.move(live, script.choose(by_moves, live, rng))
    assert np.array_equal(at_once.words, by_moves.words)
