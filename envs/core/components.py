"""What all components files share: a format version, and a source for every entry."""

from typing import Annotated

from pydantic import AfterValidator, BeforeValidator, StringConstraints

from ..support import InputError, Schema, canonical, one_of


def format_version(newest: int) -> AfterValidator:
    """Annotates the `format` field of a stored file."""

    def check(version: int) -> int:
        if not 1 <= version <= newest:
            raise InputError(f"This release reads format {newest}, not {version}. Upgrade clockwork-rl.")
        return version

    return AfterValidator(check)


Source = Annotated[str, one_of("source", ("printed", "fan", "house"))]
Name = Annotated[
    str,
    StringConstraints(min_length=1, max_length=40),
    BeforeValidator(lambda name: "-".join(canonical(name).split()) if isinstance(name, str) else name),
]


class Entry(Schema):
    source: Source


class ComponentsFile(Schema):
    """The base class of a game's components: a frozen pydantic model of a TOML file, with a `format` number.

    It takes keys in any letter case, and refuses an unknown one by naming the nearest.

    Example:
        >>> from clockwork_rl.envs.core import ComponentsFile
        >>> class Deck(ComponentsFile):
        ...     cards: list[int]
        >>> Deck(cards=[1, 2]).format
        1
    """

    format: Annotated[int, format_version(1)] = 1


def check_distinct(kind: str, names: list[str]) -> None:
    for index, name in enumerate(names):
        if name in names[:index]:
            raise InputError(f"The {kind} {name!r} is listed twice. Keep one.")
