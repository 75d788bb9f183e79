"""Sweeps: a recipe over a grid of settings, or a search of their ranges, times seeds."""

from .summary import Sweep
from .sweep import sweep

__all__ = ["Sweep", "sweep"]
