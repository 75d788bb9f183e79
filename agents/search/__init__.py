"""Information-set Monte Carlo tree search, for any game. docs/how-to/search.md explains the method."""

from .searcher import Search, SearchSettings

__all__ = ["Search", "SearchSettings"]
