"""The fast rollout. MaskablePPO's spends most of its time on a dict for every slot, and on building distributions."""

from collections.abc import Callable
from typing import Any

import numpy as np
import torch
from stable_baselines3.common.callbacks import BaseCallback
from torch import Tensor

from ....agents.neural import Inference, Network, sample
from ....envs.core.runtime import FORFEIT, ask
from ....envs.support import blamed_on
from ...environment.vec_env import GameVecEnv
from ..base import BasePPO
from .buffer import RolloutBuffer

NO_ADVICE = -1


def prepare_buffer(model: BasePPO, buffer: RolloutBuffer) -> None:
    network: Any = model.network
    width: Any = (network.trunk.width,) if isinstance(network, Network) else buffer.obs_shape
    shape, dtype = (buffer.buffer_size, buffer.n_envs, *width), getattr(torch, model.precision)
    buffer.keep_inputs(torch.empty(shape, dtype=dtype, device=model.device), model.every_seat)
    buffer.keep_targets(model.predicted_at, model.forecast_at)


def play_rollout(
    model: BasePPO, env: GameVecEnv, callback: BaseCallback, rollout_buffer: RolloutBuffer, use_masking: bool
) -> bool:
    """Fill the buffer, but for what follows from the last values. Return False if `callback` stops it."""
    # Callbacks read these variables, so they have the names that Stable-Baselines3 gives them.
    n_rollout_steps, recurrence = model.n_steps, model.recurrence
    uniform = model.rng.random((n_rollout_steps, model.n_envs), np.float32)
    if recurrence:  # the environment may have been reset
        recurrence.forget(np.asarray(model._last_episode_starts))
    for n_steps in range(n_rollout_steps):
        action_masks = env.action_masks() if use_masking else None
        actions, values, log_probs = act(model, rollout_buffer, n_steps, action_masks, uniform[n_steps])
        with model.timed("environment"):
            infos = env.advance(actions)
        new_obs = infos.observations if rollout_buffer.is_lean else infos.observations.copy()
        rewards, dones = infos.step.rewards.astype(np.float32), infos.step.terminated | infos.step.truncated
        goes_on = call_back(model, callback, locals())
        if goes_on:
            if not model.in_run and infos.step.truncated.any():  # a run's games pay out when they are cut short
                cut = infos.step.truncated[infos.finished]
                slots = infos.finished[cut]
                rewards[slots] += model.gamma * inference_for(model)(infos.final.observations[cut], slots, 0)[1]
            store(model, rollout_buffer, n_steps, actions, values, log_probs)
            rollout_buffer.rewards[n_steps] = rewards
            rollout_buffer.add_targets(n_steps, new_obs, dones, infos.final.observations)
        model._last_obs, model._last_episode_starts = new_obs, dones
        if not goes_on:
            return False
        if recurrence:
            recurrence.forget(dones)
    rollout_buffer.link_steps(model._last_episode_starts)
    model.network.inputs(np.asarray(model._last_obs), rollout_buffer.last_inputs)
    return True


def call_back(model: BasePPO, callback: BaseCallback, variables: dict[str, Any]) -> bool:
    model.num_timesteps += model.n_envs
    if not variables["rollout_buffer"].is_lean:
        variables["obs_tensor"] = torch.as_tensor(model._last_obs, device=model.device)
    callback.update_locals(variables | {"self": model})
    return callback.on_step()


def act(
    model: BasePPO, buffer: RolloutBuffer, step: int, masks: np.ndarray | None, uniform: np.ndarray, seats: Any = 0
) -> tuple[np.ndarray, Tensor, Tensor]:
    """Sample an action in each slot. Return the actions, values and log-probabilities."""
    masks, recurrence = np.ones(buffer.action_masks.shape[1:], np.int8) if masks is None else masks, model.recurrence
    buffer.action_masks[step] = masks
    inputs = model.network.inputs(np.asarray(model._last_obs), buffer.inputs[step])
    logits, values, states = model.infer(inputs, recurrence.carry(seats=seats) if recurrence else None)
    if recurrence:
        recurrence.add(step, states, masks, seats)
    actions, log_probs = sample(logits, masks, uniform)
    if model.is_taught:
        advice = ask_teacher(model)
        buffer.teacher_actions[step] = np.where(advice == NO_ADVICE, actions, advice)
    device = "cpu" if buffer.is_lean else model.device  # only a callback needs them there
    return actions, torch.as_tensor(values[:, None], device=device), torch.as_tensor(log_probs, device=device)


def store(model: BasePPO, buffer: RolloutBuffer, step: int, actions: np.ndarray, values: Any, log_probs: Any) -> None:
    """After the callback, which may have edited them."""
    if not buffer.is_lean:
        buffer.observations[step] = model._last_obs
    buffer.actions[step, :, 0], buffer.episode_starts[step] = actions, model._last_episode_starts
    buffer.values[step], buffer.log_probs[step] = values.numpy(force=True)[:, 0], log_probs.numpy(force=True)
    buffer.pos, buffer.full = step + 1, step + 1 == buffer.buffer_size


def inference_for(
    model: BasePPO, on_cpu: bool = False
) -> Callable[[np.ndarray, np.ndarray, Any], tuple[Any, Any, Any]]:
    """Return `infer` for some slots, in float32: under bfloat16 each new batch size would build its own kernels.

    With `on_cpu`, a copy of the present weights stands in for one of our feed-forward networks on a GPU.
    """
    network, recurrence = model.network, model.recurrence
    if on_cpu and model.device.type != "cpu" and not recurrence and type(network) is Network:
        inference = Inference(network.copy().cpu())
        return lambda observations, _slots, _seats: (*inference(observations, with_values=True), None)

    @torch.no_grad()
    def evaluate(observations: np.ndarray, slots: np.ndarray, seats: Any) -> tuple[Any, Any, Any]:
        carry: Any = recurrence and recurrence.carry(slots, seats)
        logits, values, *_, states = network(network.inputs(observations), carry)
        return logits.cpu().numpy(), values.cpu().numpy(), states

    return evaluate


def value_last_step(model: BasePPO, buffer: RolloutBuffer) -> None:
    """With `by_seat` that is done in play, since each seat's last value comes at its own time."""
    if not buffer.by_seat:
        buffer.bootstraps[-1] = model.infer(buffer.last_inputs, model.recurrence and model.recurrence.carry())[1]


def ask_teacher(model: BasePPO) -> np.ndarray:
    """Return its action in each slot, or NO_ADVICE where that is not legal."""
    batches = [games.batch for games in model.game_env.agent_batches]
    with blamed_on("The teacher"):
        advice = np.concatenate([ask(model.teacher, batch, batch.all, model.rng) for batch in batches])
    legal = np.concatenate([batch.masks for batch in batches])
    return np.where((advice != FORFEIT) & (legal[np.arange(len(advice)), advice] != 0), advice, NO_ADVICE)
