import json
import shutil
import warnings
import zipfile
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import pytest

from clockwork_rl import training
from clockwork_rl.agents.loading import WEIGHTS
from clockwork_rl.envs import InputError
from clockwork_rl.evaluation.tournaments import entries, runner
from helpers import KUHN_POKER, ROOT, clockwork, refusal

STORED = ROOT / "tests/stored"
GUNNER, BLUFFER = (WEIGHTS / f"air-pirates-{name}.safetensors" for name in ("gunner", "bluffer"))


@pytest.fixture(autouse=True)
def here(tmp_path, monkeypatch):
    """Pictures take most of a small tournament's time, and other tests draw them."""
    monkeypatch.chdir(tmp_path)
    monkeypatch.setattr("clockwork_rl.evaluation.tournaments.plots.png", lambda _: b"")


def start(*agents, **how):
    return training.tournament("air-pirates", agents, games=4, out="league", **how)


def extend(*agents, out="league", **how):
    return training.tournament("air-pirates", agents, out=out, extend=True, **how)


def names(result):
    return [one.agent for one in result.results]


def contents(folder):
    return {path.name: path.read_bytes() for path in folder.iterdir()}


@pytest.fixture
def played(monkeypatch):
    """The agents of each table that is really played."""
    tables, play = [], runner.play

    def noting(variant, entrants, seating, *rest, **how):
        tables.append({entrants[index].label for index in seating.ravel()})
        return play(variant, entrants, seating, *rest, **how)

    monkeypatch.setattr(runner, "play", noting)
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


def test_an_agent_file_is_known_by_its_content_and_outlives_its_path(played):
    shutil.copy(GUNNER, "mine.safetensors")
    start("mine.safetensors", "random")
    Path("mine.safetensors").rename("moved.safetensors")
    played.clear()
    with pytest.warns(UserWarning, match="moved.safetensors has entered already, as mine.safetensors"):
        assert (names(extend("moved.safetensors")), played) == (["mine.safetensors", "random"], [])
    Path("moved.safetensors").unlink()
    shutil.copy(BLUFFER, "mine.safetensors")
    result = extend("mine.safetensors")
    assert played == [{"mine.safetensors", "mine.safetensors #2"}, {"random", "mine.safetensors #2"}]
    whole = training.tournament("air-pirates", [GUNNER, "random", BLUFFER], games=4)
    assert [one.figures for one in result.results] == [one.figures for one in whole.results]
    assert extend("mine.safetensors") == result


def test_edited_code_joins_beside_its_copy_which_needs_trust():
    Path("bot.py").write_text("from brain_a import pick\ndef f(view, legal):\n    return pick(legal)")
    Path("brain_a.py").write_text("def pick(legal):\n    return legal[0]")
    start("bot.py:f", "random")
    Path("bot.py").write_text("def f(view, legal):\n    return 'no'")
    Path("brain_a.py").unlink()
    with pytest.raises(InputError, match="--trust"):
        extend("bot.py:f")
    result = extend("bot.py:f", trust=True)
    assert {one.agent: one.forfeits > 0 for one in result.results} == {"bot.py:f": 0, "random": 0, "bot.py:f #2": 1}


def test_a_data_file_is_part_of_an_entrant_and_a_log_is_not():
    Path("bot.py").write_text(
        "from pathlib import Path\ndef f(view, legal):\n    with open('log', 'a') as log:\n        log.write('.')\n"
        "    return legal[int(Path('choice').read_text())]"
    )
    Path("choice").write_text("0")
    Path("log").touch()
    start("bot.py:f", "random")
    assert names(extend("bot.py:f")) == ["bot.py:f", "random"]
    Path("choice").write_text("-1")
    with pytest.raises(InputError, match=r"give it again as it was, or remove .* with --drop bot\.py:f"):
        extend("bot.py:f", trust=True)
    assert names(extend("bot.py:f", drop="bot.py:f")) == ["random", "bot.py:f"]


def bot_class():
    class Bot:
        def __init__(self, choice):
            self.choice, self.calls = choice, 0

        def __call__(self, view, legal):
            self.calls += 1
            return legal[self.choice]

    return Bot


def test_objects_of_one_class_are_given_again_in_any_order(played):
    start(used := bot_class()(0), bot_class()(-1))
    played.clear()
    assert names(extend(bot_class()(-1), used, "random")) == ["Bot", "Bot #2", "random"]
    assert played == [{"Bot", "random"}, {"Bot #2", "random"}]


def test_dropping_plays_nothing_and_can_be_repeated(played):
    start("thrifty", lambda view, legal: legal[0], "gunner", "random", anchor="thrifty")
    played.clear()
    command = ["tournament", "air-pirates", "--out", "league", "--json", "--drop"]
    assert "Did you mean 'thrifty'?" in refusal(*command, "thrfty")
    first, again = (json.loads(clockwork(*command, "thrifty").stdout) for _ in range(2))
    assert (first, played) == (again, [])
    whole = training.tournament("air-pirates", [lambda view, legal: legal[0], "gunner", "random"], games=4)
    assert first == json.loads(json.dumps(whole.to_dict()))


def test_only_a_repeat_replaces_a_tournament(played, monkeypatch):
    for folder, choice in ("one", 0), ("two", -1):
        Path(folder).mkdir()
        Path(folder, "mine.py").write_text(f"def f(view, legal):\n    return legal[{choice}]")
    league = Path("league").absolute()
    command = ["tournament", "air-pirates", "mine.py:f", "random", "--games=2", "--out", league]

    def is_refused(*arguments):
        before, tables = contents(league), len(played)
        assert "--overwrite" in refusal(*arguments, "--record=records")
        return (contents(league), len(played), Path("records").exists()) == (before, tables, False)

    monkeypatch.chdir("one")
    assert [clockwork(*command).exit_code for _ in range(2)] == [0, 0]
    assert is_refused(*command, "--seed=1")
    monkeypatch.chdir("../two")
    assert is_refused(*command)
    assert names(extend("mine.py:f", out=league, trust=True)) == ["mine.py:f", "random", "mine.py:f #2"]
    monkeypatch.chdir("../one")
    assert is_refused(*command)
    assert clockwork(*command, "--overwrite").exit_code == 0


def test_an_overlapping_extension_is_refused():
    def overlap(_done, _total):
        with ThreadPoolExecutor() as pool:
            assert "Another process" in str(pool.submit(extend, "spender").exception())

    start("random", "thrifty")
    assert names(extend("hoarder", on_progress=overlap)) == ["random", "thrifty", "hoarder"]


def test_a_mistyped_folder_starts_no_tournament():
    assert "holds no tournament" in refusal("tournament", "air-pirates", "random", "thrifty", "--out=x", "--extend")
    assert not Path("x").exists()


@pytest.mark.parametrize("code", ["x.py:f", "search:guide=x.py:f"])
@pytest.mark.parametrize("place", ["anchor", "label", "roster"])
def test_a_received_folder_runs_no_code(place, code):
    Path("x.py").write_text("open('RAN', 'w').close()\ndef f(view, legal):\n    return legal[0]")
    report, archive = (
        shutil.copytree(STORED / "format-1/tournament", Path("league")) / "tournament.json",
        Path("league/games.npz"),
    )
    if place == "anchor":
        report.write_text(json.dumps(json.loads(report.read_text()) | {"anchor": code}))
    elif place == "label":
        report.write_text(report.read_text().replace("thrifty", code))
        archive.unlink()
    else:
        with zipfile.ZipFile(archive) as file:
            roster = file.read("roster.json").decode().replace('"source": "thrifty"', f'"source": "{code}"')
        with zipfile.ZipFile(archive, "w") as file:
            file.writestr("roster.json", roster)
    with warnings.catch_warnings(action="ignore"), pytest.raises(InputError, match="--trust"):
        extend("spender")
    assert not Path("RAN").exists()


def test_a_changed_game_is_played_again_only_if_asked(played, monkeypatch):
    source = Path(KUHN_POKER.rpartition(":")[0])
    training.tournament(KUHN_POKER, ["random", "random"], games=4, out="league")
    # In place of an edit, which would compile the game again.
    monkeypatch.setattr(
        entries, "_files_behind", lambda name, game: ({"g.py": GUNNER} if source.name in name else {}, {})
    )
    with pytest.raises(InputError, match="game's file has changed"):
        training.tournament(KUHN_POKER, [], out="league", extend=True)
    training.tournament(KUHN_POKER, [], out="league", extend=True, overwrite=True)
    assert len(played) == 2


def test_an_entrant_outside_its_training_is_named_and_stays_so():
    Path("mine.toml").write_text((STORED / "format-1/air-pirates.toml").read_text().replace("stocks = 2", "stocks = 1"))
    with warnings.catch_warnings(action="ignore"):
        result = start("gunner", "random", components="mine.toml")
    assert [one.unfamiliar for one in result.results] == [["components"], []]
    assert "gunner was not trained with" in str(result)
    assert extend(components="mine.toml") == result


@pytest.mark.parametrize("version", [1, 2])
def test_stored_entrants_of_every_kind_keep_their_games(version, played):
    shutil.copytree(STORED / f"format-{version}/tournament-of-files", Path(), dirs_exist_ok=True)
    given = ["bot.py:f", "small.safetensors"] if version == 1 else []
    result = extend(*given, "pretrained-2", "hoarder", trust=True)
    assert names(result) == ["bot.py:f", "small.safetensors", "pretrained", "hoarder"]
    assert ["hoarder" in table for table in played] == [True] * 3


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
        ("air-pirates", ["thrifty"], {}, "first cannot play. It entered as a Python object"),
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
    assert training.tournament("air-pirates", ["thrifty", "random"], games=4, out=tmp_path, overwrite=True).games == 4


def test_a_stored_tournament_is_extended_with_or_without_its_games(played, tmp_path):
    shutil.copytree(ROOT / "tests/stored/format-1/tournament", tmp_path, dirs_exist_ok=True)
    extended = training.tournament("air-pirates", ["hoarder"], out=tmp_path, extend=True)
    assert len(played) == 2
    (tmp_path / "games.npz").unlink()
    with pytest.warns(UserWarning, match="played again"):
        assert training.tournament("air-pirates", [], out=tmp_path, extend=True) == extended


def test_a_folder_without_its_games_keeps_results_that_cannot_be_repeated():
    shutil.copy(GUNNER, "mine.safetensors")
    training.tournament("air-pirates", ["mine.safetensors", "scripted"], games=100, out="league")
    Path("league/games.npz").unlink()
    before = contents(Path("league"))
    shutil.copy(STORED / "format-1/stopped-run/best.safetensors", "mine.safetensors")
    with pytest.warns(UserWarning, match="played again"), pytest.raises(InputError, match="no longer scores"):
        extend("random")
    assert contents(Path("league")) == before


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


def test_a_network_is_the_same_entrant_with_its_usual_suffix(tmp_path):
    training.tournament("air-pirates", ["pretrained:sampled", "thrifty"], games=2, out=tmp_path / "t")
    result = training.tournament("air-pirates", ["pretrained", "pretrained:greedy"], out=tmp_path / "t", extend=True)
    assert [one.agent for one in result.results] == ["pretrained:sampled", "thrifty", "pretrained:greedy"]
