"""Information-set Monte Carlo tree search, for any game. docs/search.md explains the method."""

from .searcher import Search, SearchSettings

__all__ = ["Search", "SearchSettings"]
