"""Components files and dicts that hold only what differs."""

import base64
import json
import pickle
import tomllib
import zlib

import gymnasium as gym
import pytest

from clockwork_rl import envs, training
from clockwork_rl.envs import InputError, find_variant
from helpers import CONNECT_FOUR, LEDUC_POKER, ROOT, TINY, clockwork, refusal

EXTENDS = ROOT / "tests/stored/format-1/extends.toml"


def by_hand():
    values = tomllib.loads(envs.default_components("cabal"))
    events = {event["name"]: event for event in values["events"]}
    values["limits"]["health"], events["steam-burst"]["copies"], values["sectors"][23]["exits"] = 7, 0, "NESW"
    values["events"].remove(events["fog"])
    values["events"].append({"name": "tonic", "effect": {"strength": 1}, "source": "house"})
    values["places"][7]["offers"][0]["price"]["strength"] = 0
    return envs.find_game("cabal").with_components({}, values)


def test_a_file_or_a_dict_of_changes_equals_the_whole_edited_file():
    changes = tomllib.loads(EXTENDS.read_text())
    for given in (EXTENDS, changes, {key: changes[key] for key in changes.keys() - {"extends"}}):
        assert find_variant("cabal", {"components": given}).components == by_hand().components
    assert changes == tomllib.loads(EXTENDS.read_text())


def test_names_and_keys_may_be_typed_loosely_and_a_changed_value_is_a_house_value():
    changes = {
        "Extends": " Default",
        "Places": [{"Name": "Amber Market", "offers": {"LENS": {"Price": {"health": 1}}}}],
    }
    lens, key, _ = find_variant("cabal", {"components": changes}).components.places[8].offers
    assert (lens.price.health, lens.source, key.source) == (1, "house", "printed")


@pytest.mark.parametrize("game", [*envs.game_names(), LEDUC_POKER], ids=lambda game: game[-20:])
def test_no_changes_are_the_default(game):
    assert find_variant(game, {"components": {}}).components_digest == find_variant(game).components_digest


@pytest.mark.parametrize(
    ("changes", "message"),
    [
        (
            {"events": [{"name": "steam-brust", "copies": 0}]},
            "Did you mean 'steam-burst'. To add a new one, give it source",
        ),
        ({"events": {"fgo": {"remove": True}}}, "Did you mean 'fog'"),
        ({"events": {"fog": {"copys": 1}}}, r"events\[fog\]: Unknown key 'copys'. Did you mean 'copies'"),
        ({"events": [{"copies": 1}]}, "events: entry 1 needs a name"),
        ({"events": [{"name": "fog"}, {"name": "Fog"}]}, "'fog' is listed twice"),
        ({"limits": {"health": 1, "Health": 2}}, "given twice"),
        ({"events": {"fog": 0}}, "events.fog: give a table"),
        ({"sectors": {"25": {"exits": "N"}}}, "Unknown entry '25'"),
        ({"extends": "mine.toml"}, "Unknown file to extend"),
    ],
)
def test_a_slip_is_refused_with_its_place(changes, message):
    with pytest.raises(InputError, match=message.replace("'. To", r"'\? To")):
        find_variant("cabal", {"components": changes})


def test_environments_runs_and_records_keep_the_resolved_values(tmp_path):
    digest, changes = by_hand().components_digest, tomllib.loads(EXTENDS.read_text())
    env = gym.make("clockwork_rl/Cabal-v0", components=changes)
    assert pickle.loads(pickle.dumps(env)).unwrapped.variant.components_digest == digest
    for name, given in {"file": str(EXTENDS), "dict": changes}.items():
        run = training.train("cabal", out=tmp_path / name, settings=TINY | {"options.components": given})
        assert "extends" not in (run.folder / "components.toml").read_text()
        assert run.evaluation.components == digest
    training.evaluate("cabal", "random", games=1, record=tmp_path / "records", components=EXTENDS)
    [record] = (tmp_path / "records").iterdir()
    stored = zlib.decompress(base64.b64decode(json.loads(record.read_text())["components"]["compressed"]))
    assert json.loads(stored)["limits"]["health"] == 7


def test_the_command_prints_or_writes_the_default_and_replaces_nothing(tmp_path):
    text, file = envs.find_game("cabal").default_components.read_text(), tmp_path / "mine.toml"
    assert clockwork("components", "cabal").stdout == text
    assert (clockwork("components", "cabal", file).exit_code, file.read_text()) == (0, text)
    assert "exists already" in refusal("components", "air-pirates", file)
    assert "no components" in refusal("components", CONNECT_FOUR)
