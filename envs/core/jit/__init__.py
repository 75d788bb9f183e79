"""Compiling rules with Numba, and caching the result."""

from .cache import cache_folder
from .compiler import compile_driver, inlined, rule
from .diagnosis import CompileError
from .internals import direct_call
from .intrinsics import byte, int64, uint64
