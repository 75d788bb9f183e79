"""Playing a study's variants: here, on several threads if that is safe, or on a cluster.

On two cores, threads make `clockwork balance cabal --ablate` about 70% faster.
"""

import functools
import warnings
from collections.abc import Iterator, Sequence
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing
from typing import Any, NamedTuple

from ...agents import UnfamiliarWarning, built_in_name, resolve
from ...agents.scripted import Script
from ...envs.core import InputError, Variant
from ...envs.core.runtime import MAX_SEED, usable_cores
from ...evaluation.parallel import PackedGame, Task, TaskFailed, connect
from .measuring import ADAPTING_RUNS, Counts, measure


class Terms(NamedTuple):
    agent: Any
    adapt: int | None
    games: int
    seed: int


def play_here(variants: Sequence[Variant], terms: Terms) -> Iterator[Counts | str]:
    """Yield each variant's counts, or why it could not be played. Only scripted agents are thread-safe."""
    yield _play(variants[0], terms)  # alone, since it compiles
    is_script = isinstance(resolve(terms.agent, variants[0]), Script)
    if not is_script:
        yield from (_play(variant, terms) for variant in variants[1:])
        return
    pool = ThreadPoolExecutor(usable_cores())
    try:
        yield from pool.map(lambda variant: _play(variant, terms), variants[1:])
    finally:
        pool.shutdown(cancel_futures=True)


def play_remotely(variants: Sequence[Variant], terms: Terms, address: str) -> Iterator[Counts | str]:
    plain = terms._replace(agent=None)
    tasks = (Task(functools.partial(_play_packed, PackedGame(variant, [terms.agent]), plain)) for variant in variants)
    with connect(address) as cluster, closing(cluster.run(tasks, in_order=True)) as results:
        for _, counts in results:
            yield str(counts) if isinstance(counts, TaskFailed) else counts


def _play_packed(packed: PackedGame, terms: Terms) -> Counts | str:
    with packed.unpacked([0]) as (variant, [agent]), unfamiliar_options_expected():
        return _play(variant, terms._replace(agent=agent))


def unfamiliar_options_expected() -> warnings.catch_warnings:
    return warnings.catch_warnings(action="ignore", category=UnfamiliarWarning)


def _play(variant: Variant, terms: Terms) -> Counts | str:
    try:
        agents = [resolve(terms.agent, variant)]
        if terms.adapt:
            from .adapting import adapted

            seeds = ((terms.seed + run) % (MAX_SEED + 1) for run in range(ADAPTING_RUNS))
            agents = [adapted(agents[0], variant, terms.adapt, seed) for seed in seeds]
        return measure(variant, agents, built_in_name(terms.agent, variant.game), terms.games, terms.seed)
    except InputError as error:
        return str(error)
