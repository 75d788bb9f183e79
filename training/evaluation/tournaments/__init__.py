"""Tournaments between any agents, at any player count."""

from .contest import tournament
from .cross_play import CrossPlay
from .standings import Tournament

__all__ = ["CrossPlay", "Tournament", "tournament"]
