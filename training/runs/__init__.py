"""A training run: starting or resuming it, its loop, and the user's code in it."""

from .folder import RUNS, Run, find_runs
from .progress import Progress
from .trainer import train
