"""The Clockwork benchmark: fixed tasks, and the comparison of algorithms on them."""

from .comparing import compare
from .environment import make_task
from .summary import Comparison
from .tasks import BenchmarkTask, benchmark_tasks
