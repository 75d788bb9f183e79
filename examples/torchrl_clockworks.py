"""Multi-agent PPO in TorchRL at the six-seat Clockworks table: one shared policy, and a centralised critic.

python examples/torchrl_clockworks.py [ITERATIONS]
"""

import sys

import pettingzoo
import torch
from tensordict import TensorDictBase
from tensordict.nn import TensorDictModule
from torch import nn
from torchrl.envs import PettingZooWrapper
from torchrl.modules import MLP, MaskedCategorical, ProbabilisticActor
from torchrl.objectives import ClipPPOLoss, ValueEstimators

import clockwork_rl.envs  # noqa: F401 (importing registers the ids)

ROUNDS_PER_ITERATION = 256
EPOCHS = 8
GROUP = "player"  # TorchRL stacks player_0 to player_5 under this key


def make_env() -> PettingZooWrapper:
    # TorchRL resets as soon as any seat is done, so without `end_together` no game would reach its winner.
    env = pettingzoo.make("parallel", "clockwork_rl/clockworks-v0", end_together=True)
    return PettingZooWrapper(env, return_state=True, seed=0)


class Float(nn.Module):
    """This game's observations are `int8`."""

    def forward(self, values: torch.Tensor) -> torch.Tensor:
        return values.float()


def make_actor(env: PettingZooWrapper) -> ProbabilisticActor:
    observation = (GROUP, "observation", "observation")
    inputs, actions = env.observation_spec[observation].shape[-1], env.action_space("player_0").n
    layers = nn.Sequential(Float(), MLP(inputs, int(actions), num_cells=[64, 64]))
    return ProbabilisticActor(
        TensorDictModule(layers, [observation], [(GROUP, "logits")]),
        in_keys={"logits": (GROUP, "logits"), "mask": (GROUP, "action_mask")},
        out_keys=[env.action_key],
        distribution_class=MaskedCategorical,
        return_log_prob=True,
    )


def make_critic(env: PettingZooWrapper) -> TensorDictModule:
    """It reads `state()`, which is every seat's observation, and gives a value for each seat."""
    seats = len(env.possible_agents)
    layers = MLP(env.observation_spec["state"].shape[-1], seats, num_cells=[128])
    return TensorDictModule(
        nn.Sequential(Float(), layers, nn.Unflatten(-1, (seats, 1))), ["state"], [(GROUP, "state_value")]
    )


def report(rounds: TensorDictBase) -> str:
    last_rewards = rounds["next", GROUP, "reward"][rounds["next", "done"].flatten()].flatten(1)
    zero_sum = last_rewards.sum(dim=1).abs() < 1e-5
    settled = int((zero_sum & (last_rewards > 0).any(dim=1)).sum())
    return f"{len(last_rewards)} games ended, and in {settled} the winners were paid what the others lost."


def main(iterations: int = 20) -> None:
    torch.manual_seed(0)
    env = make_env()
    actor = make_actor(env)
    loss = ClipPPOLoss(actor, make_critic(env))
    by_seat = {"done": (GROUP, "done"), "terminated": (GROUP, "terminated"), "value": (GROUP, "state_value")}
    loss.set_keys(action=env.action_key, reward=env.reward_key, **by_seat)
    loss.make_value_estimator(ValueEstimators.GAE, gamma=1.0, lmbda=0.95)
    optimizer = torch.optim.Adam(loss.parameters(), lr=1e-3)
    for _ in range(iterations):
        with torch.no_grad():
            rounds = env.rollout(ROUNDS_PER_ITERATION, actor, break_when_any_done=False)
            loss.value_estimator(rounds, params=loss.critic_network_params)
        for _ in range(EPOCHS):
            terms = loss(rounds)
            optimizer.zero_grad()
            (terms["loss_objective"] + terms["loss_critic"] + terms["loss_entropy"]).backward()
            optimizer.step()
        print(f"{report(rounds)} Critic's loss: {terms['loss_critic'].item():.4f}")


if __name__ == "__main__":
    main(*map(int, sys.argv[1:]))
