"""Playing one agent at open tables of random characters, and counting what happens."""

from dataclasses import dataclass, field

import numpy as np

from ....agents.scripted import new_agent_seeds
from ....agents.scripted.clockworks.characters import Characters
from ....envs.clockworks.components import CHARACTERS, PERSONALITY_NAMES
from ....envs.clockworks.state import BASE, PERSONALITIES, SEATS
from ....envs.core import Variant
from ....envs.core.runtime import StateBatch, seat_agent
from ...evaluation.arena import Entrant, Round, play, rounds

GAMES, WINS, PLACES, SQUARED_PLACES = range(4)  # the columns of a tally


@dataclass
class Census:
    """Tallies of one agent's games: by its colour, and by who else was at the table."""

    by_color: np.ndarray = field(default_factory=lambda: np.zeros((SEATS, 4)))
    with_character: np.ndarray = field(default_factory=lambda: np.zeros((BASE, 4)))
    with_personality: np.ndarray = field(default_factory=lambda: np.zeros((PERSONALITIES, 4)))

    @property
    def total(self) -> np.ndarray:
        return self.by_color.sum(axis=0)


def take_census(variant: Variant, entrant: Entrant, games: int, seed: int, series: int) -> Census:
    """Each `series` of a seed has deals of its own, so that different agents' results are independent."""
    census = Census()
    for batch in rounds(games, seed, series=series):
        seats = batch.numbers % SEATS
        tables = _play(variant, entrant, batch, seats)
        slots, places = tables.all, tables.places[tables.all, seats]
        tallies = np.stack([np.ones(len(slots)), places == 1, places, places**2], axis=1)
        others = tables.states["characters"][slots[:, None], (seats[:, None] + np.arange(1, SEATS)) % SEATS]
        census.by_color += _tally_by(tables.states["board"]["colors"][slots, seats, None], SEATS, tallies)
        census.with_character += _tally_by(others, BASE, tallies)
        census.with_personality += _tally_by(variant.kit.personality[others], len(PERSONALITY_NAMES), tallies)
    return census


def _play(variant: Variant, entrant: Entrant, batch: Round, seats: np.ndarray) -> StateBatch:
    field = Characters(CHARACTERS)
    if not isinstance(entrant.agent, Characters):
        seating = (np.arange(SEATS) != seats[:, None]).astype(np.int64)
        return play(variant, [entrant, Entrant("characters", field)], seating, batch.deals, batch.rng()).batch
    # With a character in every seat, one script can play each game from start to end in a single call.
    tables = StateBatch(variant, len(seats))
    tables.start(tables.all, batch.deals)
    seat_agent(field, tables, np.ones((len(seats), SEATS), np.bool_))
    entrant.agent.sit(tables, tables.all, seats)
    field.play_out(tables, tables.all, new_agent_seeds(batch.rng(), len(tables)))
    return tables


def _tally_by(groups: np.ndarray, count: int, tallies: np.ndarray) -> np.ndarray:
    """Add each game's tally once to every group in its row."""
    member = np.zeros((len(groups), count))
    member[np.arange(len(groups))[:, None], groups] = 1
    return member.T @ tallies
