"""The agents of the open Clockworks table."""

from ...envs.clockworks.components import CHARACTERS, PERSONALITY_NAMES, check_characters
from ...envs.core import InputError, Variant
from ...envs.support import choose_name
from ..loading import shipped
from .clockworks import scripted
from .clockworks.characters import Characters


def _character(variant: Variant, name: str) -> Characters:
    name = check_characters(name) if len(name) == 1 else choose_name("character", name, variant.components.cast)
    return Characters(variant.components.numbers_of([name]))


def _personality(variant: Variant, name: str) -> Characters:
    components = variant.components
    if not (cast := components.characters_of(choose_name("personality", name, components.personality_names))):
        raise InputError(f"With these components, no character has the personality {name}.")
    return Characters(components.numbers_of(cast))


AGENTS = {
    "scripted": scripted,
    "self-play": shipped("clockworks-table-self-play"),
    "characters": lambda variant: Characters(variant.components.numbers_of(variant.components.cast)),
    **{name: lambda variant, name=name: _personality(variant, name) for name in PERSONALITY_NAMES},
    **{f"character:{who}": lambda variant, who=who: _character(variant, who) for who in CHARACTERS},
}
FAMILIES = {"character": _character, "personality": _personality}  # which also find a components file's own

OPPONENT = "characters"
PRETRAINED = [shipped("clockworks-table"), shipped("clockworks-table-gen2")]
