"""New personalities and characters, a chosen table, and both rulesets."""

import json

import numpy as np
import pytest

from clockwork_rl import agents, envs, training
from clockwork_rl.envs import InputError, testing
from clockwork_rl.envs.clockworks.components import CHARACTERS
from helpers import clockwork, refusal

HOUSE = {"source": "house"}
TWINS = {
    "toxic": {"card": "one", "special": "players-left"},
    "half-dead": {"card": "zero", "special": "players-left"},
    "calculating": {"threatened": "half-way"},
    "empathetic": {"threatened": "beside-arrow"},
    "apprehensive": {"threatened": "ahead"},
    "time-traveller": {"threatened": "behind"},
    "traumatised": {"threatened": "under-arrow"},
    "strange": {"threatened": "even-out"},
    "occultist": {"threatened": "odd-out"},
    "paranoiac": {"threatened": "always"},
    "copycat": {"mimics": "previous", "otherwise": "traumatised"},
    "seer": {"mimics": "next"},
}
COWARD = {
    "personalities": {"coward": {"threatened": "under-arrow", "special": "first-threat", "characters": "Z"} | HOUSE},
    "characters": [{"name": "Old Tom", "personality": "coward", "number": 7, "temper": "passive"} | HOUSE],
}


def test_the_vocabulary_can_say_every_one_of_the_manual_s_personalities():
    usual = envs.find_variant("clockworks").components
    twins = {
        f"my-{name}": habits | HOUSE | {"characters": "".join(usual.characters_of(name))}
        for name, habits in TWINS.items()
    }
    for game, options in [("clockworks-table", {}), ("clockworks", {}), ("clockworks", {"reveal": False})]:
        ours, theirs = (
            training.evaluate(game, "scripted", games=400, components=changes, **options).results[0]
            for changes in ({"personalities": twins}, {})
        )
        assert ours.figures == theirs.figures


def test_a_new_character_plays_as_the_one_whose_traits_it_has():
    twin = {"characters": [{"name": "twin", "personality": "apprehensive", "number": 26, "temper": "passive"} | HOUSE]}
    ours, theirs = (
        training.benchmark_personalities(table=f"{who},R,7,2,J,you", games=200, components=twin).seats
        for who in ("twin", "q")
    )
    assert [row["wins"] for row in ours] == [row["wins"] for row in theirs]
    assert [row["acts_as"] for row in ours[:2]] + [ours[5]["acts_as"]] == ["apprehensive", "apprehensive", None]


def test_newcomers_and_outside_agents_get_every_table(tmp_path):
    report = training.benchmark_personalities(["random"], games=120, components=COWARD, out=tmp_path)
    assert {row["character"] for row in report.characters if row["personality"] == "coward"} == {"Z", "old-tom"}
    assert {row["personality"]: row["games"] for row in report.personalities}["coward"] == 240
    pairs = {(row["personality"], row["with"]) for row in report.company}
    assert {("coward", "seer"), ("seer", "coward"), ("agent:random", "coward")} <= pairs
    assert {row["with"] for row in report.character_company if row["character"] == "old-tom"} == {
        *CHARACTERS,
        "old-tom",
    }


def test_a_game_with_newcomers_is_recorded_and_keeps_its_secrets(tmp_path):
    training.evaluate(
        "clockworks-table",
        "personality:coward",
        against="character:old-tom",
        games=1,
        record=tmp_path,
        components=COWARD,
    )
    assert "old-tom: coward" in clockwork("replay", next(tmp_path.iterdir())).stdout
    hidden = {"reveal": False, "components": COWARD}
    testing.check_agent(agents.load_agent("detective", "clockworks", **hidden), "clockworks", **hidden)


@pytest.mark.parametrize(
    ("entry", "message"),
    [
        ({"name": "toxik", "characters": "Q"} | HOUSE, "Did you mean 'toxic'"),
        ({"name": "toxic", "threatened": "always"}, "give it a new name"),
        ({"name": "shy", "threatened": "allways"} | HOUSE, "Did you mean 'always'"),
        ({"name": "shy", "threatened": "always"} | HOUSE, "Nobody has the personality shy"),
        ({"name": "shy", "mimics": "next", "card": "one"} | HOUSE, "card means nothing to a mimic"),
        ({"name": "shy", "mimics": "next", "otherwise": "seer", "characters": "Q"} | HOUSE, "fallback for shy"),
    ],
)
def test_a_personality_that_cannot_be_played_is_refused(entry, message):
    with pytest.raises(InputError, match=message):
        envs.find_variant("clockworks", {"components": {"personalities": [entry]}})


def test_a_chosen_table_shares_out_every_win(tmp_path):
    data = json.loads(
        clockwork(
            "personalities", "random", "--table", "q, C,7,R,J,You", "--games", 90, "--json", "--out", tmp_path
        ).stdout
    )
    assert [row["agent"] for row in data["seats"]] == [*(f"character:{who}" for who in "QC7RJ"), "random"]
    assert (sum(row["wins"] for row in data["seats"]), data["seats"][3]["acts_as"]) == (90, "time-traveller")
    assert {path.name for path in tmp_path.iterdir()} == {
        "personalities.json",
        "personalities.html",
        "seats.csv",
        "comparisons.csv",
        "seats.png",
    }
    assert "not 5" in refusal("personalities", "--table", "Q,C,7,R,J")
    assert "digit 0" in refusal("personalities", "--table", "Q,C,7,R,J,O")
    assert "0 seat(s) for `you`" in refusal("personalities", "random", "--table", "Q,C,7,R,J,J")


@pytest.mark.parametrize("table", [None, "Q,random,random,random,random,you"])
def test_both_rulesets_play_the_same_deals(table):
    both, manual, module = (
        training.benchmark_personalities(table=table, games=60, ruleset=name) for name in ("Both", "manual", "module")
    )
    assert (both.characters, both.seats, both.module) == (manual.characters, manual.seats, module)
    differences = np.array([[row["difference"], row["module"] - row["manual"]] for row in both.rulesets])
    assert differences.any()
    assert differences[:, 0] == pytest.approx(differences[:, 1])
    assert "Wins by ruleset" in str(both)
