"""What games draw and describe their views with, and what shows them."""

from .canvas import (
    BLUE,
    BRASS,
    CARD,
    FADED,
    FELT,
    GREEN,
    INK,
    MARK,
    MARKED,
    PAPER,
    RED,
    RULE,
    TEAL,
    Canvas,
    Part,
    Point,
    Role,
    Target,
    around,
)
from .font import width_of
from .lettering import capitalised, listed, ordinal, plural, shortened, wrapped
from .pictures import notes_of, parts_of, picture_of, pixels_of, typed
from .showing import score_sheet_of, seat_names, shown_view
from .view_helpers import happened, last_view, seat_name, seat_or_none, winners_of, won_by, worded

__all__ = ["Canvas", "happened", "last_view", "seat_name"]
