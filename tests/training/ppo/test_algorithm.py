"""`training.PPO` as a Stable-Baselines3 user meets it."""

import csv

import numpy as np
import pytest
import torch
from sb3_contrib.common.maskable.callbacks import MaskableEvalCallback
from stable_baselines3.common.callbacks import CheckpointCallback, StopTrainingOnRewardThreshold
from stable_baselines3.common.logger import configure
from stable_baselines3.common.vec_env import VecMonitor

from clockwork_rl import agents, training

SMALL = {"n_steps": 16, "batch_size": 128, "n_epochs": 1, "seed": 0}
BY_DIRECTION = {"shared": [16], "per_item": {"field": "streets", "layers": [8], "first_action": "north"}}


def cabal(slots=16):
    return training.make_vec_env("cabal", slots, seed=0, hours=5)


def weights(model):
    return torch.cat([parameter.detach().flatten() for parameter in model.policy.parameters()])


@pytest.mark.parametrize("more", [{}, {"network": BY_DIRECTION, "optimizer": "muon"}], ids=["stock", "network"])
def test_a_saved_model_predicts_and_learns_as_the_first(more, tmp_path):
    model = training.PPO("MlpPolicy", env := cabal(), **SMALL, **more).learn(512)
    model.save(tmp_path / "model.zip")
    loaded = training.PPO.load(tmp_path / "model.zip", cabal())
    observations, masks = env.reset(), env.action_masks()
    played = agents.load_agent(model, "cabal").act(observations, masks, np.random.default_rng(0))
    for one in (model, loaded):
        assert one.predict(observations, deterministic=True, action_masks=masks)[0].tolist() == played.tolist()
    assert torch.equal(weights(loaded), weights(model))
    assert loaded.learn(256, reset_num_timesteps=False).num_timesteps == 768
    assert not torch.equal(weights(loaded), weights(model))


def test_stock_callbacks_save_evaluate_and_stop(tmp_path):
    stop = StopTrainingOnRewardThreshold(-2)
    callbacks = [CheckpointCallback(8, str(tmp_path)), MaskableEvalCallback(VecMonitor(cabal(2)), stop, eval_freq=20)]
    assert training.PPO("MlpPolicy", cabal(), **SMALL).learn(10_000, callbacks).num_timesteps == 20 * 16
    assert sorted(path.name for path in tmp_path.iterdir()) == ["rl_model_128_steps.zip", "rl_model_256_steps.zip"]


def test_the_logger_gets_the_usual_values(tmp_path):
    model = training.PPO("MlpPolicy", cabal(), **SMALL)
    model.set_logger(configure(str(tmp_path), ["csv"]))
    model.learn(1024).logger.close()
    last = list(csv.DictReader((tmp_path / "progress.csv").read_text().splitlines()))[-1]
    assert float(last["rollout/ep_rew_mean"]) == -1
    assert all(last[name] for name in ("time/fps", "train/approx_kl", "train/value_loss", "rollout/ep_len_mean"))


def test_a_subclass_adds_a_term_to_the_loss():
    def trained(weight):
        class Pulled(training.PPO):
            def loss(self, batch, heads):
                return super().loss(batch, heads) + weight * (heads.values - 5).square().mean()

        return Pulled("MlpPolicy", cabal(), **SMALL).learn(512)

    plain = training.PPO("MlpPolicy", cabal(), **SMALL).learn(512)
    torch.testing.assert_close(weights(trained(0)), weights(plain), atol=1e-5, rtol=0)
    assert trained(100).policy.value_net.bias > 0 > plain.policy.value_net.bias
