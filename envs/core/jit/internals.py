"""Every use of Numba's internals. The rest of the project keeps to Numba's documented interface.

The patches here make big games compile several times faster, cache them safely, and locate compile errors.
pyproject.toml pins Numba, and tests/envs/core/jit/test_internals.py checks that it still reads all that they set.
"""

import functools
import inspect
import secrets
import traceback
from collections import UserDict
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from contextvars import ContextVar
from types import CodeType, SimpleNamespace
from typing import Any, NamedTuple, Protocol, cast

import numba
from numba import types
from numba.core import bytecode, caching, codegen, compiler, serialize
from numba.core.typing import templates

# Numba counts the functions it compiles, and links by those numbers, so games cached by different processes
# could get each other's rules. Every number is drawn afresh, since a forked process would inherit any counter.
cast(Any, bytecode.FunctionIdentity)._unique_ids = iter(functools.partial(secrets.randbits, 63), None)

# Without Numba's runtime (`_nrt`) rules cannot allocate, and compile in half the time.
_OPTIONS: dict[str, Any] = {"_nrt": False, "no_cfunc_wrapper": True}


class Failure(NamedTuple):
    """A function that did not compile. `places` are files and line numbers, the most exact first."""

    error: Exception
    places: list[tuple[str, int]]


class Store(Protocol):
    """Where a driver's machine code is kept. `key` names its argument types and the processor."""

    def load(self, key: str, rebuild: Callable[[bytes], Any]) -> Any: ...

    def save(self, key: str, payload: bytes) -> None: ...


Explainer = Callable[[list[Failure]], Exception]

_failures: ContextVar[list[Failure]] = ContextVar("failures")


def make_callable(function: Callable[..., Any], boundscheck: bool, inline: bool) -> None:
    """Let compiled code call `function`, as `register_jitable` would.

    Left to itself, Numba compiles a rule again for each kind of caller. It also optimises each rule, with all that
    it calls, into machine code that is never run. Here a rule is compiled once, and optimised as part of a driver.
    """
    options = _OPTIONS | {
        "boundscheck": boundscheck,
        "forceinline": inline,
        "no_cpython_wrapper": True,
        "pipeline_class": _RuleCompiler,
    }
    template: Any = templates.make_overload_template(
        function, lambda *_, **__: function, options, strict=False, inline="never"
    )
    template._impl_cache = _ByArguments()
    templates.infer_global(function, types.Function(templates.infer(template)))


def make_driver(driver: Callable[..., Any], store: Store, explain: Explainer) -> Any:
    """Return `driver` under `njit`, cached in `store`. If it does not compile, it raises what `explain` returns."""
    dispatcher: Any = numba.njit(nogil=True, boundscheck=False, pipeline_class=_WatchedCompiler, **_OPTIONS)(driver)
    dispatcher._cache = _StoreCache(store)
    dispatcher._compile_for_args = _explained(explain)(dispatcher._compile_for_args)
    return dispatcher


def direct_call(driver: Any, arguments: tuple[Any, ...]) -> Callable[[], Any]:
    """Return `driver` bound to `arguments`, skipping Numba's check of their types at every call."""
    if not inspect.isfunction(driver):  # an interpreted driver is a plain function
        driver = driver.compile(tuple(map(driver.typeof_pyval, arguments)))
    return functools.partial(driver, *arguments)


@contextmanager
def _explained(explain: Explainer) -> Iterator[None]:
    token = _failures.set([])
    try:
        yield
    except Exception as outermost:
        raise explain(_failures.get() or [Failure(outermost, [])]) from outermost
    finally:
        _failures.reset(token)


def _places(error: Exception, code: CodeType) -> Iterator[tuple[str, int]]:
    """Yield the error's own place, then those of what Numba was working on, then the function's first line."""
    in_hand = [value for frame, _ in traceback.walk_tb(error.__traceback__) for value in frame.f_locals.values()]
    for value in [error, *reversed(in_hand)]:
        if (place := getattr(value, "loc", None)) and getattr(place, "filename", None) == code.co_filename:
            yield place.filename, place.line
    yield code.co_filename, code.co_firstlineno


class _WatchedCompiler(compiler.Compiler):
    """Notes each rule's own error, before Numba wraps it in one for every caller."""

    def compile_extra(self, func: Any) -> Any:
        try:
            return super().compile_extra(func)
        except Exception as error:
            _failures.get([]).append(Failure(error, list(_places(error, func.__code__))))
            raise


class _RuleCompiler(_WatchedCompiler):
    def compile_extra(self, func: Any) -> Any:
        self.state.library = _UnfinishedLibrary(self.state.targetctx.codegen(), func.__qualname__)
        self.state.args = _Arguments(self.state.args)
        return super().compile_extra(func)


class _UnfinishedLibrary(codegen.JITCodeLibrary):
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
    """Argument types with a short text. Every compiler pass formats them for a log, which is slow for a big record."""

    def __str__(self) -> str:
        return "arguments"


class _ByArguments(UserDict[Any, Any]):
    """A rule's compiled forms. Numba's keys also hold the caller's flags, of which a rule inherits none."""

    def __getitem__(self, key: Any) -> Any:
        return self.data[self._without_flags(key)]

    def __setitem__(self, key: Any, value: Any) -> None:
        self.data[self._without_flags(key)] = value

    def __contains__(self, key: Any) -> bool:
        return self._without_flags(key) in self.data

    @staticmethod
    def _without_flags(key: tuple[Any, ...]) -> tuple[Any, ...]:
        return tuple(None if isinstance(part, compiler.Flags) else part for part in key)


class _StoreCache(caching.NullCache):
    """Numba's interface to a cache, over a `Store`."""

    def __init__(self, store: Store) -> None:
        self._store = store

    def load_overload(self, sig: Any, target_context: Any) -> Any:
        def rebuild(payload: bytes) -> Any:
            return compiler.CompileResult._rebuild(target_context, *serialize.loads(payload))

        target_context.refresh()
        return self._store.load(f"{sig} {target_context.codegen().magic_tuple()}", rebuild)

    def save_overload(self, sig: Any, cres: Any) -> None:
        if not cres.library.has_dynamic_globals:  # which are addresses in this process
            self._store.save(f"{sig} {cres.codegen.magic_tuple()}", serialize.dumps(cres._reduce()))
