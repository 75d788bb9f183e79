"""The shared rules core. These names are what a game is written with."""

from .compiler import byte, rule
from .errors import InputError
from .features import SIGNED, Bounds, ByteFeatures, Features
from .game import Game, Options, Variant, View
from .luck import Stream, below, chance, draw, put, roll, shuffle
from .records import Byte, Record, blank, clear, copy_into
from .state import NOBODY, State, finish, is_in, knock_out, next_in, truncate

__all__ = [
    "NOBODY",
    "SIGNED",
    "Bounds",
    "Byte",
    "ByteFeatures",
    "Features",
    "Game",
    "InputError",
    "Options",
    "Record",
    "State",
    "Stream",
    "Variant",
    "View",
    "below",
    "blank",
    "byte",
    "chance",
    "clear",
    "copy_into",
    "draw",
    "finish",
    "is_in",
    "knock_out",
    "next_in",
    "put",
    "roll",
    "rule",
    "shuffle",
    "truncate",
]  # fmt: skip
