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
    winnable: bool  # without a strike
    cards: list[str]  # empty if it is not
    view: View  # of the finished game, or of the deal if it is not winnable
    variant: Variant

    def to_dict(self) -> dict[str, Any]:
        personality_of, characters = self.variant.components.personality_of, self.view["characters"]
        return {
            "winnable": self.winnable,
            "cards": self.cards,
            "ruleset": self.variant.options.ruleset,
            "personalities": [character and personality_of(character) for character in characters],
            **{key: self.view[key] for key in ("serial", "colors", "characters", "rounds")},
        }


def solve_clockworks(serial: str, colors: Any, arrow: int | str, ruleset: str = "module") -> Solution:
    """The cards that win without a strike. `colors` run clockwise from the bottom-left seat."""
    variant = find_variant("clockworks", {"ruleset": ruleset})
    # One deal takes milliseconds in plain Python, and someone at a bomb cannot wait for the compiler.
    game, cards = StateBatch(variant, 1, compiled=False), []
    game.start(game.all, game.deals, {"serial": serial, "colors": colors, "arrow": arrow})
    while not game.over[0] and (card := winning_card(game.states[0], variant.kit, 0)) != NO_CARD:
        cards.append(variant.game.action_names[card])
        game.move(game.all, np.array([card], np.int64))
    return Solution(bool(cards), cards, game.view(0, 0), variant)
