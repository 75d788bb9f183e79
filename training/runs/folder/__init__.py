"""A run folder: which files it holds, and writing them."""

from .claiming import RUNS, claim, find_runs, is_empty, latest_default_folder, new_default_folder
from .run import TARGET, WARM_START, Run
