"""The map of a battle, and all that stands on it."""

import functools
import math
from collections.abc import Sequence

from ....core import View
from ....render import CARD, FADED, INK, RULE, Canvas, Point, around, width_of
from ...components.kit import STAGES
from ...hexes import DIRECTION_NAMES, hex_at, quadrant
from ...rules.board import DEPLOYMENT_REACH
from ...rules.factions.tractatores import SEQUENCE_REACH
from ...vocabulary import Hull
from ..naming import AXIAL_STEPS, Hex, hexagon, hexes_apart, hexes_of, is_marked, piece_in
from ..narration import site_note, unit_note
from .symbols import (
    HAZARD,
    HIGHLIGHT,
    SEQUENCE,
    SIDE_COLOURS,
    draw_hull,
    draw_site,
    draw_vitae,
    draw_wreck,
    mixed,
    outline,
    shape_of,
)

LARGEST_HEX, ROOT_3 = 44, math.sqrt(3)
CORNERS = [around((0, 0), 1, corner / 6) for corner in range(6)]


class Grid:
    """Where a map's hexes lie, as large as fits a box. It stays the same from move to move."""

    def __init__(self, hexes: Sequence[Hex], x: float, y: float, width: float, height: float) -> None:
        across, down = [2 * q + r for q, r in hexes], [r for _, r in hexes]
        spans = ROOT_3 * ((max(across) - min(across)) / 2 + 1), 1.5 * (max(down) - min(down)) + 2
        self.size = min(width / spans[0], height / spans[1], LARGEST_HEX)  # from a hex's centre to a corner
        self.origin = (
            x + width / 2 - self.size * ROOT_3 * (max(across) + min(across)) / 4,
            y + height / 2 - self.size * 0.75 * (max(down) + min(down)),
        )
        self.outlines = {where: self.corners(where) for where in hexes}
        self.quadrants = {where: quadrant(hex_at(*where)) for where in hexes}
        self.borders = [
            self.outlines[q, r][side : side + 2]
            for (q, r), own in self.quadrants.items()
            for side, (east, south) in enumerate(AXIAL_STEPS[:3], 1)
            if self.quadrants.get((q + east, r + south), own) != own
        ]

    def near(self, where: Sequence[float], east: float = 0, south: float = 0) -> Point:
        """Return the point at a hex's centre, offset by `east` and `south` times its size."""
        x, y = ROOT_3 * (where[0] + where[1] / 2) + east, 1.5 * where[1] + south
        return self.origin[0] + self.size * x, self.origin[1] + self.size * y

    def corners(self, where: Sequence[int], inset: float = 0) -> list[Point]:
        (x, y), radius = self.near(where), self.size - inset
        return [(x + radius * east, y + radius * south) for east, south in CORNERS]


_grid = functools.lru_cache(maxsize=32)(Grid)


class Chart:
    """Draws a view's map as large as fits a box."""

    def __init__(self, canvas: Canvas, view: View, x: float, y: float, width: float, height: float) -> None:
        self.canvas, self.view, self.grid = canvas, view, _grid(tuple(hexes_of(view)), x, y, width, height)
        self.size, self._near, self._corners = self.grid.size, self.grid.near, self.grid.corners
        question = view["question"] or {}
        self.acting, self.other = question.get("unit"), question.get("other")
        self.pieces = [piece for piece in (*view["sites"], *view["units"]) if piece["hex"]]

    def draw(self) -> None:
        view = self.view
        self._ground()
        self._highlights()
        for wreck in view["map"]["wrecks"]:
            self._wreck(wreck)
        for site in view["sites"]:
            self._site(site)
        fielded = [unit for unit in view["units"] if unit["status"] == "fielded"]
        for unit in fielded:
            self._ties(unit)
        for unit in sorted(fielded, key=lambda unit: unit["id"] == self.acting):  # it may be passing over an ally
            self._unit(unit)
        for site in view["sites"]:
            self._work(site)
        for marker in view["map"]["markers"]:
            when = f"in {marker['countdown']}" if marker["countdown"] else "now"
            self._badge(self._near(marker["hex"], 0, -0.85), when, SEQUENCE)
        for piece in self.pieces:
            self._target(piece["action"], piece["hex"], 1.25, 1.2)
            describe = unit_note if "card" in piece else site_note
            self.canvas.note(describe(view, piece), *self._box(piece["hex"], 1.25, 1.2))
        self._steps()

    def _box(self, where: Sequence[float], width: float, height: float) -> list[int]:
        x, y = self._near(where, -width / 2, -height / 2)
        return [round(x), round(y), round(width * self.size), round(height * self.size)]

    def _target(self, action: str, where: Sequence[float], width: float, height: float) -> None:
        self.canvas.target(action, *self._box(where, width, height))

    def _fills(self) -> dict[Hex, str]:
        fills, chart = dict.fromkeys(self.grid.outlines, CARD), self.view["map"]
        for side, fleet in enumerate(self.view["fleets"]):
            for q, r in hexagon(DEPLOYMENT_REACH) if fleet["contends"] else ():
                if (where := (fleet["home"][0] + q, fleet["home"][1] + r)) in fills:
                    fills[where] = mixed(SIDE_COLOURS[side], fills[where], 0.11)
        fills |= {(q, r): mixed(HAZARD, CARD, 0.3) for q, r in chart["hazards"]}
        for where in fills:
            if chart["markers"] and is_marked(self.view, where):
                fills[where] = mixed(SEQUENCE, fills[where], 0.25)
        return fills

    def _ground(self) -> None:
        for where, fill in self._fills().items():
            corners = self.grid.outlines[where]
            self.canvas.polygon(corners, fill)
            outline(self.canvas, corners, RULE, 1)
        for where in self.view["map"]["hazards"]:
            for shift in (-0.35, 0, 0.35):
                ends = [self._near(where, shift - 0.3, shift + 0.3), self._near(where, shift + 0.3, shift - 0.3)]
                self.canvas.line(ends, HAZARD, 2.5)
        for ends in self.grid.borders:
            self.canvas.line(ends, mixed(FADED, CARD, 0.75), 1.5)

    def _highlights(self) -> None:
        """Highlight the unit in question, and its target or attacker."""
        acting, other = (piece and piece_in(self.view, piece)["hex"] for piece in (self.acting, self.other))
        if acting and other:
            self.canvas.line([self._near(acting), self._near(other)], INK, 1.5)
        for where, fill in ((other, "#ffd0b8"), (acting, HIGHLIGHT)):
            if where:
                self.canvas.polygon(self._corners(where, 1), fill)
                outline(self.canvas, self._corners(where, 1), SEQUENCE if is_marked(self.view, where) else INK, 2)

    def _steps(self) -> None:
        """A dot on each hex that a step, a throw or an aim could go to, or on its near edge if a piece is there."""
        question = self.view["question"] or {}
        asks = question.get("asks")
        if asks not in ("aim", "mark") and not (asks == "move" and question["moves_left"]):
            return
        unit = piece_in(self.view, question["other" if asks == "aim" else "unit"])
        q, r = question["hex"] or unit["hex"]
        if asks == "mark":
            outline(self.canvas, self._corners((q, r), 1), SEQUENCE, 3)
        taken = {tuple(piece["hex"]) for piece in self.pieces}
        for direction, (east, south) in zip(DIRECTION_NAMES, AXIAL_STEPS, strict=True):
            where, box = (q + east, r + south), (ROOT_3, 1.5)
            if where not in self.grid.outlines and asks != "aim":
                continue
            near, far = hexes_apart((q, r), unit["hex"]), hexes_apart(where, unit["hex"])
            if asks == "mark" and not near < far <= SEQUENCE_REACH[Hull.number(unit["hull"])]:
                continue
            if where in taken:
                where, box = (q + east / 2, r + south / 2), (0.5, 0.5)
            self.canvas.disc(self._near(where), 3, FADED, CARD, 0.5)
            self._target(f"step-{direction}", where, *box)

    def _badge(self, at: Point, words: str, colour: str, ink: str = CARD, share: float = 1) -> None:
        height = share * max(0.46 * self.size, 14)
        width = max(width_of(words, 0.72 * height) + 0.4 * height, height)
        self.canvas.box(at[0] - width / 2, at[1] - height / 2, width, height, colour, CARD, height / 2, 0.5)
        self.canvas.text(at, words, 0.72 * height, ink, "mm")

    def _wreck(self, wreck: View) -> None:
        draw_wreck(self.canvas, self._near(wreck["hex"], 0, -0.2), 0.36 * self.size)
        self.canvas.text(self._near(wreck["hex"], 0, 0.42), str(wreck["salvage"]), max(0.3 * self.size, 9), FADED, "mm")

    def _site(self, site: View) -> None:
        where, size, at = site["hex"], self.size, self._near(site["hex"])
        if site["settled_by"] is not None:
            colour = SIDE_COLOURS[site["settled_by"]]
            self.canvas.polygon(self._corners(where, 1), mixed(colour, CARD, 0.35))
            outline(self.canvas, self._corners(where, 1), colour, 2)
        ink = draw_site(self.canvas, at, 0.76 * size, site["kind"], site["extent"], site["aspect"])
        if site["value"]:
            self.canvas.text(self._near(where, 0, -0.18), site["id"], 0.36 * size, ink, "mm")
            self.canvas.text(self._near(where, 0, 0.2), f"{site['value']}%", 0.36 * size, ink, "mm")
        else:
            self.canvas.text(at, site["id"], 0.4 * size, ink, "mm")

    def _work(self, site: View) -> None:
        """Draw the rounds for which each side has held the site, and those spent building there."""
        where = site["hex"]
        held = [(side, rounds) for side, rounds in enumerate(site["progress"]) if rounds and site["settled_by"] is None]
        for place, (side, rounds) in enumerate(held):
            self._badge(self._near(where, 0.58 * (place - (len(held) - 1) / 2), 0.72), str(rounds), SIDE_COLOURS[side])
        if building := site["building"]:
            colour = SIDE_COLOURS[piece_in(self.view, building["builder"])["owner"]]
            self._badge(self._near(where, 0, -0.72), "{work}/{needed}".format(**building), colour)

    def _ties(self, unit: View) -> None:
        """Draw a line to what the unit is attached to, or along its drift."""
        where, colour = unit["hex"], SIDE_COLOURS[unit["owner"]]
        if unit["attached_to"]:
            ends = [self._near(where), self._near(piece_in(self.view, unit["attached_to"])["hex"])]
            self.canvas.line(ends, colour, 0.16 * self.size)
            link = (ends[0][0] + ends[1][0]) / 2, (ends[0][1] + ends[1][1]) / 2
            self.canvas.disc(link, 0.18 * self.size, CARD, colour, 2)
        if unit["drift"]:
            at, turns = self._near(where), 0.25 + DIRECTION_NAMES.index(unit["drift"]["heading"]) / 6
            barbs = [around(at, 0.8 * self.size, turns + side) for side in (-0.04, 0.04)]
            self.canvas.polygon([around(at, 1.2 * self.size, turns), *barbs], colour)

    def _unit(self, unit: View) -> None:
        where, size, colour, shape = unit["hex"], self.size, SIDE_COLOURS[unit["owner"]], shape_of(unit)
        idle = "shut-down" in unit["conditions"] or "delayed" in unit["conditions"]
        draw_hull(self.canvas, self._near(where), 0.68 * size, shape, mixed(colour, CARD, 0.62) if idle else colour)
        self.canvas.text(self._near(where, 0, 0.17 if shape == "skein" else 0.05), unit["id"], 0.44 * size, CARD, "mm")
        draw_vitae(self.canvas, unit, *self._near(where, -0.6, 0.47), 1.2 * size, 0.14 * size)
        if shape != "structure":
            self._badge(self._near(where, 0, 0.84), str(unit["turn"]), CARD, INK, 0.8)
        if unit["sequence"]:
            self._badge(self._near(where, 0.58, -0.5), f"{unit['sequence']['stage']}/{STAGES}", SEQUENCE)
        elif unit["timer"]:
            self._badge(self._near(where, 0.52, -0.45), str(unit["timer"]["rounds"]), INK)
