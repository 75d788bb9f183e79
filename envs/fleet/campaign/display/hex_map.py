"""The living map: the Arena's, with where the strangers are bound and what is still to be explored."""

import math

from ....core import View
from ....render import BRASS, CARD, FADED, INK, RED, TEAL, Point
from ...display.drawing.hex_map import Chart
from ...display.drawing.symbols import HULLS, mixed, outline, shape_of
from ...display.naming import Hex, piece_in
from ...hexes import QUADRANT_NAMES
from .phrases import stranger_in

CONDUCT_COLOURS = {"neutral": FADED, "raider": RED, "roamer": RED, "free": RED, "escort": TEAL}
EXPLORABLE = ("rhexis", "foundry", "body")
DASH = 7


class LivingChart(Chart):
    def _fills(self) -> dict[Hex, str]:
        """A quadrant is shaded while something roams it."""
        roamed = {stranger["quadrant"] for stranger in self.view["campaign"]["strangers"]}
        return {
            where: mixed(INK, colour, 0.1) if QUADRANT_NAMES[self.grid.quadrants[where]] in roamed else colour
            for where, colour in super()._fills().items()
        }

    def _highlights(self) -> None:
        super()._highlights()
        for stranger in self.view["campaign"]["strangers"]:
            if goal := stranger["goal"]:
                colour, start = CONDUCT_COLOURS[stranger["conduct"]], piece_in(self.view, stranger["id"])["hex"]
                self._dashes(self._near(start), self._near(goal["hex"]), colour)
                self.canvas.disc(self._near(goal["hex"]), (0.88 if goal["site"] else 0.4) * self.size, None, colour, 2)

    def _dashes(self, start: Point, end: Point, colour: str) -> None:
        count = max(round(math.dist(start, end) / DASH), 1)
        east, south = (end[0] - start[0]) / count, (end[1] - start[1]) / count
        for dash in range(0, count, 2):
            self.canvas.line([(start[0] + east * at, start[1] + south * at) for at in (dash, dash + 1)], colour, 2)

    def _wreck(self, wreck: View) -> None:
        """A derelict is a hollow hull."""
        derelict = stranger_in(self.view, wreck["of"])
        unit = derelict and derelict["reactivation"] and piece_in(self.view, wreck["of"])
        if not unit or unit["hex"] != wreck["hex"]:  # an earlier holder of its berth may have left a wreck
            return super()._wreck(wreck)
        (x, y), size = self._near(unit["hex"]), 0.72 * self.size
        outline(self.canvas, [(x + east * size, y + south * size) for east, south in HULLS[shape_of(unit)]], INK, 1.5)
        return self.canvas.text(self._near(unit["hex"], 0, 0.15), unit["id"], 0.4 * self.size, INK, "mm")

    def _work(self, site: View) -> None:
        super()._work(site)
        if site["kind"] in EXPLORABLE and not site["explored"]:
            self._badge(self._near(site["hex"], -0.6, -0.45), "?", BRASS)

    def _unit(self, unit: View) -> None:
        super()._unit(unit)
        stranger = stranger_in(self.view, unit["id"])
        if stranger and (countdown := stranger["countdown"]):
            colour = CONDUCT_COLOURS[stranger["conduct"]]
            words = str(countdown["rounds"]) if countdown["running"] else "!"
            self._badge(self._near(unit["hex"], 0.55, -0.45), words, colour, CARD)
