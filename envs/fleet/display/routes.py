"""The actions that take a move, or a Sequence's aim, to each hex. With them one click on a hex does it all."""

from collections.abc import Callable

from ...core import View
from ..components.schema import family_of
from ..hexes import DIRECTION_NAMES
from ..rules.factions.tractatores import SEQUENCE_REACH
from ..vocabulary import Faction, Hull
from .naming import AXIAL_STEPS, Hex, hexes_apart, hexes_of, piece_in

Routes = dict[Hex, tuple[str, ...]]


def _spread(start: Hex, most: int, may_enter: Callable[[Hex, Hex, int], bool]) -> Routes:
    """Return the fewest steps to each hex. `may_enter` is given a hex, the one before it, and the steps left there."""
    routes: Routes = {start: ()}
    queue = [start]
    for here in queue:
        for direction, (east, south) in zip(DIRECTION_NAMES, AXIAL_STEPS, strict=True):
            there, left = (here[0] + east, here[1] + south), most - len(routes[here]) - 1
            if left >= 0 and there not in routes and may_enter(there, here, left):
                routes[there] = (*routes[here], f"step-{direction}")
                queue.append(there)
    return routes


def move_routes(view: View) -> Routes:
    """Return the routes of the unit that is moving, by the rules of `movement.may_step`."""
    unit, moves = piece_in(view, view["question"]["unit"]), view["question"]["moves_left"]
    others = [other for other in view["units"] if other["status"] == "fielded" and other is not unit]
    blocked = (*view["sites"], *(other for other in others if other["owner"] != unit["owner"]))
    passable = set(hexes_of(view)) - {tuple(piece["hex"]) for piece in blocked}
    in_the_way = (*others, *(() if "salvage" in unit["tags"] else view["map"]["wrecks"]))
    stops = passable - {tuple(piece["hex"]) for piece in in_the_way}
    calls = _clues_that_may_call(view, unit, others)

    def may_enter(there: Hex, _here: Hex, left: int) -> bool:
        leads_on = left > 0 and any((there[0] + east, there[1] + south) in stops for east, south in AXIAL_STEPS)
        is_called = any(hexes_apart(there, clue) <= nearest for clue, nearest in calls)
        return there in passable and (there in stops or leads_on) and not is_called

    # A move that has no hexes left ends by itself, and a "done" would then answer the next question.
    routes = _spread(tuple(unit["hex"]), moves, may_enter)
    return {
        where: steps + ("done",) * (len(steps) < moves or not steps)
        for where, steps in routes.items()
        if where in stops
    }


def _clues_that_may_call(view: View, unit: View, others: list[View]) -> list[tuple[Hex, int]]:
    """Return each open clue, and how near its nearest ally is. If the unit got as near, the clue would take over."""
    if family_of(view["fleets"][unit["owner"]]["faction"]) != Faction.DRACOVIRUM:
        return []
    allies = [other["hex"] for other in others if other["id"][0] == unit["id"][0]]
    clues = (site["hex"] for site in view["sites"] if site["kind"] == "clue" and site["settled_by"] is None)
    return [(clue, min((hexes_apart(ally, clue) for ally in allies), default=0)) for clue in clues]


def aim_routes(view: View) -> Routes:
    """Return the routes that set a Sequence on each hex that its aim can still get to, moving away from the caster."""
    unit, aim = piece_in(view, view["question"]["unit"]), tuple(view["question"]["hex"])
    caster, on_map = unit["hex"], set(hexes_of(view))
    most = SEQUENCE_REACH[Hull.number(unit["hull"])] - hexes_apart(aim, caster)
    routes = _spread(aim, most, lambda there, here, _left: hexes_apart(there, caster) > hexes_apart(here, caster))
    return {where: (*steps, "fire-1") for where, steps in routes.items() if where in on_map and list(where) != caster}
