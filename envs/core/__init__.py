"""The shared rules core. These names are what a game is written with."""

from ..support import InputError
from .agenda import below_top, drop_tasks_of, pop_task, push_task, top
from .components import ComponentsFile, Entry, Name, as_written, check_distinct, format_version, read_default
from .events import EVERYONE, Event, report, report_points, report_position, report_round
from .features import SIGNED, Bounds, ByteFeatures, Feature, Features, bounds_of, features_of, scalar_of, size_of
from .game import (
    Game,
    HiddenInformationWarning,
    Options,
    Variant,
    View,
    action_enum,
    guide_beside,
    load_game,
    plain_words,
)
from .jit import byte, rule
from .records import (
    Byte,
    Record,
    RecordClass,
    array_dtype,
    blank,
    blanks,
    clear,
    copy_into,
    dtype_of,
    fields_of,
    prefetch,
)
from .rng import Stream, below, chance, draw, put, roll, scramble, shuffle, stream_columns
from .score_sheet import ScoreSheet
from .seat_names import LAST_MOVE, LAST_VIEW, NAMES, YOU, named
from .state import MAX_SEATS, NOBODY, State, crown, finish, is_in, knock_out, lose_together, next_in, truncate

__all__ = [
    "EVERYONE",
    "NOBODY",
    "SIGNED",
    "Bounds",
    "Byte",
    "ByteFeatures",
    "ComponentsFile",
    "Features",
    "Game",
    "InputError",
    "Options",
    "Record",
    "ScoreSheet",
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
    "lose_together",
    "next_in",
    "put",
    "report",
    "roll",
    "rule",
    "shuffle",
    "truncate",
]  # fmt: skip
