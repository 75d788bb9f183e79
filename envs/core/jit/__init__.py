"""Compiling rules with Numba, and caching the result."""

from .atomics import atomic_load, compare_exchange, fetch_add, pause
from .cache import cache_folder
from .compiler import compile_driver, inlined, rule
from .diagnosis import CompileError
from .internals import address_of, direct_call, has_address
from .intrinsics import byte, int64, uint64
from .stored_calls import STORED_WORDS, call_stored, store_arguments
