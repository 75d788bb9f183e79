import csv
import json

import numpy as np
import pytest

from clockwork_rl import training
from helpers import clockwork, refusal

AGENTS = """
import numpy as np

def first(view, legal):
    print("thinking")
    return legal[0].upper()

def cheat(view, legal):
    return "win"

def moody(view, legal):
    return legal[1 // (view["roll"] % 2) - 1]

class Batched:
    def act(self, observations, masks, rng):
        return masks.argmax(axis=1)

number = 3
"""


@pytest.fixture
def mine(tmp_path):
    (tmp_path / "mine.py").write_text(AGENTS)
    return tmp_path / "mine.py"


def test_results_agree_with_the_rows_and_deals_are_shared(tmp_path):
    evaluation = training.evaluate("cabal", ["random", "scripted"], games=5000, seed=3, out=tmp_path)
    rows = list(csv.DictReader((tmp_path / "games.csv").read_text().splitlines()))
    random, scripted = ([row for row in rows if row["agent"] == name] for name in ("random", "scripted"))
    assert [row["deal"] for row in random] == [row["deal"] for row in scripted]
    assert len({row["deal"] for row in random}) == 5000
    worse, better = evaluation.results
    assert better.wins == sum(row["result"] == "win" for row in scripted)
    assert better.figures["hours_left"] == pytest.approx(np.mean([float(row["hours_left"]) for row in scripted]))
    assert better.figures["lost_on_time"] + better.figures["lost_on_health"] == pytest.approx(1 - better.win_rate)
    assert (better.difference, worse.difference.baseline) == (None, "scripted")
    assert worse.difference.mean == pytest.approx(worse.win_rate - better.win_rate)
    assert training.Run(tmp_path).evaluation == evaluation


def test_a_result_does_not_depend_on_the_other_agents():
    alone, second = (training.evaluate("cabal", names, games=200) for names in ("random", ["scripted", "random"]))
    assert alone.results[0] == second.results[1]


def test_json_is_all_that_reaches_stdout(mine):
    names = [f"{mine}:first", f"{mine}:Batched", "Scripted"]
    data = json.loads(clockwork("evaluate", "CABAL", *names, "--games", "1e1", "-o", "hours=20", "--json").stdout)
    assert (data["game"], data["seed"], data["games"], data["options"]) == ("cabal", 0, 10, {"hours": 20})
    assert [result["agent"] for result in data["results"]] == names
    assert [result["agent"] for result in data["baselines"]] == ["random"]
    assert data["results"][0]["figures"] == data["results"][1]["figures"]
    assert {"win_rate", "ci95", "wins", "draws", "losses", "forfeits", "truncated", "mean_return"} < set(
        data["results"][0]
    )


def test_a_faulty_agent_forfeits_only_the_games_it_fails_in(mine):
    result = clockwork("evaluate", "cabal", f"{mine}:cheat", f"{mine}:moody", "--games", 40, "--json")
    cheat, moody = json.loads(result.stdout)["results"]
    assert (cheat["forfeits"], cheat["losses"]) == (40, 40)
    assert 10 < moody["forfeits"] < 30
    assert "ZeroDivisionError" in result.stderr
    assert "mine.py, line 12" in result.stderr


def test_a_function_named_like_a_baseline_does_not_replace_it():
    def scripted(view, legal):
        return legal[0]

    assert training.evaluate("cabal", scripted, games=20).results[0].difference.mean < -0.5


def test_names_stay_text(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    (tmp_path / "=[red]a.py").write_text(AGENTS)
    result = clockwork("evaluate", "cabal", "=[red]a.py:Batched", "--games", 1, "--out", "out")
    assert "=[red]a.py:Batched" in result.stdout
    assert ",'=[red]a.py:Batched," in (tmp_path / "out/games.csv").read_text()


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        ("cabl random", "Unknown game 'cabl'. Did you mean 'cabal'?"),
        ("cabal scriptd", "Did you mean 'scripted'?"),
        ("cabal random --games 0", "number of games must be a whole number from 1"),
        ("cabal random --seed -1", "seed must be a whole number from 0"),
        ("cabal random -o seed=1", "Unknown cabal option 'seed'"),
        ("cabal random -o hours=1000", "less than or equal to 999"),
        ("cabal random -o components=none.toml", "does not exist"),
        ("cabal random --out {mine}/out", "cannot write"),
        ("cabal none.safetensors", "does not exist"),
        ("cabal ~nobody-here/x", "does not exist"),
        ("cabal model.zip", "--trust"),
        ("cabal {mine}", "mine.py:name"),
        ("cabal {mine}:frist", "Did you mean 'first'?"),
        ("cabal {mine}:number", "is not an agent"),
        ("cabal {mine.parent}", "has no best.safetensors"),
    ],
)
def test_mistakes_get_one_message(mine, arguments, message):
    assert message in refusal("evaluate", *arguments.format(mine=mine).split())


def test_a_file_that_fails_to_load_is_named_with_its_line(mine):
    mine.write_text("\nimport no_such_module")
    assert "'no_such_module' (mine.py, line 2)" in refusal("evaluate", "cabal", f"{mine}:first")


def test_games_lists_ids_options_and_agents():
    listing = clockwork("games").stdout
    assert all(text in listing for text in ("clockwork_rl/Cabal-v0", "hours=60", "scripted"))


def test_any_agent_can_be_the_baseline():
    thrifty, spender = training.evaluate("air-pirates", "thrifty", baseline="spender", games=50).results
    assert (spender.agent, spender.difference, thrifty.difference.baseline) == ("spender", None, "spender")
    assert thrifty.difference.mean == pytest.approx(thrifty.win_rate - spender.win_rate)
