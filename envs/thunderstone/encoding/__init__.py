"""What a seat observes in Thunderstone Quest, and the figures that measure a game."""

from ...support import moved_names

__getattr__ = moved_names(__name__)
