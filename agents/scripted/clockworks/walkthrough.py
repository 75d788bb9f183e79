"""The solver's answer for one real module, round by round."""

from dataclasses import dataclass
from typing import Any

import numpy as np

from ....envs import find_variant
from ....envs.clockworks.state import NO_CARD
from ....envs.core import Variant, View
from ....envs.core.runtime import StateBatch
from .solver import winning_card


@dataclass(frozen=True)
class Solution:
    """What `solve_clockworks` found for one module.

    Attributes:
        winnable: Whether it can be won without a strike.
        cards: The card to play in each round: `zero`, `one` or `special`. Empty if it is not winnable.

    Example:
        >>> from clockwork_rl import agents
        >>> solution = agents.solve_clockworks("AB1CD5", "red,blue,cyan,yellow,orange,green", 0)
        >>> solution.winnable, len(solution.to_dict()["rounds"])
        (True, 5)
    """

    winnable: bool
    cards: list[str]
    view: View  # of the finished game, or of the deal if it is not winnable
    variant: Variant

    def to_dict(self) -> dict[str, Any]:
        """Return the object that `clockwork solve --json` prints, with every seat's card in each round."""
        personality_of, characters = self.variant.components.personality_of, self.view["characters"]
        return {
            "winnable": self.winnable,
            "cards": self.cards,
            "ruleset": self.variant.options.ruleset,
            "personalities": [character and personality_of(character) for character in characters],
            **{key: self.view[key] for key in ("serial", "colors", "characters", "rounds")},
        }


def solve_clockworks(serial: str, colors: Any, arrow: int | str, ruleset: str = "module") -> Solution:
    """Find the cards that win a Clockworks module without a strike, by exhaustive search.

    Args:
        serial: The bomb's six-character serial number.
        colors: The six seats' colours, clockwise from the bottom-left seat to yours, as a list or with commas.
        arrow: The seat that the arrow points at: 0 to 5, or a name such as `top-left`.
        ruleset: `module` for what the real module does, or `manual` for what its manual says.

    Returns:
        A `Solution`. If every line of play takes a strike, its `winnable` is False.

    Raises:
        InputError: The serial, colours, arrow or ruleset cannot be used.

    Example:
        >>> from clockwork_rl import agents
        >>> agents.solve_clockworks("AB1CD5", "red,blue,cyan,yellow,orange,green", 0).cards
        ['zero', 'zero', 'zero', 'zero', 'one']
    """
    variant = find_variant("clockworks", {"ruleset": ruleset})
    # One deal takes milliseconds in plain Python, and someone at a bomb cannot wait for the compiler.
    batch, cards = StateBatch(variant, 1, compiled=False), []
    batch.start(batch.all, batch.deals, {"serial": serial, "colors": colors, "arrow": arrow})
    while not batch.over[0] and (card := winning_card(batch.states[0], variant.kit, 0)) != NO_CARD:
        cards.append(variant.game.action_names[card])
        batch.move(batch.all, np.array([card], np.int64))
    return Solution(bool(cards), cards, batch.view(0, 0), variant)
