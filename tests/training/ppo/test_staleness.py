"""Learning from a rollout that older weights played."""

import numpy as np
import pytest
import torch

from clockwork_rl.training.ppo.rollout.fast import value_last_step
from clockwork_rl.training.ppo.update.epochs import epoch, find_proximal, proximal_slices
from clockwork_rl.training.ppo.update.staleness import MOST_WEIGHT
from clockwork_rl.training.recipes.request import RunRequest
from clockwork_rl.training.runs.learner import Learner
from helpers import TINY

EXACT = TINY | {"precision": "float32", "ppo.n_epochs": 1}


def played(game, settings, stale=True):
    """Return a model that has collected a rollout, into blank memory as a pair of workers does."""
    learner = Learner(RunRequest.of(game, EXACT | settings).load())
    model = learner.model
    model.stale_rollouts = stale
    model.rollout_buffer = model.rollout_buffer.placed_in(np.zeros(model.rollout_buffer.nbytes, np.uint8))
    with learner._iteration(1):
        learner._collect()
    return model


@torch.no_grad()
def move_weights(model):
    for parameter in model.policy.parameters():
        parameter += 0.1 * torch.randn(parameter.shape, generator=torch.Generator().manual_seed(0))


def one_epoch(model):
    """Return the minibatches and heads in the rollout's order, with no step between them."""
    find_proximal(model, proximal_slices(model))
    value_last_step(model, model.rollout_buffer)
    model.rollout_buffer.estimate_advantages()
    return zip(*reversed(list(epoch(model))), strict=True)


@pytest.mark.parametrize("game", ["air-pirates-league", "kuhn-poker"], ids=["one seat", "every seat"])
def test_with_unchanged_weights_the_returns_are_the_usual_ones(game):
    usual = played(game, {}, stale=False).rollout_buffer
    batches, _ = one_epoch(played(game, {"ppo.batch_size": 100}))
    assert np.concatenate([one.returns for one in batches]) == pytest.approx(usual.returns.ravel(), abs=1e-5)


def test_returns_are_built_on_the_present_values():
    model = played("cabal", {"ppo.batch_size": 100, "options.hours": 5})
    move_weights(model)
    rollout, gamma, gae_lambda = model.rollout_buffer, model.gamma, model.gae_lambda
    with torch.no_grad():
        values = [model.network(inputs).values.numpy() for inputs in [*rollout.inputs, rollout.last_inputs]]
    assert abs(values[0] - rollout.values[0]).mean() > 0.1
    returns = [values[-1]]
    for step in reversed(range(16)):
        later = (1 - gae_lambda) * values[step + 1] + gae_lambda * returns[0]
        returns.insert(0, rollout.rewards[step] + gamma * rollout.continues[step] * later)
    batches, _ = one_epoch(model)
    assert np.concatenate([one.returns for one in batches]) == pytest.approx(np.ravel(returns[:-1]), abs=1e-4)


@pytest.mark.parametrize(("batch_size", "is_centred"), [(32, True), (64, False)], ids=["16 steps", "8 steps"])
def test_a_long_update_clips_around_the_present_policy_and_weights_its_rows(batch_size, is_centred):
    model = played("air-pirates-league", {"ppo.batch_size": batch_size})
    move_weights(model)
    old = model.rollout_buffer.log_probs.ravel()[:batch_size].copy()
    (batch, *_), (heads, *_) = one_epoch(model)
    logits = heads.logits.detach().masked_fill(torch.from_numpy(batch.masks == 0), -torch.inf)
    present = logits.log_softmax(1).numpy()[np.arange(batch_size), batch.actions]
    assert abs(present - old).mean() > 0.05
    assert batch.old_log_probabilities == pytest.approx(present if is_centred else old, abs=1e-5)
    advantages = model.rollout_buffer.advantages.ravel()[:batch_size]
    weights = np.exp(present - old).clip(max=MOST_WEIGHT) if is_centred else 1
    assert batch.advantages == pytest.approx((advantages - advantages.mean()) * weights, abs=1e-4)
