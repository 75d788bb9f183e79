"""A digest of a Python object that is the same in every process, which that of its pickle is not."""

import hashlib
import io
import sys
from types import CodeType, FunctionType, ModuleType
from typing import Any, cast

import cloudpickle

from ...envs.support import is_users_file


def object_digest(thing: object) -> str | None:
    """Return a digest of its state and of the user's code behind it, or None if it cannot be pickled."""
    try:
        _Describer(file := io.BytesIO()).dump(thing)
    except Exception:
        return None
    return hashlib.sha256(file.getvalue()).hexdigest()[:16]


class _Describer(cloudpickle.Pickler):
    """Leaves out addresses, line numbers, the order of sets and classes' random ids. Nothing loads its output."""

    def persistent_id(self, obj: Any) -> Any:
        return str(sorted(map(repr, obj))) if type(obj) in (set, frozenset) else None

    def reducer_override(self, obj: Any) -> Any:
        if isinstance(obj, CodeType):
            parts = obj.co_code, obj.co_consts, obj.co_names
        elif isinstance(obj, FunctionType) and is_users_file(obj.__code__.co_filename):
            used = {name: obj.__globals__[name] for name in _names_in(obj.__code__) if name in obj.__globals__}
            closure = [cell.cell_contents for cell in obj.__closure__ or ()]
            parts = obj.__code__, obj.__defaults__, obj.__kwdefaults__, closure, used
        elif isinstance(obj, type) and _is_users_class(obj):
            own = {
                key: value for key, value in vars(obj).items() if callable(value) or not key.startswith(("__", "_abc"))
            }
            parts = obj.__name__, obj.__bases__, own
        elif isinstance(obj, ModuleType):
            parts = (obj.__name__,)
        elif _is_tensor(obj):
            parts = (cast(Any, obj).detach().cpu().numpy(),)
        else:
            return super().reducer_override(obj)
        return list, (), parts  # as state, the parts may refer back to `obj`


def _names_in(code: CodeType) -> list[str]:
    return [*code.co_names, *(name for one in code.co_consts if isinstance(one, CodeType) for name in _names_in(one))]


def _is_tensor(thing: object) -> bool:
    return "torch" in sys.modules and isinstance(thing, sys.modules["torch"].Tensor)


def _is_users_class(cls: type) -> bool:
    file = getattr(sys.modules.get(cls.__module__), "__file__", None)
    return cls.__module__ == "__main__" or bool(file and is_users_file(file))
