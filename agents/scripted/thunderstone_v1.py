"""The Champions of Thunderstone's version 1: the same method, which also weighs how well a Guild suits the Dungeon."""

from typing import Any

from ...envs.core import grown
from ...envs.thunderstone.actions import GUILDS_V1, KINDS_V1
from ..loading import shipped
from .script import Script
from .thunderstone import BUILDER, DIVER
from .thunderstone.appraisal import Style
from .thunderstone.champion import play_champion

StyleV1 = grown(Style)


def for_v1(style: dict[str, Any], **changes: Any) -> dict[str, Any]:
    style = style | changes
    lengths = {"favour": KINDS_V1, "guilds": GUILDS_V1}
    return style | {name: [*style.get(name, ()), *[0.0] * length][:length] for name, length in lengths.items()}


# Each joins the Guild whose quarry is commonest, and in a tie the Tomb Raiders.
DIVER_V1, BUILDER_V1 = (for_v1(style, guilds=(0.0, -2.0, 0.0, 0.25)) for style in (DIVER, BUILDER))

AGENTS = {
    "scripted": lambda _variant: Script(play_champion, StyleV1, **DIVER_V1),
    "diver": lambda _variant: Script(play_champion, StyleV1, **DIVER_V1),
    "builder": lambda _variant: Script(play_champion, StyleV1, **BUILDER_V1),
}
PRETRAINED = [shipped("thunderstone-v1")]
