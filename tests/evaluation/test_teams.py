"""A game that says it is co-operative gets all of this, with no code of its own."""

import json
from dataclasses import replace

import pytest

from clockwork_rl import training
from clockwork_rl.envs import testing
from clockwork_rl.envs.core import knock_out, load_game, rule
from helpers import ROOT, TINY, clockwork, refusal

GAME, HEADS, TAILS = (f"{ROOT}/tests/support/team_game.py:{name}" for name in ("game", "heads", "tails"))


def test_it_passes_the_checks():
    assert [result for result in testing.check_game(GAME) if result.status != "ok"] == []


@rule
def out_alone(s, _kit, _side):
    knock_out(s, s.to_act)


def test_the_checks_catch_a_seat_that_loses_alone():
    with pytest.raises(AssertionError, match="put only some seats out"):
        testing.CHECKS[0](replace(load_game(GAME), apply=out_alone))


def test_an_agent_plays_every_seat_unless_it_is_given_partners():
    alone, paired = (training.evaluate(GAME, HEADS, games=20, partners=partner) for partner in (None, TAILS))
    assert (alone.against, alone.results[0].win_rate, alone.results[0].mean_return) == (None, 1, 1)
    assert (paired.results[0].losses, paired.results[0].mean_return) == (20, -1)
    assert " with " in clockwork("evaluate", GAME, HEADS, "--with", "random", "--games", 10).stdout


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        (["evaluate", GAME, HEADS, "--against", TAILS], "--with"),
        (["evaluate", "air-pirates", "random", "--with", "random"], "--against"),
        (["exploit", GAME, HEADS], "co-operative"),
        (["tournament", GAME, HEADS, TAILS, "--anchor", "random"], "no --extend, --drop, --anchor or --ray"),
    ],
)
def test_what_needs_a_rival_is_refused(arguments, message):
    assert message in refusal(*arguments)


def test_a_tournament_gives_cross_play_and_the_loss_with_strangers(tmp_path):
    result = training.tournament(GAME, [HEADS, HEADS, TAILS], games=30, out=tmp_path)
    assert result.scores().tolist() == [[1, 1, 0], [1, 1, 0], [0, 0, 1]]
    assert [one.loss for one in result.results] == [0.5, 0.5, 1]
    assert all(one.loss_ci95[0] < one.loss <= one.loss_ci95[1] for one in result.results)
    stored = json.loads((tmp_path / "tournament.json").read_text())
    assert (stored["kind"], stored["teams"][2]["win_rate"]) == ("cross-play", 0)
    assert "Points lost" in (tmp_path / "report.html").read_text()


def test_cross_play_replaces_only_a_repeat_of_itself(tmp_path, monkeypatch):
    out = tmp_path / "out"
    training.tournament("air-pirates", ["random", "thrifty"], games=2, out=out)
    command = ["tournament", GAME, "mine.py:f", "random", "--games=2", "--out", out]
    for folder in "one", "two":
        (tmp_path / folder).mkdir()
        (tmp_path / folder / "mine.py").write_text(f"def f(view, legal):\n    return '{folder}'")
        monkeypatch.chdir(tmp_path / folder)
        assert "--overwrite" in refusal(*command)
        assert clockwork(*command, "--overwrite").exit_code == 0
    assert "mine.py:f forfeited" in clockwork(*command).stdout
    assert not list(out.glob("games.*"))


def test_a_record_says_that_the_team_lost(tmp_path):
    training.evaluate(GAME, HEADS, partners=TAILS, games=1, record=tmp_path)
    assert "The whole team lost." in clockwork("replay", next(tmp_path.iterdir()), "--game", GAME).stdout


@pytest.mark.slow
def test_self_play_finds_a_convention_and_search_keeps_to_it(tmp_path):
    league = {"every_seat": True, "latest_share": 1, "past_selves": 0}
    settings = TINY | {"league": league, "workers": 1, "steps": 16_384, "ppo.learning_rate": 0.01}
    run = training.train(GAME, out=tmp_path / "run", seed=1, settings=settings)
    assert (run.evaluation.against, run.evaluation.results[0].win_rate) == (None, 1)
    search = f"search:simulations=8,particles=512,guide={run.last}"
    assert training.evaluate(GAME, search, partners=run.last, games=20).results[0].win_rate == 1
