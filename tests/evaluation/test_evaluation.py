import csv
import dataclasses
import json
import shutil

import numpy as np
import pytest

from clockwork_rl import agents, training
from clockwork_rl.envs import InputError, find_game
from clockwork_rl.evaluation.matches.scores import Score
from helpers import KUHN_POKER, ROOT, clockwork, refusal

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


def test_what_an_agent_or_opponent_never_met_is_in_the_table_and_the_json(tmp_path):
    mine = tmp_path / "mine.toml"
    mine.write_text(find_game("cabal").default_components.read_text().replace("copies = 3", "copies = 4"))
    flags = "--games=2", "-ohours=50", f"-ocomponents={mine}", "--out", tmp_path / "out"
    printed = clockwork("evaluate", "cabal", "pretrained", *flags).stdout
    assert "pretrained was not trained with hours=50 or these components" in printed
    stored = json.loads((tmp_path / "out/evaluation.json").read_text())
    assert [one["unfamiliar"] for one in stored["results"] + stored["baselines"]] == [
        ["hours=50", "components"],
        [],
        [],
    ]
    with pytest.warns(agents.UnfamiliarWarning):
        table = training.evaluate("clockworks-table", "random", against="pretrained-1", games=2, ruleset="module")
    assert table.against_unfamiliar == {"pretrained-1": ["ruleset=module"]}
    noted = training.Evaluation.from_dict(dataclasses.replace(table, notes=["It had help."]).to_dict())
    assert str(noted).endswith("ruleset=module, and may play badly here.\nIt had help.")


def test_an_opponents_forfeits_stand_under_the_tables():
    evaluation = training.evaluate("air-pirates", "random", against=lambda view, legal: "win", games=2)
    assert "<lambda> forfeited 4 games" in str(evaluation)


def test_with_stakes_the_mean_return_leads(tmp_path):
    def timid(view, legal):
        return legal[0]

    evaluation = training.evaluate(KUHN_POKER, [timid, "random"], games=4000, out=tmp_path)
    rows = list(csv.DictReader((tmp_path / "games.csv").read_text().splitlines()))
    gaps = np.subtract(
        *([float(row["return"]) for row in rows if row["agent"] == name] for name in ("timid", "random"))
    )
    result, baseline = evaluation.results
    assert (evaluation.measure, result.return_difference.mean) == ("mean_return", pytest.approx(gaps.mean()))
    margin = 1.96 * gaps.std() / 4000**0.5
    assert result.return_difference.ci95 == pytest.approx((gaps.mean() - margin, gaps.mean() + margin), abs=0.005)
    assert result.difference.mean == pytest.approx(result.win_rate - baseline.win_rate)
    assert evaluation.summarise().tables[0].header[1:4] == ["Mean return", "95% interval", "Return over random"]
    assert (list(evaluation.plots()), "Points over" in str(evaluation)) == (["Returns"], False)
    assert training.Run(tmp_path).evaluation == evaluation

    older = evaluation.to_dict()
    del older["measure"], older["results"][0]["return_difference"]
    assert training.Evaluation.from_dict(older).summarise().tables[0].rows[0][3] == f"{gaps.mean():+.4f}"


def test_with_stakes_the_better_baseline_is_the_one_that_earns_more(monkeypatch):
    def always_pass(variant):
        return agents.FunctionAgent(lambda view, legal: legal[0])

    def results_with(self, real=Score.result):
        result = real(self)  # as if `scripted` won most often, and the least money
        return (
            dataclasses.replace(result, wins=99, win_rate=0.99, mean_return=-2)
            if result.agent == "scripted"
            else result
        )

    monkeypatch.setitem(agents.built_in_agents(game := find_game(KUHN_POKER)), "scripted", always_pass)
    monkeypatch.setattr(Score, "result", results_with)
    [result] = training.evaluate(game, "scripted", games=100).results
    assert result.difference.baseline == result.return_difference.baseline == "random"


def test_draws_are_shown_where_there_are_any():
    evaluation = training.evaluate("cabal", "random", games=4)
    assert "Draws" not in str(evaluation)
    drawn = dataclasses.replace(evaluation.results[0], wins=0, draws=1, losses=3)
    table = dataclasses.replace(evaluation, results=[drawn]).summarise().tables[0]
    assert [row[table.header.index("Draws")] for row in table.rows] == ["25.0%", "0.0%"]


@pytest.mark.parametrize(
    ("other", "term"),
    [
        ("cabal random --games 2", "game"),
        ("air-pirates thrifty --games 2", "agents"),
        ("air-pirates random --games 3", "games"),
        ("air-pirates random --games 2 --seed 1", "seed"),
        ("air-pirates random --games 2 -o players=3", "options"),
        ("air-pirates random --games 2 --against random", "against"),
        ("air-pirates random --games 2 --baseline random", "baseline"),
    ],
)
def test_other_results_are_replaced_only_when_asked(tmp_path, other, term):
    for _ in range(2):
        assert clockwork("evaluate", "air-pirates", "random", "--games", 2, "--out", tmp_path).exit_code == 0
    before = (tmp_path / "evaluation.json").read_text()
    assert f"it has {term} " in refusal("evaluate", *other.split(), "--out", tmp_path)
    assert (tmp_path / "evaluation.json").read_text() == before
    assert clockwork("evaluate", *other.split(), "--out", tmp_path, "--overwrite").exit_code == 0
    assert (tmp_path / "evaluation.json").read_text() != before


@pytest.mark.parametrize(
    ("name", "newest", "run"),
    [
        ("evaluation", 3, lambda agent, **how: training.evaluate("clockworks", agent, games=2, **how)),
        ("balance", 3, lambda agent, **how: training.balance("clockworks", agent=agent, games=2, **how)),
        ("personalities", 2, lambda agent, **how: training.benchmark_personalities(agent, games=2, **how)),
    ],
)
def test_results_of_an_earlier_pretrained_are_not_replaced(name, newest, run, tmp_path):
    assert run("pretrained-1").pretrained is None
    stored = run("pretrained", out=tmp_path).to_dict()
    assert stored["pretrained"] == run("pretrained", out=tmp_path).pretrained == f"pretrained-{newest}"
    del stored["pretrained"]  # as release 0.1.0 wrote it
    for earlier, said in (stored, "unstated"), (stored | {"pretrained": "pretrained-1"}, '"pretrained-1"'):
        (tmp_path / f"{name}.json").write_text(json.dumps(earlier))
        with pytest.raises(InputError, match=f'it has pretrained {said}, not "pretrained-{newest}"'):
            run("pretrained", out=tmp_path)


def test_the_command_behind_a_released_report_may_be_repeated(tmp_path):
    shutil.copy(ROOT / "tests/stored/format-1/evaluation.json", tmp_path)
    stored = training.Run(tmp_path).evaluation
    assert (stored.notes, stored.results[0].unfamiliar, "Points over" in str(stored)) == ([], [], True)

    def agent(view, legal):
        return legal[0]

    agent.name = stored.results[0].agent
    training.evaluate(stored.game, agent, against=stored.against, games=stored.games, seed=stored.seed, out=tmp_path)
    assert training.Run(tmp_path).evaluation.measure == "win_rate"
