"""Thunderstone's rules."""

from ...support import moved_names

__getattr__ = moved_names(__name__)
