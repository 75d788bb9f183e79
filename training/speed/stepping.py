"""Random legal play. A step includes choosing the action, the observation, the mask and any reset."""

import random
from collections.abc import Iterator
from typing import Any

import numpy as np

from ... import agents, envs
from ...envs.core import Game
from ...envs.core.runtime import RandomAgent
from .timing import Work

SEED = 0
STEPS_A_STRETCH = 8
PILOT_SLOTS, PILOT_GAMES, MOST_PILOT_STEPS = 32, 96, 20_000


def batch_work(game: Game, slots: int, threads: int | None, **options: Any) -> Work:
    batch, rng = envs.make_batch(game, slots, seed=SEED, threads=threads, **options), np.random.default_rng(SEED)
    agent: Any = agents.load_agent("random", game)

    def work() -> int:
        for _ in range(STEPS_A_STRETCH):
            batch.step(agent.act(batch.observe(), batch.action_masks(), rng))
        return STEPS_A_STRETCH * slots

    _spread_over_whole_games(batch, game, options)
    return work


def _spread_over_whole_games(batch: envs.Batch, game: Game, options: dict[str, Any]) -> None:
    """Fill the slots with positions from all stages of random play. A long game would be timed in its opening."""

    def pilot_games() -> Iterator[dict[str, np.ndarray]]:
        pilot, rng = envs.make_batch(game, PILOT_SLOTS, seed=SEED, **options), np.random.default_rng(SEED)
        agent, finished = RandomAgent(), 0
        for _ in range(MOST_PILOT_STEPS):
            yield pilot._batch.snapshot()
            step = pilot.step(agent.act(np.empty(0), pilot.action_masks(), rng))
            if (finished := finished + int((step.terminated | step.truncated).sum())) >= PILOT_GAMES:
                break

    rng = np.random.default_rng(SEED)
    moments = rng.integers(sum(1 for _ in pilot_games()), size=batch.slots)
    for moment, arrays in enumerate(pilot_games()):
        if (slots := np.flatnonzero(moments == moment)).size:
            sources = rng.integers(PILOT_SLOTS, size=len(slots))
            for name, array in batch._batch.snapshot().items():
                if name != "deals":  # so that each slot goes on to games of its own
                    array[slots] = arrays[name][sources]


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
