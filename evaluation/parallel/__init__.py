"""Running work in worker processes, or on a Ray cluster with no shared disk."""

from .bundle import FileBundle, PackedGame, digest_of
from .cluster import choose_pool, connect
from .group import ALONE, WorkerGroup, run_together
from .pool import LocalPool, Pool, Task, TaskFailed
