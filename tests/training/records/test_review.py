import json

import numpy as np
import pytest

from clockwork_rl import envs, training
from clockwork_rl.training.evaluation import Entrant
from clockwork_rl.training.records import Match
from clockwork_rl.training.review import Playouts, judge
from clockwork_rl.training.review.playouts import ITS_OWN_MOVE
from helpers import CONNECT_FOUR, KUHN_POKER, clockwork, refusal


def played(game, deal, actions, adviser, seat=0):
    variant = envs.find_variant(game)
    match = Match(variant, deal, ["you", "random"][: variant.seats], {})
    for action in actions:
        match.play(action)
    return match, Playouts(variant, match.names, seat, Entrant.of(adviser, variant))


def test_the_chance_at_the_start_is_the_adviser_s_win_rate():
    match, playouts = played("cabal", 1, [], "scripted")
    starts = envs.make_batch("cabal", 500, seed=1)._batch
    wins = playouts.wins(starts, starts.all, np.full(500, ITS_OWN_MOVE), 8, np.random.default_rng(0))
    assert wins.mean() == pytest.approx(0.82, abs=0.03)
    assert match.actions == []


def test_the_same_move_twice_has_the_same_playouts():
    match, playouts = played("cabal", 1, [], "scripted")
    action = np.flatnonzero(match.batch.masks[0])[0]
    first, second = playouts.wins(match.batch, np.array([0, 0]), np.array([action] * 2), 50, np.random.default_rng(0))
    assert (first.tolist(), 0 < first.mean() < 1) == (second.tolist(), True)


def test_a_chance_does_not_depend_on_the_other_s_card():
    by_hand = {}
    for deal in range(40):
        match, playouts = played(KUHN_POKER, deal, [], "random")
        wins = playouts.wins(match.batch, match.batch.all, np.array([ITS_OWN_MOVE]), 64, np.random.default_rng(0))
        by_hand.setdefault(match.batch.view(0, 0)["card"], set()).add(wins.mean())
    assert [len(chances) for chances in by_hand.values()] == [1, 1, 1]


def test_a_missed_win_is_the_costliest_move():
    match, playouts = played(CONNECT_FOUR, 1, [0, 1, 0, 1, 0, 1, 6, 1], "random")
    found = judge(match, playouts, 400, np.random.default_rng(0))
    worst = found["costly_moves"][0]
    assert (worst["move"], worst["better_action"]) == (7, match.variant.game.action_names[0])
    assert 0 < worst["ci95"][0] < worst["gain"] < worst["ci95"][1]


def test_random_play_loses_by_choices_and_good_play_mostly_by_luck(tmp_path):
    verdicts = {}
    for agent, games in (("random", 4), ("pretrained", 40)):
        training.evaluate("cabal", agent, games=games, record=tmp_path / agent)
        report = json.loads(clockwork("review", tmp_path / agent, "--games=4", "--json").stdout)
        assert sum(report["causes"].values()) == report["results"]["loss"]
        assert set(report["causes"]) <= {"Out of time", "Out of health"}
        verdicts[agent] = [one["verdict"] for one in report["games"]]
    assert (verdicts["random"].count("choices") >= 3, set(verdicts["pretrained"])) == (True, {"luck"})


def test_the_report_in_words_and_what_is_refused(tmp_path):
    training.evaluate("air-pirates", "random", games=2, record=tmp_path)
    printed = clockwork("review", tmp_path, "--adviser=scripted", "--playouts=64").stdout
    assert "2 of 2 record(s) were lost" in printed
    assert "64 playouts by scripted" in " ".join(printed.split())
    assert "Unknown air-pirates agent" in refusal("review", tmp_path, "--adviser=nobody")
    assert "playouts" in refusal("review", tmp_path, "--playouts=1e9")
    training.evaluate("cabal", "random", games=1, record=tmp_path)
    assert "different games" in refusal("review", tmp_path)
