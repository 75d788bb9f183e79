"""A user's own reward."""

import pickle

import numpy as np
import pytest

from clockwork_rl import training
from clockwork_rl.envs import InputError

ROLL_TO_KNOWLEDGE, WAIT = 21, 4


def wait_out_a_game(env):
    env.reset()
    return [env.step(np.array([action] * 2)) for action in (ROLL_TO_KNOWLEDGE, WAIT, WAIT, WAIT)]


def test_it_sees_both_sides_of_each_step_and_enters_no_figure(tmp_path):
    (tmp_path / "mine.py").write_text(
        "def bonus(before, after):\n    return 10 * before['hours_left'] + after['hours'] * 60"
    )
    env = training.make_vec_env(
        "cabal", 2, seed=0, hours=3, reward=f"{tmp_path}/mine.py:bonus", shaping={"hours_left": 100}
    )
    for one in (pickle.loads(pickle.dumps(env)), env):
        steps = wait_out_a_game(one)
        assert [rewards[0] for _, rewards, _, _ in steps] == pytest.approx([33, 32 - 100, 21 - 100, 10 - 100 - 1])
        assert steps[-1][3][0]["figures"]["lost_on_time"] == 1
        assert one.episodes.take_means()["episode_return"] == -1


@pytest.mark.parametrize(
    ("returned", "message"),
    [
        ("after['hours'] * float('nan')", r"bonus \(mine.py, line 1\) returned nan for 2 of 2 games"),
        ("after['owned']", r"bonus \(mine.py, line 1\) returned the shape \(2, 9\), not \(2,\)"),
        ("None", r"bonus \(mine.py, line 1\) must return numbers"),
        ("after['huors']", r"Did you mean 'hours'.*mine.py, line 2"),
        ("1 / 0", r"ZeroDivisionError.*mine.py, line 2"),
    ],
)
def test_a_faulty_one_is_named_with_its_line(returned, message, tmp_path):
    (tmp_path / "mine.py").write_text(f"def bonus(before, after):\n    return {returned}")
    with pytest.raises(InputError, match=message):
        wait_out_a_game(training.make_vec_env("cabal", 2, reward=f"{tmp_path}/mine.py:bonus"))
