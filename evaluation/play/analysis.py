"""How likely a neural agent is to choose each move at one decision of a match."""

from itertools import islice
from typing import Any

import numpy as np

from ...envs.core.runtime import StateBatch, has_memory
from ..records.match import Match


def move_probabilities(agent: Any, match: Match, number: int, position: StateBatch) -> dict[str, float]:
    """Return them by name, in the `position` after `number` moves, from the mover's own observations alone."""
    seat, mask = int(position.to_act[0]), position.masks[0]
    if has_memory(agent):
        state = None
        for past in islice(match.history(), number):
            if past.to_act[0] == seat and past.masks[0].sum() > 1:
                state = agent.policy(past.single.observe(seat), past.masks[0], state)[2]
        probabilities = agent.policy(position.single.observe(seat), mask, state)[0]
    else:
        probabilities = agent.policy(position.observe(position.all), position.masks)[0][0]
    names = match.variant.game.action_names
    return {names[action]: float(probabilities[action]) for action in np.flatnonzero(mask)}
