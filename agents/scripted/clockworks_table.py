"""The agents of the open Clockworks table."""

from ...envs.clockworks.components import CHARACTERS, PERSONALITY_NAMES
from ..loading import shipped
from .clockworks import scripted
from .clockworks.characters import Characters

AGENTS = {
    "scripted": scripted,
    "characters": lambda _variant: Characters(CHARACTERS),
    **{
        name: lambda variant, name=name: Characters(variant.components.characters_of(name))
        for name in PERSONALITY_NAMES
    },
    **{f"character:{who}": lambda _variant, who=who: Characters(who) for who in CHARACTERS},
}

OPPONENT = "characters"
PRETRAINED = [shipped("clockworks-table")]
