"""The compiled gradient is that of the plain loss, term by term."""

import math

import numpy as np
import pytest
import torch

from clockwork_rl.training.ppo.rollout.buffer import Minibatch
from clockwork_rl.training.ppo.update.gradients import gradients
from clockwork_rl.training.ppo.update.loss import Coefficients, Heads, ppo_loss

ROWS, ACTIONS = 64, 7
SURROGATE = Coefficients(0.2, math.inf, True, *[0.0] * (len(Coefficients._fields) - 3))
TERMS = [{name: 0.7} for name in Coefficients._fields if name.endswith("_coef")]


def random_minibatch():
    rng = np.random.default_rng(0)

    def normal(*shape):
        return rng.normal(size=(ROWS, *shape)).astype(np.float32)

    masks = (rng.random((ROWS, ACTIONS)) < 0.5).astype(np.int8)
    masks[0], masks[:, 3] = 0, 1  # the first row has no choice
    actions, advice = (masks * rng.random((2, ROWS, ACTIONS))).argmax(-1)
    shown = np.eye(4, dtype=np.float32)[rng.integers(4, size=(ROWS, 5)), :3]  # some items show no choice
    batch = Minibatch(
        torch.zeros(ROWS, 1), masks, actions, normal() / 2 - 1.5, normal(), normal(), normal(), advice,
        shown.reshape(ROWS, -1), (normal(2) > 0).astype(np.float32), normal(ACTIONS),
    )  # fmt: skip
    outputs = normal(ACTIONS), normal(), -np.abs(normal(5, 3)), normal(2)
    return batch, Heads(*(torch.tensor(output, requires_grad=True) for output in outputs))


@pytest.mark.parametrize(
    "change",
    [*TERMS, {"vf_coef": 1, "clip_range_vf": 0.5}, {"normalize_advantage": False}, {"clip_range": 10}],
    ids=str,
)
def test_each_term_has_autograd_s_gradient(change):
    batch, heads = random_minibatch()

    def flat(grads):
        return torch.cat([grad.flatten() for grad in grads])

    without, found = (flat(gradients(batch, heads, one)[0]) for one in (SURROGATE, SURROGATE._replace(**change)))
    wanted = flat(torch.autograd.grad(ppo_loss(batch.as_tensors("cpu"), heads, SURROGATE._replace(**change)), heads))
    torch.testing.assert_close(found, wanted, atol=1e-6, rtol=1e-4)
    assert (found - without).abs().max() > 1e-4
