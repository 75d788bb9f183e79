"""The fast rollout where the learner takes several seats of a game, and learns from them all."""

import numpy as np
from stable_baselines3.common.callbacks import BaseCallback

from ....agents.neural import sample
from ....envs.core.runtime import ask, has_memory
from ...environment.every_seat import Completed, SeatCollector
from ...environment.vec_env import GameVecEnv
from ..base import BasePPO
from .buffer import RolloutBuffer
from .fast import act, call_back, inference_for, store


def play_every_seat(
    model: BasePPO, env: GameVecEnv, callback: BaseCallback, rollout_buffer: RolloutBuffer, use_masking: bool
) -> bool:
    """A row of the rollout is still one decision in one slot, but its successor is the same seat's next decision."""
    games, rollout, recurrence = SeatCollector(env), rollout_buffer, model.recurrence
    n_rollout_steps, uniform = model.n_steps, model.rng.random((model.n_steps, model.n_envs), np.float32)
    rollout.successors[:], rollout.bootstraps[:] = n_rollout_steps, 0
    evaluate = inference_for(model, on_cpu=True)  # a long turn can take hundreds of calls, each waiting for a GPU

    def close(completed: Completed, next_step: int, dones: np.ndarray) -> None:
        closed, at = completed.transitions, (completed.steps, completed.transitions.slots)
        rollout.rewards[at], rollout.continues[at] = closed.rewards, ~(closed.terminated | closed.truncated)
        rollout.targets[at] = closed.next_observations[:, rollout.target_positions]
        rollout.successors[at], dones[completed.restarted] = next_step, True
        if next_step == n_rollout_steps and closed.slots.size:
            rollout.bootstraps[at] = evaluate(closed.next_observations, closed.slots, closed.seats)[1]
        if recurrence:
            recurrence.forget(completed.restarted)

    dones = np.zeros(model.n_envs, np.bool_)
    for n_steps in range(n_rollout_steps):
        model._last_obs = observations = env.observe()
        action_masks, dones = games.masks, np.zeros_like(dones)
        actions, values, log_probs = act(model, rollout, n_steps, action_masks, uniform[n_steps], games.to_act)
        with model.timed("environment"):
            completed = games.decide(n_steps, observations, actions)
        close(completed, n_steps + 1, dones)
        call_back(model, callback, locals())
        store(model, rollout, n_steps, actions, values, log_probs)
        model._last_episode_starts = dones
    # Dropping the decisions that still await their outcome would favour those that end a game at once.
    while (slots := games.waiting).size:
        if model.is_taught and has_memory(model.teacher):  # it must see these decisions too
            for batch, own in games.by_batch(slots):
                ask(model.teacher, batch, own, model.rng)
        observations, masks, seats = games.decisions(slots)
        logits, _, states = evaluate(observations, slots, seats)
        if recurrence:
            recurrence.advance(states, masks, slots, seats)
        actions, _ = sample(logits, masks, model.rng.random(len(slots), np.float32))
        close(games.play(slots, actions), n_rollout_steps, dones)
    return True
