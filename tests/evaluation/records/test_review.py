import json

import numpy as np
import pytest

from clockwork_rl import envs, training
from clockwork_rl.evaluation.matches import Entrant
from clockwork_rl.evaluation.play import default_adviser
from clockwork_rl.evaluation.records import GameRecord, Match
from clockwork_rl.evaluation.review import Playouts, Verdict, judge
from clockwork_rl.evaluation.review.playouts import ITS_OWN_MOVE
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
    for agent, games in (("random", 4), ("pretrained-2", 40)):
        training.evaluate("cabal", agent, games=games, record=tmp_path / agent)
        report = json.loads(clockwork("review", tmp_path / agent, "--games=4", "--playouts=100", "--json").stdout)
        assert sum(report["causes"].values()) == report["results"]["loss"]
        assert set(report["causes"]) <= {"Out of time", "Out of health"}
        verdicts[agent] = [one["verdict"] for one in report["games"]]
    assert verdicts["random"].count("choices") >= 3
    assert set(verdicts["pretrained-2"]) == {"luck"}


def test_the_report_in_words_and_what_is_refused(tmp_path):
    training.evaluate("air-pirates", "random", games=2, record=tmp_path)
    printed = clockwork("review", tmp_path, "--adviser=scripted", "--playouts=64").stdout
    assert "lost 2 of 2 records" in printed
    assert "64 playouts by scripted" in " ".join(printed.split())
    assert "Unknown air-pirates agent" in refusal("review", tmp_path, "--adviser=nobody")
    assert "playouts" in refusal("review", tmp_path, "--playouts=1e9")
    training.evaluate("cabal", "random", games=1, record=tmp_path)
    assert "different games" in refusal("review", tmp_path)


def test_a_rival_s_good_moves_are_not_luck():
    match, playouts = played(CONNECT_FOUR, 1, [0, 3, 0, 2, 6, 4, 5, 1], "random")
    found = judge(match, playouts, 200, np.random.default_rng(0))
    assert (found["bad_luck"], found["lost_by_luck"]) == ([], 0)
    assert 7 in [one["move"] for one in found["others_moves"]]  # a random rival would mostly have missed the win


def test_a_card_is_luck_and_a_call_is_not():
    """The queen bets, and is called by the king. A random rival would have folded half the time."""
    games = (played(KUHN_POKER, deal, [1, 1], "random") for deal in range(40))
    match, playouts = next(
        one
        for one in games
        if one[0].batch.observe(np.array([0]), np.array([0]))[0, 1] and one[0].batch.payoffs[0, 0] < 0
    )
    stages = playouts.wins_by_stage(match.positions([0]), 1, match.batch, 2000, np.random.default_rng(0))
    assert stages.mean(axis=1) == pytest.approx([0.75, 0.5, 0], abs=0.04)


def test_a_game_lost_to_the_cards_has_that_verdict_with_the_seats_names():
    """The queen calls a bet, which is right against a random rival, and meets the king."""
    games = (played(KUHN_POKER, deal, [0, 1, 1], "search") for deal in range(40))
    match, playouts = next(
        one
        for one in games
        if one[0].batch.observe(np.array([0]), np.array([0]))[0, 1] and one[0].batch.payoffs[0, 0] < 0
    )
    verdict = Verdict(match, playouts)
    while not (found := verdict.extend())["done"]:
        pass
    assert found["headline"] == "Lost mostly by bad luck."
    assert found["findings"][0]["text"].startswith("Move 3: Bad luck after it cost")
    assert "player_" not in json.dumps(found)


def test_seats_that_choose_at_once_choose_as_they_would_in_playouts():
    """Everyone always plays the 0, so each playout is the real game, whichever seats are asked first."""

    class Zero:
        def act(self, observations, masks, rng):
            return np.zeros(len(masks), np.int64)

    variant = envs.find_variant("clockworks-table")
    match = Match(variant, 1, ["zero"] * 6, {})
    while not match.over:
        match.play(0)
    for seat, payoff in enumerate(match.batch.payoffs[0]):
        playouts = Playouts(variant, match.names, seat, Entrant.of(Zero(), variant))
        found = judge(match, playouts, 32, np.random.default_rng(0))
        assert (found["chance"], found["bad_luck"], found["others_moves"]) == (payoff > 0, [], [])
        assert {one["gain"] for one in found["costly_moves"]} <= {1}


def test_at_the_open_table_a_seat_knows_what_the_characters_before_it_chose():
    variant, names = envs.find_variant("clockworks-table", {}), ["characters #2"] * 3 + ["you"] + ["characters"] * 2
    match = Match(variant, 889918415885498517, names, {"characters": ["P", "4", "1", None, "G", "H"]})
    for sign in "111100" "11000" "11221" "1100" "200" "1":  # fmt: skip
        match.play(int(sign))
    found = judge(match, Playouts(variant, names, 3, Entrant.of("scripted", variant)), 32, np.random.default_rng(0))
    assert [(one["move"], one["gain"]) for one in found["costly_moves"]] == [(18, 1)]
    assert (found["chance"], found["verdict"], found["bad_luck"], found["others_moves"]) == (1, "choices", [], [])


@pytest.mark.parametrize(
    ("game", "options", "adviser"),
    [
        ("cabal", {}, "pretrained"),
        ("clockworks", {}, "solver"),
        ("clockworks-table", {}, "scripted"),
        ("barricades", {"players": 1}, "pretrained"),
        ("thunderstone", {"keys": 6}, "pretrained"),
        ("thunderstone", {"keys": 1, "prestige": False}, "scripted"),
        (KUHN_POKER, {}, "search"),
    ],
)
def test_the_default_adviser_is_the_strongest_at_that_table(game, options, adviser, recwarn):
    assert default_adviser(envs.find_variant(game, options)) == adviser
    assert not recwarn.list


@pytest.mark.filterwarnings("ignore::clockwork_rl.agents.UnfamiliarWarning")
def test_the_report_names_options_that_its_adviser_never_met(tmp_path):
    training.evaluate("cabal", "random", games=1, record=tmp_path, hours=20)
    command = "review", tmp_path, "--adviser=pretrained", "--playouts=16"
    assert json.loads(clockwork(*command, "--json").stdout)["unfamiliar_options"] == ["hours=20"]
    assert "pretrained was not trained with hours=20" in " ".join(clockwork(*command).stdout.split())


@pytest.mark.parametrize("name", ["x.py:f", "search:guide=x.py:f"])
def test_no_command_runs_code_that_only_a_record_names(name, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    (tmp_path / "x.py").write_text("open('RAN', 'w').close()\ndef f(view, legal): return legal[0]\n")
    match = Match(envs.find_variant("air-pirates", {}), 1, ["you", name], {})
    GameRecord(match).save("begun.json")
    while not match.over:
        match.play(int(match.batch.masks[0].argmax()))
    GameRecord(match, int(match.batch.payoffs[0].argmin())).save("lost.json")
    assert "--against" in refusal("play", "air-pirates", "--resume=begun.json")
    assert clockwork("review", "lost.json", "--playouts=16", "--adviser=scripted").exit_code == 0
    assert clockwork("replay", "lost.json").exit_code == 0
    assert not (tmp_path / "RAN").exists()


def test_only_moves_that_cannot_beat_the_marked_one_are_given_up():
    _, playouts = played("cabal", 1, [], "pretrained")
    starts = envs.make_batch("cabal", 8, seed=1)._batch
    rows, actions = map(np.ascontiguousarray, starts.masks.nonzero())
    marked = np.diff(rows, prepend=-1) > 0
    full, cut = (playouts.wins(starts, rows, actions, 25, np.random.default_rng(0), one) for one in (None, marked))
    matters = marked | (full.sum(1) > full[marked].sum(1)[rows])
    assert (matters.sum() > marked.sum(), cut.sum() < full.sum()) == (True, True)
    assert (np.array_equal(cut[matters], full[matters]), (cut <= full).all()) == (True, True)
