"""Playing a tournament's games on a cluster."""

import functools
import itertools
from collections.abc import Generator, Iterable, Sequence
from contextlib import closing
from typing import Any, NamedTuple

import numpy as np

from ...envs.core import Variant
from ...envs.core.runtime import StateBatch
from ..matches.arena import Entrant, Lineup, Outcomes, play
from ..parallel import PackedGame, Task, TaskFailed, connect


class RemoteGames(NamedTuple):
    """What a worker sends back."""

    arrays: dict[str, np.ndarray]
    forfeited: np.ndarray
    lengths: np.ndarray
    moves: list[tuple[np.ndarray, np.ndarray]]
    faults: dict[int, tuple[str | None, str | None]]  # each entrant's first error and first illegal move


def play_remotely(
    address: str, variant: Variant, agents: Sequence[Any], entrants: Sequence[Entrant], lineups: Iterable[Lineup],
    keep_moves: bool,
) -> Generator[Outcomes]:  # fmt: skip
    """Play the lineups on the cluster, and yield their outcomes in order.

    `entrants` are `agents` as loaded on this machine. Each is given its agent's first faults on a worker.
    An agent that is in no lineup may be None.
    """
    packed, (to_send, sent) = PackedGame(variant, agents), itertools.tee(lineups)
    tasks = (Task(functools.partial(_play, packed, lineup, keep_moves)) for lineup in to_send)
    with connect(address) as cluster, closing(cluster.run(tasks, in_order=True)) as results:
        for (_, played), lineup in zip(results, sent, strict=True):
            if isinstance(played, TaskFailed):
                raise played
            batch = StateBatch(variant, len(lineup.deals))
            for name, array in batch.snapshot().items():
                array[...] = played.arrays[name]
            for index, (error, illegal_move) in played.faults.items():
                entrants[index].first_error = entrants[index].first_error or error
                entrants[index].first_illegal_move = entrants[index].first_illegal_move or illegal_move
            yield Outcomes(
                batch.payoffs, batch.places, played.forfeited, batch.truncated, batch, played.lengths, played.moves
            )


def _play(packed: PackedGame, lineup: Lineup, keep_moves: bool) -> RemoteGames:
    present = np.unique(lineup.seating).tolist()
    with packed.unpacked(present) as (variant, agents):
        entrants, seating = [Entrant.of(agent, variant) for agent in agents], np.searchsorted(present, lineup.seating)
        outcomes = play(variant, entrants, seating, lineup.deals, lineup.rng, keep_moves)
    faults = {index: (one.first_error, one.first_illegal_move) for index, one in zip(present, entrants, strict=True)}
    return RemoteGames(outcomes.batch.snapshot(), outcomes.forfeited, outcomes.lengths, outcomes.moves, faults)
