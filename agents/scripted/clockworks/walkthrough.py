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
    """How to win one Clockworks module. `solve_clockworks` returns it.

    Attributes:
        winnable: Whether the module can be won without a strike.
        cards: Your card in each round: `zero`, `one` or `special`. Empty if it is not winnable.
        view: The view of the finished game, or of the deal if it is not winnable.
        variant: The game and ruleset that were solved.

    Example:
        >>> from clockwork_rl import agents
        >>> solution = agents.solve_clockworks("AB1CD5", "red,blue,cyan,yellow,orange,green", "top")
        >>> solution.winnable, len(solution.cards)
        (True, 5)
    """

    winnable: bool
    cards: list[str]
    view: View
    variant: Variant

    def to_dict(self) -> dict[str, Any]:
        """Return the solution as plain data, as `clockwork solve clockworks --json` prints it.

        Returns:
            `winnable`, `cards`, `ruleset` and `serial`. Then `colors`, `characters` and `personalities`, each by seat
            clockwise from the bottom left; the last seat is yours, and has no character. Then `rounds`, with every
            seat's card and who went out.

        Example:
            >>> from clockwork_rl import agents
            >>> solution = agents.solve_clockworks("AB1CD5", "red,blue,cyan,yellow,orange,green", "top")
            >>> solution.to_dict()["characters"]
            ['C', 'D', '5', 'A', 'B', None]
        """
        personality_of, characters = self.variant.components.personality_of, self.view["characters"]
        return {
            "winnable": self.winnable,
            "cards": self.cards,
            "ruleset": self.variant.options.ruleset,
            "personalities": [character and personality_of(character) for character in characters],
            **{key: self.view[key] for key in ("serial", "colors", "characters", "rounds")},
        }


def solve_clockworks(serial: str, colors: Any, arrow: int | str, ruleset: str = "module") -> Solution:
    """Find the cards that win a Clockworks module without a strike, by searching every line of play.

    Args:
        serial: The bomb's six-character serial number, in any letter case.
        colors: The six seats' colours, clockwise from the bottom-left seat, so yours is last. Give a list, or one
            text with commas or spaces between them.
        arrow: The seat that the arrow starts on: 0 to 5 in the same order, or `bottom-left`, `top-left`, `top`,
            `top-right`, `bottom-right` or `you`.
        ruleset: `module` for the rules that the published module plays, or `manual` for those in its manual.

    Returns:
        The solution. If no line wins, its `winnable` is False and its `cards` are empty.

    Raises:
        InputError: If the serial, a colour, the seat or the ruleset cannot be read.

    Example:
        >>> from clockwork_rl import agents
        >>> agents.solve_clockworks("AB1CD5", "red,blue,cyan,yellow,orange,green", arrow="top").cards
        ['zero', 'one', 'zero', 'zero', 'zero']
    """
    variant = find_variant("clockworks", {"ruleset": ruleset})
    # One deal takes milliseconds in plain Python, and someone at a bomb cannot wait for the compiler.
    batch, cards = StateBatch(variant, 1, compiled=False), []
    batch.start(batch.all, batch.deals, {"serial": serial, "colors": colors, "arrow": arrow})
    while not batch.over[0] and (card := winning_card(batch.states[0], variant.kit, 0)) != NO_CARD:
        cards.append(variant.game.action_names[card])
        batch.move(batch.all, np.array([card], np.int64))
    return Solution(bool(cards), cards, batch.view(0, 0), variant)
