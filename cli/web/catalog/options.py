"""A game's options as the lobby shows them: in words, and with their mistakes explained in the same words."""

import re
from collections.abc import Mapping
from typing import Any

from ....envs.core import Game, InputError, Variant
from ....envs.render import upper_first
from ....envs.support import choices_of, unknown

SWITCHES = {None: "", "true": " on", "false": " off"}


def settable_options(game: Game) -> dict[str, dict[str, Any]]:
    """Return the options that a request may set: numbers, switches and listed choices. Free text might be a path."""
    options = {}
    for name, field in game.options.model_fields.items():
        extra = field.json_schema_extra if isinstance(field.json_schema_extra, dict) else {}
        for_each_seat: Any = extra.get("for_each_seat")
        choices = for_each_seat or choices_of(field) or field.examples or ()
        if choices or field.annotation in (int, float, bool, int | None):
            least, most = (
                next((getattr(one, key) for one in field.metadata if hasattr(one, key)), None) for key in ("ge", "le")
            )
            options[name] = {
                "label": field.title or _in_words(name),
                "meaning": field.description or "",
                "default": field.default,
                "choices": [(choice, _in_words(choice)) for choice in choices],
                "for_each_seat": bool(for_each_seat),
                "whole": field.annotation in (int, int | None),
                "least": least,
                "most": most,
            }
    return options


def configure(game: Game, options: Mapping[str, Any], fixed: Mapping[str, Any]) -> Variant:
    """Return `game` with a request's `options`, and those that the command line `fixed`."""
    allowed = settable_options(game)
    for name, value in options.items():
        if name not in allowed:
            raise unknown("option", name, allowed)
        _check_number(allowed[name], value)
    try:
        return game.configure({**options, **fixed})
    except InputError as error:
        raise InputError(with_labels(str(error).removeprefix(f"Options of {game.name}: "), game)) from None


def with_labels(message: str, game: Game) -> str:
    """Reword a message that was written for the command line: `side_quests=false` becomes “Side quests” off."""
    labels = {name: option["label"] for name, option in settable_options(game).items()}

    def reword(found: re.Match[str]) -> str:
        name, value = found.groups()
        if name not in labels or not (value or "_" in name or found.start() == 0):
            return found[0]
        if value in SWITCHES:
            return f"“{labels[name]}”{SWITCHES[value]}"
        return f"“{labels[name]}” {'to' if message[: found.start()].endswith('Set ') else 'at'} {_in_words(value)}"

    return re.sub(r"\b(\w+)(?:=([\w-]+(?:[,.][\w-]+)*))?", reword, message)


def _check_number(option: Mapping[str, Any], value: Any) -> None:
    least, most = option["least"], option["most"]
    if option["choices"] or isinstance(option["default"], bool) or (value is None and option["default"] is None):
        return
    is_number = isinstance(value, int | float) and not (option["whole"] and value % 1)
    if not is_number or (least is not None and value < least) or (most is not None and value > most):
        limits = "".join(f" {word} {end:,}" for word, end in (("from", least), ("up to", most)) if end is not None)
        raise InputError(f"For “{option['label']}”, give a {'whole ' * option['whole']}number{limits}.")


def _in_words(name: object) -> str:
    return upper_first(re.sub(r"(?<=[a-z])[-_]", " ", str(name)).replace(",", ", "))
