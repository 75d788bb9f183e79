"""`training.PPO` beside `MaskablePPO`, over the habits of Stable-Baselines3's users."""

import copy
import io
import pickle
from unittest import mock

import gymnasium as gym
import numpy as np
import pytest
import torch
from sb3_contrib import MaskablePPO
from sb3_contrib.common.maskable.buffers import MaskableRolloutBuffer
from sb3_contrib.common.maskable.callbacks import MaskableEvalCallback
from sb3_contrib.common.maskable.policies import MaskableActorCriticPolicy
from sb3_contrib.common.wrappers import ActionMasker
from stable_baselines3.common.callbacks import (
    BaseCallback,
    EveryNTimesteps,
    LogEveryNTimesteps,
    StopTrainingOnMaxEpisodes,
)
from stable_baselines3.common.envs import IdentityEnvMultiDiscrete
from stable_baselines3.common.torch_layers import FlattenExtractor
from stable_baselines3.common.utils import set_random_seed
from stable_baselines3.common.vec_env import VecFrameStack, VecMonitor, VecNormalize

import toy_game
from clockwork_rl import training
from clockwork_rl.envs import InputError

SMALL = {"n_steps": 8, "batch_size": 32, "n_epochs": 2, "seed": 1, "device": "cpu"}
STEPS = 128
ARRAYS = (
    "observations", "actions", "rewards", "episode_starts", "values", "log_probs", "advantages", "returns",
    "action_masks",
)  # fmt: skip


def games():
    return training.make_vec_env("cabal", 8, seed=1, hours=3, shaping={"parts_found": 5.0})


def single():
    return gym.make("clockwork_rl/Cabal-v0", hours=3)


def as_dict(env):
    return gym.wrappers.TransformObservation(env, lambda one: {"all": one}, gym.spaces.Dict(all=env.observation_space))


def make(algorithm, env=None, policy="MlpPolicy", **settings):
    return algorithm(policy, env or games(), **SMALL | settings)


def weights(model):
    return torch.cat([parameter.detach().flatten() for parameter in model.policy.parameters()])


def callback(**methods):
    """`step` and `rollout_end` take the callback."""
    step, end = methods.get("step", lambda _: None), methods.get("rollout_end", lambda _: None)
    return type("Mine", (BaseCallback,), {"_on_step": lambda self: step(self) is not False, "_on_rollout_end": end})()


def saved(model):
    model.save(file := io.BytesIO())
    return io.BytesIO(file.getvalue())


class Cooler(MaskableActorCriticPolicy):
    def forward(self, obs, deterministic=False, action_masks=None):
        return super().forward(obs, True, action_masks)


class Surer(MaskableActorCriticPolicy):
    def evaluate_actions(self, *args, **kwargs):
        values, log_probs, entropy = super().evaluate_actions(*args, **kwargs)
        return 2 * values, log_probs, entropy


class Doubling(MaskableRolloutBuffer):
    def __init__(self, *args, factor=2, **kwargs):
        super().__init__(*args, **kwargs)
        self.factor = factor

    def compute_returns_and_advantage(self, last_values, dones):
        self.rewards *= self.factor
        super().compute_returns_and_advantage(last_values, dones)


class Spare(FlattenExtractor):
    def __init__(self, space):
        super().__init__(space)
        self.unused = torch.nn.Parameter(torch.ones(3))


DECAY = {"features_extractor_class": Spare, "optimizer_class": torch.optim.AdamW, "optimizer_kwargs": {"eps": 1e-5}}


def changed(change, **settings):
    def habit(algorithm):
        change(model := make(algorithm, **settings))
        return model.learn(STEPS)

    return habit


def made_with(env=games, learn=None, **settings):
    return lambda algorithm: make(algorithm, env(), **settings).learn(STEPS if env is games else 32, **learn or {})


def wrapped(wrapper, **settings):
    return lambda algorithm: make(algorithm, wrapper(games()), **settings).learn(STEPS)


def called_back(**methods):
    return lambda algorithm: make(algorithm).learn(STEPS, callback(**methods))


def subclassed(**methods):
    """Each method takes the model, the inherited method and its arguments."""

    def habit(algorithm):
        def bound(name):
            return lambda self, *args: methods[name](self, getattr(super(kind, self), name), *args)

        kind = type("Mine", (algorithm,), {name: bound(name) for name in methods})
        return make(kind).learn(STEPS)

    return habit


def assign_policy(model):
    model.policy = MaskableActorCriticPolicy(model.observation_space, model.action_space, lambda _: 1e-3, net_arch=[8])


def assign_buffer(model):
    model.n_steps = 4
    model.rollout_buffer = MaskableRolloutBuffer(4, model.observation_space, model.action_space, "cpu", n_envs=8)


def add_curiosity(self):
    buffer = self.model.rollout_buffer
    buffer.rewards += buffer.observations.std(axis=-1)
    buffer.compute_returns_and_advantage(self.locals["values"], self.locals["dones"])


def fit_values_again(model, train):
    train()
    for samples in model.rollout_buffer.get(32):
        model.policy.optimizer.zero_grad()
        (model.policy.predict_values(samples.observations).flatten() - samples.returns).square().mean().backward()
        model.policy.optimizer.step()


def continued(algorithm):
    model = algorithm.load(saved(make(algorithm, VecMonitor(games())).learn(64)), VecMonitor(games()), ent_coef=0.1)
    return model.learn(64, reset_num_timesteps=False)


HABITS = {
    "VecMonitor": wrapped(VecMonitor),
    "VecNormalize": wrapped(VecNormalize),
    "VecFrameStack": wrapped(lambda env: VecFrameStack(env, 2)),
    "set_env": changed(lambda model: model.set_env(VecNormalize(games()))),
    "a Gymnasium environment": made_with(single),
    "a time limit": made_with(lambda: gym.wrappers.TimeLimit(single(), 2)),
    "Dict observations": made_with(lambda: as_dict(single()), policy="MultiInputPolicy"),
    "an id, and no masks": made_with(lambda: "CartPole-v1", learn={"use_masking": False}),
    "MultiDiscrete": made_with(lambda: ActionMasker(IdentityEnvMultiDiscrete(2), lambda _: np.ones(4, bool))),
    "an assigned policy": changed(assign_policy),
    "a policy's forward": made_with(policy=Cooler),
    "a policy's evaluate_actions": made_with(policy=Surer),
    "a patched policy": changed(lambda model: setattr(model.policy, "predict_values", lambda _: torch.ones(8, 1))),
    "a policy's hook": changed(
        lambda model: model.policy.register_forward_hook(lambda _, __, x: (x[0], x[1] + 1, x[2]))
    ),
    "a buffer class": made_with(rollout_buffer_class=Doubling, rollout_buffer_kwargs={"factor": 3}),
    "an assigned buffer": changed(assign_buffer),
    "edited returns": called_back(rollout_end=lambda self: self.model.rollout_buffer.returns.fill(1000)),
    "edited observations": called_back(rollout_end=lambda self: self.model.rollout_buffer.observations.fill(1)),
    "edited rewards": called_back(step=lambda self: self.locals["rewards"].fill(self.locals["obs_tensor"].mean())),
    "advantages found again": called_back(rollout_end=add_curiosity),
    "a schedule in a callback": called_back(step=lambda self: setattr(self.model, "ent_coef", self.n_calls / 10)),
    "a stop in mid-rollout": called_back(step=lambda self: self.n_calls < 11),
    "a function as callback": made_with(learn={"callback": lambda locals_, _: "obs_tensor" in locals_}),
    "a nested callback": lambda algorithm: make(algorithm).learn(STEPS, [EveryNTimesteps(16, callback())]),
    "an overridden train": subclassed(train=fit_values_again),
    "an overridden collect_rollouts": subclassed(collect_rollouts=lambda _, collect, *args: collect(*args)),
    "an overridden _update_info_buffer": subclassed(_update_info_buffer=lambda *_: None),
    "weight decay": wrapped(VecMonitor, policy_kwargs=DECAY),
    "target_kl and clip_range_vf": wrapped(VecMonitor, target_kl=1e-7, clip_range_vf=0.1),
    "save and load": continued,
}


def logged(model):
    return {name: value for name, value in model.logger.name_to_value.items() if name.startswith("train/")}


@pytest.mark.parametrize("habit", HABITS.values(), ids=HABITS)
def test_a_habit_gives_the_same_weights_buffer_and_log(habit):
    stock, ours = habit(MaskablePPO), habit(training.PPO)
    assert torch.equal(weights(ours), weights(stock))
    assert ours.num_timesteps == stock.num_timesteps
    for name in (*ARRAYS, "pos", "full"):
        np.testing.assert_equal(getattr(ours.rollout_buffer, name), getattr(stock.rollout_buffer, name))
    assert logged(stock)
    np.testing.assert_equal(logged(ours), logged(stock))
    if stock.ep_info_buffer:
        assert [game["r"] for game in ours.ep_info_buffer] == [game["r"] for game in stock.ep_info_buffer]


@pytest.mark.parametrize(
    "settings",
    [{}, {"policy_kwargs": DECAY}, {"clip_range_vf": 0.01, "ent_coef": 0.1}, {"target_kl": 1e-7}],
    ids=["plain", "weight decay", "clipped values", "target_kl"],
)
def test_the_fast_update_takes_the_stock_one_s_steps_and_logs_its_values(settings):
    stock, ours = (
        make(one, batch_size=64, n_epochs=3, learning_rate=3e-3, **settings) for one in (MaskablePPO, training.PPO)
    )
    ours.collect_rollouts(ours.env, ours._setup_learn(STEPS)[1], ours.rollout_buffer, 8)
    assert ours.rollout_buffer.inputs is not None
    stock._setup_learn(STEPS)
    stock.rollout_buffer = copy.deepcopy(ours.rollout_buffer)
    last_values = stock.policy.predict_values(torch.as_tensor(ours._last_obs)).detach()
    MaskableRolloutBuffer.compute_returns_and_advantage(stock.rollout_buffer, last_values, ours._last_episode_starts)
    stock.train(), ours.train()
    torch.testing.assert_close(weights(ours), weights(stock), atol=2e-5, rtol=0)
    assert logged(ours) == pytest.approx(logged(stock), abs=1e-5)
    for name in ARRAYS:
        np.testing.assert_allclose(getattr(ours.rollout_buffer, name), getattr(stock.rollout_buffer, name), atol=1e-5)


@pytest.mark.parametrize(
    "env",
    [games, lambda: training.make_vec_env(toy_game.game, 8, seed=1, opponents="random", players=4)],
    ids=["ends", "cut short"],
)
def test_the_fast_rollout_fills_the_buffer_as_the_stock_one_does(env):
    """Both policies are sure of one action, so their random numbers do not matter."""

    def played(algorithm):
        model = make(algorithm, env(), learning_rate=0.0)
        model.policy.action_net.bias.data = 100.0 * torch.arange(model.action_space.n)
        return model.learn(STEPS).rollout_buffer

    stock, ours = played(MaskablePPO), played(training.PPO)
    assert ours.inputs is not None
    assert stock.episode_starts.any()
    for name in ARRAYS:
        torch.testing.assert_close(getattr(ours, name), getattr(stock, name), atol=1e-5, rtol=0)
    assert (ours.size(), len(ours.sample(5).actions)) == (8, 5)


def test_the_libraries_own_callbacks_keep_the_fast_loops():
    callbacks = [MaskableEvalCallback(games(), eval_freq=1000), StopTrainingOnMaxEpisodes(1000), LogEveryNTimesteps(16)]
    assert torch.equal(weights(make(training.PPO).learn(STEPS, callbacks)), weights(make(training.PPO).learn(STEPS)))


def test_the_global_seed_repeats_a_run():
    def run(seed):
        set_random_seed(3)
        model = make(training.PPO, seed=None)
        set_random_seed(seed)
        return weights(model.learn(64))

    assert torch.equal(run(3), run(3))
    assert not torch.equal(run(3), run(4))


def test_unknown_buffer_arguments_are_an_error():
    for algorithm in (MaskablePPO, training.PPO):
        with pytest.raises(TypeError, match="factor"):
            make(algorithm, rollout_buffer_kwargs={"factor": 3})


@pytest.mark.parametrize("more", [{}, {"network": {"shared": [8]}, "optimizer": "muon", "magnet_coef": 1}], ids=str)
def test_a_pickled_model_learns_as_the_first(more):
    model = make(training.PPO, **more).learn(64)
    twin = pickle.loads(pickle.dumps(model))
    for one in (model, twin):
        set_random_seed(0)
        one.learn(64)
    assert torch.equal(weights(twin), weights(model))


def test_each_class_loads_the_other_s_zip():
    for first, second in [(MaskablePPO, training.PPO), (training.PPO, MaskablePPO)]:
        loaded = second.load(saved(model := make(first).learn(64)), games())
        assert torch.equal(weights(loaded), weights(model))
        assert not torch.equal(weights(loaded.learn(64)), weights(model))


class Pulled(training.PPO):
    pull = 0.0

    def loss(self, batch, heads):
        return super().loss(batch, heads) + self.pull * (1 + heads.values.mean())


@pytest.mark.parametrize("habit", ["VecNormalize", "Dict observations", "a buffer class", "edited returns"])
def test_an_overridden_loss_that_adds_nothing_gives_the_stock_weights(habit):
    torch.testing.assert_close(weights(HABITS[habit](Pulled)), weights(HABITS[habit](MaskablePPO)), atol=2e-5, rtol=0)


@pytest.mark.parametrize("wrapper", [lambda env: env, VecMonitor], ids=["fast", "stock"])
def test_the_logged_loss_has_an_overridden_term(wrapper):
    model = make(Pulled, wrapper(games()), learning_rate=0.0)
    model.pull, model.policy.value_net.weight.data[:] = 1000, 0
    assert 999 < logged(model.learn(64))["train/loss"] < 1100


NETWORK = {"network": {"shared": [8], "standardise": True}}
FURTHER = [{"teacher": "scripted"}, {"magnet_coef": 50}, {"barrier_coef": 1}, {"precision": "bfloat16"}]


@pytest.mark.parametrize("more", [*FURTHER, {"optimizer": "muon"}], ids=str)
def test_a_further_argument_takes_effect_behind_a_wrapper_and_from_load(more):
    plain = make(training.PPO, VecMonitor(games()), **NETWORK)
    loaded = training.PPO.load(saved(plain), VecMonitor(games()), **more).learn(64)
    given = make(training.PPO, VecMonitor(games()), **NETWORK, **more).learn(64)
    assert torch.equal(weights(loaded), weights(given))
    assert (weights(given) - weights(make(training.PPO, VecMonitor(games()), **NETWORK).learn(64))).abs().max() > 1e-5
    assert given.network.trunk.standardiser.mean.any()


def test_both_rollouts_record_the_same_advice_and_predicted_fields():
    network = {"shared": [8], "forecast": ["phase"]}

    def played(env):
        model = make(training.PPO, env, network=network, teacher="scripted", learning_rate=0.0)
        model.policy.action_net.bias.data = 100.0 * torch.arange(23)
        return model.learn(64).rollout_buffer

    fast, stock = played(games()), played(VecMonitor(games()))
    assert fast.targets.any()
    np.testing.assert_equal((stock.targets, stock.teacher_actions), (fast.targets, fast.teacher_actions))


@pytest.mark.parametrize(
    ("settings", "message"),
    [
        ({"policy": Surer, "barrier_coef": 1}, "barrier_coef.*would skip the policy's evaluate_actions"),
        ({"rollout_buffer_class": Doubling, "teacher": "scripted"}, "A teacher.*Leave out rollout_buffer_class"),
        ({"optimizer": "muon", "policy_kwargs": {"optimizer_class": torch.optim.SGD}}, "muon.*optimizer_class"),
        ({"env": "CartPole-v1", "teacher": "scripted"}, "need an environment from training.make_vec_env"),
        (
            {"network": {"memory": 4}, "rollout_buffer_class": Doubling},
            "network.memory.*would skip your rollout buffer",
        ),
    ],
)
def test_what_cannot_take_effect_is_refused(settings, message):
    with pytest.raises(InputError, match=message):
        make(training.PPO, **settings).learn(64)


@pytest.mark.parametrize(
    ("kind", "name"),
    [(MaskableActorCriticPolicy, "evaluate_actions"), (MaskableRolloutBuffer, "add")],
)
def test_a_method_patched_on_its_class_is_called(kind, name):
    with mock.patch.object(kind, name, autospec=True, side_effect=getattr(kind, name)) as method:
        training.PPO("MlpPolicy", games(), **SMALL).learn(STEPS)
    assert method.called
