import collections
import csv
import json
from dataclasses import replace

import numpy as np
import pytest

from clockwork_rl import training
from clockwork_rl.evaluation.tournaments.ratings import find_cycles, fit_ratings, nash_mixture
from clockwork_rl.evaluation.tournaments.schedule import Schedule
from helpers import KUHN_POKER, clockwork, refusal


def rows_of(path):
    return list(csv.DictReader(path.read_text().splitlines()))


def test_ratings_recover_the_strengths_behind_the_results():
    true = np.array([1700, 1500, 1300])
    ahead = 1e6 * (1 - np.eye(3)) / (1 + 10 ** ((true[None] - true[:, None]) / 400))
    assert fit_ratings(ahead) == pytest.approx(true, abs=0.01)


def test_an_agent_that_always_wins_or_loses_has_a_finite_rating():
    first, second, third = fit_ratings(np.triu(np.full((3, 3), 1e9), 1))
    assert 10_000 > first > second > third > -10_000


def test_a_lopsided_circle_is_found_and_has_its_nash_mixture():
    scores = 0.5 + np.array([[0, 0.1, -0.2, 0.3], [-0.1, 0, 0.3, 0.3], [0.2, -0.3, 0, 0.3], [-0.3, -0.3, -0.3, 0]])
    assert find_cycles(scores > 0.5) == [(0, 1, 2)]
    assert nash_mixture(scores - 0.5) == pytest.approx([3 / 6, 2 / 6, 1 / 6, 0], abs=1e-5)
    twins = np.ix_([0, 0, 1, 2, 3], [0, 0, 1, 2, 3])
    assert nash_mixture(scores[twins] - 0.5) == pytest.approx([1 / 4, 1 / 4, 2 / 6, 1 / 6, 0], abs=1e-5)


@pytest.mark.parametrize("agents", [3, 10, 64])
def test_nobody_beats_the_nash_mixture(agents):
    for seed in range(5):
        leads = np.triu(np.random.default_rng(seed).normal(0, 0.1, (agents, agents)), 1)
        assert (nash_mixture(leads - leads.T) @ (leads - leads.T)).min() > -1e-4


@pytest.mark.parametrize("twin", ["thrifty", "gunner"])
def test_entrants_that_the_games_cannot_tell_apart_share_the_mixture(twin):
    result = training.tournament("air-pirates", [twin, twin, "random"], games=100)
    assert f"Nash mixture: {twin} 50%, {twin} #2 50%." in str(result)


def test_a_game_with_stakes_is_ranked_by_mean_return():
    def bold(view, legal):
        return legal[-1]

    def sound(view, legal):
        folds = ["jack"] if len(view["moves"]) == 1 else ["jack", "queen"]
        return legal[0] if view["card"].lower() in folds else legal[-1]

    result = training.tournament(KUHN_POKER, [bold, sound], games=1000)
    first, second = result.ranking
    assert (first.agent, first.rating < second.rating, result.nash) == ("sound", True, {"bold": 0, "sound": 1})
    assert result.returns()[0, 1] == pytest.approx(first.mean_return)
    assert result.summarise().tables[0][1][1] == "Mean return"


def test_draws_are_shown_where_there_are_any():
    result = training.tournament("air-pirates", ["thrifty", "random"], games=4)
    drawn = replace(result, results=[replace(one, wins=1, draws=2, losses=1) for one in result.results])
    assert ("Draws" in str(result), "Draws" in str(drawn)) == (False, True)


@pytest.mark.parametrize(("agents", "seats"), [(2, 2), (5, 2), (2, 3), (2, 4), (3, 4), (5, 3), (12, 6)])
def test_every_agent_takes_every_seat_equally_on_each_deal(agents, seats):
    seatings, _, numbers, _ = zip(*Schedule(agents, seats).lineups(3 * seats, seed=0), strict=True)
    for number in range(3):
        deal = np.concatenate(seatings)[np.concatenate(numbers) == number]
        counts = [np.bincount(deal[:, seat], minlength=agents) for seat in range(seats)]
        assert len(np.unique(counts)) == 1


def test_results_agree_with_the_games_and_all_tables_share_the_deals(tmp_path):
    result = training.tournament("air-pirates", ["hoarder", "thrifty", "random"], games=101, seed=1, out=tmp_path)
    games = rows_of(tmp_path / "games.csv")
    assert len(games) == result.total_games == 303
    assert sorted(collections.Counter(game["deal"] for game in games).values()) == [3] + [6] * 50
    for standing in result.results:
        returns = [float(game[f"return_{s}"]) for game in games for s in (0, 1) if game[f"agent_{s}"] == standing.agent]
        assert (standing.wins, standing.losses, len(returns)) == (returns.count(1), returns.count(-1), 202)
        assert standing.ci95[0] < standing.win_rate < standing.ci95[1]
        assert standing.rating_ci95[0] < standing.rating < standing.rating_ci95[1]
    assert [standing.agent for standing in result.ranking] == ["thrifty", "hoarder", "random"]
    assert result.nash == pytest.approx({"hoarder": 0, "thrifty": 1, "random": 0})
    assert result.seats[0].win_rate == np.mean([game["return_0"] == "1.0" for game in games])
    assert result.results[0].figures["hid_high"] > result.results[0].figures["hid_low"] == 0
    assert result == training.tournament("air-pirates", ["hoarder", "thrifty", "random"], games=101, seed=1)


def test_the_bootstrap_respects_shared_deals():
    """Twins do equally well on every deal, so no resample of whole deals can tell them apart."""
    first, second, _ = training.tournament("air-pirates", ["thrifty", "thrifty", "spender"], games=200).results
    assert (first.agent, second.agent, first.wins) == ("thrifty", "thrifty #2", second.wins)
    assert (first.ci95, first.rating_ci95) == (second.ci95, pytest.approx(second.rating_ci95, abs=2))


def test_a_perfect_record_is_not_taken_for_certainty():
    winner, _ = training.tournament("air-pirates", ["thrifty", lambda view, legal: "no"], games=20).results
    assert winner.ci95[0] < 0.9
    assert winner.rating_ci95[1] - winner.rating_ci95[0] > 300


def test_an_opponent_that_forfeits_is_named(tmp_path):
    (tmp_path / "m.py").write_text("def bad(view, legal):\n    return 0")
    result = clockwork("evaluate", "air-pirates", "random", "--against", f"{tmp_path}/m.py:bad", "--games", 5)
    assert "m.py:bad forfeited 10 games: it named illegal actions" in result.stderr


def test_bots_in_two_folders_keep_their_own_helpers(tmp_path):
    for folder, choice in (("v1", "legal[0]"), ("v2", "'no'")):
        (tmp_path / folder).mkdir()
        (tmp_path / folder / "brain.py").write_text(f"def pick(view, legal):\n    return {choice}")
        (tmp_path / folder / "bot.py").write_text("from brain import pick")
    result = training.tournament(
        "air-pirates", [f"{tmp_path}/{folder}/bot.py:pick" for folder in ("v1", "v2")], games=4
    )
    assert [standing.forfeits for standing in result.results] == [0, 4]


@pytest.mark.parametrize("players", [3, 4])
def test_larger_tables_rank_by_finishing_order(players):
    result = training.tournament("air-pirates", ["random", "thrifty"], games=120, players=players)
    assert (result.ranking[0].agent, result.nash, len(result.seats)) == ("thrifty", None, players)
    assert sum(seat.win_rate for seat in result.seats) == pytest.approx(1)


def test_a_faulty_entrant_is_named_as_text_and_the_rest_play_on(tmp_path):
    def broken(view, legal):
        raise RuntimeError("<img src=x>")

    def cheat(view, legal):
        return "attack-3"

    broken.__name__, cheat.__name__ = "<script>", "=1+$x^$"
    result = training.tournament("air-pirates", [broken, cheat, "hoarder", "random"], games=10, out=tmp_path)
    assert [standing.forfeits for standing in result.results] == [25, 25, 0, 0]
    page = (tmp_path / "report.html").read_text()
    assert "&lt;script&gt; forfeited 25 games: it raised RuntimeError: &lt;img src=x&gt;" in page
    assert ("<script" in page, "http://" in page, page.count('src="data:image/png')) == (False, False, 2)
    assert "'=1+$x^$" in [row["agent"] for row in rows_of(tmp_path / "standings.csv")]


def test_the_command_prints_tables_or_json():
    arguments = ["tournament", "Air_Pirates", "spender", "random", "--games", 20]
    assert all(text in clockwork(*arguments).stdout for text in ("Rating", "player_1", "Hid the high die", "Nash"))
    data = json.loads(clockwork(*arguments, "--json").stdout)
    assert (data["game"], data["games"], data["results"][0]["agent"]) == ("air-pirates", 20, "spender")


def test_evaluate_against_rotates_the_seat(tmp_path):
    arguments = ["evaluate", "air-pirates", "thrifty", "--against", "random", "-o", "players=3", "--games", 90]
    data = json.loads(clockwork(*arguments, "--json", "--out", tmp_path).stdout)
    assert (data["against"], data["results"][0]["win_rate"] > 0.7) == ("random", True)
    assert collections.Counter(row["seat"] for row in rows_of(tmp_path / "games.csv")) == {"0": 30, "1": 30, "2": 30}


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        ("tournament cabal random scripted", "solo game"),
        ("tournament air-pirates random", "from 2 to 64 agents"),
        ("tournament air-pirates random gunner -o players=3", "is for 2 players, not 3"),
        ("tournament air-pirates random random -o players=5", "less than or equal to 4"),
        ("evaluate cabal random --against random", "solo game"),
        ("exploit cabal random", "solo game"),
        ("exploit air-pirates thrfty", "Did you mean 'thrifty'?"),
        ("exploit air-pirates thrifty --recipe cabal", "is for cabal"),
        ("train air-pirates --set league.opponents=['thrfty']", "Did you mean 'thrifty'?"),
    ],
)
def test_mistakes_are_refused_before_play(arguments, message, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    assert message in refusal(*arguments.split())
    assert not list(tmp_path.iterdir())
