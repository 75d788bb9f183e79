"""What a neural agent makes of each of one seat's decisions in a match."""

from typing import Any, NamedTuple

import numpy as np

from ..records.match import Match


class Opinion(NamedTuple):
    probabilities: dict[str, float]  # of the legal actions
    outcome: float  # the seat's expected payoff


def opinions(match: Match, seat: int, agent: Any) -> dict[int, Opinion]:
    """By the number of moves made before. They come from that seat's observations alone, and skip forced moves."""
    decisions = [
        (number, game.single.observe(seat), game.masks[0].copy(), game.payoffs[0, seat])
        for number, game in enumerate(match.history())
        if game.to_act[0] == seat and game.masks[0].sum() > 1
    ]
    if not decisions:
        return {}
    numbers, observations, masks, paid = map(np.array, zip(*decisions, strict=True))
    probabilities, to_come = agent.judge(observations, masks)
    names = match.variant.game.action_names
    return {
        int(number): Opinion({names[action]: float(row[action]) for action in np.flatnonzero(mask)}, float(outcome))
        for number, row, mask, outcome in zip(numbers, probabilities, masks, paid + to_come, strict=True)
    }
