"""Memory that a group's processes share. It has no name in any folder, so it goes when the last of them does."""

import mmap
import os
import secrets
import sys
import tempfile
from contextlib import ExitStack
from typing import Any

import numpy as np


class SharedMemory:
    """The leader makes one, and the others get a pickled copy and its `descriptors`."""

    def __init__(self, cleanup: ExitStack) -> None:
        self.descriptors: list[int] = []
        if sys.platform != "win32":
            in_memory = hasattr(os, "memfd_create")
            file = open(os.memfd_create("clockwork-rl"), "rb") if in_memory else tempfile.TemporaryFile()  # noqa: SIM115, PTH123
            self.descriptors.append(cleanup.enter_context(file).fileno())

    def reserve(self, size: int) -> Any:
        """Return the place of `size` new bytes. Only the leader calls this."""
        if sys.platform == "win32":
            return f"clockwork-rl-{secrets.token_hex(16)}"
        [descriptor], unit = self.descriptors, mmap.ALLOCATIONGRANULARITY
        offset = os.fstat(descriptor).st_size
        os.ftruncate(descriptor, offset + -(-size // unit) * unit)
        return offset

    def bytes_at(self, place: Any, size: int) -> np.ndarray:
        if sys.platform == "win32":
            return np.frombuffer(mmap.mmap(-1, size, tagname=place), np.uint8)
        return np.frombuffer(mmap.mmap(self.descriptors[0], size, offset=place), np.uint8)
