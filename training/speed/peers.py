"""Connect Four in other libraries, each driven the fastest way that its documentation gives."""

import importlib
import random
from importlib.metadata import PackageNotFoundError, version
from typing import Any

import numpy as np
import pettingzoo

from ...envs.core.runtime import RandomAgent
from ...envs.support import missing_extra
from .stepping import SEED, STEPS_A_STRETCH, aec_work
from .timing import Work

PACKAGES = ("pgx", "jax", "open_spiel", "envpool", "pettingzoo", "pygame-ce")
COMPILED_STEPS = 64


def peer_versions() -> dict[str, str]:
    try:
        return {package: version(package) for package in PACKAGES}
    except PackageNotFoundError as missing:
        raise missing_extra("bench", f"--peers needs {missing.name}") from None


def pgx_work(slots: int, compiled_loop: bool) -> Work:
    """jit and vmap; with `compiled_loop`, many steps in one call, which a policy outside JAX could not use."""
    jax, pgx, extras = map(importlib.import_module, ("jax", "pgx", "pgx.experimental"))
    env = pgx.make("connect_four")
    step = jax.vmap(extras.auto_reset(env.step, env.init))

    def advance(_number: Any, carried: Any) -> Any:
        state, key = carried
        key, choice, step_key = jax.random.split(key, 3)
        return step(state, extras.act_randomly(choice, state.legal_action_mask), jax.random.split(step_key, slots)), key

    run = jax.jit(lambda now: jax.lax.fori_loop(0, COMPILED_STEPS, advance, now) if compiled_loop else advance(0, now))
    key = jax.random.PRNGKey(SEED)
    carried = jax.vmap(env.init)(jax.random.split(key, slots)), key

    def work() -> int:
        nonlocal carried
        for _ in range(1 if compiled_loop else COMPILED_STEPS):
            carried = run(carried)
        jax.block_until_ready(carried)
        return COMPILED_STEPS * slots

    return work


def open_spiel_work(slots: int) -> Work:
    """The C++ states directly, and an observation written in place."""
    game = importlib.import_module("pyspiel").load_game("connect_four")
    observation = importlib.import_module("open_spiel.python.observation").make_observation(game)
    states, rng = [game.new_initial_state() for _ in range(slots)], random.Random(SEED)

    def work() -> int:
        for slot, state in enumerate(states):
            observation.set_from(state, state.current_player())
            state.apply_action(rng.choice(state.legal_actions()))
            if state.is_terminal():
                states[slot] = game.new_initial_state()
        return slots

    return work


def envpool_work(slots: int) -> Work:
    """Its own thread pool, on every core. Its resets take a step of their own, which is counted."""
    pool = importlib.import_module("envpool").make_gymnasium("ConnectFour-v1", num_envs=slots, seed=SEED)
    (observations, info), rng = pool.reset(), np.random.default_rng(SEED)

    def work() -> int:
        nonlocal observations, info
        for _ in range(STEPS_A_STRETCH):
            observations, *_, info = pool.step(RandomAgent().act(observations, info["legal_action_mask"], rng))
        return STEPS_A_STRETCH * slots

    return work


def batched_peers(slots: int) -> dict[str, Work]:
    return {
        "Pgx, compiled loop": pgx_work(slots, compiled_loop=True),
        "Pgx, a call a step": pgx_work(slots, compiled_loop=False),
        "OpenSpiel": open_spiel_work(slots),
        "EnvPool": envpool_work(slots),
    }


def single_peers() -> dict[str, Work]:
    env: Any = pettingzoo.make("aec", "classic/connect_four-v3")
    unwrapped: Any = pettingzoo.make("aec", "classic/connect_four-v3").unwrapped
    return {"PettingZoo": aec_work(env), "PettingZoo, without its wrappers": aec_work(unwrapped)}
