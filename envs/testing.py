"""Checks that any game on the core must pass. Each takes a game and its options, and asserts.

for check in testing.CHECKS:
    check("cabal", hours=20)
"""

import copy
import functools
import json
import pickle
from collections.abc import Iterator
from typing import Any, cast

import numpy as np
from gymnasium.utils.env_checker import check_env
from pettingzoo.test import api_test, parallel_api_test, parallel_seed_test, render_test, seed_test

from . import adapters
from .adapters import GameAECEnv, GameEnv, GameParallelEnv
from .catalog import find_variant
from .core import Game, Stream, offsets_of
from .core.runtime import Agent, Batch, RandomAgent, StateBatch, ask, following_deals, new_deals

MAX_MOVES = 100_000


def _dealt(game: str | Game, options: dict[str, Any], size: int, compiled: bool = True) -> StateBatch:
    games = StateBatch(find_variant(game, options), size, compiled)
    games.start(games.all, new_deals(np.random.default_rng(0), size))
    return games


def _play(games: StateBatch, agent: Agent | None = None) -> Iterator[tuple[np.ndarray, np.ndarray]]:
    """Before each move, the unfinished slots and the actions about to be taken there."""
    rng = np.random.default_rng(1)
    for _ in range(MAX_MOVES):
        live = np.flatnonzero(~games.over)
        if not live.size:
            return
        actions = ask(agent or RandomAgent(), games, live, rng)
        yield live, actions
        games.move(live, actions)
    raise AssertionError(f"A game is still going after {MAX_MOVES:,} moves.")


def _one_seat(game: str | Game, options: dict[str, Any], **arguments: Any) -> GameEnv:
    opponents = [RandomAgent()] * (find_variant(game, options).seats - 1)
    return GameEnv(game, opponents=opponents, **arguments, **options)


def _assert_same(first: StateBatch, second: StateBatch, what: str) -> None:
    for name in ("masks", "to_act", "flags", "payoffs", "playing", "states"):
        assert np.array_equal(getattr(first, name), getattr(second, name)), f"{what}: their {name} differ."
    assert np.array_equal(first.observe(first.all), second.observe(second.all)), f"{what}: observations differ."


def _streams(games: StateBatch) -> np.ndarray:
    return games.snapshot()["states"][:, np.array(offsets_of(Stream, games.variant.game.state), int) // 8]


def check_gymnasium(game: str | Game, **options: Any) -> None:
    """Gymnasium's own checker passes in every render mode."""
    for mode in adapters.RENDER_MODES:
        check_env(_one_seat(game, options, render_mode=mode))


def check_pettingzoo(game: str | Game, **options: Any) -> None:
    """PettingZoo's own tests pass; the Parallel ones too, if moves are simultaneous."""
    api_test(GameAECEnv(game, **options), 300)
    seed_test(lambda: GameAECEnv(game, **options))
    render_test(cast(Any, functools.partial(GameAECEnv, game, **options)))
    if find_variant(game, options).game.simultaneous:
        parallel_api_test(GameParallelEnv(game, **options))
        parallel_seed_test(lambda: GameParallelEnv(game, **options))


def check_random_play(game: str | Game, **options: Any) -> None:
    """Games end, always offer a move, keep observations in their space, and pay zero-sum."""
    games = _dealt(game, options, 256)
    space, seats = adapters.observation_space(games.variant.game), games.variant.seats

    def check_observations() -> None:
        for seat in range(seats):
            seen = games.observe(games.all, np.full(len(games), seat))
            assert ((space.low <= seen) & (seen <= space.high)).all(), "An observation is outside its space."
            json.dumps(games.view(0, seat))

    for live, _ in _play(games):
        assert games.masks[live].any(axis=1).all(), "The seat to act has no legal action."
        assert games.playing[live, games.to_act[live]].all(), "The seat to act is out."
        check_observations()
    check_observations()
    assert not games.masks.any(), "A finished game offers actions."
    assert seats == 1 or np.allclose(games.payoffs.sum(axis=1), 0), "Rewards are not zero-sum."


def check_forfeits(game: str | Game, **options: Any) -> None:
    """A forfeit at any moment loses for that seat, and the rest play on to a zero-sum end."""
    games, rng = _dealt(game, options, 256), np.random.default_rng(2)
    while (live := np.flatnonzero(~games.over)).size:
        assert games.masks[live].any(axis=1).all(), "After a forfeit, the seat to act has no legal action."
        assert games.playing[live, games.to_act[live]].all(), "After a forfeit, the seat to act is out."
        quits = rng.random(len(live)) < 0.04
        quitters, seats = live[quits], games.to_act[live[quits]]
        games.forfeit(quitters)
        assert (games.payoffs[quitters, seats] < 0).all(), "A forfeit does not lose."
        games.move(live[~quits], ask(RandomAgent(), games, live[~quits], rng))
    assert games.variant.seats == 1 or np.allclose(games.payoffs.sum(axis=1), 0), "Rewards are not zero-sum."


def check_interpreted(game: str | Game, **options: Any) -> None:
    """Interpreted and compiled rules agree move for move."""
    compiled, interpreted = _dealt(game, options, 3), _dealt(game, options, 3, compiled=False)
    for live, actions in _play(compiled):
        _assert_same(compiled, interpreted, "Compiled and interpreted")
        interpreted.move(live, actions)
    _assert_same(compiled, interpreted, "Compiled and interpreted")


def check_slots(game: str | Game, **options: Any) -> None:
    """A slot plays as it would alone, and no two slots or neighbouring deals share a stream."""
    many = _dealt(game, options, 64)
    last = many.all[-1:]
    alone = StateBatch(many.variant, 1)
    alone.start(alone.all, many.deals[last])
    for live, actions in _play(many):
        _assert_same(many.copy(last), alone, "Batched and single")
        alone.move(alone.all[: int(live[-1] == last[0])], actions[-1:])
    many.start(many.all, many.all)
    assert len(np.unique(_streams(many))) == _streams(many).size, "Two streams are the same."


def check_redraw(game: str | Game, **options: Any) -> None:
    """A redraw replaces all luck, and changes nothing that its seat can observe, view or see drawn."""
    games, rng = _dealt(game, options, 32), np.random.default_rng(3)
    variant = games.variant
    for move, (live, _) in enumerate(_play(games)):
        for seat in range(variant.seats):
            seats, redrawn = np.full(len(live), seat), games.copy(live)
            redrawn.redraw(redrawn.all, seats, rng)
            assert (_streams(redrawn) != _streams(games)[live]).all(), "A stream survived a redraw."
            assert np.array_equal(redrawn.observe(redrawn.all, seats), games.observe(live, seats)), "Observations leak."
            assert np.array_equal(redrawn.to_act, games.to_act[live]), "A redraw changed whose move it is."
            ours = redrawn.to_act == seat
            assert np.array_equal(redrawn.masks[ours], games.masks[live][ours]), "Masks leak."
            index = move % len(live)
            assert redrawn.view(index, seat) == games.view(live[index], seat), "Views leak."


def check_threads(game: str | Game, **options: Any) -> None:
    """A batch plays the same on any number of threads, and as single moves and deals would."""
    variant, rng = find_variant(game, options), np.random.default_rng(10)
    batches, plain = [Batch(variant, 400, seed=0, threads=threads) for threads in (1, 3)], _dealt(game, options, 400)
    for _ in range(80):
        actions, paid = ask(RandomAgent(), plain, plain.all, rng), plain.payoffs.copy()
        plain.move(plain.all, actions)
        expected = [plain.payoffs - paid, plain.over & ~plain.truncated, plain.truncated.copy(), plain.illegal.copy()]
        finished = np.flatnonzero(plain.over)
        plain.start(finished, following_deals(plain.deals[finished]))
        expected += [plain.observe(plain.all), plain.masks, plain.to_act]
        for batch in batches:
            found = [*batch.step(actions), batch.observe(), batch.action_masks(), batch.to_act]
            assert all(map(np.array_equal, found, expected)), "A batch went another way."


def check_copies(game: str | Game, **options: Any) -> None:
    """A mid-game copy continues identically and independently; a seeded reset forgets all but the options."""
    env = _one_seat(game, options, render_mode="ansi")

    def finish(env: GameEnv) -> list[Any]:
        rng, steps = np.random.default_rng(4), [env.view()]
        while env.action_masks().any():
            observation, *outcome, _info = env.step(env.ask(RandomAgent(), rng))
            steps += [observation.tolist(), outcome, env.render()]
        return steps

    env.reset(seed=5)
    env.step(env.ask(RandomAgent(), np.random.default_rng(6)))
    copies = [copy.deepcopy(env), pickle.loads(pickle.dumps(env))]
    original = finish(env)
    assert all(finish(twin) == original for twin in copies), "A copy went another way."
    fresh = _one_seat(game, options, render_mode="ansi")
    env.reset(seed=7)
    fresh.reset(seed=7)
    assert finish(env) == finish(fresh), "Something survived a reset."


def check_agent(agent: Agent, game: str | Game, **options: Any) -> None:
    """`agent` plays legally, and picks the same action after a redraw of what its seat cannot know."""
    games, rng = _dealt(game, options, 32), np.random.default_rng(8)
    for live, actions in _play(games, agent):
        assert (actions >= 0).all(), "The agent named an action that does not exist."
        assert games.masks[live, actions].all(), "The agent chose an illegal action."
        true, redrawn = games.copy(live), games.copy(live)
        redrawn.redraw(redrawn.all, redrawn.to_act.copy(), rng)
        first, second = (ask(agent, side, side.all, np.random.default_rng(9)) for side in (true, redrawn))
        assert np.array_equal(first, second), "The agent uses what its seat cannot know."


CHECKS = (
    check_gymnasium,
    check_pettingzoo,
    check_random_play,
    check_forfeits,
    check_interpreted,
    check_slots,
    check_threads,
    check_redraw,
    check_copies,
)
