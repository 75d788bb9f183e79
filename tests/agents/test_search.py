import gymnasium as gym
import numpy as np
import pettingzoo
import pytest

from clockwork_rl import agents, envs, training
from clockwork_rl.envs import testing
from clockwork_rl.envs.core.runtime import ask
from helpers import CONNECT_FOUR, KUHN_POKER, refusal


def choices(game, moves, agent, seed=0):
    """What `agent` picks after `moves`, in 20 tries."""
    table = pettingzoo.make("aec", envs.register(game).pettingzoo)
    table.reset(seed=seed)
    for move in moves:
        table.step(move)
    searcher = agents.load_agent(agent, game)
    return {table.ask(searcher, np.random.default_rng(seed)) for seed in range(20)}, table


@pytest.mark.parametrize(
    ("moves", "simulations", "best"),
    [
        pytest.param([0, 6, 0, 6, 0, 6], 200, {0}, id="wins"),
        pytest.param([0, 6, 1, 6, 0, 6], 500, {6}, id="blocks"),
        pytest.param([2, 2, 3, 3], 4000, {1, 4}, id="makes-two-threats"),
        pytest.param([2, 2, 3], 8000, {1, 4}, id="prevents-two-threats"),
    ],
)
def test_it_finds_connect_four_tactics(moves, simulations, best):
    assert choices(CONNECT_FOUR, moves, f"search:simulations={simulations}")[0] <= best


def test_it_calls_a_bet_by_its_own_card_alone():
    seen = {}
    for seed in range(20):
        picked, table = choices(KUHN_POKER, [1], "search", seed)
        seen[table.view("player_1")["card"], table.view("player_0")["card"]] = picked
    assert [seen["jack", other] for other in ("queen", "king")] == [{0}, {0}]
    assert seen["queen", "king"] == seen["queen", "jack"] == seen["king", "jack"] == {1}


def test_one_simulation_leaves_the_guide_s_move():
    for guide in ("scripted", "pretrained"):
        guided, alone = training.evaluate("cabal", [f"search:simulations=1,guide={guide}", guide], games=40).results
        assert guided.figures == alone.figures


def test_the_budget_is_spent_and_never_passed(monkeypatch):
    agent, counts = agents.load_agent("search:simulations=100", CONNECT_FOUR), []
    judge = agent._guide.judge
    monkeypatch.setattr(
        agent._guide, "judge", lambda leaves, rng: counts.append(len(leaves.slots)) or judge(leaves, rng)
    )
    game = envs.make_batch(CONNECT_FOUR, 1).position(0)._batch
    ask(agent, game, game.all, np.random.default_rng(0))
    assert (sorted(set(counts)), 98 < sum(counts) <= 100) == ([2, 4, 7], True)


def test_a_network_may_play_on_before_its_value_judges():
    testing.check_agent(agents.load_agent("Search: simulations=4, Guide=gunner, depth=2", "air-pirates"), "air-pirates")


@pytest.mark.parametrize(
    ("agent", "cause"),
    [
        ("search:simulations=0", "greater than or equal to 1"),
        ("search:simulations=lots", "valid integer"),
        ("search:simulation=5", "Did you mean 'simulations'"),
        ("search:2000", "as in search:simulations=500"),
        ("search:guide=scripted,guide=random", "each setting once"),
        ("search:guide=scriptd", "Did you mean 'scripted'"),
        ("search:guide=search", "cannot guide"),
    ],
)
def test_wrong_settings_are_refused(agent, cause):
    assert cause in refusal("evaluate", "cabal", agent)


def test_a_position_is_a_copy_that_can_be_redrawn_and_played():
    env = gym.make("clockwork_rl/AirPirates-v0", seat=0).unwrapped
    observation, info = env.reset(seed=1)
    position, before = env.position(), env.view()
    assert position.legal_actions() == np.flatnonzero(info["action_mask"]).tolist()
    with pytest.raises(envs.IllegalActionError):
        position.apply("pass")
    rolls = set()
    for seed in range(10):
        guess = position.copy()
        guess.redraw(rng=seed)
        assert np.array_equal(guess.observe(), observation)
        guess.apply("Reroll_123")
        rolls.add(str(guess.view()["build_dice"]))
    assert len(rolls) > 3
    while not position.over:
        position.apply(position.legal_actions()[-1])  # nobody builds, which is a draw
    assert (position.payoffs, position.to_act, env.view()) == ([0, 0], -1, before)
    with pytest.raises(envs.InputError, match="over"):
        position.apply(0)


def test_a_user_s_planner_gets_a_position_without_the_secrets():
    class Peeker:
        def plan(self, position, rng):
            return int(position.view(1 - position.to_act)["card"] == "jack")

    testing.check_agent(agents.load_agent(Peeker, KUHN_POKER), KUHN_POKER)


def test_it_infers_only_when_asked_to():
    names = "search:guide=scripted,simulations=8", "search:guide=scripted,simulations=8,particles=0"
    default, plain = training.evaluate("air-pirates", list(names), games=6).results
    assert default.figures == plain.figures


def test_at_the_open_table_it_keeps_its_guide_s_strength():
    [result] = training.evaluate("clockworks-table", "search:guide=scripted,simulations=50", games=60).results
    assert result.win_rate > 0.95
