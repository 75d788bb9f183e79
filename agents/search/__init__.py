"""Information-set Monte Carlo tree search, for any game. docs/search.md explains the method."""

from .searcher import PARTICLES, Search, SearchSettings

__all__ = ["Search", "SearchSettings"]
