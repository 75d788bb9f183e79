import numpy as np
import pytest
import torch
from sb3_contrib import MaskablePPO
from sb3_contrib.common.maskable.buffers import MaskableRolloutBuffer
from stable_baselines3.common.logger import Logger
from stable_baselines3.common.utils import explained_variance

from clockwork_rl import agents, training
from clockwork_rl.training.ppo.update import epochs
from clockwork_rl.training.ppo.update.optimizers import Muon
from clockwork_rl.training.recipes.request import find_recipe, load_recipe
from clockwork_rl.training.runs.learner import Learner
from helpers import TINY


def collect(learner):
    learner.model.collect_rollouts(learner.env, learner.begin(), learner.model.rollout_buffer, learner.model.n_steps)


def backward(model):
    whole = model.rollout_buffer.minibatch(slice(None))
    return epochs.backward(model, whole, epochs.forward(model, whole))[0]


def test_advantages_loss_and_gradients_match_stock_maskable_ppo():
    settings = TINY | {
        "precision": "float32",
        "ppo.batch_size": 512,
        "ppo.n_epochs": 1,
        "ppo.gamma": 0.97,
        "ppo.optimizer": "adam",
        "ppo.barrier_coef": 0,
        "network.standardise": False,  # so that the rollout holds the observations themselves
        "network.per_item.first_action": None,  # a stock policy takes no logits from its features extractor
    }
    learner = Learner(load_recipe(find_recipe("cabal"), settings | {"options.hours": 5, "network.value": [8]}))
    model, rollout = learner.model, learner.model.rollout_buffer
    collect(learner)

    buffer = MaskableRolloutBuffer(16, model.observation_space, model.action_space, "cpu", 0.9, 0.97, 32)
    buffer.gae_lambda, starts = model.gae_lambda, np.zeros(32)
    for step in range(16):
        buffer.add(
            rollout.inputs[step].numpy(),
            rollout.actions[step],
            rollout.rewards[step],
            starts,
            torch.as_tensor(rollout.values[step]),
            torch.as_tensor(rollout.log_probs[step]),
            action_masks=rollout.action_masks[step],
        )
        starts = 1 - rollout.continues[step]
    with torch.no_grad():
        observations = torch.as_tensor(learner.env.agent_batch.observe(np.arange(32)))
        buffer.compute_returns_and_advantage(model.policy.predict_values(observations), starts)
        assert rollout.continues.min() == 0
        assert rollout.advantages == pytest.approx(buffer.advantages, abs=1e-5)
        for parameter in model.policy.parameters():  # so that some ratios are clipped
            parameter += 0.2 * torch.randn(parameter.shape, generator=torch.Generator().manual_seed(0))

    policy_loss, value_loss, entropy, _, clip_fraction = backward(model)
    loss = policy_loss + model.vf_coef * value_loss - model.ent_coef * entropy
    gradients = [parameter.grad.clone() for parameter in model.policy.parameters()]
    model.rollout_buffer, model.max_grad_norm = buffer, 1e9
    model.set_logger(Logger(None, []))
    MaskablePPO.train(model)
    assert model.logger.name_to_value["train/clip_fraction"] == pytest.approx(clip_fraction, abs=0.01)
    assert clip_fraction > 0.05
    assert model.logger.name_to_value["train/explained_variance"] == pytest.approx(
        explained_variance(rollout.values.ravel(), rollout.returns.ravel()), abs=1e-3
    )
    assert model.logger.name_to_value["train/loss"] == pytest.approx(loss, abs=1e-5)
    for ours, parameter in zip(gradients, model.policy.parameters(), strict=True):
        torch.testing.assert_close(ours, parameter.grad, atol=1e-5, rtol=1e-3)


@pytest.mark.parametrize("optimizer", ["adam", "muon"])
@pytest.mark.slow
def test_a_short_run_learns_to_find_parts(tmp_path, optimizer):
    settings = TINY | {"steps": 600_000, "ppo.slots": 256, "ppo.batch_size": 512, "network.shared": [64]}
    settings |= {"ppo.optimizer": optimizer, "ppo.learning_rate": 2e-3, "ppo.gamma": 0.998, "workers": 1}
    settings |= {"schedule": []}  # so short a run needs its shaping to the end
    settings |= {"shaping.far_from_hall.level": 0, "shaping.cut_off.level": 0}  # they keep a young policy at home
    agent = agents.load_agent(training.train("cabal", out=tmp_path, settings=settings).last, "cabal")
    agent.greedy = False  # so young a policy's best action often loops
    evaluation = training.evaluate("cabal", agent, games=500)
    assert evaluation.results[0].figures["parts_found"] > evaluation.baselines[0].figures["parts_found"] + 1


def test_the_vec_env_keeps_the_last_observation_and_uses_each_seed_once():
    env = training.make_vec_env("cabal", 2, seed=0, hours=1)
    first = env.reset()
    env.step(np.array([21, 21]))
    observations, rewards, dones, infos = env.step(np.array([4, 21]))
    assert (rewards.tolist(), rewards.dtype, dones.all()) == ([-1, -1], np.float32, True)
    assert [(info["illegal_action"], info["TimeLimit.truncated"]) for info in infos] == [(False, False), (True, False)]
    assert (infos[0]["terminal_observation"][0], observations[0, 0]) == (0, 1)  # the setup phase
    assert env.env_method("action_masks", indices=1).shape == (1, 23)
    assert not np.array_equal(env.reset(), first)
    env.seed(0)
    assert np.array_equal(env.reset(), first)
    assert not env.has_attr("nothing")


def test_a_teacher_is_copied():
    settings = TINY | {"precision": "float32", "teacher.agent": "scripted", "teacher.weight": 50, "teacher.until": 1}
    learner = Learner(load_recipe(find_recipe("cabal"), settings | {"steps": 10**6, "ppo.batch_size": 64}))
    for _ in range(20):
        learner.update()
    assert (
        learner.model.rollout_buffer.actions[..., 0] == learner.model.rollout_buffer.teacher_actions
    ).mean() > 0.45  # from about 0.25


def test_the_barrier_revives_an_action_that_entropy_does_not():
    def pull_on_dropped_action(**bonus):
        settings = TINY | {"precision": "float32", "ppo": {"ent_coef": 0, "barrier_coef": 0} | bonus}
        model = (learner := Learner(load_recipe(find_recipe("cabal"), settings))).model
        model.policy.action_net.bias.data[21] = -30
        collect(learner)
        backward(model)
        return -model.policy.action_net.bias.grad[21].item()

    assert pull_on_dropped_action(ent_coef=1) < 1e-9 < 0.01 < pull_on_dropped_action(barrier_coef=1)


@pytest.mark.slow
def test_a_per_item_network_learns_to_predict_the_cards():
    settings = {"precision": "float32", "ppo.slots": 256, "ppo.batch_size": 128, "network.shared": [16]}
    learner = Learner(load_recipe(find_recipe("clockworks"), settings))
    for _ in range(15):
        learner.update()
    rollout = learner.model.rollout_buffer
    guesses = learner.model.network(rollout.inputs[0]).predictions.argmax(-1)[:, 1:].numpy()
    played = rollout.targets[0, :, :18].reshape(-1, 6, 3)[:, 1:]
    assert (guesses == played.argmax(-1))[played.sum(-1) == 1].mean() > 0.65


@pytest.mark.skipif(not hasattr(torch.optim, "Muon"), reason="torch has Muon from 2.9")
def test_muon_steps_as_torch_s_does():
    generator = torch.Generator().manual_seed(0)
    ours, theirs = (torch.nn.Parameter(torch.zeros(24, 10)) for _ in range(2))
    optimizers = [
        Muon([ours], [torch.nn.Parameter(torch.zeros(1))], torch.float32),
        torch.optim.Muon([theirs], weight_decay=0, momentum=0.9, adjust_lr_fn="match_rms_adamw"),
    ]
    for _ in range(3):
        gradient = torch.randn(24, 10, generator=generator)
        for matrix, optimizer in zip((ours, theirs), optimizers, strict=True):
            matrix.grad, optimizer.param_groups[-1]["lr"] = gradient.clone(), 1.0
            optimizer.step()
    assert theirs.abs().max() > 0.5
    torch.testing.assert_close(ours, theirs, atol=0.05, rtol=0)


def test_muon_steps_matrices_that_share_their_products_as_it_would_each_alone():
    generator = torch.Generator().manual_seed(0)
    gradients = [torch.randn(shape, generator=generator) for shape in [(80, 80), (80, 130), (100, 80), (90, 90)]]

    def stepped(gradients):
        matrices = [torch.nn.Parameter(torch.zeros_like(gradient)) for gradient in gradients]
        for matrix, gradient in zip(matrices, gradients, strict=True):
            matrix.grad = gradient.clone()
        Muon(matrices, [torch.nn.Parameter(torch.zeros(1))], torch.bfloat16).step()
        return matrices

    for together, gradient in zip(stepped(gradients), gradients, strict=True):
        assert (together - stepped([gradient])[0]).norm() < 0.05 * together.norm()


def test_a_dead_unit_s_momentum_is_flushed_to_zero_and_other_arithmetic_is_left_alone():
    learner = Learner(load_recipe(find_recipe("cabal"), TINY | {"precision": "float32"}))
    learner.update()
    layer = learner.model.network.trunk.layers[0]
    momentum = learner.model.policy.optimizer.state[layer.weight]["momentum"]
    layer.bias.data[0], momentum[0] = -1e6, 1e-40
    learner.update()
    assert not momentum[0].any()
    assert torch.tensor(1e-40) * 2 > 0
