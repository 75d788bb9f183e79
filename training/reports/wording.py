"""How results are put into words, in the terminal and in reports."""

from collections.abc import Sequence


def _points(share: float) -> str:
    """Format as percentage points with one decimal, or more where that would round a few games away to 0 or 100."""
    for decimals in range(1, 8):
        if share in (0, 1) or round(100 * share, decimals) not in (0, 100):
            return f"{100 * share:.{decimals}f}"
    return f"{100 * share:.1f}"


def percent(share: float) -> str:
    return f"{_points(share)}%"


def percent_range(interval: Sequence[float]) -> str:
    return f"{_points(interval[0])} to {_points(interval[1])}"


def forfeit_notice(agent: str, forfeits: int, error: str | None) -> str:
    return f"{agent} forfeited {forfeits:,} games: {f'it raised {error}' if error else 'it named illegal actions'}."
