import json
import shutil

import pytest

from clockwork_rl import training
from clockwork_rl.agents.loading import WEIGHTS
from clockwork_rl.envs import InputError
from clockwork_rl.training.evaluation.tournaments import contest
from helpers import KUHN_POKER, ROOT, clockwork, refusal


@pytest.fixture
def played(monkeypatch):
    """The agents of each table that is really played."""
    tables, play = [], contest.play

    def noting(variant, entrants, seating, *rest):
        tables.append({entrants[index].label for index in seating.ravel()})
        return play(variant, entrants, seating, *rest)

    monkeypatch.setattr(contest, "play", noting)
    return tables


@pytest.mark.parametrize(("players", "new_tables"), [(2, 3), (3, 3), (4, 1)])
def test_extending_plays_only_the_new_tables_and_equals_one_tournament(players, new_tables, played, tmp_path):
    field, how = ["random", "thrifty", "random", "scripted"], {"games": 31, "seed": 4, "players": players}
    whole = training.tournament("air-pirates", field, out=tmp_path / "whole", anchor="thrifty", **how)
    training.tournament("air-pirates", field[:3], out=tmp_path / "parts", anchor="Thrifty", **how)
    played.clear()
    assert training.tournament("air-pirates", ["Random", "scripted"], out=tmp_path / "parts", extend=True) == whole
    assert ["scripted" in table for table in played] == [True] * new_tables
    assert (tmp_path / "parts/games.csv").read_text() == (tmp_path / "whole/games.csv").read_text()


def test_a_changed_file_is_a_new_entrant_from_any_folder(played, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    shutil.copy(WEIGHTS / "air-pirates-gunner.safetensors", "mine.safetensors")
    training.tournament("air-pirates", ["mine.safetensors", "random", "thrifty"], games=10, out="league", extend=True)
    shutil.copy(WEIGHTS / "air-pirates-bluffer.safetensors", "mine.safetensors")
    monkeypatch.chdir("league")
    played.clear()
    with pytest.warns(UserWarning, match="mine.safetensors has changed"):
        result = training.tournament("air-pirates", [], out=".", extend=True)
    assert (played, result.total_games) == ([{"mine.safetensors", "random"}, {"mine.safetensors", "thrifty"}], 30)


def test_stored_code_runs_only_if_it_is_named_or_trusted(played, tmp_path):
    (tmp_path / "bot.py").write_text("def bot(view, legal):\n    return 1 / 0")
    bot, out = f"{tmp_path}/bot.py:bot", tmp_path / "out"
    training.tournament("air-pirates", [bot, "random"], games=4, out=out)
    assert "--trust" in refusal("tournament", "air-pirates", "thrifty", "--out", out, "--extend")
    played.clear()
    assert "ZeroDivisionError" in training.tournament("air-pirates", [bot], out=out, extend=True).results[0].error
    assert played == []
    assert clockwork("tournament", "air-pirates", "thrifty", "--out", out, "--extend", "--trust").exit_code == 0


def test_what_cannot_be_extended_is_refused_and_kept(tmp_path):
    def first(view, legal):
        return legal[0]

    training.tournament("air-pirates", [first, "random"], games=4, out=tmp_path)
    before = (tmp_path / "tournament.json").read_text()
    for game, field, how, message in [
        ("air-pirates", ["thrifty"], {}, "first entered this tournament as a Python object"),
        ("air-pirates", [first], {"games": 5}, "games 4, not 5"),
        ("air-pirates", [first], {"players": 3}, "options"),
        (KUHN_POKER, [first], {}, "game air-pirates, not kuhn-poker"),
        ("air-pirates", [first], {"out": None}, "Name that with --out"),
    ]:
        with pytest.raises(InputError, match=message):
            training.tournament(game, field, **{"out": tmp_path, "extend": True} | how)
    (tmp_path / "games.npz").write_bytes((tmp_path / "games.npz").read_bytes()[:-40])
    assert "is damaged" in refusal("tournament", "air-pirates", "thrifty", "--out", tmp_path, "--extend")
    assert (tmp_path / "tournament.json").read_text() == before
    with pytest.warns(UserWarning, match="was replaced"):
        training.tournament("air-pirates", ["thrifty", "random"], games=4, out=tmp_path)


def test_a_stored_tournament_is_extended_with_or_without_its_games(played, tmp_path):
    shutil.copytree(ROOT / "tests/stored/format-1/tournament", tmp_path, dirs_exist_ok=True)
    extended = training.tournament("air-pirates", ["hoarder"], out=tmp_path, extend=True)
    assert len(played) == 2
    (tmp_path / "games.npz").unlink()
    with pytest.warns(UserWarning, match="played again"):
        assert training.tournament("air-pirates", [], out=tmp_path, extend=True) == extended


def test_an_anchor_joins_and_moves_every_rating_alike():
    free = training.tournament("air-pirates", ["random", "spender", "thrifty"], games=40).results
    data = json.loads(
        clockwork(
            *["tournament", "air-pirates", "random", "spender", "--anchor", "thrifty", "--games", "40", "--json"]
        ).stdout
    )
    assert (data["anchor"], data["results"][2]["rating"], data["results"][2]["rating_ci95"]) == (
        "thrifty",
        1500,
        [1500] * 2,
    )
    assert data["results"][0]["rating"] == pytest.approx(1500 + free[0].rating - free[2].rating)


def test_checkpoints_get_a_plot_by_steps(tmp_path):
    files = [training.Run(tmp_path).checkpoint_agent(steps) for steps in (1000, 2000)]
    files[0].parent.mkdir()
    for file in files:
        shutil.copy(WEIGHTS / "air-pirates-gunner.safetensors", file)
    assert "Checkpoints" in training.tournament("air-pirates", files, games=2).plots()
    assert "Checkpoints" not in training.tournament("air-pirates", [files[0], "random"], games=2).plots()
