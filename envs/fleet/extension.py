"""What a battle leaves open for a game that builds on it. The battle's rules know nothing else of such a game.

An extension runs the agenda itself, as `rules.arena.apply` does, and passes on whatever is not its own. It has:

- Three hooks, which are steps that the battle pushes and would do nothing for: `Verb.INTERLUDE` after each round,
  and `Verb.STRANGER_MOVES` and `Verb.STRANGER_ACTS` for each turn of a unit that no player owns.
- Questions of its own, numbered from `FIRST_EXTRA_QUESTION`.
- Actions of its own, numbered from `FIRST_EXTRA_ACTION`. It may also allow them as answers to a battle's questions.
- The map, to which it may add terrain, sites and strangers at any time.
- Fleets without a Command unit, which skip the fleet phase and cannot retreat.
"""

from ..core import rule
from .actions import FIRST_PIECE
from .vocabulary import SLOTS, Verb

FIRST_EXTRA_QUESTION = Verb.MARK + 1
FIRST_EXTRA_ACTION = FIRST_PIECE + SLOTS
MOST_EXTRA_ACTIONS = 8


@rule
def is_hook(verb: int) -> bool:
    return verb == Verb.INTERLUDE or verb == Verb.STRANGER_MOVES or verb == Verb.STRANGER_ACTS


@rule
def is_extra_question(verb: int) -> bool:
    return FIRST_EXTRA_QUESTION <= verb < Verb.PICK_WRECK


@rule
def is_extra_action(action: int) -> bool:
    return action >= FIRST_EXTRA_ACTION
