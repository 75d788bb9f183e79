"""Every use of Numba's internals. The rest of the project keeps to Numba's documented interface.

The patches here make big games compile several times faster, cache them safely, and locate compile errors.
pyproject.toml pins Numba, and tests/envs/core/jit/test_internals.py checks that it still reads all that they set.
"""

import functools
import gc
import inspect
import secrets
import traceback
from collections import UserDict
from collections.abc import Callable, Iterator
from contextlib import ExitStack, contextmanager
from contextvars import ContextVar
from types import CodeType, SimpleNamespace
from typing import Any, NamedTuple, Protocol, cast

import numba
from numba import types
from numba.core import bytecode, caching, codegen, compiler, ir, serialize, targetconfig
from numba.core.typing import templates
from numba.np import arrayobj

# Numba counts the functions it compiles, and links by those numbers, so games cached by different processes
# could get each other's rules. Every number is drawn afresh, since a forked process would inherit any counter.
cast(Any, bytecode.FunctionIdentity)._unique_ids = iter(functools.partial(secrets.randbits, 63), None)

# Without Numba's runtime (`_nrt`) rules cannot allocate, and compile in half the time.
_OPTIONS: dict[str, Any] = {"_nrt": False, "no_cfunc_wrapper": True}

# At Python's own thresholds, searching the compiler's long-lived objects for garbage takes a tenth of the time.
_GC_THRESHOLDS = (50_000, 1000)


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
    dispatcher: Any = numba.njit(nogil=True, boundscheck=False, pipeline_class=_DriverCompiler, **_OPTIONS)(driver)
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


class _DriverCompiler(_WatchedCompiler):
    """Spares Numba repeated work until the driver and its rules are compiled, and then puts everything back.

    Numba's compiler lock is held all that time, so no other thread compiles with these patches.
    """

    def compile_extra(self, func: Any) -> Any:
        patches = (
            (types.BaseFunction, "get_call_type", _remembered(types.BaseFunction.get_call_type)),
            (types.Record, "__repr__", lambda record: record.name),  # formatted, field by field, for unread logs
            (ir.Assign, "__str__", lambda assignment: assignment.target.name),  # likewise
            (arrayobj, "make_array", functools.cache(arrayobj.make_array)),  # defines a class at each use of an array
        )
        with ExitStack() as undo:
            undo.callback(gc.set_threshold, *gc.get_threshold())
            gc.set_threshold(*_GC_THRESHOLDS)
            for owner, name, patch in patches:
                undo.callback(setattr, owner, name, getattr(owner, name))
                setattr(owner, name, patch)
            return super().compile_extra(func)


def _remembered(get_call_type: Callable[..., Any]) -> Callable[..., Any]:
    """Resolve each kind of call once. Numba tries every overload of an operator at each use, in each typing round."""
    known: dict[Any, Any] = {}

    def remembering(function: Any, context: Any, args: Any, kws: Any) -> Any:
        flags: Any = targetconfig.ConfigStack.top_or_none()
        inherited = flags and (flags.nrt, flags.forceinline, flags.error_model, repr(flags.fastmath))
        key = function, context, tuple(args), tuple(dict(kws).items()), inherited
        if (found := known.get(key)) is None:
            signature = get_call_type(function, context, args, kws)
            found = known[key] = signature, function.get_impl_key(signature)
        signature, function._impl_keys[signature.args] = found  # where lowering looks for the overload chosen
        return signature

    return remembering


class _RuleCompiler(_WatchedCompiler):
    def compile_extra(self, func: Any) -> Any:
        self.state.library = _UnfinishedLibrary(self.state.targetctx.codegen(), func.__qualname__)
        return super().compile_extra(func)


class _UnfinishedLibrary(codegen.JITCodeLibrary):
    """Holds a rule's LLVM module for linking, and never hands it to the execution engine.

    Numba would copy into each rule all that it calls. Here that is done only for the rules that a driver calls.
    """

    def _optimize_functions(self, ll_module: Any) -> None:
        for function in ll_module.functions:
            if not function.is_declaration:  # Numba sets up its passes for each function called, too
                passes, builder = self._codegen._function_pass_manager()
                passes.run(function, builder)

    def finalize(self) -> None:
        below = (one for callee in self._linking_libraries for one in getattr(callee, "needed", [callee]))
        self.needed = [*dict.fromkeys(below), self]  # each comes after those that it calls
        self._finalized = True

    def _get_module_for_linking(self) -> Any:
        own, *others = map(codegen.JITCodeLibrary._get_module_for_linking, reversed(self.needed))
        module = own.clone()
        for other in others:  # callers first, since LLVM leaves out a function that nothing calls yet
            module.link_in(other, preserve=True)
        return module

    def get_pointer_to_function(self, name: str) -> int:
        self._ensure_finalized()
        return 0

    @property
    def codegen(self) -> Any:
        return SimpleNamespace(set_env=lambda *_: None)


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
