"""Playing a tournament's games on a cluster."""

import functools
import itertools
import pickle
from collections import deque
from collections.abc import Iterable, Iterator, Sequence
from typing import Any, NamedTuple

import numpy as np

from ...agents import trusting
from ...envs import check_findable, find_game
from ...envs.core import Variant
from ...envs.core.runtime import StateBatch
from ..matches.arena import Entrant, Lineup, Outcomes, play
from ..parallel.bundle import FileBundle, packed
from ..parallel.cluster import Cluster


class Setup(NamedTuple):
    """What a worker needs to play any of the tournament's games."""

    bundle: FileBundle
    options: dict[str, Any]
    components: dict[str, Any] | None
    agents: list[str | bytes]  # names, or pickled objects
    keep_moves: bool


class Played(NamedTuple):
    """What a worker sends back."""

    arrays: dict[str, np.ndarray]
    forfeited: np.ndarray
    lengths: np.ndarray
    moves: list[tuple[np.ndarray, np.ndarray]]
    errors: dict[int, str | None]


def play_remotely(
    cluster: Cluster, variant: Variant, agents: Sequence[Any], entrants: Sequence[Entrant], lineups: Iterable[Lineup],
    keep_moves: bool,
) -> Iterator[Outcomes]:  # fmt: skip
    """Play the lineups on the cluster, and yield their outcomes in order.

    `entrants` are `agents` as loaded on this machine. Each is given the first error that its agent raised on a worker.
    An agent that is in no lineup may be None.
    """
    check_findable(variant.game, "Other machines load a game from its file.")
    sendable = [
        b"" if agent is None else packed(agent, entrant.label) for agent, entrant in zip(agents, entrants, strict=True)
    ]
    with trusting(True):  # they have been loaded here already, which took whatever trust they need
        bundle = FileBundle(variant.game, [agent for agent in sendable if isinstance(agent, str)])
    setup = Setup(bundle, variant.options.model_dump(mode="json"), variant.component_values, sendable, keep_moves)
    sent = ((lineup, cluster.submit(functools.partial(_play, setup, lineup))) for lineup in lineups)
    waiting = deque(itertools.islice(sent, 2 * max(cluster.cores, 1)))
    while waiting:
        lineup, ticket = waiting.popleft()
        played: Played = cluster.result(cluster.first_done([ticket]))
        waiting.extend(itertools.islice(sent, 1))
        batch = StateBatch(variant, len(lineup.deals))
        for name, array in batch.snapshot().items():
            array[...] = played.arrays[name]
        for index, error in played.errors.items():
            entrants[index].first_error = entrants[index].first_error or error
        yield Outcomes(
            batch.payoffs, batch.places, played.forfeited, batch.truncated, batch, played.lengths, played.moves
        )


def _play(setup: Setup, lineup: Lineup) -> Played:
    with setup.bundle.unpacked() as (game, stand_ins), trusting(True):
        variant = find_game(game).with_components(setup.options, setup.components)
        present = np.unique(lineup.seating)
        sent, seating = [setup.agents[index] for index in present], np.searchsorted(present, lineup.seating)
        agents = [stand_ins[agent] if isinstance(agent, str) else pickle.loads(agent) for agent in sent]
        entrants = [Entrant.of(agent, variant) for agent in agents]
        outcomes = play(variant, entrants, seating, lineup.deals, lineup.rng, setup.keep_moves)
    errors = {index: entrant.first_error for index, entrant in zip(present.tolist(), entrants, strict=True)}
    return Played(outcomes.batch.snapshot(), outcomes.forfeited, outcomes.lengths, outcomes.moves, errors)
