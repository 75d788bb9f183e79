"""Tournaments between any agents, at any player count."""

from .contest import tournament
from .standings import Tournament

__all__ = ["Tournament", "tournament"]
