"""What all the ways of making an environment have in common."""

import gzip
import pickle

import gymnasium as gym
import numpy as np
import pettingzoo
import pytest

from clockwork_rl import envs, training
from helpers import ROOT

ID = "clockwork_rl/ClockworksTable-v0"
MAKERS = {
    "gymnasium": lambda **arguments: gym.make(ID, **arguments),
    "vector": lambda **arguments: gym.make_vec(ID, 2, **arguments),
    "aec": lambda **arguments: pettingzoo.make("aec", "clockwork_rl/clockworks-v0", **arguments),
    "parallel": lambda **arguments: pettingzoo.make("parallel", "clockwork_rl/clockworks-v0", **arguments),
    "vecenv": lambda **arguments: training.make_vec_env("clockworks-table", 2, **arguments),
    "batch": lambda **arguments: envs.make_batch("clockworks-table", 2, **arguments),
}
ENVIRONMENTS = [kind for kind in MAKERS if kind != "batch"]


def first_state(kind, seed):
    """The whole state after a seeded reset, coming luck included."""
    env = MAKERS[kind]()
    if kind == "vecenv":
        env.seed(seed)
        env.reset()
        [position] = env.env_method("position", indices=0)
    else:
        env.reset(seed=seed)
        position = env.position(0) if kind in ("vector", "batch") else env.unwrapped.position()
    return position._batch.states.tobytes()


@pytest.mark.parametrize("kind", MAKERS)
def test_an_unknown_keyword_is_a_type_error_and_an_input_error(kind):
    with pytest.raises(TypeError, match="unexpected keyword argument 'frameskip'") as caught:
        MAKERS[kind](frameskip=1)
    assert isinstance(caught.value, envs.InputError)
    assert str(caught.value).startswith("Unknown clockworks-table option 'frameskip'.")


@pytest.mark.filterwarnings("error::RuntimeWarning")
@pytest.mark.parametrize("kind", MAKERS)
def test_every_bit_of_a_64_bit_seed_counts(kind):
    assert first_state(kind, 2**64 - 1) == first_state(kind, np.uint64(2**64 - 1))
    assert len({first_state(kind, seed) for seed in (5, 2**63 + 5, 2**63 - 1, 2**64 - 1)}) == 4


@pytest.mark.parametrize("kind", ENVIRONMENTS)
def test_the_seed_that_gymnasium_draws_is_taken_and_a_negative_one_is_not(kind):
    assert first_state(kind, 2**127) == first_state(kind, 2**127)
    with pytest.raises((envs.InputError, gym.error.Error), match=r"[Ss]eed"):
        first_state(kind, -1)


@pytest.mark.parametrize("kind", ENVIRONMENTS)
def test_metadata_is_an_environments_own(kind):
    edited = MAKERS[kind]()
    edited.metadata["render_fps"] = 7
    edited.metadata["render_modes"].append("sound")
    assert edited.metadata["render_fps"] == 7
    for other in (MAKERS[name]().metadata for name in ENVIRONMENTS):
        assert (other["render_fps"], other["render_modes"]) == (2, ["ansi", "rgb_array", "human"])


@pytest.mark.parametrize("kind", ["gymnasium", "vecenv"])
def test_a_released_pickle_gets_metadata_of_its_own(kind):
    path = min((ROOT / "tests/stored/format-1/environments").glob(f"{kind}-[ac]*.pickle.gz"))  # a small game
    content = gzip.decompress(path.read_bytes())
    pickle.loads(content).metadata["render_fps"] = 7
    assert pickle.loads(content).metadata["render_fps"] == 2


@pytest.mark.parametrize("kind", ["vector", "vecenv"])
def test_human_mode_prints_every_slot_at_each_reset_and_step(kind, capsys):
    printing, quiet = MAKERS[kind](render_mode="human"), MAKERS[kind](render_mode="ansi")
    for env in (printing, quiet):
        env.reset(seed=1) if kind == "vector" else (env.seed(1), env.reset())
    for _ in range(2):
        texts = quiet.call("render") if kind == "vector" else quiet.env_method("render")
        assert capsys.readouterr().out == "".join(f"{text}\n" for text in texts)
        for env in (printing, quiet):
            env.step(np.zeros(2, int))


@pytest.mark.parametrize("name", ["hours", "components", "opponents", "seat", "strict"])
def test_setting_what_was_fixed_at_the_start_is_refused(name):
    cabal = "clockwork_rl/Cabal-v0"
    stock, native = gym.make_vec(cabal, 1, vectorization_mode="sync"), training.make_vec_env("cabal", 1)
    for set_attr in (gym.make(cabal).set_wrapper_attr, stock.set_attr, native.set_attr):
        with pytest.raises(envs.InputError, match=f"Make a new one with {name}="):
            set_attr(name, 5)
    native.set_attr("note", 5)
    assert native.get_attr("note") == [5]
