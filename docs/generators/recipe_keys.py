"""The keys of one table of a recipe or a sweep file: each one's type, range, default and meaning."""

import ast
import inspect
import json
from itertools import pairwise
from typing import Any, get_args

from clockwork_rl.envs.support import Schema, choices_of
from clockwork_rl.training.environment.settings import ShapingTerm
from clockwork_rl.training.ppo.settings import SchedulePoint
from clockwork_rl.training.recipes.recipe import Recipe
from clockwork_rl.training.sweeps.file import SweepFile
from clockwork_rl.training.sweeps.ranges import Range

ROOTS = {"recipe": Recipe, "shaping": ShapingTerm, "schedule": SchedulePoint, "sweep": SweepFile, "range": Range}


def reference(name: str) -> str:
    """`name` is one of `ROOTS`, or a table inside one, such as `recipe.network`. Inner tables get their own lists."""
    root, *path = name.split(".")
    model = ROOTS[root]
    for key in path:
        model = inner_table(model, key)
    schemas, texts = model.model_json_schema()["properties"], meanings(model)
    return "".join(
        f"- **`{'.'.join([*path, key])}`** ({facts(field, schemas[key])})<br>\n  {texts[key]}\n"
        for key, field in model.model_fields.items()
        if not inner_table(model, key)
    )


def inner_table(model: type[Schema], key: str) -> Any:
    annotation = model.model_fields[key].annotation
    kinds = get_args(annotation) if type(None) in get_args(annotation) else [annotation]
    return next((kind for kind in kinds if isinstance(kind, type) and issubclass(kind, Schema)), None)


def meanings(model: type[Schema]) -> dict[str, str]:
    """The docstring under each field. Pydantic can read these too, but would parse the source at every start."""
    return {
        field.target.id: " ".join(text.value.value.split())
        for field, text in pairwise(ast.parse(inspect.getsource(model)).body[0].body)
        if isinstance(field, ast.AnnAssign) and isinstance(text, ast.Expr)
    }


def facts(field: Any, schema: dict[str, Any]) -> str:
    kind = ", ".join(f"`{name}`" for name in choices_of(field)) or type_of(schema)
    if field.is_required():
        return f"{kind}; required"
    return (
        kind
        if field.default_factory or field.default in (None, ())
        else f"{kind}; default `{json.dumps(field.default)}`"
    )


def type_of(schema: dict[str, Any]) -> str:
    if "anyOf" in schema:
        return " or ".join(type_of(one) for one in schema["anyOf"] if one.get("type") != "null")
    if schema.get("type") == "array":
        first, _, rest = type_of(schema["items"]).partition(" ")
        most = f"up to {schema['maxItems']} " if "maxItems" in schema else ""
        return f"list of {most}{first}s {rest}".strip()
    kind = schema.get("type", "object").replace("object", "table")
    if "maximum" not in schema:
        return kind
    most = {2**64 - 1: "2^64 - 1"}.get(schema["maximum"], f"{schema['maximum']:,}")
    if "exclusiveMinimum" in schema:
        return f"{kind} above {schema['exclusiveMinimum']}, up to {most}"
    return f"{kind} from {schema['minimum']} to {most}"
