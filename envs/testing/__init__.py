"""Checks that any game on the core must pass. Each takes a game and its options, and raises AssertionError.

Example:
    >>> from clockwork_rl.envs import testing
    >>> for check in testing.CHECKS:
    ...     check("cabal", hours=5)
"""

from .hidden_information import check_agent, check_redraw
from .libraries import check_gymnasium, check_pettingzoo
from .repeatability import check_copies, check_interpreted, check_slots, check_threads
from .rules import check_forfeits, check_random_play
from .suite import CHECKS, CheckResult, check_game

__all__ = ["CHECKS", "CheckResult", "check_agent", "check_game"]
