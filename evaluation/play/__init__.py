"""One game with people at some of its seats."""

from .adviser import default_adviser
from .analysis import move_probabilities
from .seating import seat_person
from .session import PlaySession
