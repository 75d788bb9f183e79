"""`clockwork personalities`, and the statistics behind it."""

import csv
import json
from collections import Counter
from itertools import combinations
from math import comb

import numpy as np
import pytest

from clockwork_rl import training
from clockwork_rl.envs import find_variant
from clockwork_rl.evaluation.matches.arena import Entrant, deal_chunks, play
from clockwork_rl.evaluation.personalities import plots
from clockwork_rl.evaluation.personalities.tallies import Ruleset, among_strangers
from clockwork_rl.evaluation.statistics.intervals import holm, two_rates_p_value, wilson_interval
from clockworks_scenarios import CHARACTERS, COLORS, PERSONALITIES, SYMBOLS
from helpers import clockwork, refusal

GAMES = 120
STANDING = {"games", "wins", "win_rate", "ci95", "mean_place", "place_ci95"}


@pytest.fixture(scope="module")
def report():
    return json.loads(clockwork("personalities", "random", "toxic", "--games", GAMES, "--seed", 1, "--json").stdout)


def test_json_has_a_row_for_each_character_and_personality(report):
    assert {row["character"]: row["personality"] for row in report["characters"]} == {
        who: name for name, cast in PERSONALITIES.items() for who in cast
    }
    assert set(report["characters"][0]) == {"character", "personality", "temper", *STANDING}
    assert set(report["personalities"][0]) == {"personality", *STANDING}
    assert {row["personality"] for row in report["personalities"]} == set(PERSONALITIES)
    assert {row["color"] for row in report["colors"]} == set(COLORS)


@pytest.mark.parametrize("table", ["characters", "personalities", "tempers", "colors"])
def test_every_standings_table_adds_up_to_the_same_games(report, table):
    def totals(rows):
        return np.sum([[row["games"], row["wins"], row["games"] * row["mean_place"]] for row in rows], axis=0)

    rows = report[table]
    assert totals(rows) == pytest.approx(totals(report["characters"]))
    assert totals(rows) / (len(CHARACTERS) * GAMES) == pytest.approx([1, 1 / 6, 3.5], rel=0.1)
    assert [row["win_rate"] for row in rows] == sorted((row["wins"] / row["games"] for row in rows), reverse=True)
    assert all(row["ci95"][0] <= row["win_rate"] <= row["ci95"][1] for row in rows)


def test_groups_pool_their_characters(report):
    assert {row["temper"]: row["games"] for row in report["tempers"]} == {"active": 18 * GAMES, "passive": 16 * GAMES}
    wins = {row["character"]: row["wins"] for row in report["characters"]}
    for row in report["personalities"]:
        assert row["wins"] == sum(wins[who] for who in PERSONALITIES[row["personality"]])


def test_each_family_of_comparisons_is_corrected_on_its_own(report):
    kinds = Counter(row["kind"] for row in report["comparisons"])
    assert kinds == {"character": comb(36, 2), "personality": comb(12, 2), "temper": 1, "color": comb(6, 2)}
    families = [[row for row in report["comparisons"] if row["kind"] == kind] for kind in kinds]
    for rows in [*families, report["company"], report["character_company"]]:
        assert [row["p_holm"] for row in rows] == holm([row["p_value"] for row in rows])
        assert all(row["real"] == (row["p_holm"] < 0.05) for row in rows)


def test_extra_agents_play_as_many_games_and_change_no_characters_result(report):
    assert {(row["agent"], row["games"], row["forfeits"]) for row in report["agents"]} == {
        ("random", GAMES, 0),
        ("toxic", GAMES, 0),
    }
    alone = training.benchmark_personalities(games=GAMES, seed=1)
    assert (alone.characters, alone.personalities) == (report["characters"], report["personalities"])
    pairs = [row for row in report["comparisons"] if row["kind"] == "personality"]
    assert [row | {"kind": "personality"} for row in alone.ranking_comparisons] == pairs
    assert "agent" not in str(alone)


def test_agents_are_ranked_with_the_personalities_on_their_own_games(report):
    rows = {row["name"]: row for row in report["ranking"]}
    assert set(rows) == {*PERSONALITIES, "agent:random", "agent:toxic"}
    assert [rows[name]["games"] for name in ("toxic", "agent:toxic", "paranoiac")] == [3 * GAMES, GAMES, GAMES]
    assert rows["agent:toxic"]["ci95"] == list(wilson_interval(rows["agent:toxic"]["wins"], GAMES))
    pairs = report["ranking_comparisons"]
    assert [(pair["better"], pair["worse"]) for pair in pairs] == list(combinations(rows, 2))
    for pair in pairs:
        better, worse = rows[pair["better"]], rows[pair["worse"]]
        assert pair["p_value"] == two_rates_p_value(better["wins"], better["games"], worse["wins"], worse["games"])
    assert [pair["p_holm"] for pair in pairs] == holm([pair["p_value"] for pair in pairs])


def test_the_headline_table_and_its_plot_show_agents(monkeypatch):
    def always_zero(_view, _legal):
        return "zero"

    report = training.benchmark_personalities([always_zero, "scripted"], games=24)
    summary = report.summarise()
    rows = summary.tables[0].rows
    assert rows[0][:2] + rows[0][-1:] == ["scripted (agent)", "24", "13 of the 13 below"]
    assert ["always_zero (agent)", "24"] in [row[:2] for row in rows]
    assert any("can predict the others" in finding for finding in summary.findings)
    monkeypatch.setattr(plots, "png", lambda figure: [tick.get_text() for tick in figure.axes[0].get_yticklabels()])
    assert report.plots()["Personality"][:14] == [row[0] for row in rows]


def test_the_text_has_every_table_even_after_one_game_and_reads_no_name_as_markup(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    (tmp_path / "[red]bot.py").write_text("def play(view, legal):\n    return legal[0]\n")
    text = clockwork("personalities", "[red]bot.py:play", "--games", 1).stdout
    titles = ["Personality", "Temper", "Colour", "J: paranoiac, active", "[red]bot.py:play", "At a table with", "Holm"]
    assert [title for title in titles if title not in text] == []


@pytest.mark.parametrize(("arguments", "word"), [(["--games", 0], "games"), (["toxik"], "'toxic'")])
def test_bad_arguments_are_named(arguments, word):
    assert word in refusal("personalities", *arguments)


def test_files_are_written_and_names_stay_text(tmp_path):
    def broken(_view, _legal):
        raise RuntimeError("no cards")

    broken.name = r"=1+1 $\nonsense{$ [/red]"
    report = training.benchmark_personalities([broken], games=12, out=tmp_path)
    tables = ["characters", "agents", "personalities", "tempers", "colors", "comparisons", "company"]
    assert {path.name for path in tmp_path.iterdir()} == {
        "personalities.json",
        "personalities.html",
        *(f"{table}.csv" for table in [*tables, "character-company", "ranking", "ranking-comparisons"]),
        *(f"{plot}.png" for plot in ("characters", "personalities", "company")),
    }
    assert json.loads((tmp_path / "personalities.json").read_text()) == report.to_dict()
    [row] = csv.DictReader((tmp_path / "agents.csv").read_text().splitlines())
    assert (row["agent"], row["forfeits"], row["wins"]) == (f"'{broken.name}", "12", "0")
    assert "no cards" in row["error"]
    assert {"ci95_low", "ci95_high"} <= set(row)
    *_, last = csv.DictReader((tmp_path / "ranking.csv").read_text().splitlines())
    assert (last["name"], last["kind"], last["games"], last["forfeits"]) == (
        f"agent:{broken.name}",
        "agent",
        "12",
        "12",
    )
    headline_table = (tmp_path / "personalities.html").read_text().partition("</table>")[0]
    assert f"<td>{broken.name} (agent)</td><td>12</td><td>0.0%</td>" in headline_table
    assert "<th>Forfeits</th>" in headline_table


@pytest.mark.parametrize("name", ["character:Q", "character:R", "seer"])
def test_the_one_call_fast_path_equals_ordinary_arena_play(name):
    variant = find_variant("clockworks-table")
    entrant, [chunk] = Entrant.of(name, variant), deal_chunks(300, 5, series=2)
    seats = chunk.numbers % 6
    seating = (np.arange(6) != seats[:, None]).astype(np.int64)
    outcomes = play(variant, [entrant, Entrant.of("characters", variant)], seating, chunk.deals, chunk.rng())
    by_color, with_character = np.zeros((6, 7)), np.zeros((36, 7))
    for slot, seat in enumerate(seats):
        view, place = outcomes.batch.view(slot, seat), outcomes.places[slot, seat]
        tally = [1, *(place == np.arange(1, 7))]
        by_color[COLORS.index(view["colors"][seat])] += tally
        for who in {who for other, who in enumerate(view["characters"]) if other != seat}:
            with_character[SYMBOLS.index(who)] += tally
    [tallies] = among_strangers([Ruleset(variant, [None, entrant])], 1, 300, 5)
    assert tallies.by_color.tolist() == by_color.tolist()
    assert tallies.with_character[:36].tolist() == with_character.tolist()


@pytest.mark.parametrize(
    ("p_values", "corrected"),
    [([0.01, 0.04, 0.03, 0.005], [0.03, 0.06, 0.06, 0.02]), ([0.6, 0.7], [1, 1]), ([0.2], [0.2]), ([], [])],
)
def test_holm(p_values, corrected):
    assert holm(p_values) == pytest.approx(corrected)


def test_two_rates_p_value():
    # Pooled, 60 and 40 of 100 are 0.5, so z = 0.2 / sqrt(0.25 * 2 / 100) = 2.828.
    assert two_rates_p_value(60, 100, 40, 100) == pytest.approx(0.004678, rel=1e-3)
    # Pooled, 10 of 100 and 70 of 300 are 0.2, so z = 0.1333 / sqrt(0.16 * 4 / 300) = 2.887.
    assert two_rates_p_value(10, 100, 70, 300) == pytest.approx(0.003892, rel=1e-3)
    assert two_rates_p_value(5, 10, 50, 100) == two_rates_p_value(0, 10, 0, 20) == 1
