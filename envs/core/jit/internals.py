"""Every use of Numba's internals. The rest of the project keeps to Numba's documented interface.

The patches here make big games compile several times faster, cache them safely, and locate compile errors.
`RELIED_ON` lists what they need. If this Numba lacks any of it, none is applied: rules go through plain
`register_jitable` and drivers through plain `njit`, uncached, and a warning says so.
"""

import functools
import inspect
import pkgutil
import secrets
import traceback
import warnings
from collections import UserDict
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager, suppress
from contextvars import ContextVar
from types import CodeType, SimpleNamespace
from typing import Any, NamedTuple, Protocol

import numba
from llvmlite import ir
from numba import types
from numba.extending import register_jitable

# Each key must exist below `numba.core`, and its code must still mention the names beside it. Setting an attribute
# or overriding a method succeeds even if Numba no longer reads it, so the check is made on the code that reads it.
RELIED_ON: dict[str, tuple[str, ...]] = {
    # Compiler options
    "cpu:CPUTargetOptions._nrt": (),
    "cpu:CPUTargetOptions.forceinline": (),
    "cpu:CPUTargetOptions.no_cfunc_wrapper": (),
    "cpu:CPUTargetOptions.no_cpython_wrapper": (),
    # Compiling each rule once
    "compiler:Flags": (),
    "typing.templates:infer": (),
    "typing.templates:infer_global": (),
    "typing.templates:make_overload_template": (),
    "typing.templates:_OverloadFunctionTemplate._get_impl": ("_impl_cache",),
    "typing.templates:_OverloadFunctionTemplate._build_impl": ("_impl_cache",),
    # Optimising a rule only as part of a driver
    "compiler:compile_extra": ("compile_extra",),
    "compiler:Compiler.__init__": ("state", "library", "args", "targetctx"),
    "compiler:Compiler.compile_extra": (),
    "typed_passes:BaseNativeLowering.run_pass": ("library", "codegen"),
    "codegen:JITCodeLibrary.finalize": ("_optimize_final_module", "_finalize_final_module"),
    "codegen:JITCodeLibrary._ensure_finalized": ("_finalized",),
    "cpu:CPUContext.get_executable": ("get_pointer_to_function", "codegen", "set_env"),
    # Caching
    "bytecode:FunctionIdentity.from_function": ("_unique_ids",),
    "caching:NullCache": (),
    "codegen:JITCodeLibrary.has_dynamic_globals": (),
    "codegen:JITCPUCodegen.magic_tuple": (),
    "compiler:CompileResult._rebuild": (),
    "compiler:CompileResult._reduce": ("library",),
    "compiler:CompileResult.codegen": (),
    "cpu:CPUContext.codegen": (),
    "cpu:CPUContext.refresh": (),
    "dispatcher:Dispatcher.compile": ("_cache", "load_overload", "save_overload", "entry_point"),
    "serialize:dumps": (),
    "serialize:loads": (),
    # Locating errors
    "dispatcher:Dispatcher._compile_for_args": (),
    "errors:NumbaError.__init__": ("loc",),
    "ir:Loc.__init__": ("filename", "line"),
    # Calling machine code directly
    "dispatcher:Dispatcher.typeof_pyval": (),
    "callconv:CPUCallConv.call_function": (),
    "callconv:CPUCallConv.get_arguments": (),
    "callconv:CPUCallConv.get_function_type": (),
    "callconv:CPUCallConv.return_native_none": (),
    "callconv:CPUCallConv.return_status_propagate": (),
    "funcdesc:FunctionDescriptor.llvm_func_name": (),
}


def _find(path: str) -> Any:
    """Return what `path` names below `numba.core`. If it is gone, return `object`, which a class can still extend."""
    with suppress(ImportError, AttributeError):
        return pkgutil.resolve_name(f"numba.core.{path}")
    return object


def missing_internals() -> list[str]:
    """Return whatever `RELIED_ON` lists and this Numba lacks."""
    missing = []
    for path, names in RELIED_ON.items():
        if (found := _find(path)) is object:
            missing.append(path)
        elif names:
            mentioned = getattr(getattr(inspect.unwrap(found), "__code__", None), "co_names", ())
            missing += [f"{name} in {path}" for name in names if name not in mentioned]
    return missing


MISSING = missing_internals()
if MISSING:
    warnings.warn(
        f"Numba {numba.__version__} lacks internals that Clockwork RL uses ({', '.join(MISSING)}). Games play the "
        "same, but are slower and are compiled again in every process. Install a Numba that clockwork-rl supports.",
        RuntimeWarning,
        stacklevel=1,
    )
else:
    # Numba counts the functions it compiles, and links by those numbers, so games cached by different processes
    # could get each other's rules. Every number is drawn afresh, since a forked process would inherit any counter.
    _find("bytecode:FunctionIdentity")._unique_ids = iter(functools.partial(secrets.randbits, 63), None)

_Flags = _find("compiler:Flags")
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
    if MISSING:
        register_jitable(boundscheck=boundscheck)(function)  # pyright: ignore[reportCallIssue]
        return
    options = _OPTIONS | {
        "boundscheck": boundscheck,
        "forceinline": inline,
        "no_cpython_wrapper": True,
        "pipeline_class": _RuleCompiler,
    }
    templates = _find("typing.templates")
    template = templates.make_overload_template(
        function, lambda *_, **__: function, options, strict=False, inline="never"
    )
    template._impl_cache = _ByArguments()
    templates.infer_global(function, types.Function(templates.infer(template)))


def make_driver(driver: Callable[..., Any], store: Store, explain: Explainer) -> Any:
    """Return `driver` under `njit`, cached in `store`. If it does not compile, it raises what `explain` returns."""
    if MISSING:
        return _explained(explain, numba.NumbaError)(numba.njit(nogil=True)(driver))
    dispatcher: Any = numba.njit(nogil=True, boundscheck=False, pipeline_class=_WatchedCompiler, **_OPTIONS)(driver)
    dispatcher._cache = _StoreCache(store)
    dispatcher._compile_for_args = _explained(explain, Exception)(dispatcher._compile_for_args)
    return dispatcher


def direct_call(driver: Any, arguments: tuple[Any, ...]) -> Callable[[], Any]:
    """Return `driver` bound to `arguments`, skipping Numba's check of their types at every call."""
    if has_address(driver):
        driver = driver.compile(tuple(map(driver.typeof_pyval, arguments)))
    return functools.partial(driver, *arguments)


def has_address(driver: Any) -> bool:
    """An interpreted or fallback driver is a plain function, and has none."""
    return not inspect.isfunction(driver)


def address_of(driver: Any, arguments: tuple[Any, ...]) -> int:
    """Return where the machine code of `driver` for arguments of these types begins, for `call_address`."""
    signature = tuple(map(driver.typeof_pyval, arguments))
    driver.compile(signature)
    compiled = driver.overloads[signature]
    return compiled.library.get_pointer_to_function(compiled.fndesc.llvm_func_name)


def call_address(context: Any, builder: Any, address: Any, kinds: Sequence[Any], values: Sequence[Any]) -> None:
    """Write a call of a compiled function that returns None. What it raises, the calling function raises."""
    function = builder.inttoptr(address, context.call_conv.get_function_type(types.none, kinds).as_pointer())
    status, _ = context.call_conv.call_function(builder, function, types.none, kinds, values)
    with builder.if_then(status.is_error, likely=False):
        context.call_conv.return_status_propagate(builder, status)


@contextmanager
def native_function(context: Any, module: Any, kinds: Sequence[Any]) -> Iterator[tuple[Any, Sequence[Any]]]:
    """Yield a builder for the body of a new function that `call_address` can call, and its arguments."""
    kind = context.call_conv.get_function_type(types.none, kinds)
    function = ir.Function(module, kind, module.get_unique_name("native_function"))
    function.linkage = "internal"
    yield (builder := ir.IRBuilder(function.append_basic_block())), context.call_conv.get_arguments(function)
    context.call_conv.return_native_none(builder)


@contextmanager
def _explained(explain: Explainer, caught: type[Exception]) -> Iterator[None]:
    token = _failures.set([])
    try:
        yield
    except caught as outermost:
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


class _WatchedCompiler(_find("compiler:Compiler")):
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


class _UnfinishedLibrary(_find("codegen:JITCodeLibrary")):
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
        return tuple(None if isinstance(part, _Flags) else part for part in key)


class _StoreCache(_find("caching:NullCache")):
    """Numba's interface to a cache, over a `Store`."""

    def __init__(self, store: Store) -> None:
        self._store = store

    def load_overload(self, sig: Any, target_context: Any) -> Any:
        def rebuild(payload: bytes) -> Any:
            return _find("compiler:CompileResult")._rebuild(target_context, *_find("serialize:loads")(payload))

        target_context.refresh()
        return self._store.load(f"{sig} {target_context.codegen().magic_tuple()}", rebuild)

    def save_overload(self, sig: Any, cres: Any) -> None:
        if not cres.library.has_dynamic_globals:  # which are addresses in this process
            self._store.save(f"{sig} {cres.codegen.magic_tuple()}", _find("serialize:dumps")(cres._reduce()))
