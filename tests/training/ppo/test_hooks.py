"""`compute_advantages`, and a user's other overrides and callbacks where only the fast loops can run."""

import numpy as np
import pytest
import torch
from sb3_contrib import MaskablePPO
from sb3_contrib.common.maskable.buffers import MaskableRolloutBuffer
from stable_baselines3.common.callbacks import BaseCallback
from stable_baselines3.common.vec_env import VecMonitor
from team_work import Buffered, Rewritten, learner_with

from clockwork_rl import training
from clockwork_rl.envs import InputError
from helpers import TINY

SMALL = {"n_steps": 8, "batch_size": 32, "n_epochs": 1, "seed": 1}
MODES = {
    "one seat": ("cabal", {"options.hours": 3}),
    "every seat": ("air-pirates-league", {"league.every_seat": True}),
    "memory": ("air-pirates-league", {"league.every_seat": True, "network.memory": 4}),
}


def games():
    return training.make_vec_env("cabal", 8, seed=1, hours=3)


def updated(kind, mode, callback=None, **settings):
    game, own = MODES[mode]
    learner = learner_with(kind, game, TINY | own | settings)
    learner.begin(callback)
    learner.row = [learner.update() for _ in range(2)][-1]
    return learner


def flat(learner):
    return np.concatenate([array.ravel() for array in learner.weights().values()])


class Constant(training.PPO):
    def compute_advantages(self, rollout_buffer):
        rollout_buffer.advantages, rollout_buffer.returns = np.full((2, *rollout_buffer.values.shape), [[[3]], [[7]]])

    def loss(self, batch, heads):
        self.seen = set(batch.advantages.tolist()), set(batch.returns.tolist())
        return super().loss(batch, heads)


class ByHand(training.PPO):
    """GAE from the documented arrays alone, of doubled rewards."""

    def compute_advantages(self, buffer):
        buffer.rewards *= 2
        errors = buffer.rewards + buffer.gamma * buffer.next_values - buffer.values
        found = np.zeros((self.n_steps + 1, self.n_envs))
        for step in reversed(range(self.n_steps)):
            later = found[buffer.successors[step], np.arange(self.n_envs)]
            found[step] = errors[step] + buffer.gamma * buffer.gae_lambda * buffer.continues[step] * later
        super().compute_advantages(buffer)
        self.gaps = abs(found[:-1] - buffer.advantages).max(), abs(found[:-1] + buffer.values - buffer.returns).max()


@pytest.mark.parametrize("mode", [*MODES, "learn", "wrapped"])
def test_the_hook_s_arrays_are_learned_from_and_its_links_give_gae(mode):
    def trained(kind):
        if mode in MODES:
            return updated(kind, mode).model
        return kind("MlpPolicy", VecMonitor(games()) if mode == "wrapped" else games(), **SMALL).learn(64)

    assert trained(Constant).seen == ({3}, {7})
    assert max(trained(ByHand).gaps) < 1e-5


def test_a_hook_that_returns_its_arrays_or_changes_their_shape_is_refused():
    model = training.PPO("MlpPolicy", games(), **SMALL)
    model.compute_advantages = lambda buffer: buffer.advantages
    with pytest.raises(InputError, match="return nothing"):
        model.learn(64)
    model.compute_advantages = lambda buffer: setattr(buffer, "returns", buffer.returns.ravel())
    with pytest.raises(InputError, match=r"returns must keep the shape \(8, 8\)"):
        model.learn(64)


class Passing(training.PPO):
    def collect_rollouts(self, *args):
        return super().collect_rollouts(*args)

    def train(self):
        next(self.rollout_buffer.get(8))  # which flattens the arrays
        super().train()


class Watching(BaseCallback):
    def __init__(self, edit=None):
        super().__init__()
        self.edit, self.seen = edit, []

    def _on_step(self):
        self.seen.append(self.locals["obs_tensor"].numpy().copy())
        return True

    def _on_rollout_end(self):
        buffer = self.model.rollout_buffer
        np.testing.assert_equal(buffer.observations, np.array(self.seen[-16:]))
        if self.edit:
            getattr(buffer, self.edit)[0] += 1


@pytest.mark.parametrize("mode", MODES)
def test_in_a_run_only_the_overrides_and_callbacks_that_change_something_change_the_weights(mode):
    plain = flat(updated(training.PPO, mode))
    assert np.array_equal(flat(updated(Passing, mode, Watching())), plain)
    for name in ("observations", "returns"):
        assert not np.array_equal(flat(updated(training.PPO, mode, Watching(name))), plain)


@pytest.mark.parametrize("kind", [Rewritten, Buffered])
def test_a_run_repeats_and_is_measured_with_an_update_or_buffer_that_is_not_ours(kind):
    first, second = (updated(kind, "one seat", **{"ppo.barrier_coef": 0}) for _ in range(2))
    assert np.array_equal(flat(first), flat(second))
    assert first.row["entropy"] > 0 < first.row["value_loss"]
    assert first.model.iterations == 2
    assert first.network.trunk.standardiser.mean.any()
    assert (type(first.model.rollout_buffer) is MaskableRolloutBuffer) == (kind is Buffered)


def test_a_rollout_that_is_not_ours_is_refused_with_every_seat():
    with pytest.raises(InputError, match=r"league\.every_seat needs"):
        updated(type("Mine", (training.PPO,), {"collect_rollouts": MaskablePPO.collect_rollouts}), "every seat")


@pytest.mark.parametrize("kind", [Constant, Passing, Buffered])
def test_paired_workers_are_refused_where_they_would_skip_an_override(kind):
    with pytest.raises(InputError, match="overlap = false"):
        learner_with(kind, "cabal", TINY).model.pair_up()


def test_an_assigned_layer_of_a_network_is_the_one_that_learns():
    model = training.PPO("MlpPolicy", games(), network={"shared": [8]}, **SMALL)
    model.policy.value_net = layer = torch.nn.Linear(model.policy.value_net.in_features, 1)
    model.policy.optimizer, before = torch.optim.Adam(model.policy.parameters()), layer.bias.item()
    assert model.learn(64).policy.value_net.bias.item() != before
