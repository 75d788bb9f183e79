"""Playing a contest's rounds on a cluster."""

import functools
import itertools
from collections import deque
from collections.abc import Iterable, Iterator, Sequence
from os import PathLike
from typing import Any, NamedTuple

import numpy as np

from ....envs import check_findable, find_game
from ....envs.core import Variant
from ....envs.core.runtime import StateBatch
from ...cluster.bundle import FileBundle
from ...cluster.connection import Cluster
from ..arena import Entrant, Lineup, Outcomes, play


class Contest(NamedTuple):
    parcel: FileBundle
    options: dict[str, Any]
    components: dict[str, Any] | None
    agents: list[Any]  # names, or objects that Ray pickles
    keep_moves: bool


class Played(NamedTuple):
    arrays: dict[str, np.ndarray]
    forfeited: np.ndarray
    moves: list[tuple[np.ndarray, np.ndarray]]
    errors: list[str | None]


def play_remotely(
    cluster: Cluster, variant: Variant, agents: Sequence[Any], entrants: Sequence[Entrant], lineups: Iterable[Lineup],
    keep_moves: bool,
) -> Iterator[tuple[Lineup, Outcomes]]:  # fmt: skip
    """In the order of `lineups`. `entrants` are `agents` as loaded here, and are told of their errors."""
    check_findable(variant.game, "Other machines load a game from its file.")
    agents = [str(agent) if isinstance(agent, PathLike) else agent for agent in agents]
    parcel = FileBundle(variant.game, [agent for agent in agents if isinstance(agent, str)])
    contest = Contest(parcel, variant.options.model_dump(mode="json"), variant.component_values, agents, keep_moves)
    sent = ((lineup, cluster.submit(functools.partial(_play, contest, lineup))) for lineup in lineups)
    waiting = deque(itertools.islice(sent, 2 * max(cluster.cores, 1)))
    while waiting:
        lineup, ticket = waiting.popleft()
        played: Played = cluster.result(cluster.first_done([ticket]))
        waiting.extend(itertools.islice(sent, 1))
        games = StateBatch(variant, len(lineup.deals))
        for name, array in games.snapshot().items():
            array[...] = played.arrays[name]
        for entrant, error in zip(entrants, played.errors, strict=True):
            entrant.first_error = entrant.first_error or error
        yield lineup, Outcomes(games.payoffs, games.places, played.forfeited, games.truncated, games, played.moves)


def _play(contest: Contest, lineup: Lineup) -> Played:
    with contest.parcel.unpacked() as (game, stand_ins):
        variant = find_game(game).with_components(contest.options, contest.components)
        agents = [stand_ins[agent] if isinstance(agent, str) else agent for agent in contest.agents]
        entrants = [Entrant.of(agent, variant) for agent in agents]
        outcomes = play(variant, entrants, lineup.seating, lineup.deals, lineup.rng, contest.keep_moves)
    errors = [entrant.first_error for entrant in entrants]
    return Played(outcomes.batch.snapshot(), outcomes.forfeited, outcomes.moves, errors)
