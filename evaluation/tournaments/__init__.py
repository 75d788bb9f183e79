"""Tournaments between any agents, at any player count."""

from .cross_play import CrossPlay
from .runner import tournament
from .standings import Tournament

__all__ = ["CrossPlay", "Tournament", "tournament"]
