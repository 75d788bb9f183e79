"""For each piece: who is near it, and who has it in range."""

from typing import Annotated

from ..core import Record, rule
from .hexes import q_of, r_of
from .vocabulary import SLOTS

OUT_OF_SIGHT = 15


class Member(Record):
    q: int
    r: int
    reach: int


class Company(Record):
    """Some of the pieces."""

    count: int
    members: Annotated[list[Member], SLOTS]


@rule
def join(company: Company, where: int, reach: int) -> None:
    member = company.members[company.count]
    member.q, member.r, member.reach = q_of(where), r_of(where), reach
    company.count += 1


@rule
def surroundings(company: Company, where: int) -> tuple[int, int]:
    """The hexes to the nearest of them that is elsewhere, and how many of those reach `where`."""
    # `hexes.distance`, with its divisions done once for each piece instead of for each pair.
    q, r, nearest, reaching = q_of(where), r_of(where), OUT_OF_SIGHT, 0
    for index in range(company.count):
        member = company.members[index]
        gap = max(abs(member.q - q), abs(member.r - r), abs(member.q - q + member.r - r)) or OUT_OF_SIGHT
        nearest, reaching = min(nearest, gap), reaching + (gap <= member.reach)
    return nearest, reaching
