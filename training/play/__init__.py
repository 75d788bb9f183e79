"""One game with people at some of its seats."""

from .analysis import opinions
from .session import PlaySession, default_adviser, names_of, seat_players
