"""Turning what earlier releases stored into today's games. Importing it imports no game."""

from . import moved, pickles
from .games import (
    DEFAULT_DIGESTS,
    REWORKED,
    current_digest,
    is_beyond_checking,
    plain_name,
    released_game,
    released_name,
    released_revision,
    version_0,
)
from .pickles import converted_states
