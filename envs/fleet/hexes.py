"""Hex geometry. A hex is one number, made from axial coordinates: q grows to the east and r to the south-east."""

from ..core import rule

MAX_RADIUS = 7
WIDTH = 2 * MAX_RADIUS + 2  # a spare column and two spare rows keep every neighbour inside the arrays
HEXES = WIDTH * (WIDTH + 1)
CENTRE = (MAX_RADIUS + 1) * WIDTH + MAX_RADIUS

DIRECTION_NAMES = ("east", "south-east", "south-west", "west", "north-west", "north-east")
STEPS = (1, WIDTH, WIDTH - 1, -1, -WIDTH, 1 - WIDTH)
DIRECTIONS = len(STEPS)
QUADRANT_NAMES = ("north-east", "south-east", "south-west", "north-west")


@rule
def hex_at(q: int, r: int) -> int:
    return CENTRE + r * WIDTH + q


@rule
def q_of(where: int) -> int:
    return where % WIDTH - MAX_RADIUS


@rule
def r_of(where: int) -> int:
    return where // WIDTH - MAX_RADIUS - 1


@rule
def x_of(where: int) -> int:
    """Return how many half-hexes it lies east of the centre."""
    return 2 * q_of(where) + r_of(where)


@rule
def length(q: int, r: int) -> int:
    return max(abs(q), abs(r), abs(q + r))


@rule
def distance(first: int, second: int) -> int:
    return length(first % WIDTH - second % WIDTH, first // WIDTH - second // WIDTH)


@rule
def quadrant(where: int) -> int:
    """Return the hex's index into QUADRANT_NAMES (R25). One on a dividing line goes to the quadrant clockwise of it."""
    x, y = x_of(where), r_of(where)
    if x >= 0 and y < 0:
        return 0
    if x > 0:
        return 1
    return 2 if y > 0 else 3
