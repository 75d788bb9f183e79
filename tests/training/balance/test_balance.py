import csv
import json

import numpy as np
import pytest

from clockwork_rl import agents, training
from clockwork_rl.envs import InputError, find_variant
from clockwork_rl.evaluation.statistics.intervals import block_mean, paired_p_value
from clockwork_rl.training.balance import adapting
from clockwork_rl.training.balance.plan import plan
from helpers import LEDUC_POKER, SHORT, clockwork, refusal


def test_each_variant_is_what_evaluate_finds_on_the_same_deals(tmp_path):
    (tmp_path / "calm.toml").write_text('extends = "default"\nevents.steam-burst.copies = 0')
    command = ["balance", "cabal", tmp_path / "calm.toml", "--vary", "Hours=45,60", "--games", 1500, "--seed", 3]
    report = json.loads(clockwork(*command, "--json", "--out", tmp_path / "out").stdout)
    default, calm, hurried, same = report["variants"]
    for variant, options in [(default, {}), (calm, {"components": tmp_path / "calm.toml"}), (hurried, {"hours": 45})]:
        found = training.evaluate("cabal", "scripted", baseline="random", games=1500, seed=3, **options).results[0]
        assert (variant["win_rate"], variant["ci95"]) == (found.win_rate, list(found.ci95))
        assert variant["skill"]["mean"] == pytest.approx(found.difference.mean)
        assert {name: one["mean"] for name, one in variant["figures"].items()} == pytest.approx(found.figures)
    assert calm["difference"]["mean"] == pytest.approx(calm["win_rate"] - default["win_rate"])
    assert calm["difference"]["ci95"][0] > 0 > hurried["difference"]["ci95"][1]
    assert same["difference"] == same["length"]["difference"] == {"mean": 0, "ci95": [0, 0]}
    assert "was not adapted" in report["warnings"][0]
    assert json.loads((tmp_path / "out/balance.json").read_text()) == report
    assert (tmp_path / "out/report.html").read_text().count("data:image/png") == 2
    rows = list(csv.DictReader((tmp_path / "out/variants.csv").read_text().splitlines()))
    assert (rows[0]["measure"], float(rows[0]["mean"])) == ("win_rate", default["win_rate"])


def test_a_study_under_other_rules_is_no_repeat(tmp_path):
    stored = training.balance("cabal", games=2, out=tmp_path).to_dict()
    (tmp_path / "balance.json").write_text(json.dumps(stored | {"revision": 7}))
    with pytest.raises(InputError, match="it has revision 7, not 0"):
        training.balance("cabal", games=2, out=tmp_path)
    del stored["revision"], stored["options"]["hours"]  # as in a file from before either existed
    (tmp_path / "balance.json").write_text(json.dumps(stored))
    assert training.balance("cabal", games=2, out=tmp_path).revision == 0


def test_more_comparisons_widen_each_interval():
    few, many = (
        training.balance("cabal", vary={"hours": hours}, games=600).variants[1] for hours in ([50], range(50, 58))
    )
    assert few["difference"]["mean"] == many["difference"]["mean"]
    assert np.ptp(many["difference"]["ci95"]) / np.ptp(few["difference"]["ci95"]) == pytest.approx(
        2.734 / 1.96, rel=0.02
    )


def test_a_paired_interval_covers_and_claims_no_certainty():
    rng, ones, covered = np.random.default_rng(0), np.ones(200), 0
    for luck in rng.random((400, 200)):
        _, (low, high) = block_mean(np.stack([luck < 0.6, ones]), np.stack([luck < 0.4, ones]), (0, 1))
        covered += low <= 0.2 <= high
    assert 0.92 < covered / 400 < 0.98
    assert block_mean(np.stack([ones, ones]), np.stack([ones, ones]), (0, 1))[1][1] == pytest.approx(
        3.69 / 200, rel=0.01
    )
    assert (paired_p_value(0, 0), paired_p_value(1, 9)) == (1, pytest.approx(22 / 1024))


@pytest.mark.parametrize("expected", [1, 3, 5, 8])
def test_the_interval_of_a_rare_figure_covers(expected):
    rng, sizes, rate = np.random.default_rng(0), np.full(100, 20), expected / 2000
    intervals = [
        block_mean(np.stack([totals, sizes]), None, (0, np.inf), is_rate=False)[1]
        for totals in rng.poisson(20 * rate, (300, 100))
    ]
    assert np.mean([0 <= low <= rate <= high for low, high in intervals]) >= 0.94


def test_a_figure_that_never_came_up_may_still_happen():
    [default] = training.balance("cabal", agent="random", games=100, hours=5).variants
    never = default["figures"]["lost_on_health"]
    assert (never["mean"], never["ci95"]) == (0, [0, pytest.approx(0.0369, rel=0.01)])


def test_a_game_with_stakes_is_judged_by_its_returns(tmp_path):
    report = training.balance(LEDUC_POKER, vary={"raises": [[4, 8]]}, games=200, agent="random", out=tmp_path)
    default, doubled = report.variants
    assert doubled["mean_return"]["difference"]["mean"] == pytest.approx(
        doubled["mean_return"]["mean"] - default["mean_return"]["mean"]
    )
    assert np.ptp(doubled["mean_return"]["ci95"]) > np.ptp(default["mean_return"]["ci95"])
    assert ("First seat's mean return" in str(report), "Points" in str(report)) == (True, False)


def test_several_players_are_counted_by_seat_and_faction():
    default, three = training.balance("air-pirates", vary={"players": [3]}, games=60).variants
    assert sum(seat["mean"] for seat in three["seats"].values()) + three["draws"]["mean"] == pytest.approx(1)
    assert (three["seats"]["player_2"]["difference"], default["win_rate"]) == (
        None,
        default["seats"]["player_0"]["mean"],
    )
    assert default["skill"]["mean"] > 0.7
    [table] = training.balance("clockworks-table", games=60).variants
    assert sum(colour["mean"] for colour in table["factions"].values()) == pytest.approx(1)


@pytest.mark.parametrize(
    ("game", "faction"), [("thunderstone", "paladins"), ("fleet", "gnatus"), ("fleet-campaign", "gnatus")]
)
def test_the_big_games_have_factions_and_ablations(game, faction):
    options = SHORT[game] | ({} if game == "thunderstone" else {"factions": faction})
    assert any(
        faction in name.lower()
        for name in training.balance(game, agent="random", games=12, **options).variants[0]["factions"]
    )
    assert sum(bool(change.variant) for change in plan(find_variant(game), [], {}, ablate=True)) > 30


def test_ablations_are_ranked_and_what_the_game_needs_is_named():
    report = training.balance("cabal", ablate=True, games=300)
    names, effects = zip(*((one["name"], abs(one["difference"]["mean"])) for one in report.variants[1:]), strict=True)
    assert (len(names), "blank events.steam-burst" in names[:4], list(effects)) == (
        8 + 19,
        True,
        sorted(effects, reverse=True),
    )
    assert "places.hive" in report.warnings[0]
    figures = {one["name"]: one["figures"] for one in training.balance("air-pirates", ablate=True, games=20).variants}
    assert (
        figures["blank sections.bridge"]["stocked_orders"]["mean"] == 0 < figures["default"]["stocked_orders"]["mean"]
    )


def test_your_own_game_needs_nothing_more():
    report = training.balance(LEDUC_POKER, vary={"raises": [[4, 8]]}, ablate=True, games=50, agent="random")
    assert {one["name"] for one in report.variants} == {
        "default",
        "raises=[4, 8]",
        *(f"no ranks.{rank}" for rank in ("jack", "queen", "king")),
    }


def test_an_unplayable_variant_is_named_and_the_rest_go_on():
    result = clockwork("balance", "cabal", "--vary", "limits.health=1,5", "--vary", "hours=0", "--games", 10)
    assert (result.exit_code, "limits.health=5" in result.stdout) == (0, True)
    assert "limits.health=1 is not a playable game" in result.stdout
    assert "hours=0 is not a playable game" in result.stdout


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        ("cabal --vary huors=1", "Did you mean 'hours'?"),
        ("cabal --vary events.steam-brust.copies=1", "Did you mean 'steam-burst'?"),
        ("cabal --vary events[fog].copys=1", "Did you mean 'copies'?"),
        ("cabal --vary hours=10:30:00", "valid integer"),
        ("cabal --vary hours=50,2027-01-02", "valid integer"),
        ("cabal --vary events.fog.copies=many", "valid integer"),
        ("cabal --vary hours", "Expected KEY=A,B"),
        ("cabal --vary hours=", "Give a list of values"),
        ("cabal missing.toml", "does not exist"),
        ("cabal --agent scripted --adapt 1000", "scripted is not one"),
        ("clockworks --ablate", "no component that --ablate can remove"),
        (f"cabal --vary hours={','.join(['1'] * 257)}", "at most 256 variants"),
    ],
    ids=lambda value: value[:40],
)
def test_a_slip_is_refused_before_play(arguments, message):
    assert message in refusal("balance", *arguments.split())


@pytest.mark.slow
def test_adapting_trains_on_each_variant_and_on_the_default(recwarn):
    how = {"vary": {"limits.health": [6, 8]}, "games": 300, "agent": "pretrained"}
    frozen, adapted = training.balance("cabal", **how), training.balance("cabal", adapt=16_000, **how)
    assert (adapted.warnings, adapted.variants[1]["difference"]["mean"], list(recwarn)) == ([], 0, [])
    assert all(one["figures"] != other["figures"] for one, other in zip(frozen.variants, adapted.variants, strict=True))
    assert adapted.variants[0]["win_rate"] > 0.7


def test_the_luck_of_adapting_is_not_taken_for_a_difference(monkeypatch):
    luck = iter(["scripted"] * 5 + ["scripted", "random", "scripted", "scripted", "scripted"])
    monkeypatch.setattr(adapting, "adapted", lambda _agent, variant, *_: agents.resolve(next(luck), variant))
    _, changed = training.balance("cabal", vary={"hours": [61]}, adapt=1, games=2000).variants
    low, high = changed["difference"]["ci95"]
    assert (changed["difference"]["mean"] < -0.1, low < 0 < high, changed["ci95"][1] > 0.8) == (True, True, True)


def test_an_agent_outside_its_training_is_named():
    report = training.balance("cabal", agent="pretrained", games=5, hours=50)
    assert (report.to_dict()["unfamiliar"], "not trained with hours=50" in str(report)) == (["hours=50"], True)


def test_evaluate_seats_a_list_of_opponents_clockwise(tmp_path):
    command = "evaluate air-pirates random --against thrifty --against hoarder -o players=3 --games 3 --json --record"
    assert json.loads(clockwork(*command.split(), tmp_path).stdout)["against"] == "thrifty, hoarder"
    tables = [training.read_record(path).agents for path in sorted(tmp_path.iterdir())]
    assert tables == [list(np.roll(["random", "thrifty", "hoarder"], turn)) for turn in range(3)]
    with pytest.raises(InputError, match="one opponent, not 2"):
        training.evaluate("air-pirates", "random", against=["thrifty", "hoarder"])
