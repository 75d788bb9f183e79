"""What all components files share: a format version, a source for every entry, and extending the default."""

import base64
import json
import zlib
from collections.abc import Mapping
from pathlib import Path
from typing import Annotated, Any, ClassVar

from pydantic import AfterValidator, BaseModel, BeforeValidator, StringConstraints

from ..support import (
    InputError,
    Schema,
    canonical,
    check_format,
    choose_name,
    deep_merge,
    key_name,
    one_of,
    parse_model,
    read_toml,
    user_path,
)

MAX_JSON_BYTES = 16 << 20


def format_version(newest: int) -> AfterValidator:
    """Annotates the `format` field of a stored file."""

    def check(version: int) -> int:
        check_format("The file", version, newest)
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

    Attributes:
        ablations: A class variable that says what `clockwork balance --ablate` tries. It maps the name of a list to
            the changes that blank one entry, or to None to remove the entry. By default, each entry of each list is
            removed in turn.

    Example:
        >>> from clockwork_rl.envs.core import ComponentsFile
        >>> class Deck(ComponentsFile):
        ...     cards: list[int]
        >>> Deck(cards=[1, 2]).format
        1
    """

    ablations: ClassVar[Mapping[str, Mapping[str, Any] | None]] = {}

    format: Annotated[int, format_version(1)] = 1


def load_components(model: type[BaseModel], default: Path | None, given: object) -> BaseModel:
    """`given` is a whole file, a file that extends the default, a dict that does, or None for the default."""
    source = default if given is None else given
    if isinstance(source, Mapping):
        data, where = dict(source), "Components"
    elif given is None and default:
        data, where = read_default(default), f"Components file {source}"
    elif isinstance(source, str | Path):
        data, where = read_toml(user_path(source), "components file"), f"Components file {source}"
    else:
        raise InputError(f"components must be the path of a TOML file, or a dict of changes, not {source!r}.")
    bases = [] if "extends" in model.model_fields else [data.pop(key) for key in [*data] if key_name(key) == "extends"]
    if given is not None and (bases or isinstance(source, Mapping)):
        try:
            for base in bases:
                choose_name("file to extend", base, ["default"])
            data = deep_merge(as_written(load_components(model, default, None)), data)
        except InputError as error:
            raise type(error)(f"{where}: {error}") from None
    return parse_model(model, data, where)


def read_default(path: Path) -> dict[str, Any]:
    """A game's own file may extend another that is named by its path, as a new version's extends the last one's."""
    data = read_toml(path, "components file")
    if isinstance(base := data.get("extends"), str) and base.endswith(".toml"):
        del data["extends"]
        return deep_merge(read_default(path.parent / base), data)
    return data


def as_written(components: BaseModel) -> dict[str, Any]:
    """Return the values that a whole file of these components would hold."""
    return components.model_dump(mode="json", exclude_unset=True, exclude_none=True, by_alias=True)


def compress(values: Mapping[str, Any] | None) -> str:
    """Return components' values as the text that records and agent files hold: JSON, through zlib and then Base64."""
    return base64.b64encode(zlib.compress(json.dumps(values, separators=(",", ":")).encode(), 9)).decode()


def decompress(text: str) -> dict[str, Any] | None:
    try:
        return json.loads(zlib.decompressobj().decompress(base64.b64decode(text), MAX_JSON_BYTES))
    except (ValueError, RecursionError, zlib.error):
        raise InputError("Its components are damaged.") from None


def check_distinct(kind: str, names: list[str]) -> None:
    for index, name in enumerate(names):
        if name in names[:index]:
            raise InputError(f"The {kind} {name!r} is listed twice. Keep one.")
