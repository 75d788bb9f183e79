"""Finds the fields of a game's view that its observation does not show.

It copies one number at a time from one real position into another, and compares what changes in the two.
"""

from collections import Counter, defaultdict
from contextlib import suppress

import numpy as np

from clockwork_rl import agents
from clockwork_rl.envs import find_variant
from clockwork_rl.envs.core import Stream, dtype_of
from clockwork_rl.envs.core.runtime import StateBatch, ask

GAMES, MOVES = 12, 420
TRIES, HITS = 40, 8  # for each field of the state: in all, and that change the view


def numbers_in(dtype, name="", offset=0):
    """The name, without indexes, and the bytes of each number in a record."""
    if dtype.subdtype:
        for index in range(int(np.prod(dtype.shape))):
            yield from numbers_in(dtype.base, name, offset + index * dtype.base.itemsize)
    elif not dtype.names:
        yield name, slice(offset, offset + dtype.itemsize)
    elif dtype != dtype_of(Stream):
        for field, (kind, start) in dtype.fields.items():
            yield from numbers_in(kind, f"{name}.{field}", offset + start)


def changed_paths(first, second, path=""):
    if first == second:
        return set()
    if isinstance(first, dict) and isinstance(second, dict) and first.keys() == second.keys() and path.count(".") < 2:
        return {one for key in first for one in changed_paths(first[key], second[key], f"{path}.{key}")}
    if isinstance(first, list) and isinstance(second, list) and len(first) == len(second):
        return {one for pair in zip(first, second, strict=True) for one in changed_paths(*pair, path)}
    return {path[1:]}


def positions(variant, rng):
    """States from all stages of games that are mostly played well, as rows of bytes."""
    batch, scripted, found = StateBatch(variant, GAMES), agents.load_agent("scripted", variant.game), []
    batch.start(batch.all, batch.all + 100)
    for move in range(MOVES):
        if move % 7 == 0:
            found.append(batch.words.view(np.uint8).copy())
        at_random = (batch.masks * rng.random(batch.masks.shape)).argmax(axis=1)
        batch.step(np.where(rng.random(GAMES) < 0.1, at_random, ask(scripted, batch, batch.all, rng)), autoreset=True)
    return np.array(found)


def blind_spots(game, **options):
    """Return the view's paths that changed alone, with the state's fields that did it, and those that were observed."""
    variant, rng = find_variant(game, options), np.random.default_rng(0)
    states, probe = positions(variant, rng), StateBatch(variant, 1)
    numbers, live = list(numbers_in(dtype_of(variant.game.state))), probe.words.view(np.uint8)[0]
    number_at = np.full(len(live), -1)
    for index, (_, span) in enumerate(numbers):
        number_at[span] = index
    tries, hits, missed, shown = Counter(), Counter(), defaultdict(set), set()

    def look(seat):
        return probe.view(0, seat), probe.observe(probe.all, np.array([seat])).tobytes()

    for _ in range(400):
        moment, slot, seat = rng.integers([len(states) - 1, GAMES, variant.seats]).tolist()
        state, donor = states[moment, slot], states[moment + 1, slot if rng.random() < 0.6 else slot - 1]
        before, tried = None, set()
        for index in rng.permutation(np.setdiff1d(number_at[state != donor], -1)):
            name, span = numbers[index]
            if name in tried or tries[name] >= TRIES or hits[name] >= HITS:
                continue
            live[:] = state
            before = before or look(seat)
            live[span] = donor[span]
            tried.add(name)
            tries[name] += 1
            with suppress(Exception):  # many such states could never arise
                view, observation = look(seat)
                hits[name] += view != before[0]
                for path in changed_paths(before[0], view):
                    missed[path].add(name.rpartition(".")[2]) if observation == before[1] else shown.add(path)
    return dict(missed), shown
