"""Forfeits, and what the environments tell a ship that goes out."""

import gymnasium
import numpy as np
import pettingzoo
import pytest

from air_pirates_scenarios import ARSENAL, PLAYERS, Scene


def scene_at(players, moment):
    """Seat 0 is throwing, or attacks seat 1."""
    if moment in ("reroll", "claim"):
        return Scene(players).play(*["keep"] * (moment == "claim"))
    scene = Scene(players).fit(0, ARSENAL).battle(*[2] * players)
    if moment == "target":
        return scene
    moves = ["attacker-hides", "defender-hides", "attacker-spends", "defender-spends"].index(moment)
    return scene.play(*["attack-1"] * (players > 2), *["hide-low", "hide-low", "pass"][:moves])


MOMENTS = {
    "reroll": 0,
    "claim": 0,
    "target": 0,
    "attacker-hides": 0,
    "defender-hides": 1,
    "attacker-spends": 0,
    "defender-spends": 1,
}


@pytest.mark.parametrize("moment", [moment for moment in MOMENTS if moment != "target"])
def test_of_two_a_forfeit_gives_the_other_the_game(moment):
    seat = MOMENTS[moment]
    scene = scene_at(2, moment).forfeit().shows(phase="over", winner=1 - seat, passes=0, build_dice=None)
    assert (scene.payoffs[seat], scene.payoffs[1 - seat]) == (-1, 1)


@pytest.mark.parametrize("players", [3, 4])
@pytest.mark.parametrize("moment", MOMENTS)
def test_of_several_a_forfeit_loses_and_the_next_ship_carries_on(players, moment):
    scene, seat = scene_at(players, moment), MOMENTS[moment]
    ratings = scene.ratings
    ratings[seat] = 0
    phase = "reroll" if moment in ("reroll", "claim") else "hide" if players == 3 else "target"
    scene.forfeit().shows(phase=phase, to_act=seat + 1, passes=0, showing=[None] * players, last_skirmish=None)
    assert scene.ratings == ratings
    assert scene.payoffs == pytest.approx([-(other == seat) / (players - 1) for other in scene.seats])
    assert scene.playing == [other for other in scene.seats if other != seat]


@pytest.mark.parametrize("players", PLAYERS)
def test_an_illegal_action_forfeits(players):
    scene = Scene(players)
    batch = scene.batch
    batch.move(batch.all, np.array([batch.variant.game.action_names.index("pass")]))
    assert batch.illegal[0]
    assert scene.payoffs[0] == pytest.approx(-1 / (players - 1))


@pytest.mark.parametrize("quitter", range(3))
@pytest.mark.parametrize("rounds", [0, 9])
def test_the_others_still_get_exactly_ten_throws(quitter, rounds):
    scene = Scene(3).idle(3 * rounds + quitter).forfeit()
    while scene["phase"] == "reroll":
        assert scene["to_act"] != quitter
        scene.idle(1)
    scene.shows(throws=[rounds if seat == quitter else 10 for seat in range(3)])


def test_a_ship_forfeited_in_the_build_never_fights():
    scene = Scene(3).throw("red", "red", "red").play("claim-broadside").idle(2).forfeit()
    assert scene.ratings[0] == 0
    scene.end_build(0, 1, 1).shows(phase="hide")
    assert {scene["attacker"], scene["defender"]} == {1, 2}


def test_a_forfeit_still_loses_when_none_flies():
    scene = Scene(3).forfeit().idle(20).shows(phase="over", winner=None)
    assert scene.payoffs == [-1 / 2, 1 / 4, 1 / 4]


def test_an_abandoned_skirmish_refunds_nothing():
    scene = scene_at(3, "attacker-hides")
    scene.face_off((1, 1, 1), (1, 1, 1)).play("spend-orders").forfeit()
    assert scene.sections(0) == ARSENAL | {"bridge": 2}


@pytest.mark.parametrize("players", [3, 4])
def test_aec_terminates_a_ship_mid_game_with_a_losers_reward(players):
    env = pettingzoo.make("aec", "clockwork_rl/air_pirates-v0", players=players)
    env.reset(seed=1)
    rng, exits = np.random.default_rng(1), []
    for agent in env.agent_iter():
        observation, reward, terminated, truncated, _ = env.last()
        view = env.unwrapped.view(agent)
        out = view["build_dice"] is None and view["ships"][view["seat"]]["damage_rating"] == 0
        assert (terminated, truncated) == (out or view["phase"] == "over", False)
        if terminated:
            assert reward == pytest.approx(-1 / (players - 1) if out else 1)
            assert not observation["action_mask"].any()
            exits.append(view["phase"])
            env.step(None)
        else:
            assert reward == 0
            env.step(rng.choice(np.flatnonzero(observation["action_mask"])))
    assert exits == [*["target"] * (players - 3), "hide", "over", "over"]


def test_aec_terminates_a_ship_with_no_section_as_the_build_ends():
    env = pettingzoo.make("aec", "clockwork_rl/air_pirates-v0", players=3)
    env.reset(seed=1)
    for _ in range(60):
        assert not any(env.terminations.values())
        legal = np.flatnonzero(env.last()[0]["action_mask"])
        env.step(legal[-1] if env.agent_selection == "player_1" else legal[0])  # `pass` is the last claim
    assert (env.agent_selection, *env.last()[1:4]) == ("player_1", -0.5, True, False)
    env.step(None)
    assert env.agents == ["player_0", "player_2"]


def test_a_gymnasium_episode_ends_when_its_own_ship_is_out():
    env = gymnasium.make("clockwork_rl/AirPirates-v0", players=3, opponents=["hoarder", "thrifty"], seat=1)
    env.reset(seed=1)
    for name in ["keep", "pass"] * 10:
        _, reward, terminated, _, _ = env.step(env.unwrapped.action_names.index(name))
    assert (reward, terminated, env.unwrapped.view()["phase"]) == (-0.5, True, "hide")
