"""Turning what earlier releases stored into today's games. Importing it imports no game."""

from .games import (
    DEFAULT_DIGESTS,
    REWORKED,
    current_digest,
    plain_name,
    released_game,
    released_name,
    released_revision,
    version_0,
)
