"""The map of a battle: all that stands on it, what has just happened there, and where a click leads."""

import functools
import math
from collections.abc import Sequence

from ....core import View
from ....render import CARD, INK, Canvas, Point, around, between
from ...components.schema import Components
from ...hexes import DIRECTION_NAMES
from ...rules.board import DEPLOYMENT_REACH
from .. import notes, routes
from ..naming import AXIAL_STEPS, Hex, hexagon, hexes_apart, hexes_of, is_marked, piece_in
from ..wording import moving_to, setting
from .last_move import LastMove
from .symbols import (
    GOLD,
    HARM,
    HAZARD,
    SEQUENCE,
    SIDE_COLOURS,
    SPACE,
    STARLIGHT,
    VOID,
    draw_badge,
    draw_counter,
    draw_hull,
    draw_site,
    draw_vitae,
    draw_wreck,
    mixed,
    outline,
    shape_of,
)

WIDTH, HEIGHT, RIM = 500, 452, 3
LARGEST_HEX, ROOT_3 = 40, math.sqrt(3)
TYPE = 0.575  # of a hex's size, which is legible when a phone shows a focus of FOCUS sizes
FOCUS, LARGEST_IN_FOCUS = (19.3, 15.4), 25.9
CORNERS = [around((0, 0), 1, corner / 6) for corner in range(6)]
BACKDROP = [((137 * star) % WIDTH, (71 * star * star) % HEIGHT) for star in range(1, 90)]


class Grid:
    """Where a map's hexes lie, as large as fits. It stays the same from move to move."""

    def __init__(self, hexes: Sequence[Hex]) -> None:
        across, down = [2 * q + r for q, r in hexes], [r for _, r in hexes]
        spans = ROOT_3 * ((max(across) - min(across)) / 2 + 1), 1.5 * (max(down) - min(down)) + 2
        # From a hex's centre to a corner.
        self.size = min((WIDTH - 2 * RIM) / spans[0], (HEIGHT - 2 * RIM) / spans[1], LARGEST_HEX)
        self.origin = (
            WIDTH / 2 - self.size * ROOT_3 * (max(across) + min(across)) / 4,
            HEIGHT / 2 - self.size * 0.75 * (max(down) + min(down)),
        )
        self.tiles = {where: self.corners(where) for where in hexes}
        centres = [self.near(where) for where in hexes]
        self.stars = [at for at in BACKDROP if min(math.dist(at, centre) for centre in centres) > 1.3 * self.size]

    def near(self, where: Sequence[float], east: float = 0, south: float = 0) -> Point:
        """Return the point at a hex's centre, offset by `east` and `south` times its size."""
        x, y = ROOT_3 * (where[0] + where[1] / 2) + east, 1.5 * where[1] + south
        return self.origin[0] + self.size * x, self.origin[1] + self.size * y

    def corners(self, where: Sequence[int]) -> list[Point]:
        (x, y), radius = self.near(where), self.size - 1
        return [(x + radius * east, y + radius * south) for east, south in CORNERS]

    def box(self, where: Sequence[int]) -> tuple[float, float, float, float]:
        """Return the hex's box for a click. These fit together like bricks."""
        return *self.near(where, -ROOT_3 / 2, -0.75), ROOT_3 * self.size, 1.5 * self.size


_grid = functools.lru_cache(maxsize=32)(Grid)


class Chart:
    """Draws a view's map on a canvas of WIDTH by HEIGHT. `unit_notes` has the note of each unit, by its id."""

    def __init__(self, canvas: Canvas, view: View, components: Components, unit_notes: dict[str, str]) -> None:
        self.canvas, self.view, self.components, self.unit_notes = canvas, view, components, unit_notes
        self.grid, self.last, self.question = _grid(tuple(hexes_of(view))), LastMove(view), view["question"] or {}
        self.size, self.type_size, self._near = self.grid.size, TYPE * self.grid.size, self.grid.near
        self.acting, self.asks = self.question.get("unit"), self.question.get("asks")
        self.fielded = [unit for unit in view["units"] if unit["status"] == "fielded"]
        find_routes = {"move": routes.move_routes, "mark": routes.aim_routes}.get(self.asks or "")
        self.routes = find_routes(view) if find_routes else {}

    def draw(self) -> None:
        self._ground()
        self._highlights()
        self._trails()
        for wreck in self.view["map"]["wrecks"]:
            self._wreck(wreck)
        for site in self.view["sites"]:
            self._site(site)
        self._fallen()
        self._attacks(heads=False)
        for unit in self.fielded:
            self._ties(unit)
        for unit in sorted(self.fielded, key=lambda unit: unit["id"] == self.acting):  # it may be passing over an ally
            self._unit(unit)
        for site in self.view["sites"]:
            self._work(site)
        self._attacks(heads=True)
        self._damage()
        self._targets()
        self._notes()
        self._focus()

    def _badge(self, at: Point, words: str, fill: str, ink: str = CARD) -> None:
        draw_badge(self.canvas, at, words, self.type_size, fill, ink)

    def _fills(self) -> dict[Hex, str]:
        fills, chart = dict.fromkeys(self.grid.tiles, SPACE), self.view["map"]
        for side, fleet in enumerate(self.view["fleets"]):
            for q, r in hexagon(DEPLOYMENT_REACH) if fleet["contends"] else ():
                if (where := (fleet["home"][0] + q, fleet["home"][1] + r)) in fills:
                    fills[where] = mixed(SIDE_COLOURS[side], fills[where], 0.22)
        fills |= {(q, r): mixed(HAZARD, SPACE, 0.25) for q, r in chart["hazards"]}
        for where in fills if chart["markers"] or self.last.blasts else ():
            if is_marked(self.view, where):
                fills[where] = mixed(SEQUENCE, fills[where], 0.42)
            elif any(hexes_apart(where, centre) <= area for centre, area in self.last.blasts):
                fills[where] = mixed(HARM, fills[where], 0.4)
        return fills | {where: mixed(STARLIGHT, fills[where], 0.24) for where in self.routes}

    def _ground(self) -> None:
        self.canvas.box(0, 0, WIDTH, HEIGHT, VOID, radius=7)
        for number, at in enumerate(self.grid.stars):
            self.canvas.disc(at, 0.7 + 0.3 * (number % 3), STARLIGHT)
        for where, fill in self._fills().items():
            self.canvas.polygon(self.grid.tiles[where], fill)
        for where in self.view["map"]["hazards"]:
            for shift in (-0.3, 0, 0.3):
                ends = [self._near(where, shift - 0.3, shift + 0.3), self._near(where, shift + 0.3, shift - 0.3)]
                self.canvas.line(ends, HAZARD, 2.5)

    def _highlights(self) -> None:
        """Highlight the unit in question, its targets or its attacker, and the hex that is aimed at or offered."""
        for piece, colour in ((self.question.get("other"), HARM), (self.acting, GOLD)):
            if where := piece and piece_in(self.view, piece)["hex"]:
                self.canvas.polygon(self.grid.corners(where), mixed(colour, SPACE, 0.5))
                outline(self.canvas, self.grid.corners(where), colour, 2.5)
        for piece, unit_actions in self.question.get("deeds", {}).items() if self.asks != "deed" else ():
            if any(unit_actions.values()):  # an enemy in range
                outline(self.canvas, self.grid.corners(piece_in(self.view, piece)["hex"]), GOLD, 1.5)
        if where := self.question.get("hex"):
            outline(self.canvas, self.grid.corners(where), SEQUENCE if self.asks == "mark" else GOLD, 3)

    def _trails(self) -> None:
        """Draw the way that each unit has come."""
        for unit in self.fielded:
            if trail := self.last.trails.get(unit["id"]):
                colour = mixed(SIDE_COLOURS[unit["owner"]], CARD, 0.6)
                self.canvas.line([self._near(where) for where in trail], colour, 2)
                self.canvas.disc(self._near(trail[0]), 0.18 * self.size, VOID, colour, 2)

    def _wreck(self, wreck: View) -> None:
        draw_wreck(self.canvas, self._near(wreck["hex"], 0, -0.3), 0.48 * self.size)
        self.canvas.text(self._near(wreck["hex"], 0, 0.38), wreck["of"], self.type_size, STARLIGHT, "mm")

    def _site(self, site: View) -> None:
        where, scores = site["hex"], site["value"] and site["settled_by"] is None
        if site["settled_by"] is not None:
            self.canvas.polygon(self.grid.corners(where), SIDE_COLOURS[site["settled_by"]])
        size = (0.7 if site["settled_by"] is not None else 0.84) * self.size
        ink = draw_site(self.canvas, self._near(where), size, site["kind"], site["aspect"])
        self.canvas.text(self._near(where, 0, -0.27 if scores else 0), site["id"], self.type_size, ink, "mm")
        if scores:
            self.canvas.text(self._near(where, 0, 0.27), f"{site['value']}%", self.type_size, ink, "mm", bold=True)

    def _work(self, site: View) -> None:
        """Draw a dot for each round that a side has held the site, and the rounds spent building there."""
        where, needed = site["hex"], self.view["rounds_to_hold"]
        if site["value"] and site["settled_by"] is None and any(site["progress"]):
            dots = [SIDE_COLOURS[side] for side, rounds in enumerate(site["progress"]) for _ in range(rounds)]
            dots += [VOID] * (needed - max(site["progress"]))
            apart = min(0.075, 1 / len(dots))
            for place, colour in enumerate(dots):
                at = around(self._near(where), 0.76 * self.size, 0.75 + apart * (place - (len(dots) - 1) / 2))
                self.canvas.disc(at, 0.19 * self.size, colour, CARD)
        if building := site["building"]:
            colour = SIDE_COLOURS[piece_in(self.view, building["builder"])["owner"]]
            self._badge(self._near(where, 0, -0.88), "built {work}/{needed}".format(**building), colour)

    def _ties(self, unit: View) -> None:
        """Draw a line to what the unit is attached to, or along its drift."""
        where, colour = unit["hex"], SIDE_COLOURS[unit["owner"]]
        if unit["attached_to"]:
            ends = [self._near(where), self._near(piece_in(self.view, unit["attached_to"])["hex"])]
            self.canvas.line(ends, mixed(colour, CARD, 0.6), 0.22 * self.size)
        if unit["drift"]:
            at, turns = self._near(where), 0.25 + DIRECTION_NAMES.index(unit["drift"]["heading"]) / 6
            self.canvas.arrow([at, around(at, 1.4 * self.size, turns)], mixed(colour, CARD, 0.6))

    def _unit(self, unit: View) -> None:
        where, size, colour = unit["hex"], self.size, SIDE_COLOURS[unit["owner"]]
        idle = "shut-down" in unit["conditions"] or "delayed" in unit["conditions"]
        trail, (x, y) = self.last.trails.get(unit["id"]), self._near(where)
        start, fill = self._near(trail[0] if trail else where), mixed(colour, SPACE, 0.4) if idle else colour
        with self.canvas.arriving(start[0] - x, start[1] - y, when=bool(trail)):
            draw_counter(self.canvas, unit, (x, y), 0.74 * size, self.type_size, fill)
            draw_vitae(self.canvas, unit, *self._near(where, -0.62, 0.52), 1.24 * size, 0.16 * size, VOID)
        if unit["sequence"]:
            self._badge(self._near(where, 0.62, -0.42), str(unit["sequence"]["stage"]), SEQUENCE)
        elif unit["timer"]:
            self._badge(self._near(where, 0.62, -0.42), str(unit["timer"]["rounds"]), CARD, INK)

    def _attacks(self, heads: bool) -> None:
        """Draw an arrow for each attack. Its shaft goes under the ships that it passes, and its head over them."""
        for attacker, target in self.last.attacks:
            start, end = self._near(self.last.places[attacker]), self._near(self.last.places[target])
            if (length := math.dist(start, end)) > self.size:
                tip = 1 - 0.55 * self.size / length
                ends = [between(start, end, tip - 14 / length if heads else 0), between(start, end, tip)]
                self.canvas.arrow(ends, HARM if self.last.damage[target] else STARLIGHT, 3)

    def _fallen(self) -> None:
        """Outline each ship that was in a fight and has since left the map, if its hex is empty."""
        taken = {tuple(piece["hex"]) for piece in (*self.fielded, *self.view["sites"], *self.view["map"]["wrecks"])}
        for piece, where in self.last.places.items():
            if where not in taken and (unit := piece_in(self.view, piece)).get("status") != "fielded":
                self._hollow_hull(unit, where, SIDE_COLOURS[unit["owner"]])

    def _hollow_hull(self, unit: View, where: Sequence[int], edge: str) -> None:
        draw_hull(self.canvas, self._near(where), 0.74 * self.size, shape_of(unit), SPACE, edge)
        self.canvas.text(self._near(where), unit["id"], self.type_size, STARLIGHT, "mm")

    def _damage(self) -> None:
        """Draw on each target all the damage that it took, and on each Sequence when it strikes."""
        for target, damage in self.last.damage.items():
            with self.canvas.arriving():
                words, fill = (f"-{damage}", HARM) if damage else ("0", STARLIGHT)
                self._badge(self._near(self.last.places[target], 0, -0.5), words, fill, VOID)
        for marker in self.view["map"]["markers"]:
            when = f"in {marker['countdown']}" if marker["countdown"] else "now"
            self._badge(self._near(marker["hex"], 0, 0.6), when, SEQUENCE)

    def _targets(self) -> None:
        """A click on a piece names it. One on another hex moves there, sets a Sequence there, or throws that way."""
        view, named = self.view, set()
        for piece in (*view["sites"], *view["units"]):
            where = piece["hex"] and tuple(piece["hex"])
            leads_there = self.asks == "move" and (piece["id"] == self.acting or where in self.routes)
            if where and not leads_there:
                self.canvas.target(piece["action"], *self.grid.box(where))
                named.add(where)
        for where, actions in self.routes.items():
            if where not in named:
                words = moving_to(view, where, actions) if self.asks == "move" else setting(view, "this hex")
                self.canvas.target(actions, *self.grid.box(where), words=words)
        if self.asks == "aim":
            q, r = piece_in(view, self.question["other"])["hex"]
            for direction, (east, south) in zip(DIRECTION_NAMES, AXIAL_STEPS, strict=True):
                if (where := (q + east, r + south)) in self.grid.tiles and where not in named:
                    self.canvas.target(f"step-{direction}", *self.grid.box(where))

    def _notes(self) -> None:
        view, components, chart = self.view, self.components, self.view["map"]
        for words, where in (
            *((notes.marker_note(components, marker), marker["hex"]) for marker in chart["markers"]),
            *((notes.wreck_note(wreck), wreck["hex"]) for wreck in chart["wrecks"]),
            *((notes.site_note(view, components, site), site["hex"]) for site in view["sites"]),
            *((words, site["hex"]) for site in view["sites"] for words in notes.holding(view, site)),
            *((self.unit_notes[unit["id"]], unit["hex"]) for unit in self.fielded),
            *((words, unit["hex"]) for unit in self.fielded for words in notes.wounds(unit)),
        ):
            self.canvas.note(words, *self.grid.box(where))

    def _focus(self) -> None:
        """A phone shows the hexes around the unit in question, or else around the fleet that is asked."""
        side = self.view["seat"] if self.view["to_act"] is None else self.view["to_act"]
        units = [unit for unit in self.fielded if unit["id"] == self.acting]
        units = units or [unit for unit in self.fielded if unit["owner"] == side]
        centres = [self._near(unit["hex"]) for unit in units] or [(WIDTH / 2, HEIGHT / 2)]
        x, y = (sum(values) / len(centres) for values in zip(*centres, strict=True))
        width, height = (side * min(self.size, LARGEST_IN_FOCUS) for side in FOCUS)
        self.canvas.focus(x - width / 2, y - height / 2, width, height)
