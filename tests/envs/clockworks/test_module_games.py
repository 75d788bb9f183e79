"""Games played by the published module: Clockworks by Konoko, github.com/Gameplushy/Clockworks.

Each line of module-games.jsonl is one game with three strikes allowed and random cards for seat 5.
"""

import gymnasium as gym
import pytest

from clockworks_scenarios import SIGNS, deal_of, module_games

GAMES = module_games()


def reproduces(env, game):
    env.reset(seed=0, options=deal_of(game))
    reward, over = 0.0, False
    for played in game["rounds"]:
        if over:
            return False
        _, reward, over, _, _ = env.step(SIGNS.index(played["cards"][5]))
    return over and env.unwrapped.view()["rounds"] == game["rounds"] and reward == (1 if game["won"] else -1)


def test_the_games_include_wins_losses_and_ruleset_differences():
    assert len(GAMES) == 483
    assert {game["won"] for game in GAMES} == {game["same_as_manual"] for game in GAMES} == {True, False}


@pytest.mark.parametrize("ruleset", ["module", "manual"])
def test_module_reproduces_every_game_and_manual_exactly_those_marked(ruleset):
    env = gym.make("clockwork_rl/Clockworks-v0", ruleset=ruleset, strikes=3)
    wrong = [game for game in GAMES if reproduces(env, game) != (ruleset == "module" or game["same_as_manual"])]
    assert wrong == []
