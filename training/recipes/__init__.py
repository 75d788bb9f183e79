"""A training recipe: its keys, reading one with a user's overrides, and fitting it to this machine."""

from .machine import torch_threads
from .recipe import Recipe
from .request import RunRequest, load_recipe
