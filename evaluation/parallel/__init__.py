"""Running work in worker processes, or on a Ray cluster with no shared disk."""

from .bundle import FileBundle, digest_of, packed
from .cluster import RETRIES, Cluster, TaskFailed, connect
from .group import ALONE, WorkerGroup
from .processes import WorkerLost, last_line, run_together, take_stream
