"""Our update: MaskablePPO's, with the further terms of `loss.py`, a compiled gradient, and workers that share it."""

import math
from collections.abc import Callable, Iterator, Sequence
from functools import partial
from itertools import starmap
from typing import Any, cast

import numpy as np
import torch
from stable_baselines3.common.utils import explained_variance
from torch import Tensor

from ....agents.neural import Network, Standardiser
from ....envs.core import InputError
from ..base import BasePPO
from ..rollout.buffer import Minibatch, sampled_minibatch, was_played_fast
from ..rollout.fast import value_last_step
from ..schedule import standardiser_rate
from ..settings import LONG_UPDATE
from .averaging import FlatGradients, average_buffers
from .gradients import APPROX_KL, STATISTICS, gradients
from .loss import Coefficients, Heads, ppo_loss
from .optimizers import denormals_flushed, fuse
from .staleness import fill_proximal, revalued_minibatches

STANDARDISER_SAMPLE = 2048  # about this many of a rollout's observations update the running statistics
LOGGED_AS = {"policy_loss": ("policy_gradient_loss", 1), "entropy": ("entropy_loss", -1)}  # a name and a sign


def update(model: BasePPO) -> None:
    """Take a gradient step on each minibatch of the rollout, `n_epochs` times."""
    buffer, optimizer = model.rollout_buffer, model.policy.optimizer
    is_fast = was_played_fast(buffer)
    model._update_learning_rate(optimizer)
    fuse(optimizer)
    if model.stale_rollouts:
        find_proximal(model, proximal_slices(model)[::-1])
        value_last_step(model, buffer)
        buffer.estimate_advantages()
    elif is_fast and not buffer.is_lean:  # any of its arrays may have been edited
        buffer.restore_layout()
        for observations, inputs in zip(buffer.observations, buffer.inputs, strict=True):
            model.network.inputs(observations, inputs)
    model.policy.set_training_mode(True)
    with denormals_flushed():
        epochs = _optimize(model)
    model.policy.set_training_mode(False)
    if model.stale_rollouts:
        buffer.returns = buffer.advantages + buffer.values
    elif is_fast and not buffer.is_lean:
        buffer.flatten()
    means = np.mean([row for epoch in epochs for row in epoch], axis=0)
    fit = explained_variance(buffer.values.ravel(), buffer.returns.ravel())
    finish_update(model, [*means, fit])
    # Stable-Baselines3 logs the divergence of the last epoch alone.
    logged = model.statistics | {"approx_kl": np.mean(epochs[-1], axis=0)[APPROX_KL]}
    for name, value in logged.items():
        name, sign = LOGGED_AS.get(name, (name, 1))
        model.logger.record(f"train/{name}", sign * value)
    model.logger.record("train/n_updates", model._n_updates, exclude="tensorboard")
    model.logger.record("train/clip_range", coefficients(model).clip_range)
    if model.clip_range_vf is not None:
        model.logger.record("train/clip_range_vf", coefficients(model).clip_range_vf)


def _optimize(model: BasePPO) -> list[list[np.ndarray]]:
    """Return the STATISTICS of each epoch's minibatches, and log the last minibatch's loss."""
    optimizer, group = model.policy.optimizer, model.group
    stepped = [parameter for settings in optimizer.param_groups for parameter in settings["params"]]
    grads = FlatGradients(dict.fromkeys([*model.policy.parameters(), *stepped]))
    epochs, loss, is_stopped = [], None, False
    while len(epochs) < model.n_epochs and not is_stopped:
        model._n_updates += 1
        epochs.append([])
        for batch, heads in epoch(model):
            grads.clear()
            statistics, loss = backward(model, batch, heads)
            epochs[-1].append(statistics)
            if is_stopped := _has_moved_too_far(model, statistics[APPROX_KL], len(epochs) - 1):
                break
            grads.average_and_clip(group, model.max_grad_norm)
            optimizer.step()
    if loss is None:
        raise InputError("PPO needs n_epochs of at least 1, and minibatches of at least 2 rows.")
    if not getattr(model.rollout_buffer, "is_lean", False):  # where nobody reads the log
        with torch.no_grad():
            model.logger.record("train/loss", loss().item())
    return epochs


def _has_moved_too_far(model: BasePPO, divergence: float, epochs_done: int) -> bool:
    if model.target_kl is None:
        return False
    divergence = model.group.all_reduce(divergence) / model.group.size  # so that all workers stop together
    if (is_too_far := divergence > 1.5 * model.target_kl) and model.verbose >= 1:
        print(f"Early stopping at step {epochs_done} due to reaching max kl: {divergence:.2f}")
    return is_too_far


def epoch(model: BasePPO) -> Iterator[tuple[Minibatch, Heads]]:
    """Yield each minibatch, and what the network now says of it."""
    buffer, network = model.rollout_buffer, model.network
    if not was_played_fast(buffer):
        standardised = network.trunk.inputs if isinstance(network, Network) else lambda observations: observations
        samples = (one for one in buffer.get(model.batch_size) if len(one.actions) > 1)
        batches = (sampled_minibatch(buffer, one, standardised(one.observations)) for one in samples)
    elif model.stale_rollouts:
        return revalued_minibatches(buffer, _slices(model), partial(forward, model))
    elif model.recurrence:
        batches = starmap(buffer.minibatch, model.recurrence.minibatches(len(_slices(model)), model.rng))
    elif model.kept_share < 1:
        batches = buffer.filtered_minibatches(len(_slices(model)), model.kept_share, model.rng)
    else:
        batches = buffer.minibatches(_slices(model), model.rng, model.shuffle)
    return ((batch, forward(model, batch)) for batch in batches)


def forward(model: BasePPO, batch: Minibatch) -> Heads:
    network = model.network
    with model.autocast():
        logits, values, predictions, features, _ = network(batch.inputs, batch.carry)
        return Heads(logits, values, predictions, network.forecast(features, batch.actions))


def backward(model: BasePPO, batch: Minibatch, heads: Heads) -> tuple[np.ndarray, Callable[[], Tensor]]:
    """Put the loss's gradient in the parameters. Return the minibatch's STATISTICS, and what gives the loss itself."""
    if model.magnet_coef:
        with model.autocast():
            batch = batch._replace(magnet_logits=model.magnet.logits(batch.inputs, batch.carry))
    grads, statistics = gradients(batch, heads, weights := coefficients(model))
    if model.overrides("loss"):
        (loss := model.loss(batch.as_tensors(model.device), heads)).backward()
        return statistics, lambda: loss
    outputs = [head for head in heads if head is not None]
    learning = [pair for pair in zip(outputs, grads, strict=True) if pair[0].requires_grad]  # a head may be frozen
    torch.autograd.backward([head for head, _ in learning], [grad for _, grad in learning])
    return statistics, lambda: ppo_loss(batch.as_tensors(model.device), heads, weights)


def coefficients(model: BasePPO) -> Coefficients:
    remaining, clip_range_vf = model._current_progress_remaining, cast(Any, model.clip_range_vf)
    return Coefficients(
        cast(Any, model.clip_range)(remaining), clip_range_vf(remaining) if clip_range_vf else math.inf,
        model.normalize_advantage, model.vf_coef, model.ent_coef, model.barrier_coef, model.magnet_coef,
        model.teacher_coef if model.teacher else 0.0, model.prediction_coef, model.forecast_coef,
    )  # fmt: skip


def proximal_slices(model: BasePPO) -> list[slice]:
    """The rows of a stale rollout that the update's first weights must judge again. In a short update, none."""
    slices = _slices(model)
    return slices if len(slices) * model.n_epochs >= LONG_UPDATE else []


def find_proximal(model: BasePPO, slices: Sequence[slice]) -> None:
    """Find the present policy's log-probabilities in some of `proximal_slices`. `update` finds the rest."""
    with denormals_flushed():
        fill_proximal(model.rollout_buffer, slices, lambda inputs: model.infer(inputs)[0])


def finish_update(model: BasePPO, statistics: Sequence[float] | None = None) -> None:
    """Do what follows any update, ours or another. Another's `statistics` are those that it logged."""
    if not torch.cat([parameter.detach().flatten() for parameter in model.policy.parameters()]).isfinite().all():
        raise InputError("Training diverged. Start a new run with a lower ppo.learning_rate.")
    model.iterations, model.update_is_due = model.iterations + 1, False
    model.magnet.follow(model.magnet_rate)
    adapt_standardiser(model)
    average_buffers(model.policy, model.group)
    names = [*STATISTICS, "explained_variance"]
    if statistics is None:
        logged = (LOGGED_AS.get(name, (name, 1)) for name in names)
        statistics = [sign * model.logger.name_to_value.get(f"train/{name}", math.nan) for name, sign in logged]
    means = model.group.all_reduce(np.array(statistics, np.float64)) / model.group.size
    model.statistics = dict(zip(names, means.tolist(), strict=True))


def adapt_standardiser(model: BasePPO) -> None:
    """Update the observation statistics. Only between updates: a rollout needs the scaling that played it."""
    network, buffer, rate = model.network, model.rollout_buffer, model.standardiser_rate
    if not (isinstance(network, Network) and isinstance(scaler := network.trunk.standardiser, Standardiser)):
        return
    rows = buffer.buffer_size * buffer.n_envs
    if rate is None:
        progress = min(max((model.num_timesteps - rows) / max(model._total_timesteps, 1), 0), 1)
        rate = standardiser_rate(progress, model.iterations, model.warm_started)
    if rate:
        some = slice(None, None, max(rows * model.group.size // STANDARDISER_SAMPLE, 1))
        if was_played_fast(buffer):
            scaler.adapt(buffer.inputs.flatten(0, 1)[some], rate)
        else:
            scaler.adapt(network.inputs(buffer.observations.reshape(rows, -1)[some]), rate)


def _slices(model: BasePPO) -> list[slice]:
    buffer = model.rollout_buffer
    return buffer.slices((model.batch_size or buffer.values.size) * model.batch_share)
