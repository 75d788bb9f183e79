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
    format: Annotated[int, format_version(1)] = 1


def check_distinct(kind: str, names: list[str]) -> None:
    for index, name in enumerate(names):
        if name in names[:index]:
            raise InputError(f"The {kind} {name!r} is listed twice. Keep one.")
