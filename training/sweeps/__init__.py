"""Sweeps: a recipe, times a grid of settings, times seeds."""

from . import tables
from .summary import Sweep
from .sweep import sweep

__all__ = ["Sweep", "sweep"]
