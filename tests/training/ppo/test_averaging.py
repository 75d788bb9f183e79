import pytest
import torch

from clockwork_rl import training
from clockwork_rl.evaluation.parallel import ALONE
from clockwork_rl.training.ppo.update.averaging import FlatGradients


@pytest.mark.parametrize("max_norm", [0.5, 1e3])
def test_flat_gradients_give_the_step_that_torch_s_own_give(max_norm):
    def stepped(flat):
        torch.manual_seed(0)
        parameters = [torch.nn.Parameter(torch.randn(3, 5).T), torch.nn.Parameter(torch.randn(3))]
        optimizer, grads = torch.optim.Adam(parameters, 0.1, eps=1.0, fused=True), FlatGradients(parameters)
        for _ in range(2):
            grads.clear() if flat else optimizer.zero_grad()
            (parameters[0] @ parameters[1]).square().sum().backward()
            grads.average_and_clip(ALONE, max_norm) if flat else torch.nn.utils.clip_grad_norm_(parameters, max_norm)
            optimizer.step()
        return parameters

    torch.testing.assert_close(stepped(True), stepped(False))


def test_a_layer_that_is_frozen_between_updates_stays_as_it_is():
    model = training.PPO("MlpPolicy", training.make_vec_env("cabal", 8, seed=0), n_steps=8, n_epochs=1).learn(64)
    frozen, learning = model.policy.value_net.weight.requires_grad_(False), model.policy.action_net.weight
    before = frozen.clone(), learning.clone()
    model.learn(64)
    assert frozen.equal(before[0])
    assert not learning.equal(before[1])
