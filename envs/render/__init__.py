"""What games draw and describe their views with."""

from .canvas import (
    BLUE,
    BRASS,
    CARD,
    FADED,
    GREEN,
    INK,
    PAPER,
    RED,
    RULE,
    TEAL,
    Canvas,
    Point,
    around,
    picture_of,
    pixels_of,
    shortened,
    typed,
    width_of,
)
from .lettering import capitalised, wrapped
from .view_helpers import WATCHED, seat_name, seat_or_none, winners_of, won_by
