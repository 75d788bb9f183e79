"""The open table through PettingZoo and Gymnasium, and the characters as agents."""

import itertools

import gymnasium as gym
import numpy as np
import pettingzoo
import pytest

from clockwork_rl import agents, training
from clockwork_rl.envs.core import InputError
from clockwork_rl.envs.core.runtime import IllegalActionError, seat_agent
from clockworks_scenarios import COLORS, PERSONALITIES, SIGNS, SYMBOLS, deal, module, module_games

PLAYERS = [f"player_{seat}" for seat in range(6)]
RED_SPECIAL = dict.fromkeys(PLAYERS, 0) | {"player_0": 2}


def make(kind, seed=0, fixed=None, **options):
    env = pettingzoo.make(kind, "clockwork_rl/clockworks-v0", **options)
    env.reset(seed=seed, options=fixed)
    return env


def after_red_special(kind, **options):
    """Seat 2 is out, the arrow is on seat 3, and seat 0 has no special left."""
    env = make(kind, fixed={"colors": COLORS, "arrow": 0}, **options)
    for action in [RED_SPECIAL] if kind == "parallel" else [*RED_SPECIAL.values(), None]:
        env.step(action)
    return env


@pytest.mark.parametrize("seed", range(8))
def test_parallel_and_aec_play_the_same_game(seed):
    parallel, aec, rng = make("parallel"), make("aec", seed), np.random.default_rng(seed)
    observations, _ = parallel.reset(seed=seed)
    paid, collected = dict.fromkeys(PLAYERS, 0.0), dict.fromkeys(PLAYERS, 0.0)
    while parallel.agents:
        cards = {player: rng.choice(np.flatnonzero(observations[player]["action_mask"])) for player in parallel.agents}
        for player, card in cards.items():
            observation, reward, *_ = aec.last()
            assert aec.agent_selection == player
            np.testing.assert_equal(observation, observations[player])
            collected[player] += reward
            aec.step(card)
        observations, rewards, terminations, truncations, _ = parallel.step(cards)
        assert (terminations, truncations) == (aec.terminations, aec.truncations)
        paid = {player: paid[player] + rewards.get(player, 0) for player in PLAYERS}
        while aec.agents and aec.terminations[aec.agent_selection]:
            collected[aec.agent_selection] += aec.last()[1]
            aec.step(None)
        assert aec.agents == parallel.agents
    view = parallel.unwrapped.view("player_0")
    assert view == aec.unwrapped.view("player_0")
    assert paid == collected
    assert list(paid.values()) == pytest.approx([1 if stands else -0.2 for stands in view["standing"]])


def test_a_hit_removes_seat_five_like_any_other_and_pays_at_once():
    env = make("parallel", fixed={"arrow": 5})
    _, rewards, terminations, _, _ = env.step(dict.fromkeys(PLAYERS, 0))
    assert list(rewards.values()) == pytest.approx([0] * 5 + [-0.2])
    assert list(terminations.values()) == [False] * 5 + [True]
    assert env.agents == PLAYERS[:5]


def test_an_illegal_card_forfeits_in_parallel():
    env = after_red_special("parallel")
    _, rewards, _, _, infos = env.step(RED_SPECIAL)
    assert [player for player in infos if infos[player]["illegal_action"]] == ["player_0"]
    assert rewards["player_0"] == pytest.approx(-0.2)
    assert env.agents == ["player_1", "player_4", "player_5"]


def test_an_illegal_card_forfeits_in_aec():
    env = after_red_special("aec")
    assert env.last()[0]["action_mask"].tolist() == [1, 1, 0]
    env.step(2)
    assert env.agent_selection == "player_0"
    assert env.last()[1:] == (pytest.approx(-0.2), True, False, {"illegal_action": True})


@pytest.mark.parametrize(("kind", "action"), [("parallel", RED_SPECIAL), ("aec", 2)])
def test_strict_raises_and_leaves_the_round_untouched(kind, action):
    env = after_red_special(kind, strict=True)
    before = env.unwrapped.view("player_0")
    with pytest.raises(IllegalActionError, match=r"'special' is not legal.*zero, one"):
        env.step(action)
    assert env.unwrapped.view("player_0") == before


@pytest.mark.parametrize(
    ("actions", "message"),
    [(dict.fromkeys(PLAYERS[:5], 0), "player_5"), (RED_SPECIAL | {"player_5": 3}, "out of range")],
)
def test_a_missing_or_unknown_card_is_refused_before_any_is_played(actions, message):
    env = make("parallel")
    with pytest.raises(InputError, match=message):
        env.step(actions)
    env.step(dict.fromkeys(PLAYERS, 0))
    assert env.unwrapped.view("player_0")["rounds"][0]["cards"] == "000000"


@pytest.mark.parametrize("by_personality", [False, True])
def test_character_agents_play_the_published_modules_cards(by_personality):
    env, met = make("parallel", ruleset="module"), set()
    names = {
        who: name if by_personality else f"character:{who}" for name, cast in PERSONALITIES.items() for who in cast
    }
    cast = {who: agents.load_agent(name, "clockworks-table") for who, name in names.items()}
    for game in module_games()[:60]:
        characters = module(game["serial"], 0)["characters"]
        met.update(characters[:5])
        env.reset(options={"colors": game["colors"], "arrow": game["arrow"], "characters": characters})
        rounds = list(itertools.takewhile(lambda played: not played["strike"], game["rounds"]))
        for played in rounds:
            seated = zip(PLAYERS[:5], characters, strict=False)
            cards = {player: env.unwrapped.ask(cast[who], player) for player, who in seated if player in env.agents}
            env.step(cards | {"player_5": SIGNS.index(played["cards"][5])})
        assert env.unwrapped.view("player_5")["rounds"] == rounds
    assert met == set(names)


@pytest.mark.parametrize(("name", "characters"), [*PERSONALITIES.items(), ("characters", set(SYMBOLS) - set("OY"))])
def test_a_personality_draws_one_of_its_characters_for_each_game(name, characters):
    batch = deal("clockworks-table", 3000)
    seat_agent(agents.load_agent(name, "clockworks-table"), batch, np.ones((3000, 6), np.bool_))
    drawn, counts = np.unique(batch.states["characters"], return_counts=True)
    assert {SYMBOLS[who] for who in drawn} == set(characters)
    assert counts == pytest.approx(18_000 / len(characters), rel=0.2)


def test_the_one_seat_table_shows_its_opponents_characters():
    env = gym.make("clockwork_rl/ClockworksTable-v0", seat=4, opponents=[f"character:{who}" for who in "ABCDE"])
    env.reset(seed=0)
    assert env.unwrapped.view()["characters"] == ["B", "C", "D", "E", None, "A"]


def test_evaluate_tells_the_table_who_its_entrants_are():
    tables = set()

    def watcher(view, _legal):
        tables.add(tuple(view["characters"]))
        return "zero"

    training.evaluate("clockworks-table", watcher, against="character:Q", games=6)
    assert tables == {tuple(None if seat == ours else "Q" for seat in range(6)) for ours in range(6)}
