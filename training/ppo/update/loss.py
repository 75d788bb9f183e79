"""PPO's whole loss (Schulman et al., 2017) in plain torch. `gradients.py` is its compiled twin."""

from typing import NamedTuple

import torch
from torch import Tensor
from torch.nn import functional

from ..rollout.buffer import Minibatch

MASKED_LOGIT = -1e8  # not -inf, whose product with a probability of 0 is NaN


class Coefficients(NamedTuple):
    clip_range: float
    clip_range_vf: float  # infinite for none
    normalize_advantage: bool
    vf_coef: float
    ent_coef: float
    barrier_coef: float
    magnet_coef: float
    teacher_coef: float
    prediction_coef: float
    forecast_coef: float


class Heads(NamedTuple):
    """What the network says of a minibatch."""

    logits: Tensor  # of all actions, legal or not
    values: Tensor
    predictions: Tensor | None  # log-probabilities of `Minibatch.predicted`
    forecasts: Tensor | None  # logits of `Minibatch.forecast`


def ppo_loss(batch: Minibatch, heads: Heads, weights: Coefficients) -> Tensor:
    legal = batch.masks != 0
    log_probabilities = heads.logits.masked_fill(~legal, MASKED_LOGIT).log_softmax(1).masked_fill(~legal, 0)

    advantages = batch.advantages
    if weights.normalize_advantage:
        advantages = (advantages - advantages.mean()) / (advantages.std() + 1e-8)
    ratio = (log_probabilities.gather(1, batch.actions[:, None])[:, 0] - batch.old_log_probabilities).exp()
    clipped_ratio = ratio.clamp(1 - weights.clip_range, 1 + weights.clip_range)
    loss = -torch.min(advantages * ratio, advantages * clipped_ratio).mean()

    values = heads.values.clamp(batch.old_values - weights.clip_range_vf, batch.old_values + weights.clip_range_vf)
    loss += weights.vf_coef * functional.mse_loss(values, batch.returns)

    entropy = -(log_probabilities.exp() * log_probabilities).sum(1)
    loss -= weights.ent_coef * entropy.mean()

    # Unlike the entropy's, this term's gradient does not vanish for an action that the policy has all but dropped.
    barrier = log_probabilities.sum(1) / legal.sum(1)
    loss -= weights.barrier_coef * barrier.mean()

    if weights.magnet_coef:  # the KL divergence from the magnet's policy
        magnet = batch.magnet_logits.masked_fill(~legal, MASKED_LOGIT).log_softmax(1).masked_fill(~legal, 0)
        loss += weights.magnet_coef * (log_probabilities.exp() * (log_probabilities - magnet)).sum(1).mean()

    loss += weights.teacher_coef * functional.nll_loss(log_probabilities, batch.teacher_actions)

    if heads.predictions is not None:  # an item that shows no choice is left out
        cross_entropy = -(batch.predicted * heads.predictions.flatten(1)).sum() / batch.predicted.sum().clamp(min=1)
        loss += weights.prediction_coef * cross_entropy
    if heads.forecasts is not None:
        errors = functional.binary_cross_entropy_with_logits(heads.forecasts, batch.forecast, reduction="none")
        loss += weights.forecast_coef * errors.sum(1).mean()
    return loss
