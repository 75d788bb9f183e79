import numpy as np
import pettingzoo
import pytest
import supersuit
from pettingzoo.test import api_test, parallel_api_test

import clockwork_rl.envs  # noqa: F401 (importing registers the ids)


def table(**arguments):
    return pettingzoo.make("parallel", "clockwork_rl/clockworks-v0", end_together=True, **arguments)


@pytest.mark.parametrize("copies", [1, 2])
def test_seats_become_the_slots_of_a_vector_environment(copies):
    env = supersuit.pettingzoo_env_to_vec_env_v1(table(strict=True))
    env = env if copies == 1 else supersuit.concat_vec_envs_v1(env, copies)
    observations, _ = env.reset(seed=0)
    rng, results = np.random.default_rng(0), []
    for _ in range(50):
        masks = observations["action_mask"]
        assert masks.any(axis=1).all()
        observations, rewards, terminated, _, _ = env.step((masks * (1 + rng.random(masks.shape))).argmax(axis=1))
        for paid, ended in zip(rewards.reshape(copies, 6), terminated.reshape(copies, 6), strict=True):
            assert ended.all() or not (ended.any() or paid.any())
            results += [paid] if ended.all() else []
    assert len(results) > 5
    assert np.allclose(np.sum(results, axis=1), 0, atol=1e-6)
    assert (np.max(results, axis=1) > 0).all()


def test_its_wrappers_keep_both_interfaces_whole():
    pirates = pettingzoo.make("aec", "clockwork_rl/air_pirates-v0", players=3, end_together=True)
    api_test(supersuit.clip_reward_v0(pirates), 200)
    parallel_api_test(supersuit.clip_reward_v0(table()))
