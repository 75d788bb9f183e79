"""A training run: its recipe, its trainer and its folder."""

from .folder import RUNS, Run, find_runs
from .machine import torch_threads
from .progress import Progress
from .request import RunRequest, load_recipe
from .trainer import train
