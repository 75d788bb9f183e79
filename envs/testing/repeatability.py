"""Checks that a deal and its actions give one game, however it is run."""

import copy
import pickle
from typing import Any

import numpy as np

from ..adapters import GameEnv
from ..catalog import find_variant
from ..core import Game, stream_columns
from ..core.runtime import Batch, RandomAgent, StateBatch, ask, following_deals
from .naming import batch_difference
from .playing import against_random, dealt, play

ONLY_THE_STATE = "Keep all that changes in the state, and draw all random numbers from its streams."


def streams_of(batch: StateBatch) -> np.ndarray:
    return batch.words[:, stream_columns(batch.variant.game.state)]


def check_interpreted(game: str | Game, **options: Any) -> None:
    """Interpreted and compiled rules agree move for move."""
    compiled, interpreted = dealt(game, options, 3), dealt(game, options, 3, compiled=False)

    def compare(moved: np.ndarray) -> None:
        difference = batch_difference(compiled, interpreted, moved)
        assert not difference, (
            f"Compiled and interpreted rules disagree: {difference}. "
            f"Look for sums of bool or Byte fields, and use int there. {ONLY_THE_STATE}"
        )

    moved = compiled.all
    for live, actions in play(compiled):
        compare(moved)
        interpreted.move(moved := live, actions)
    compare(moved)


def check_slots(game: str | Game, **options: Any) -> None:
    """A game plays the same in a batch as alone, and different slots and seeds share no random stream."""
    many = dealt(game, options, 64)
    last = many.all[-1:]
    alone = StateBatch(many.variant, 1)
    alone.start(alone.all, many.deals[last])
    for live, actions in play(many):
        difference = batch_difference(many.copy(last), alone, alone.all)
        assert not difference, f"One seed gives different games in a batch and alone: {difference}. {ONLY_THE_STATE}"
        alone.move(alone.all[: int(live[-1] == last[0])], actions[-1:])
    many.start(many.all, many.all)
    streams = streams_of(many)
    assert len(np.unique(streams)) == streams.size, "Two streams are the same. Do not set or copy a Stream in `setup`."


def check_threads(game: str | Game, **options: Any) -> None:
    """A batch gives the same results with any number of threads."""
    variant, rng = find_variant(game, options), np.random.default_rng(10)
    batches, plain = {n: Batch(variant, 400, seed=0, threads=n) for n in (1, 3)}, dealt(game, options, 400)
    for _ in range(80):
        actions, paid = ask(RandomAgent(), plain, plain.all, rng), plain.payoffs.copy()
        plain.move(plain.all, actions)
        expected = {
            "rewards": plain.payoffs - paid,
            "terminated": plain.over & ~plain.truncated,
            "truncated": plain.truncated.copy(),
            "illegal_action": plain.illegal.copy(),
        }
        finished = np.flatnonzero(plain.over)
        plain.start(finished, following_deals(plain.deals[finished]))
        expected |= {"observations": plain.observe(plain.all), "masks": plain.masks, "to_act": plain.to_act}
        for threads, batch in batches.items():
            found = [*batch.step(actions), batch.observe(), batch.action_masks(), batch.to_act]
            for (name, wanted), given in zip(expected.items(), found, strict=True):
                assert np.array_equal(given, wanted), (
                    f"With threads={threads}, `{name}` holds {given[given != wanted][0]} "
                    f"where single moves give {wanted[given != wanted][0]}. {ONLY_THE_STATE}"
                )


def check_copies(game: str | Game, **options: Any) -> None:
    """A mid-game copy continues identically and independently. A seeded reset keeps only the options."""
    env = against_random(game, options, render_mode="ansi")
    env.reset(seed=5)
    env.step(env.ask(RandomAgent(), np.random.default_rng(6)))
    copies = [copy.deepcopy(env), pickle.loads(pickle.dumps(env))]
    original = _finish(env)
    for twin in copies:
        _assert_same_game(_finish(twin), original, "A copy and its original")
    fresh = against_random(game, options, render_mode="ansi")
    env.reset(seed=7)
    fresh.reset(seed=7)
    _assert_same_game(_finish(env), _finish(fresh), "A used and a new environment with one seed")


def _finish(env: GameEnv) -> list[tuple[str, Any]]:
    rng, shown = np.random.default_rng(4), [("view", env.view())]
    while env.action_masks().any():
        observation, *outcome, _info = env.step(env.ask(RandomAgent(), rng))
        shown += [("observation", observation.tolist()), ("outcome", outcome), ("text", env.render())]
    return shown


def _assert_same_game(first: list[tuple[str, Any]], second: list[tuple[str, Any]], which: str) -> None:
    # An outcome differs before either list ends, if their lengths do.
    for (name, ours), (_, theirs) in zip(first, second, strict=False):
        assert ours == theirs, f"{which} differ: the {name} is {ours!r:.80} or {theirs!r:.80}. {ONLY_THE_STATE}"
