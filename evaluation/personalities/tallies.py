"""Playing open tables, and counting what happens. Several rulesets play the same deals side by side."""

from collections.abc import Sequence
from dataclasses import dataclass, field
from typing import Any, NamedTuple

import numpy as np

from ...agents.scripted import new_agent_seeds
from ...agents.scripted.clockworks.characters import Characters
from ...envs.clockworks.state import MAX_CHARACTERS, MAX_PERSONALITIES, SEATS
from ...envs.core import Variant
from ...envs.core.runtime import StateBatch, seat_agent
from ..matches.arena import DealChunk, Entrant, deal_chunks, play, play_against

# A tally has the number of games, and then how many ended in each place. First place is a win.
GAMES, WINS = 0, 1
PLACES = np.arange(1, SEATS + 1)
COLUMNS = 1 + SEATS


def _tallies(count: int) -> Any:
    return field(default_factory=lambda: np.zeros((count, COLUMNS)))


@dataclass
class Tallies:
    """Tallies of one player's games: by its colour, and by who else was at the table."""

    by_color: np.ndarray = _tallies(SEATS)  # noqa: RUF009
    with_character: np.ndarray = _tallies(MAX_CHARACTERS)  # noqa: RUF009
    with_personality: np.ndarray = _tallies(MAX_PERSONALITIES)  # noqa: RUF009
    won_alone: int = 0  # deals that it won under this ruleset and no other

    @property
    def total(self) -> np.ndarray:
        return self.by_color.sum(axis=0)


class Ruleset(NamedTuple):
    variant: Variant
    players: list[Entrant]


def among_strangers(rulesets: Sequence[Ruleset], player: int, games: int, seed: int) -> list[Tallies]:
    """Tally one player against random characters. Each has its own deals, so their results are independent."""
    tallies = [Tallies() for _ in rulesets]
    for chunk in deal_chunks(games, seed, series=player + 1):
        batches = [_play(variant, players[player], chunk) for variant, players in rulesets]
        _count(tallies, batches, chunk.numbers % SEATS)
    return tallies


def at_one_table(rulesets: Sequence[Ruleset], games: int, seed: int) -> list[list[Tallies]]:
    """Tally each of six players, who keep their seats."""
    by_seat = [[Tallies() for _ in rulesets] for _ in range(SEATS)]
    for chunk in deal_chunks(games, seed):
        seating = np.tile(np.arange(SEATS), (len(chunk.deals), 1))
        batches = [play(variant, players, seating, chunk.deals, chunk.rng()).batch for variant, players in rulesets]
        for seat, tallies in enumerate(by_seat):
            _count(tallies, batches, seating[:, seat])
    return by_seat


def _count(by_ruleset: Sequence[Tallies], batches: Sequence[StateBatch], seats: np.ndarray) -> None:
    slots = batches[0].all
    wins = sum(batch.places[slots, seats] == 1 for batch in batches)
    for tallies, batch in zip(by_ruleset, batches, strict=True):
        places, personalities = batch.places[slots, seats], np.array(batch.variant.components.personality_numbers)
        rows = np.column_stack([np.ones(len(slots)), places[:, None] == PLACES])
        others = batch.states["characters"][slots[:, None], (seats[:, None] + np.arange(1, SEATS)) % SEATS]
        tallies.by_color += _tally_by(batch.states["board"]["colors"][slots, seats, None], SEATS, rows)
        tallies.with_character += _tally_by(others, MAX_CHARACTERS, rows)
        tallies.with_personality += _tally_by(personalities[others], MAX_PERSONALITIES, rows)
        tallies.won_alone += int(((places == 1) & (wins == 1)).sum())


def _play(variant: Variant, entrant: Entrant, chunk: DealChunk) -> StateBatch:
    others = Characters(variant.components.numbers_of(variant.components.cast))
    if not isinstance(entrant.agent, Characters):
        return play_against(variant, entrant, [Entrant("characters", others)], chunk).batch
    # With a character in every seat, one script can play each game from start to end in a single call.
    batch = StateBatch(variant, len(chunk.deals))
    batch.start(batch.all, chunk.deals)
    seat_agent(others, batch, np.ones((len(batch), SEATS), np.bool_))
    entrant.agent.sit(batch, batch.all, chunk.numbers % SEATS)
    others.play_out(batch, batch.all, new_agent_seeds(chunk.rng(), len(batch)))
    return batch


def _tally_by(groups: np.ndarray, count: int, rows: np.ndarray) -> np.ndarray:
    """Add each game's tally once to every group in its row."""
    member = np.zeros((len(groups), count))
    member[np.arange(len(groups))[:, None], groups] = 1
    return member.T @ rows
