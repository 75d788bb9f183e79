"""Several processes that do one piece of work in step."""

from .processes import WorkerLost, last_line, run_together, take_stream
from .team import ALONE, Team
