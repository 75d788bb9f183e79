"""Each rule is compiled once, and optimised once, as part of a driver.

Left to itself, Numba compiles a rule again for each kind of caller. It also optimises each rule and makes machine code
of it together with all that it calls, though only drivers are ever run.
"""

from collections.abc import Callable
from types import SimpleNamespace
from typing import Any

from numba.core import types
from numba.core.codegen import JITCodeLibrary
from numba.core.typing.templates import infer, infer_global, make_overload_template

from .diagnosis import WatchedCompiler


class _UnfinishedLibrary(JITCodeLibrary):
    """Holds a rule's LLVM module for linking, and never hands it to the execution engine."""

    def _optimize_final_module(self) -> None:
        pass

    def _finalize_final_module(self) -> None:
        self._finalized = True

    def get_pointer_to_function(self, name: str) -> int:
        self._ensure_finalized()
        return 0

    @property
    def codegen(self) -> Any:
        return SimpleNamespace(set_env=lambda *_: None)


class _Arguments(tuple[Any, ...]):
    """Every pass writes out the argument types for a log that nobody reads, and a big record's take long."""

    def __str__(self) -> str:
        return "arguments"


class _ByArguments(dict[Any, Any]):
    """A rule's compiled forms. Numba's keys end with the caller's flags, of which a rule inherits none."""

    def __getitem__(self, key: Any) -> Any:
        return super().__getitem__(key[:-1])

    def __setitem__(self, key: Any, value: Any) -> None:
        super().__setitem__(key[:-1], value)


class _RuleCompiler(WatchedCompiler):
    def compile_extra(self, func: Any) -> Any:
        state: Any = self.state
        state.library = _UnfinishedLibrary(state.targetctx.codegen(), func.__qualname__)
        state.args = _Arguments(state.args)
        return super().compile_extra(func)


def make_callable(function: Callable[..., Any], flags: dict[str, Any]) -> None:
    """Let compiled code call `function`, as `register_jitable` would."""
    options = flags | {"no_cpython_wrapper": True, "pipeline_class": _RuleCompiler}
    template: Any = make_overload_template(function, lambda *_, **__: function, options, strict=False, inline="never")
    template._impl_cache = _ByArguments()
    infer_global(function, types.Function(infer(template)))
