"""Garbage collection in the processes that are ours. A program that imports the package keeps its own settings.

On an AMD EPYC, `clockwork evaluate air-pirates pretrained` takes 1.5 times as long without this.
"""

import atexit
import functools
import gc

ALLOCATIONS_BETWEEN_COLLECTIONS = 20_000


@functools.cache
def collect_garbage_rarely() -> None:
    """Run Python's garbage collector less often, and not at exit. It would spend seconds scanning torch's objects."""
    gc.set_threshold(ALLOCATIONS_BETWEEN_COLLECTIONS)
    atexit.register(gc.freeze)
