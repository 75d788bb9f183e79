"""Garbage collection in the processes that are ours. A program that imports the package keeps its own settings."""

import atexit
import functools
import gc

ALLOCATIONS_BETWEEN_COLLECTIONS = 20_000


@functools.cache
def collect_garbage_rarely() -> None:
    """Importing torch makes millions of objects, and Python would spend seconds scanning them then and at exit."""
    gc.set_threshold(ALLOCATIONS_BETWEEN_COLLECTIONS)
    atexit.register(gc.freeze)
