"""The installed Numba has all that envs/core/jit/internals.py relies on."""

import gc
import inspect
import pkgutil
import re

import numba
import pytest
from numba.extending import lower_builtin, type_callable

from clockwork_rl.envs.core import rule
from clockwork_rl.envs.core.jit import CompileError, compile_driver
from helpers import ROOT

# Each key must exist below `numba.core`, and its code must still mention the names beside it. Setting an attribute
# or overriding a method succeeds even if Numba no longer reads it, so the check is made on the code that reads it.
RELIED_ON = {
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
    "compiler:Compiler.__init__": ("state", "library", "targetctx"),
    "compiler:Compiler.compile_extra": (),
    "typed_passes:BaseNativeLowering.run_pass": ("library", "codegen"),
    "codegen:JITCodeLibrary.add_llvm_module": ("_optimize_functions",),
    "codegen:JITCodeLibrary.add_linking_library": ("_linking_libraries",),
    "codegen:JITCodeLibrary.finalize": ("_get_module_for_linking",),
    "codegen:JITCodeLibrary._ensure_finalized": ("_finalized", "finalize"),
    "codegen:JITCodeLibrary._optimize_functions": ("_codegen", "_function_pass_manager"),
    "cpu:CPUContext.get_executable": ("get_pointer_to_function", "codegen", "set_env"),
    # Resolving each kind of call once
    "targetconfig:ConfigStack.top_or_none": (),
    "types:BaseFunction.get_call_type": ("_impl_keys",),
    "types:BaseFunction.get_impl_key": ("_impl_keys",),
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
}


@pytest.mark.parametrize("path", RELIED_ON)
def test_numba_has_what_we_rely_on(path):
    found = inspect.unwrap(pkgutil.resolve_name(f"numba.core.{path}"))
    assert [name for name in RELIED_ON[path] if name not in found.__code__.co_names] == []


def test_only_one_module_reaches_into_numba():
    """The rest of envs/core/jit keeps to the documented interface, and nothing else uses Numba at all."""
    documented = {"types", "extending", "config", "njit", "from_dtype", "__version__"}
    for path in (
        file for layer in ("envs", "agents", "evaluation", "training", "cli") for file in (ROOT / layer).rglob("*.py")
    ):
        source = path.read_text()
        if path.parent != ROOT / "envs/core/jit":
            assert not re.search(r"(import|from) (numba|llvmlite)\b", source), path
        elif path.name != "internals.py":
            assert set(re.findall(r"\bnumba(?:\.| import )(\w+)", source)) <= documented, path


def test_a_kind_of_call_is_resolved_once_however_often_it_is_made():
    asked = []

    def double(number):
        return 2 * number

    type_callable(double)(lambda _context: lambda number: asked.append(number) or number)
    lower_builtin(double, numba.types.int64)(lambda _context, builder, _signature, given: builder.add(*given, *given))

    def driver(number):
        return double(number) + double(number + 1) + double(number + 2)

    assert compile_driver(driver, "", "test")(1) == 12
    assert asked == [numba.types.int64]


def test_a_failed_compilation_leaves_numba_and_the_garbage_collector_as_they_were():
    def patched():
        return gc.get_threshold(), numba.types.Function.get_call_type, numba.types.Record.__repr__

    @rule
    def faulty():
        return [1]

    before = patched()
    with pytest.raises(CompileError, match="cannot make lists"):
        compile_driver(lambda: faulty(), "", "test")()
    assert patched() == before
