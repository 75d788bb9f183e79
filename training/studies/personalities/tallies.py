"""Playing one agent at open tables of random characters, and counting what happens."""

from dataclasses import dataclass, field

import numpy as np

from ....agents.scripted import new_agent_seeds
from ....agents.scripted.clockworks.characters import Characters
from ....envs.clockworks.components import CHARACTERS, PERSONALITY_NAMES
from ....envs.clockworks.state import BASE, PERSONALITIES, SEATS
from ....envs.core import Variant
from ....envs.core.runtime import StateBatch, seat_agent
from ...evaluation.arena import DealChunk, Entrant, deal_chunks, play

# A tally has the number of games, and then how many ended in each place. First place is a win.
GAMES, WINS = 0, 1
PLACES = np.arange(1, SEATS + 1)
COLUMNS = 1 + SEATS


@dataclass
class Tallies:
    """Tallies of one agent's games: by its colour, and by who else was at the table."""

    by_color: np.ndarray = field(default_factory=lambda: np.zeros((SEATS, COLUMNS)))
    with_character: np.ndarray = field(default_factory=lambda: np.zeros((BASE, COLUMNS)))
    with_personality: np.ndarray = field(default_factory=lambda: np.zeros((PERSONALITIES, COLUMNS)))

    @property
    def total(self) -> np.ndarray:
        return self.by_color.sum(axis=0)


def play_and_tally(variant: Variant, entrant: Entrant, games: int, seed: int, series: int) -> Tallies:
    """Play and tally `games` games. Each `series` has its own deals, so different agents' results are independent."""
    tallies = Tallies()
    for chunk in deal_chunks(games, seed, series=series):
        seats = chunk.numbers % SEATS
        batch = _play(variant, entrant, chunk, seats)
        slots, places = batch.all, batch.places[batch.all, seats]
        rows = np.column_stack([np.ones(len(slots)), places[:, None] == PLACES])
        others = batch.states["characters"][slots[:, None], (seats[:, None] + np.arange(1, SEATS)) % SEATS]
        tallies.by_color += _tally_by(batch.states["board"]["colors"][slots, seats, None], SEATS, rows)
        tallies.with_character += _tally_by(others, BASE, rows)
        tallies.with_personality += _tally_by(variant.kit.personality[others], len(PERSONALITY_NAMES), rows)
    return tallies


def _play(variant: Variant, entrant: Entrant, chunk: DealChunk, seats: np.ndarray) -> StateBatch:
    others = Characters(CHARACTERS)
    if not isinstance(entrant.agent, Characters):
        seating = (np.arange(SEATS) != seats[:, None]).astype(np.int64)
        return play(variant, [entrant, Entrant("characters", others)], seating, chunk.deals, chunk.rng()).batch
    # With a character in every seat, one script can play each game from start to end in a single call.
    batch = StateBatch(variant, len(seats))
    batch.start(batch.all, chunk.deals)
    seat_agent(others, batch, np.ones((len(seats), SEATS), np.bool_))
    entrant.agent.sit(batch, batch.all, seats)
    others.play_out(batch, batch.all, new_agent_seeds(chunk.rng(), len(batch)))
    return batch


def _tally_by(groups: np.ndarray, count: int, rows: np.ndarray) -> np.ndarray:
    """Add each game's tally once to every group in its row."""
    member = np.zeros((len(groups), count))
    member[np.arange(len(groups))[:, None], groups] = 1
    return member.T @ rows
