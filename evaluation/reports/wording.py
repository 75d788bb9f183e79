"""How results are put into words, in the terminal and in reports."""

from collections.abc import Sequence
from typing import Any

from ...agents import describe_unfamiliar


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


def signed_range(interval: Sequence[float] | None, decimals: int = 4) -> str:
    """For an interval of returns. None gives no text."""
    return " to ".join(f"{end:+.{decimals}f}" for end in interval or ())


def unfamiliar_notice(agent: str, unfamiliar: Sequence[str]) -> str:
    """`unfamiliar` is from `agents.unfamiliar_options`, and not empty."""
    return f"{agent} was not trained with {describe_unfamiliar(unfamiliar)}, and may play badly here."


def agent_notices(results: Sequence[Any]) -> list[str]:
    """Say which agents of a tournament met options that they were not trained with, and which forfeited."""
    unfamiliar = [unfamiliar_notice(one.agent, one.unfamiliar) for one in results if one.unfamiliar]
    faulty = (one for one in results if one.forfeits)
    return unfamiliar + [forfeit_notice(one.agent, one.forfeits, one.error, one.illegal_move) for one in faulty]


def forfeit_notice(agent: str, forfeits: int, error: str | None, illegal_move: str | None) -> str:
    causes = [f"it raised {error}"] if error else []
    if illegal_move or not error:
        causes.append("it named illegal actions" + (f". The first was {illegal_move}" if illegal_move else ""))
    return f"{agent} forfeited {forfeits:,} {'game' if forfeits == 1 else 'games'}: {', and '.join(causes)}."
