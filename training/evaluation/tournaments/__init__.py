"""Tournaments between any agents, at any player count."""

from .contest import tournament
from .standings import Tournament
from .summary import summarise_tournament

__all__ = ["Tournament", "tournament"]
