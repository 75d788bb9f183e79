"""Prefetching a battle. In a large batch, each battle has left the processor's cache by its next step."""

from ...core import fetch, rule, span_of
from ..state import Battle, Mercenary, Unit
from ..vocabulary import FIRST_SITE
from .units import listed

MAP = span_of(Battle, "terrain", "marked")
UNIT = span_of(Unit, "status", "grudges")
PLACE = span_of(Unit, "status", "hex")
MERCENARY = span_of(Mercenary, "card", "copied")


@rule
def prefetch_battle(b: Battle) -> None:
    """Load all that a step reads at once, which is several times faster than waiting for each part in turn."""
    for place in range(b.listed):
        fetch(b.units[listed(b, place)], UNIT)
    fetch(b, MAP)
    for index in range(b.site_count):
        fetch(b.units[FIRST_SITE + index], PLACE)
    for side in range(b.seats):
        for index in range(b.fleets[side].mercenary_count):
            fetch(b.pools[side].members[index], MERCENARY)
