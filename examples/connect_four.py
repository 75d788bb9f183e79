"""Connect Four: drop discs into seven columns, and be the first with four in a line.

clockwork train examples/connect_four.py:game
"""

from enum import IntEnum
from typing import Annotated, Any

from clockwork_rl.envs.core import Byte, ByteFeatures, Game, State, Variant, View, copy_into, finish, knock_out, rule

COLUMNS, ROWS, LINE = 7, 6, 4
DIRECTIONS = ((1, 0), (0, 1), (1, 1), (1, -1))

Drop = IntEnum("Drop", [f"COLUMN_{number}" for number in range(1, COLUMNS + 1)], start=0)


class Discs(ByteFeatures):
    at: Annotated[list[list[bool]], COLUMNS, ROWS, "By column, then by row from the bottom"]


class Board(State):
    discs: Annotated[list[Discs], 2]  # for each seat
    heights: Annotated[list[Byte], COLUMNS]
    dropped: int


class Observation(ByteFeatures):
    mine: Discs
    theirs: Discs


@rule
def setup(s: Board, _kit: Any) -> None:
    """A new state is all zeros, which is an empty board."""
    s.to_act = 0


@rule
def legal(s: Board, _kit: Any, _seat: int, mask: Any) -> None:
    for column in range(COLUMNS):
        mask[column] = s.heights[column] < ROWS


@rule
def apply(s: Board, _kit: Any, column: int) -> None:
    discs, row, other = s.discs[s.to_act], s.heights[column], 1 - s.to_act
    discs.at[column][row] = True
    s.heights[column] += 1
    s.dropped += 1
    if completes_line(discs, column, row):
        knock_out(s, other)
    elif s.dropped == COLUMNS * ROWS:
        finish(s)  # with both seats still in, a draw
    else:
        s.to_act = other


@rule
def completes_line(discs: Discs, column: int, row: int) -> bool:
    for across, up in DIRECTIONS:
        if run(discs, column, row, across, up) + 1 + run(discs, column, row, -across, -up) >= LINE:
            return True
    return False


@rule
def run(discs: Discs, column: int, row: int, across: int, up: int) -> int:
    """How many discs follow on from a cell in one direction."""
    length = 0
    while True:
        column, row = column + across, row + up
        if not (0 <= column < COLUMNS and 0 <= row < ROWS and discs.at[column][row]):
            return length
        length += 1


@rule
def observe(s: Board, _kit: Any, seat: int, o: Observation) -> None:
    copy_into(o.mine, s.discs[seat])
    copy_into(o.theirs, s.discs[1 - seat])


def view(s: Board, _variant: Variant, seat: int) -> View:
    def mark(column: int, row: int) -> str:
        return "X" if s.discs[0].at[column][row] else "O" if s.discs[1].at[column][row] else "."

    rows = ["".join(mark(column, row) for column in range(COLUMNS)) for row in reversed(range(ROWS))]
    return {"rows": rows, "you": "XO"[seat]}


def text(view: View, _variant: Variant) -> str:
    return "\n".join([*map(" ".join, view["rows"]), "1 2 3 4 5 6 7", f"You play {view['you']}."])


game = Game(
    name="connect-four",
    title="Connect Four",
    seats=2,
    state=Board,
    actions=Drop,
    observation=Observation,
    perfect_information=True,
    setup=setup,
    legal=legal,
    apply=apply,
    observe=observe,
    view=view,
    text=text,
)
