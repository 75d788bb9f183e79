"""Environments and specs that a release stored, which every later release must open. Never regenerate them."""

import gzip
import importlib
import io
import json
import pickle
from pathlib import Path

import gymnasium as gym
import pytest
from gymnasium.envs.registration import EnvSpec

from clockwork_rl import envs
from helpers import KUHN_POKER, big_game_marks, python
from stored_environments import play_on

STORED = Path(__file__).with_name("stored")
FIRST = STORED / "format-1" / "environments"


def stored(pattern):
    for path in sorted(STORED.glob(f"*/environments/{pattern}")):
        _kind, _, game = path.name.partition(".")[0].partition("-")
        yield pytest.param(
            path,
            id=f"{path.parts[-3]}-{path.name}",
            marks=big_game_marks(game.removesuffix("-neural").removesuffix("-v1")),
        )


class NamingUnpickler(pickle.Unpickler):
    def __init__(self, content):
        super().__init__(io.BytesIO(content))
        self.ours = set()

    def find_class(self, module, name):
        if module.startswith("clockwork_rl"):
            self.ours.add(f"{module}:{name}")
        return super().find_class(module, name)


@pytest.mark.parametrize("path", list(stored("*.pickle.gz")))
def test_a_pickle_plays_on_as_it_did_and_can_be_pickled_again(path):
    name = path.name.removesuffix(".pickle.gz")
    expected = pytest.approx(json.loads(path.with_name("continuations.json").read_text())[name], abs=0.01)
    env = pickle.loads(gzip.decompress(path.read_bytes()))
    again = pickle.loads(pickle.dumps(env))
    assert play_on(name.partition("-")[0], env, 25) == expected
    assert play_on(name.partition("-")[0], again, 25) == expected


@pytest.mark.parametrize("path", list(stored("spec-*.json")))
def test_a_spec_makes_its_environment(path):
    env = gym.make(EnvSpec.from_json(path.read_text()))
    assert env.reset(seed=1)[0] in env.observation_space
    assert env.unwrapped.variant.game.version == env.spec.version


def test_a_pickled_text_environment_plays_on():
    env = pickle.loads(gzip.decompress((STORED / "format-3/text-cabal.pickle.gz").read_bytes()))
    fresh = envs.make_text_env("cabal")
    fresh.reset(seed=1)
    info = env.step("roll-to-strength")[-1]
    assert (info["unreadable"], info) == (False, fresh.step("roll-to-strength")[-1])


@pytest.mark.parametrize("folder", ["format-1", "format-3"])
def test_every_name_that_a_release_pickled_is_still_found(folder):
    """Results, torch modules and models name their classes. After moving one, add a row to migrations/moved.py."""
    for line in (STORED / folder / "environments/names.txt").read_text().split():
        module, name = line.split(":")
        assert callable(getattr(importlib.import_module(module), name)), line


def test_an_old_pickle_opens_in_a_process_that_imported_nothing_of_ours():
    path = FIRST / "gymnasium-cabal.pickle.gz"
    assert python(f"import gzip, pickle; print(pickle.load(gzip.open({str(path)!r})).action_space)").stdout == (
        "Discrete(23)\n"
    )


@pytest.mark.parametrize("opponent", ["random", "scripted", "pretrained", "search", "search:guide=pretrained"])
def test_a_new_pickle_holds_one_name_of_ours(opponent):
    env = gym.make("clockwork_rl/AirPirates-v0", opponents=opponent)
    env.reset(seed=1)
    unpickler = NamingUnpickler(pickle.dumps([env, env.unwrapped.position(), envs.make_batch("cabal", 2)]))
    assert play_on("gymnasium", unpickler.load()[0], 3) == play_on("gymnasium", env, 3)
    assert unpickler.ours == {"clockwork_rl.envs:unpickle"}


def test_a_pickle_keeps_components_whose_file_is_gone(tmp_path):
    path = tmp_path / "mine.toml"
    path.write_text((STORED / "format-1" / "cabal.toml").read_text().replace("copies = 2", "copies = 1", 1))
    env = gym.make("clockwork_rl/Cabal-v0", components=path).unwrapped
    content = pickle.dumps(env)
    path.unlink()
    digests = [one.variant.components_digest for one in (pickle.loads(content), env)]
    assert digests[0] == digests[1] != envs.find_variant("cabal").components_digest


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        (("batch", 4), "newer release"),
        (("a-later-kind", 2), "newer release"),
        (("game", 2, "cabal", 7), "version 7 of cabal"),
        (("game", 3, "cabal", 0, 1), "revision 1.*Upgrade"),
        (("game", 2, KUHN_POKER, 7), "version 7 of kuhn-poker"),
    ],
)
def test_a_pickle_from_a_newer_release_is_refused_by_name(arguments, message):
    with pytest.raises(envs.InputError, match=message):
        envs.unpickle(*arguments)
