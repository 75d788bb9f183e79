"""PPO that learns from every seat that the learner takes in a game."""

from typing import Any

import numpy as np
import torch
from stable_baselines3.common.callbacks import BaseCallback

from ...agents.neural import sample
from ..environment.every_seat import Completed, SeatCollector
from .algorithm import PPO
from .buffer import RolloutBuffer


class EverySeatPPO(PPO):
    """A row of the rollout is still one decision in one slot, but its successor is the same seat's next decision."""

    every_seat = True

    def _play_rollout(self, env: Any, callback: BaseCallback, rollout_buffer: RolloutBuffer, use_masking: bool) -> bool:
        games, batch, rollout = SeatCollector(env), env.agent_batch.batch, rollout_buffer
        steps, uniform = self.n_steps, self.rng.random((self.n_steps, self.n_envs), np.float32)
        rollout.successors[:], rollout.bootstraps[:] = steps, 0

        def store(completed: Completed, next_step: int) -> None:
            closed, at = completed.transitions, (completed.steps, completed.transitions.slots)
            rollout.rewards[at], rollout.continues[at] = closed.rewards, ~(closed.terminated | closed.truncated)
            rollout.targets[at] = closed.next_observations[:, rollout.target_positions]
            rollout.successors[at] = next_step
            if next_step == steps and closed.slots.size:
                rollout.bootstraps[at] = self._evaluate(closed.next_observations, closed.slots, closed.seats)[1]
            if self.recurrence:
                self.recurrence.forget(completed.restarted)

        for n_steps in range(steps):
            self._last_obs = observations = env.observe()
            actions, values, log_probs = self._act(n_steps, batch.masks, uniform[n_steps], batch.to_act)
            with self._timed("environment"):
                completed = games.decide(n_steps, observations, actions)
            store(completed, n_steps + 1)
            self.num_timesteps += self.n_envs
            callback.update_locals(locals())
            callback.on_step()
        # Dropping the decisions that still await their outcome would favour those that end a game at once.
        while (slots := games.waiting).size:
            logits, _, states = self._evaluate(batch.observe(slots), slots, batch.to_act[slots])
            if self.recurrence:
                self.recurrence.advance(states, batch.masks[slots], slots, batch.to_act[slots])
            actions, _ = sample(logits, batch.masks[slots], self.rng.random(len(slots), np.float32))
            store(games.play(slots, actions), steps)
        return True

    def _estimate_advantages(self) -> None:
        """The bootstraps were valued in play, since each seat's comes at its own time."""
        self.rollout_buffer.estimate_advantages(self.gamma, self.gae_lambda)

    @torch.no_grad()
    def _evaluate(self, observations: np.ndarray, slots: np.ndarray, seats: np.ndarray) -> tuple[Any, Any, Any]:
        """Do what `_infer` does, in float32: under bfloat16 each new batch size would build its own kernels."""
        carry: Any = self.recurrence and self.recurrence.carry(slots, seats)
        logits, values, *_, states = self.network(self.network.inputs(observations), carry)
        return logits.cpu().numpy(), values.cpu().numpy(), states
