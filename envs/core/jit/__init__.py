"""Compiling rules with Numba, and caching the result."""

from .cache import cache_folder
from .compiler import byte, compile_driver, inlined, int64, uint64
