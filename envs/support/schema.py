"""Validation of options, components and recipes: lenient about spelling, strict about meaning."""

from collections.abc import Iterable, Iterator, Mapping, Sized
from typing import Any, Literal, Self, TypeVar, get_args, get_origin

from pydantic import BaseModel, BeforeValidator, ConfigDict, ValidationError, model_validator
from pydantic.fields import FieldInfo

from .errors import InputError, UnknownName, WrongType, canonical, choose_name, unknown
from .pickles import upgraded_state

MAX_PROBLEMS_SHOWN = 3

Model = TypeVar("Model", bound=BaseModel)


def key_name(key: object) -> str:
    return canonical(str(key)).replace("-", "_")


def with_plain_keys(data: Mapping[Any, Any]) -> dict[str, Any]:
    """`data` with `Learning-Rate` spelled `learning_rate`."""
    plain: dict[str, Any] = {}
    for key, value in data.items():
        if (name := key_name(key)) in plain:
            raise InputError(f"The key {name!r} is given twice. Keep one.")
        plain[name] = value
    return plain


PlainKeys = BeforeValidator(lambda table: with_plain_keys(table) if isinstance(table, Mapping) else table)


class _Choice:
    def __init__(self, kind: str, names: Iterable[str]) -> None:
        self.kind, self.names = kind, tuple(names)

    def __call__(self, value: object) -> str:
        return choose_name(self.kind, value, self.names)


def one_of(kind: str, names: Iterable[str]) -> BeforeValidator:
    """Annotates a text field that takes one of `names`, in any letter case."""
    return BeforeValidator(_Choice(kind, names))


def choices_of(field: FieldInfo) -> tuple[str, ...]:
    """The names that a `one_of` or Literal field takes; empty for any other."""
    if get_origin(field.annotation) is Literal:
        return get_args(field.annotation)
    checks = (getattr(note, "func", None) for note in field.metadata)
    return next((check.names for check in checks if isinstance(check, _Choice)), ())


class Schema(BaseModel):
    model_config = ConfigDict(extra="forbid", frozen=True, allow_inf_nan=False, defer_build=True)

    @model_validator(mode="before")
    @classmethod
    def _check_keys(cls, data: Any) -> Any:
        if not isinstance(data, Mapping):
            return data
        data, fields = with_plain_keys(data), cls.model_fields
        for key, value in data.items():
            if key not in fields:
                raise unknown("key", key, cls.dotted_keys())
            if _has_boolean(value) and _holds_numbers(fields[key].annotation):
                raise InputError(f"{key} must be a number, not true or false.")
        return data

    def __setstate__(self, state: dict[Any, Any]) -> None:
        super().__setstate__(upgraded_state(type(self), state))

    @classmethod
    def dotted_keys(cls) -> Iterator[str]:
        for key, field in cls.model_fields.items():
            yield key
            if get_origin(field.annotation) is dict:  # the user names its entries
                continue
            for kind in (field.annotation, *get_args(field.annotation)):
                if isinstance(kind, type) and issubclass(kind, Schema):
                    yield from (f"{key}.{inner}" for inner in kind.dotted_keys())

    @classmethod
    def parse(cls, data: object, where: str) -> Self:
        return parse_model(cls, data, where)


def parse_model(model: type[Model], data: object, where: str) -> Model:
    """Validate `data`, or raise an InputError that starts with `where`."""
    try:
        # By default pydantic skips an unknown key, so in a user's own model a misspelled one would do nothing.
        return model.model_validate(data, extra=model.model_config.get("extra", "forbid"))
    except ValidationError as error:
        causes = [problem for problem in error.errors() if not _is_side_effect(problem)]
        problems = [_describe(problem, data) for problem in causes[:MAX_PROBLEMS_SHOWN]]
        kind = WrongType if all(problem["type"].endswith(("_type", "_parsing")) for problem in causes) else InputError
        if any(map(_is_unknown_name, causes)):
            kind = UnknownName
        raise kind(f"{where}: {' '.join(problems)}") from None


def _is_unknown_name(problem: Mapping[str, Any]) -> bool:
    return problem["type"] == "extra_forbidden" or isinstance(problem.get("ctx", {}).get("error"), UnknownName)


def _has_boolean(value: object) -> bool:
    return any(map(_has_boolean, value)) if isinstance(value, (list, tuple)) else isinstance(value, bool)


def _is_side_effect(problem: Mapping[str, Any]) -> bool:
    """Pydantic also calls a list too short when it is long enough and one of its items was refused."""
    given = problem["input"]
    return problem["type"] == "too_short" and isinstance(given, Sized) and len(given) >= problem["ctx"]["min_length"]


def _holds_numbers(annotation: object) -> bool:
    return annotation in (int, float) or any(map(_holds_numbers, get_args(annotation)))


def _describe(problem: Mapping[str, Any], data: object) -> str:
    if problem["type"] == "value_error":
        message = str(problem["ctx"]["error"])
    elif problem["type"] == "missing":
        message = (
            "The list is too short: add this item." if isinstance(problem["loc"][-1], int) else "This key is required."
        )
    elif problem["type"] == "extra_forbidden":
        message = "There is no such key."
    elif problem["type"] in ("tuple_type", "list_type"):
        message = f"Give a list, not {problem['input']!r:.60}."
    elif problem["type"] in ("model_type", "dict_type"):
        message = f"Give a table of keys and values, not {problem['input']!r:.60}."
    elif problem["type"] in ("too_long", "too_short"):
        message = f"{problem['msg']}.".replace(" after validation", "").replace("Tuple", "The list")
    else:
        message = f"{problem['msg']}, not {problem['input']!r:.60}."
    place = _locate(problem["loc"], data)
    return f"{place}: {message}" if place else message


def _locate(steps: Iterable[str | int], data: Any) -> str:
    """A path such as `events[fog].copies`: list entries go by name, or count from 1."""
    place = ""
    for step in steps:
        if isinstance(step, int):
            data = data[step] if isinstance(data, list | tuple) and step < len(data) else None
            place += f"[{data.get('name') or step + 1 if isinstance(data, Mapping) else step + 1}]"
        else:
            data = data.get(step) if isinstance(data, Mapping) else None
            place += f".{step}"
    return place.lstrip(".")
