"""What games draw and describe their views with, and what shows them."""

from .canvas import (
    BLUE,
    BRASS,
    CARD,
    CHALK,
    FADED,
    FELT,
    GREEN,
    INK,
    MARK,
    MARKED,
    PAPER,
    PART_WIDTH,
    RED,
    RULE,
    TEAL,
    Canvas,
    Part,
    Point,
    Role,
    Target,
    around,
    between,
    star,
)
from .fitting import shortened, wrapped
from .font import width_of
from .pictures import notes_of, parts_of, picture_of, pixels_of
from .showing import score_sheet_of, seat_names, shown_view
from .view_helpers import (
    finishing_order,
    happened,
    last_events,
    last_view,
    seat_name,
    seat_or_none,
    winners_of,
    won_by,
    worded,
)
from .wording import capitalised, listed, ordinal, plural, sentences, upper_first

__all__ = ["Canvas", "happened", "last_view", "seat_name"]
