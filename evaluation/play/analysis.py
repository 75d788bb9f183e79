"""A neural agent's policy and value at each of one seat's decisions in a match."""

from typing import Any, NamedTuple

import numpy as np

from ...envs.core.runtime import has_memory
from ..records.match import Match


class Analysis(NamedTuple):
    probabilities: dict[str, float]  # of the legal actions
    outcome: float  # the seat's expected payoff


def analyse_decisions(match: Match, seat: int, agent: Any) -> dict[int, Analysis]:
    """Analyse `seat`'s unforced moves from its own observations alone. Keys are move numbers, from 0."""
    decisions = [
        (number, batch.single.observe(seat), batch.masks[0].copy(), batch.payoffs[0, seat])
        for number, batch in enumerate(match.history())
        if batch.to_act[0] == seat and batch.masks[0].sum() > 1
    ]
    if not decisions:
        return {}
    numbers, observations, masks, paid = map(np.array, zip(*decisions, strict=True))
    probabilities, values = (
        _in_turn(agent, observations, masks) if has_memory(agent) else agent.policy(observations, masks)
    )
    names = match.variant.game.action_names
    return {
        int(number): Analysis({names[action]: float(row[action]) for action in np.flatnonzero(mask)}, float(outcome))
        for number, row, mask, outcome in zip(numbers, probabilities, masks, paid + values, strict=True)
    }


def _in_turn(agent: Any, observations: np.ndarray, masks: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """Return the probabilities and values of an agent with memory, which takes each decision's state to the next."""
    state, probabilities, values = None, np.zeros(masks.shape), np.zeros(len(masks))
    for row, decision in enumerate(zip(observations, masks, strict=True)):
        probabilities[row], values[row], state = agent.policy(*decision, state)
    return probabilities, values
