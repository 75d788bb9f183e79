"""Version 0 of Thunderstone Quest, for what was stored under it: revision 0 of the rules, and smaller spaces.

Its state and kit are today's, in which the longer lists end in zeros. That changes the digest of its default
components: files from before 0.2.0 hold 4aab83888d59.
"""

from dataclasses import replace
from pathlib import Path
from typing import Annotated, Any

from .. import thunderstone
from ..core import ByteFeatures, RecordClass, action_enum, fields_of, rule
from ..thunderstone.actions import ACTION_NAMES, Act
from ..thunderstone.components.kit import Kit
from ..thunderstone.encoding.summary import Summary, show_question, show_summary
from ..thunderstone.state import Thunderstone

# The observation was today's `Summary`, in which these lists were shorter.
LENGTHS = {"question": 33, "guild": 6, "quest": 12, "in_hand": 80, "in_deck": 80, "owned": 80, "supply": 80}

_FIELDS = {
    name: Annotated[(kind, *([LENGTHS[name]] if name in LENGTHS else shape), *notes)]
    for name, kind, shape, notes in fields_of(Summary)
}
Observation: Any = RecordClass("Observation", (ByteFeatures,), {"__annotations__": _FIELDS, "__module__": __name__})
Action = action_enum(ACTION_NAMES[: Act.TAKE_SAVANT], __name__)


@rule
def observe(s: Thunderstone, kit: Kit, seat: int, o: Summary) -> None:
    show_summary(s, kit, seat, o)
    if s.to_act == seat:
        show_question(s, kit, o)


game = replace(
    thunderstone.game,
    version=0,
    revision=0,
    actions=Action,
    observation=Observation,
    observe=observe,
    default_components=Path(__file__).with_suffix(".toml"),
)
