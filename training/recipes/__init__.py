"""A training recipe: its keys, reading one with a user's overrides, and fitting it to this machine."""

from .machine import torch_threads
from .request import RunRequest, game_in, load_recipe
