"""Random legal play. A step includes choosing the action, the observation, the mask and any reset."""

import random
from typing import Any

import numpy as np

from ... import agents, envs
from ...envs.core import Game
from .timing import Work

SEED = 0
STEPS_A_STRETCH = 8


def batch_work(game: Game, slots: int, threads: int | None, **options: Any) -> Work:
    batch, rng = envs.make_batch(game, slots, seed=SEED, threads=threads, **options), np.random.default_rng(SEED)
    agent: Any = agents.load_agent("random", game)

    def work() -> int:
        for _ in range(STEPS_A_STRETCH):
            batch.step(agent.act(batch.observe(), batch.action_masks(), rng))
        return STEPS_A_STRETCH * slots

    for _ in range(8):
        work()  # so that the games are no longer all in their first moves
    return work


def aec_work(env: Any) -> Work:
    """Whole games. Only real moves count as steps."""
    env.reset(seed=SEED)
    rng = random.Random(SEED)

    def work() -> int:
        steps = 0
        env.reset()
        for _ in env.agent_iter():
            observation, _reward, terminated, truncated, _info = env.last()
            if terminated or truncated:
                env.step(None)
            else:
                env.step(rng.choice(observation["action_mask"].nonzero()[0].tolist()))
                steps += 1
        return steps

    return work


def gymnasium_work(env: Any) -> Work:
    """Whole games. Only the one seat's moves count as steps."""
    env.reset(seed=SEED)
    rng = random.Random(SEED)

    def work() -> int:
        steps, (_, info) = 0, env.reset()
        while legal := info["action_mask"].nonzero()[0].tolist():
            *_, info = env.step(rng.choice(legal))
            steps += 1
        return steps

    return work
