import re

import gymnasium as gym
import pettingzoo
import pytest
import torch
from tensordict.nn import TensorDictModule
from torchrl.envs import GymEnv, GymWrapper, PettingZooWrapper, check_env_specs

from clockwork_rl import envs
from helpers import SHORT, example

CABAL = "clockwork_rl/Cabal-v0"

pytestmark = pytest.mark.filterwarnings("ignore:PettingZoo in TorchRL is tested using")


@pytest.mark.parametrize("game", envs.game_names())
def test_an_id_makes_an_environment(game):
    check_env_specs(GymEnv(envs.describe(game)["gymnasium_id"], **SHORT.get(game, {})))


def test_a_misspelled_option_is_still_refused():
    with pytest.raises(envs.InputError, match="Did you mean 'hours'"):
        GymEnv(CABAL, huors=3)


@pytest.mark.parametrize("slots", [None, 2])
def test_the_mask_is_read_from_the_info(slots):
    ours = gym.make_vec(CABAL, slots, autoreset_mode="same-step", hours=2) if slots else gym.make(CABAL, hours=2)
    env = GymWrapper(ours, categorical_action_encoding=True)
    env = env if slots else env.auto_register_info_dict()  # TorchRL does this by itself for a vector environment
    env.set_seed(0)
    first_legal = TensorDictModule(lambda mask: mask.argmax(-1), in_keys=["action_mask"], out_keys=["action"])
    steps = env.rollout(20, first_legal, break_when_any_done=False)
    assert steps["next", "done"].any()
    assert not steps["next", "illegal_action"].any()


def test_turns_at_three_player_air_pirates_run_to_the_winner():
    torch.manual_seed(0)
    ours = pettingzoo.make("aec", "clockwork_rl/air_pirates-v0", players=3, end_together=True, strict=True)
    env = PettingZooWrapper(ours, use_mask=True, return_state=True, seed=0)
    check_env_specs(env)
    steps = env.rollout(10_000, break_when_any_done=False, break_when_all_done=True)
    assert sorted(steps["next", agent, "reward"].sum().item() for agent in ours.possible_agents) == [-0.5, -0.5, 1]


def test_the_example_trains_on_whole_games(tmp_path):
    lines = re.findall(r"(\d+) games ended, and in (\d+) .* loss: ([\d.]+)", example("torchrl_clockworks", 2, tmp_path))
    assert len(lines) == 2
    assert all(int(ended) > 20 and int(settled) > 0.9 * int(ended) for ended, settled, _ in lines)
    assert 0 < float(lines[-1][2]) < 0.2
