"""One game with people at some of its seats."""

from .adviser import default_adviser
from .analysis import analyse_decisions
from .seating import seat_person
from .session import PlaySession
from .typed_moves import keys_of, move_typed
