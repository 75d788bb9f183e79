"""Plays any kind of environment in a fixed way, to compare a pickle's continuation with the one stored beside it."""

import numpy as np


def play_on(kind, env, steps):
    """A checksum of the observations and rewards of each step."""
    rng = np.random.default_rng(0)

    def pick(masks):
        return (np.asarray(masks) * (1 + rng.random(np.shape(masks)))).argmax(-1)

    return [_checksum(*STEPS[kind](env, pick)) for _ in range(steps)]


def _checksum(*arrays):
    values = np.concatenate([np.ravel(array).astype(float) for array in arrays])
    return round(float(values @ np.sqrt(np.arange(1, len(values) + 1))), 3)


def _gymnasium(env, pick):
    observation, reward, terminated, truncated, _ = env.step(pick(env.unwrapped.action_masks()))
    if terminated or truncated:
        env.reset()
    return observation, reward


def _many(env, pick):
    return env.step(pick(env.action_masks()))[:2]


def _aec(env, pick):
    observation, reward, terminated, truncated, _ = env.last()
    env.step(None if terminated or truncated else pick(observation["action_mask"]))
    if not env.agents:
        env.reset()
    return observation["observation"], reward


def _parallel(env, pick):
    observations, rewards, *_ = env.step({agent: pick([1, 1]) for agent in env.agents})
    if not env.agents:
        env.reset()
    return [seen["observation"] for seen in observations.values()], list(rewards.values())


def _batch(batch, pick):
    return batch.step(pick(batch.action_masks())).rewards, batch.observe()


def _position(position, pick):
    if legal := position.legal_actions():
        position.apply(legal[pick(np.ones(len(legal)))])
    return position.observe(), position.payoffs


STEPS = {
    "gymnasium": _gymnasium,
    "vector": _many,
    "vecenv": _many,
    "aec": _aec,
    "parallel": _parallel,
    "batch": _batch,
    "position": _position,
}
