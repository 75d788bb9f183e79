"""The module's characters as agents for the open table."""

from typing import Annotated, Any

import numpy as np

from ....envs.clockworks.personalities import card_at
from ....envs.clockworks.state import MAX_CHARACTERS, SEATS, BySeat, Clockworks, Kit
from ....envs.core import Byte, Record, Stream, blank, rule, scramble
from ....envs.core.runtime import StateBatch
from ..script import Script


class Cast(Record):
    count: int
    characters: Annotated[list[Byte], MAX_CHARACTERS]


class Seating(Record):
    characters: BySeat


@rule
def play_character(s: Clockworks, kit: Kit, cast: Cast, _mask: Any, _agent_rng: Stream) -> int:
    for index in range(cast.count):
        if cast.characters[index] == s.characters[s.to_act]:
            return card_at(s.board, kit, s.characters, s.to_act)
    # The table was not told who sits here. The colours pick a character, so it stays the same all game.
    seating, colors = blank(Seating), 0
    for seat in range(SEATS):
        seating.characters[seat] = s.characters[seat]
        colors = colors * (SEATS + 1) + s.board.colors[(s.to_act + seat) % SEATS]
    seating.characters[s.to_act] = cast.characters[colors % 101 % cast.count]
    return card_at(s.board, kit, seating.characters, s.to_act)


class Characters(Script):
    """Plays as one of the characters with these `numbers`, drawn for each game."""

    def __init__(self, numbers: list[int]) -> None:
        self.numbers = np.array(numbers)
        super().__init__(play_character, Cast, count=len(numbers), characters=np.resize(numbers, MAX_CHARACTERS))

    def __setstate__(self, state: dict[str, Any]) -> None:
        Characters.__init__(self, state["numbers"].tolist())  # a pickle of version 1 has a smaller `Cast`

    def sit(self, batch: StateBatch, slots: np.ndarray, seats: np.ndarray) -> None:
        """Announce a character for each of `seats`. The deal picks it, so every agent evaluated meets the same ones."""
        draws = scramble(~batch.deals[slots].astype(np.uint64) * SEATS + seats.astype(np.uint64))
        batch.states["characters"][slots, seats] = self.numbers[draws % len(self.numbers)]
