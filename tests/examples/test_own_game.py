"""A game in a user's file gets everything that ours do."""

import copy
import itertools
import json
import os
import pickle
import shutil
from contextlib import nullcontext
from unittest import mock

import gymnasium as gym
import numpy as np
import pettingzoo
import pytest
from sb3_contrib import MaskablePPO
from stable_baselines3.common.env_checker import check_env

from clockwork_rl import agents, envs, training
from clockwork_rl.envs.support import load_reference
from clockwork_rl.training.runs.selection import Selection
from helpers import CONNECT_FOUR, KUHN_POKER, ROOT, TINY, TINY_FLAGS, clockwork, edited, python, refusal

pytestmark = pytest.mark.slow

SOURCE = (ROOT / "examples/kuhn_poker.py").read_text()


@pytest.mark.parametrize("name", ["connect_four", "kuhn_poker"])
def test_the_examples_stay_short(name):
    assert len((ROOT / f"examples/{name}.py").read_text().splitlines()) <= 120


def test_registering_gives_every_adapter():
    ids = envs.register(CONNECT_FOUR)
    assert ids == envs.register(CONNECT_FOUR) == ("clockwork_rl/ConnectFour-v0", "clockwork_rl/connect_four-v0")
    env = gym.make(ids.gymnasium, opponents="search:simulations=20")
    check_env(env)
    assert env.observation_space == gym.spaces.Box(0, 1, (84,), np.int8)
    assert gym.make_vec(ids.gymnasium, num_envs=3, threads=2).reset(seed=0)[0].shape == (3, 84)
    assert pettingzoo.make("aec", ids.pettingzoo).possible_agents == ["player_0", "player_1"]
    with pytest.raises(envs.InputError, match="built-in"):
        envs.register("cabal")


@pytest.mark.parametrize("game", [*envs.game_names(), CONNECT_FOUR, KUHN_POKER], ids=lambda game: game[-20:])
def test_stock_maskable_ppo_learns_on_every_game(game, tmp_path):
    model = MaskablePPO("MlpPolicy", training.make_vec_env(game, 8, seed=0), n_steps=8, n_epochs=1).learn(64)
    agent = agents.save_agent(model, tmp_path / "stock.safetensors", game)
    assert training.evaluate(game, agent, games=12).results[0].forfeits == 0


def test_an_environment_unpickles_in_a_process_that_never_loaded_the_file(tmp_path):
    env = gym.make(envs.register(KUHN_POKER).gymnasium).unwrapped
    env.reset(seed=1)
    (tmp_path / "env").write_bytes(pickle.dumps(copy.deepcopy(env)))
    assert (
        python("import pickle; print(pickle.load(open('env', 'rb')).view())", cwd=tmp_path).stdout == f"{env.view()}\n"
    )


def test_train_evaluate_tournament_and_exploit(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    shutil.copy(ROOT / "examples/kuhn_poker.py", "my game.py")
    game = "my game.py:game"
    assert "Mean return" in clockwork("train", game, *TINY_FLAGS).stdout
    assert "selection_return" in (tmp_path / "runs/kuhn-poker-1/metrics.csv").read_text()
    played = json.loads(clockwork("tournament", game, "runs/kuhn-poker-1", "search", "--games=40", "--json").stdout)
    assert (played["game"], [result["forfeits"] for result in played["results"]]) == ("kuhn-poker", [0, 0])
    [result, _] = json.loads(clockwork("exploit", game, "runs/kuhn-poker-1", *TINY_FLAGS, "--json").stdout)["results"]
    assert result["return_ci95"][0] < result["mean_return"] < result["return_ci95"][1]
    assert "plays kuhn-poker, not connect-four" in refusal("evaluate", CONNECT_FOUR, "runs/kuhn-poker-1")


@pytest.mark.parametrize(
    ("settings", "began_earlier", "best_steps"),
    [({}, False, 4096), ({"evaluation.select_against": ["random"]}, False, 1024), ({}, True, 1024)],
    ids=["by default", "when asked for", "in a run that began by choosing"],
)
def test_best_is_not_chosen_against_random(tmp_path, monkeypatch, settings, began_earlier, best_steps):
    def stop(progress):
        if progress.selection_win_rate is not None:
            raise KeyboardInterrupt

    falling = itertools.count(0.9, -0.01)
    monkeypatch.setattr(Selection, "scores", lambda *_: {"selection_win_rate": next(falling), "selection_return": 0})
    earlier = (
        mock.patch("clockwork_rl.training.runs.folder.stored.can_select_best", bool) if began_earlier else nullcontext()
    )
    with earlier, pytest.raises(KeyboardInterrupt):
        training.train(CONNECT_FOUR, out=tmp_path, settings=TINY | settings, on_progress=stop)
    run = training.train(CONNECT_FOUR, out=tmp_path, resume=True)
    assert run.best.read_bytes() == run.checkpoint_agent(best_steps).read_bytes()
    assert run.facts["training"]["selected_against"] == (run.best.read_bytes() != run.last.read_bytes())


def test_a_run_resumes_to_the_same_weights_after_its_game_has_moved(tmp_path):
    def stop(progress):
        if progress.selection_win_rate is not None:
            raise KeyboardInterrupt

    whole = training.train(CONNECT_FOUR, out=tmp_path / "whole", settings=TINY)
    first = shutil.copy(ROOT / "examples/connect_four.py", tmp_path / "first.py")
    with pytest.raises(KeyboardInterrupt):
        training.train(f"{first}:game", out=tmp_path / "run", settings=TINY, on_progress=stop)
    moved = first.rename(tmp_path / "moved.py")
    assert "not kuhn-poker" in refusal("train", KUHN_POKER, "--out", tmp_path / "run", "--resume")
    assert clockwork("train", f"{moved}:game", "--out", tmp_path / "run", "--resume").exit_code == 0
    weights = [agents.load_agent(tmp_path / run / whole.last.name, CONNECT_FOUR).network for run in ("whole", "run")]
    assert all(a.equal(b) for a, b in zip(*(network.parameters() for network in weights), strict=True))


@pytest.mark.parametrize(
    ("line", "advice"),
    [
        ("s.bets[seat] = len([1, seat])", "cannot make lists"),
        ("s.bets[seat] = sum(card for card in s.cards)", "generator expressions"),
        ("s.bets[seat] = text(1, 2)", "Mark text with @rule"),
        ("s.bets[seat] = s.pot", "no field pot"),
        ("s.pot = 1", "no field pot"),
        ("s.bets[seat] = undefined", "undefined"),
        ("s.bets[seat] = s.cards + 'x'", "add"),
        ("s.bets[seat] = below(s.deck)", "missing a required argument: 'limit'"),
    ],
)
def test_a_rule_that_cannot_be_compiled_is_pointed_at(tmp_path, line, advice):
    game, number = edited(tmp_path, "s.bets[seat] = 1", line)
    message = refusal("evaluate", game, "random")
    assert f"at mine.py, line {number}: `{line}`" in message
    assert advice in message
    assert len(message) < 300


@pytest.mark.parametrize(
    ("old", "new", "cause"),
    [
        ('name="kuhn-poker"', 'name="cabal"', "name of a built-in game"),
        ('name="kuhn-poker"', 'name="../up"', "small letters"),
        ("BET = 1", "BET = 2", "in order, from 0"),
        ("class Hand(State)", "class Hand", "extends State"),
        ("moves_made: int", "moves_made: str", "Hand.moves_made: a field is"),
        ("seats=2", "seats=9", "from 1 to 8"),
        ("game = Game(", "game = dict(", "is not a game"),
        ("s.to_act = other", "s.to_act += 1", "to_act must be a seat"),
        ("mask[Move.PASS] = mask[Move.BET] = True", "pass", "legal must mark an action"),
        ("s.moves_made += 1", "s.moves_made += 5", "raised IndexError"),
    ],
)
def test_a_faulty_game_is_refused_with_its_cause(tmp_path, old, new, cause):
    assert cause in refusal("evaluate", edited(tmp_path, old, new)[0], "random", "--games=50")


def test_a_fault_that_search_meets_is_the_game_s_and_no_forfeit(tmp_path):
    game, _ = edited(tmp_path, "    redraw=redraw,", "    redraw=lambda s, kit, seat: s.pot,")
    assert "no field pot" in refusal("evaluate", game, "search")


def test_a_view_may_hold_the_state_s_own_fields(tmp_path):
    game, _ = edited(tmp_path, 'return {"card"', 'return {"bets": s.bets, "seats": s.seats, "card"')
    for given in (game, load_reference(game)):
        assert json.dumps(envs.make_batch(given, 1).view(0)).startswith('{"bets": [0, 0], "seats": 2')


def test_a_run_keeps_a_copy_of_a_search_s_guide(tmp_path):
    guide = training.train(KUHN_POKER, out=tmp_path / "guide", settings=TINY)
    against = {"evaluation.against": f"search:guide={guide},simulations=4e0"}
    run = training.train(KUHN_POKER, out=tmp_path / "run", settings=TINY | against)
    first = run.evaluation
    shutil.rmtree(guide)
    run.evaluation_file.unlink()
    assert training.train(KUHN_POKER, out=run, resume=True).evaluation == first


def test_games_that_differ_only_in_a_rule_never_share_cached_code(tmp_path):
    """Each is compiled by a process of its own; then all are loaded into one, beside one of ours."""
    variables = os.environ | {"NUMBA_CACHE_DIR": str(tmp_path / "cache")}

    def play(*games):
        code = "b = envs.make_batch(game, 1); b.step([1]); print(abs(b.step([0]).rewards[0, 0]))"
        done = python(f"from clockwork_rl import envs\nfor game in {games}: {code}", cwd=tmp_path, env=variables)
        return done.stdout.split(), done.stderr.count("Compiling")

    for ante in (1, 5):
        (tmp_path / f"ante{ante}.py").write_text(SOURCE.replace("len(CARDS), 1, 3", f"len(CARDS), {ante}, 3"))
        assert play(f"ante{ante}.py:game") == ([f"{ante}.0"], 1)
    assert play("ante1.py:game", "ante5.py:game", "ante1.py:game") == (["1.0", "5.0", "1.0"], 0)
    (tmp_path / "ante1.py").rename(tmp_path / "renamed.py")
    assert play("ante5.py:game", "renamed.py:game", "clockworks-table")[0] == ["5.0", "1.0", "0.0"]
