"""The living map (R46): hazards, hexes that come and go, and new sites."""

from ....core import below, blank, rule
from ...components.kit import Kit, SitePlan
from ...hexes import CENTRE, HEXES, MAX_RADIUS, STEPS, distance, quadrant
from ...rules.board import is_free
from ...rules.layout import add_site
from ...rules.scoring import is_open_objective
from ...state import Battle
from ...vocabulary import NONE, SITES, Landmark, Terrain
from ..state import Campaign
from ..vocabulary import Do

MOST_HEXES_OF_A_RHEXIS = 3


@rule
def borders(b: Battle, where: int, terrain: Terrain) -> bool:
    """Whether any hex beside `where` has that terrain."""
    found = False
    for step in STEPS:
        found = found or b.terrain[where + step] == terrain
    return found


@rule
def random_hex(s: Campaign, b: Battle, within: int, on_edge: bool) -> int:
    """Return a random free hex in quadrant `within`, or in any with NONE. Return NONE if there is no such hex."""
    chosen, count = NONE, 0
    for where in range(HEXES):
        fits = is_free(b, where) and (within == NONE or quadrant(where) == within)
        if fits and (not on_edge or borders(b, where, Terrain.VOID)):
            count += 1
            if below(s.happenings, count) == 0:  # reservoir sampling
                chosen = where
    return chosen


@rule
def lay_terrain(b: Battle, near: int, count: int, old: Terrain, beside: Terrain, new: Terrain) -> None:
    """Change the `count` hexes nearest to `near` that are `old`, empty, and next to `beside`."""
    for _ in range(count):
        best = NONE
        for where in range(HEXES):
            fits = distance(where, CENTRE) <= MAX_RADIUS and b.terrain[where] == old and borders(b, where, beside)
            empty = new != Terrain.VOID or is_free(b, where)
            if fits and empty and (best == NONE or distance(where, near) < distance(best, near)):
                best = where
        if best != NONE:
            b.terrain[best] = new


@rule
def change_map(s: Campaign, b: Battle, kit: Kit, do: int, amount: int) -> None:
    """Carry out a card's effect on the map, around a random hex."""
    near = random_hex(s, b, NONE, do == Do.OPEN_HEXES or do == Do.REMOVE_HEXES)
    if near == NONE:
        return
    if do == Do.SWELL_RHEXIS:
        for index in range(b.site_count):
            site = b.sites[index]
            if site.kind == Landmark.RHEXIS and is_open_objective(site) and site.extent < MOST_HEXES_OF_A_RHEXIS:
                site.extent, site.value = site.extent + 1, site.value + kit.house.rhexis_value
                return
    elif do == Do.MAKE_RHEXIS or do == Do.PASSING_BODY:
        if b.site_count < SITES:
            plan = blank(SitePlan)
            plan.hex, plan.extent, plan.aspect = near, 1, NONE
            plan.kind, plan.value = (Landmark.BODY, amount) if do == Do.PASSING_BODY else (Landmark.RHEXIS, 0)  # R59
            add_site(b, plan)
            b.sites[b.site_count - 1].made = True
    elif do == Do.OPEN_HEXES:
        lay_terrain(b, near, amount, Terrain.VOID, Terrain.SPACE, Terrain.SPACE)
    elif do == Do.REMOVE_HEXES:
        lay_terrain(b, near, amount, Terrain.SPACE, Terrain.VOID, Terrain.VOID)
    else:
        beside = Terrain.SPACE if do == Do.HAZARD else Terrain.HAZARD
        lay_terrain(b, near, amount, Terrain.SPACE, beside, Terrain.HAZARD)
