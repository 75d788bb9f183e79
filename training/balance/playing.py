"""Playing a study's variants: here, on several threads if that is safe, or on a cluster."""

import functools
import pickle
import warnings
from collections.abc import Iterator, Sequence
from concurrent.futures import ThreadPoolExecutor
from typing import Any, NamedTuple

from ...agents import UnfamiliarWarning, built_in_name, label_of, resolve, trusting
from ...agents.scripted import Script
from ...envs import check_findable, find_game
from ...envs.core import InputError, Variant
from ...envs.core.runtime import MAX_SEED, usable_cores
from ...evaluation.parallel import FileBundle, TaskFailed, connect, packed
from .measuring import ADAPTING_RUNS, Counts, measure


class Terms(NamedTuple):
    agent: Any
    adapt: int | None
    games: int
    seed: int


def play_here(variants: Sequence[Variant], terms: Terms) -> Iterator[Counts | str]:
    """Yield each variant's counts, or why it could not be played. Only our scripts are sure to stand threads."""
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
    check_findable(variants[0].game, "Other machines load a game from its file.")
    terms = terms._replace(agent=packed(terms.agent, label_of(terms.agent)))
    with trusting(True):  # it has been loaded here already, which took whatever trust it needs
        bundle = FileBundle(variants[0].game, [terms.agent] if isinstance(terms.agent, str) else [])
    plain = [(variant.options.model_dump(mode="json"), variant.component_values) for variant in variants]
    with connect(address) as cluster:
        tickets = [cluster.submit(functools.partial(_play_sent, bundle, *one, terms)) for one in plain]
        try:
            for ticket in tickets:
                try:
                    yield cluster.result(cluster.first_done([ticket]))
                except TaskFailed as error:
                    yield str(error)
        finally:
            cluster.cancel(tickets)


def _play_sent(bundle: FileBundle, options: dict[str, Any], components: Any, terms: Terms) -> Counts | str:
    with bundle.unpacked() as (game, stand_ins), trusting(True), unfamiliar_options_expected():
        agent = stand_ins[terms.agent] if isinstance(terms.agent, str) else pickle.loads(terms.agent)
        return _play(find_game(game).with_components(options, components), terms._replace(agent=agent))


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
