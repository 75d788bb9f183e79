import gymnasium as gym
import numpy as np
import pytest
from gymnasium.vector import AutoresetMode

from clockwork_rl import envs

CABAL = "clockwork_rl/Cabal-v0"
NORTH, WAIT, ROLL = 0, 4, 21


def test_an_illegal_action_forfeits():
    env = gym.make(CABAL)
    env.reset(seed=0)
    _, reward, terminated, truncated, info = env.step(NORTH)
    assert (reward, terminated, truncated, info["illegal_action"]) == (-1.0, True, False, True)
    assert not info["action_mask"].any()
    with pytest.raises(gym.error.ResetNeeded):
        env.step(ROLL)


def test_strict_raises_and_leaves_the_game_as_it_was():
    env = gym.make(CABAL, strict=True).unwrapped
    env.reset(seed=0)
    before = env.view()
    with pytest.raises(envs.IllegalActionError, match=r"'north' is not legal\. Legal actions: roll-to-knowledge"):
        env.step(NORTH)
    assert env.view() == before


@pytest.mark.parametrize("action", [ROLL, np.int8(ROLL), np.uint64(ROLL), np.array(ROLL)])
def test_any_kind_of_integer_is_an_action(action):
    env = gym.make(CABAL).unwrapped
    env.reset(seed=np.int64(0), options={"unheard-of": 1})
    env.step(action)
    assert env.view()["phase"] == "turn"


@pytest.mark.parametrize("action", [23, -1, 10**30, 21.5, "north", None, [1, 2]])
def test_anything_else_is_refused(action):
    env = gym.make(CABAL).unwrapped
    env.reset(seed=0)
    with pytest.raises(envs.InputError):
        env.step(action)
    assert env.view()["phase"] == "setup"


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ({"huors": 3}, "Did you mean 'hours'"),
        ({"hours": 0}, "hours: Input should be greater than or equal to 1"),
        ({"hours": True}, "must be a number"),
        ({"components": 3}, "path of a TOML file"),
        ({"opponents": "random"}, "solo game"),
    ],
)
def test_bad_options_are_named(options, message):
    with pytest.raises(envs.InputError, match=message):
        gym.make(CABAL, **options)


def two_step_games(mode):
    many = gym.make_vec(CABAL, 3, hours=1, autoreset_mode=mode)
    many.reset(seed=0)
    many.step([ROLL] * 3)
    return many


def test_next_step_autoreset_shows_the_end_then_ignores_an_action():
    many = two_step_games(AutoresetMode.NEXT_STEP)
    _, rewards, terminated, _, info = many.step([WAIT] * 3)
    assert (rewards.tolist(), terminated.all(), info["action_mask"].any()) == ([-1] * 3, True, False)
    _, rewards, terminated, _, info = many.step([-5] * 3)
    assert (rewards.any(), terminated.any(), info["illegal_action"].any()) == (False, False, False)
    assert many.view(0)["phase"] == "setup"


@pytest.mark.parametrize("mode", [AutoresetMode.SAME_STEP, "SameStep", "same-step", "SAME_STEP"])
def test_same_step_autoreset_keeps_the_last_observation(mode):
    ending = two_step_games("next-step").step([WAIT] * 3)[0]
    many = two_step_games(mode)
    _, rewards, terminated, _, info = many.step([WAIT, WAIT, ROLL])
    assert many.metadata["autoreset_mode"] is AutoresetMode.SAME_STEP
    assert (rewards.tolist(), terminated.all(), info["_final_obs"].all()) == ([-1] * 3, True, True)
    assert np.array_equal(info["final_obs"][0], ending[0])
    assert info["final_info"]["illegal_action"].tolist() == [False, False, True]
    assert info["action_mask"][:, ROLL].all()


def test_without_autoreset_the_caller_restarts_slots():
    many = gym.make_vec(CABAL, 2, autoreset_mode="disabled")
    many.reset(seed=0)
    many.step([NORTH, ROLL])
    with pytest.raises(gym.error.ResetNeeded):
        many.step([ROLL, WAIT])
    many.reset(options={"reset_mask": np.array([True, False])})
    assert [many.view(slot)["phase"] for slot in range(2)] == ["setup", "turn"]


def test_a_list_of_seeds_matches_gymnasiums_own_vector_of_single_games():
    native, stock = gym.make_vec(CABAL, 4), gym.make_vec(CABAL, 4, vectorization_mode="sync")
    (observations, info), (expected, _) = native.reset(seed=[3, 4, 5, 6]), stock.reset(seed=[3, 4, 5, 6])
    for _ in range(6):
        assert np.array_equal(observations, expected)
        actions = info["action_mask"].argmax(axis=1)
        (observations, *_, info), (expected, *_, stock_info) = native.step(actions), stock.step(actions)
    assert {key: value.dtype for key, value in info.items()} == {key: value.dtype for key, value in stock_info.items()}


def test_neighbouring_seeds_share_no_games():
    def openings(seed):
        many = gym.make_vec(CABAL, 16)
        _, info = many.reset(seed=seed)
        for _ in range(12):
            *_, info = many.step(info["action_mask"].argmax(axis=1))
        return {str(many.view(slot)) for slot in range(16)}

    assert len(openings(0) | openings(1)) == 32


def test_gymnasiums_vector_wrappers_work():
    many = gym.wrappers.vector.RecordEpisodeStatistics(two_step_games("next-step"))
    many = gym.wrappers.vector.NormalizeObservation(many)
    many.reset(seed=0)
    many.step(np.full(3, ROLL))
    assert many.step(np.full(3, WAIT))[4]["episode"]["l"].tolist() == [2, 2, 2]


def test_a_misspelled_reset_option_is_refused():
    with pytest.raises(ValueError, match="Did you mean 'colors'"):
        gym.make("clockwork_rl/Clockworks-v0").reset(options={"colours": "red"})


def test_info_holds_only_numpy_values():
    env = gym.make(CABAL)
    for info in (env.reset(seed=0)[-1], env.step(ROLL)[-1]):
        assert {key: value.dtype for key, value in info.items()} == {"action_mask": np.int8, "illegal_action": bool}


@pytest.mark.parametrize("mode", list(AutoresetMode))
def test_a_step_limit_works_as_gymnasiums_time_limit_does(mode):
    native = gym.make_vec(CABAL, 2, max_episode_steps=3, autoreset_mode=mode)
    stock = gym.make_vec(CABAL, 2, "sync", {"autoreset_mode": mode}, max_episode_steps=3)

    def play(env):
        """Slot 1 forfeits its first game at once, so that the two slots' counts differ."""
        _, info = env.reset(seed=[3, 4])
        for count in range(12):
            actions = np.where(info["action_mask"][:, ROLL], ROLL, WAIT) if count else np.array([ROLL, NORTH])
            _, rewards, terminated, truncated, info = env.step(actions)
            last_masks = info.get("final_info", info)["action_mask"]
            yield rewards.tolist(), terminated.tolist(), truncated.tolist(), last_masks.any(axis=1).tolist()
            if mode is AutoresetMode.DISABLED and (terminated | truncated).any():
                _, info = env.reset(options={"reset_mask": terminated | truncated})
                info["action_mask"] = np.stack(env.call("action_masks"))

    steps = list(play(native))
    assert steps == list(play(stock))
    assert steps[2][2] == [True, False]


def test_a_truncated_slot_must_be_reset_when_autoreset_is_disabled():
    env = gym.make_vec(CABAL, 1, max_episode_steps=1, autoreset_mode="disabled")
    env.reset(seed=0)
    env.step([ROLL])
    with pytest.raises(gym.error.ResetNeeded):
        env.step([WAIT])


def test_a_step_limit_is_positive_or_absent():
    env = gym.make_vec(CABAL, 1, max_episode_steps=-1)
    env.reset(seed=0)
    assert not env.step([ROLL])[3].any()
    with pytest.raises(envs.InputError, match="max_episode_steps"):
        gym.make_vec(CABAL, 1, max_episode_steps=0)


@pytest.mark.parametrize("seed", [None, 7, [1, 2**64 - 1]])
def test_a_vector_environments_own_seed_deals_the_same_games(seed):
    def play(seed):
        _, info = env.reset(seed=seed)
        for _ in range(12):
            *_, info = env.step(info["action_mask"].argmax(axis=1))
        return env.call("view")

    env = gym.make_vec(CABAL, 2)
    assert play(seed) == play(env.np_random_seed)


def test_call_answers_as_gymnasiums_own_vector_does():
    native, stock = (gym.make_vec(CABAL, 2, mode, render_mode="ansi") for mode in (None, "sync"))
    with pytest.raises(gym.error.ResetNeeded):
        native.call("view")
    for env in (native, stock):
        env.reset(seed=[3, 4])
        env.step(np.array([ROLL, NORTH]))
    for name in ("view", "render", "action_names", "render_mode", "observation_space", "action_space"):
        assert native.call(name) == native.get_attr(name) == stock.call(name)
    assert np.array_equal(native.call("action_masks"), stock.call("action_masks"))
    for name in ("nothing", "reset"):
        with pytest.raises(AttributeError, match="Their methods are action_masks, view"):
            native.call(name)
