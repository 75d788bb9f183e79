"""For each piece: who is near it, and who has it in range."""

from typing import Annotated

from ...core import Byte, Record, rule
from ...core.jit import byte
from ..hexes import q_of, r_of

OUT_OF_SIGHT = 15
LANES = 64  # a byte for each piece, so that the processor compares one piece with all the others at once


class Places(Record):
    q: Annotated[list[Byte], LANES]
    r: Annotated[list[Byte], LANES]


class Company(Record):
    """How near a group of pieces is to each of the `Places`. A piece is not near itself."""

    closeness: Annotated[list[Byte], LANES]  # OUT_OF_SIGHT less the hexes to the nearest
    reaching: Annotated[list[Byte], LANES]


@rule
def pin(places: Places, index: int, where: int) -> None:
    places.q[index], places.r[index] = q_of(where), r_of(where)


@rule
def join(company: Company, places: Places, member: int, reach: int) -> None:
    q, r, farthest = places.q[member], places.r[member], byte(reach)
    for index in range(LANES):
        east, south = byte(places.q[index] - q), byte(places.r[index] - r)
        gap = max(byte(abs(east)), byte(abs(south)), byte(abs(byte(east + south))))  # `hexes.length`, in bytes
        gap = gap if gap else byte(OUT_OF_SIGHT)
        company.closeness[index] = max(company.closeness[index], byte(OUT_OF_SIGHT - gap))
        company.reaching[index] += gap <= farthest  # no `if`, so that the loop compiles to vector instructions
