"""Training a network with memory."""

import numpy as np
import pytest
import torch
from sb3_contrib import MaskablePPO
from stable_baselines3.common.callbacks import ConvertCallback

from clockwork_rl import agents, training
from clockwork_rl.agents.agent_file import read_tensors
from clockwork_rl.envs import InputError
from clockwork_rl.training.recipes.machine import fit_to_machine, overlaps, settle_workers
from clockwork_rl.training.recipes.request import RunRequest
from clockwork_rl.training.runs.learner import Learner
from helpers import TINY

MEMORY = TINY | {"network.memory": 8, "workers": 1, "precision": "float32", "steps": 2048}
NETWORK = {"shared": [16], "memory": 8, "standardise": False}


def learner_of(recipe, settings):
    return Learner(fit_to_machine(RunRequest.of(recipe, MEMORY | settings).load()))


def played(learner):
    """Return its model, after a rollout that began in mid-game and that nothing has been learned from."""
    learner.update()
    learner._collect()
    return learner.model


@pytest.mark.parametrize(
    ("recipe", "settings"),
    [
        ("air-pirates-league", {}),
        ("clockworks-memory", {}),
        ("air-pirates-league", {"league.every_seat": True, "ppo.skip_forced": False}),
    ],
)
def test_a_minibatch_is_judged_from_the_states_that_it_was_played_from(recipe, settings):
    model, rows_seen = played(learner_of(recipe, settings)), []
    for rows, carry in model.recurrence.minibatches(3, np.random.default_rng(0)):
        batch = model.rollout_buffer.minibatch(rows, carry)
        values = model.network(batch.inputs, carry).values.detach().numpy()
        np.testing.assert_allclose(values, batch.old_values, atol=1e-5)
        blank = model.network(batch.inputs, carry._replace(states=0 * carry.states)).values.detach().numpy()
        assert np.abs(blank - values).max() > 1e-3
        rows_seen += rows.tolist()
    assert sorted(rows_seen) == list(range(32 * 16))


def test_gradients_reach_only_the_same_seat_s_unforced_moves_in_the_same_game():
    model = played(learner_of("air-pirates-league", {"league.every_seat": True, "ppo.skip_forced": False}))
    [(rows, carry)] = model.recurrence.minibatches(1, np.random.default_rng(0))
    inputs = model.rollout_buffer.minibatch(rows, carry).inputs.requires_grad_()
    model.network(inputs, carry).values[-32:].sum().backward()
    games = carry.episode_starts.cumsum(axis=0)
    expected = (games == games[-1]) & (carry.seats == carry.seats[-1]) & ~carry.forced
    expected[-1] = True
    assert (games != games[-1]).any()
    assert carry.seats.any()
    assert inputs.grad.any(1).reshape(16, 32).tolist() == expected.tolist()


def test_training_and_predict_and_the_agent_keep_the_same_states(tmp_path):
    def env():
        return training.make_vec_env("air-pirates", 8, seed=1)

    settings = {"network": NETWORK, "n_steps": 96, "batch_size": 384, "n_epochs": 1, "learning_rate": 0.0, "seed": 1}
    steps, record = [], ConvertCallback(lambda local, _: steps.append((local["actions"], local["values"])) or True)
    model = training.PPO("MlpPolicy", env(), **settings).learn(8 * 96, record)
    model.save(tmp_path / "model.zip")
    loaded, agent = training.PPO.load(tmp_path / "model.zip"), agents.load_agent(model, "air-pirates")
    games, state, starts, forced, ended = env(), None, None, 0, 0
    observations = games.reset()
    for actions, values in steps:
        masks, before = games.action_masks(), None if state is None else state[0] * ~starts[:, None]
        probabilities, estimates, after = agent.policy(observations, masks, before)
        best, state = loaded.predict(observations, state, starts, deterministic=True, action_masks=masks)
        np.testing.assert_allclose(estimates, values[:, 0], atol=1e-5)
        np.testing.assert_allclose(state[0], after, atol=1e-5)
        assert best.tolist() == probabilities.argmax(1).tolist()
        observations, _, starts, _ = games.step(actions)
        forced, ended = forced + (masks.sum(1) == 1).sum(), ended + starts.sum()
    assert forced
    assert ended


@pytest.mark.slow
@pytest.mark.parametrize("every_seat", [False, True])
def test_a_run_resumes_exactly_with_memory_in_its_selves_its_opponent_and_its_teacher(every_seat, tmp_path):
    def stop(progress):
        if progress.steps > 1024:
            raise KeyboardInterrupt

    model = training.PPO("MlpPolicy", training.make_vec_env("air-pirates", 2), network=NETWORK, seed=0)
    torch.nn.init.normal_(model.policy.action_net.weight, std=3)
    other = str(agents.save_agent(model, tmp_path / "other.safetensors", "air-pirates"))
    settings = MEMORY | {"league.opponents": [other], "league.every_seat": every_seat}
    settings |= {"teacher.agent": other, "teacher.until": 1.0}
    whole = training.train("air-pirates-league", out=tmp_path / "whole", settings=settings)
    with pytest.raises(KeyboardInterrupt):
        training.train("air-pirates-league", out=tmp_path / "broken", settings=settings, on_progress=stop)
    resumed = training.train("air-pirates-league", out=tmp_path / "broken", resume=True, trust=True)
    first, second = (read_tensors(run.last, "agent file", 2, 2**30)[0] for run in (whole, resumed))
    assert [name for name in first if not np.array_equal(first[name], second[name])] == []


def test_workers_share_and_each_has_a_slot_for_every_minibatch():
    long = {"network.memory": 8, "ppo.slots": 1024, "ppo.n_steps": 1024, "ppo.batch_size": 4096, "steps": 10**7}
    recipe = settle_workers(RunRequest.of("cabal", long | {"workers": "auto"}).load(), cores=16)
    assert (recipe.workers, overlaps(recipe, 4)) == (4, False)


@pytest.mark.parametrize(
    ("settings", "message"), [({"ppo.batch_size": 8}, "Raise batch_size"), ({"network.shared": []}, "at least one")]
)
def test_mistakes_are_refused(settings, message):
    with pytest.raises(InputError, match=message):
        learner_of("air-pirates-league", settings).update()


def test_maskable_ppo_cannot_train_it_without_its_state():
    ours = training.PPO("MlpPolicy", env := training.make_vec_env("cabal", 2), network=NETWORK)
    with pytest.raises(InputError, match="needs its state"):
        MaskablePPO(ours.policy_class, env, policy_kwargs=ours.policy_kwargs).learn(1)
