"""The living map: the Arena's, with where the strangers are bound and what is still to be explored."""

import math
from typing import cast

from ....core import View
from ....render import BRASS, CARD, TEAL, Point, between
from ...display.drawing.hex_map import Chart
from ...display.drawing.symbols import HARM, STARLIGHT, VOID, mixed
from ...display.naming import Hex, piece_in
from ...hexes import QUADRANT_NAMES, hex_at, quadrant
from ..components.schema import CampaignComponents
from .phrases import stranger_in, stranger_note

CONDUCT_COLOURS = {"neutral": STARLIGHT, "raider": HARM, "roamer": HARM, "free": HARM, "escort": mixed(TEAL, CARD, 0.6)}
EXPLORABLE = ("rhexis", "foundry", "body")
DASH = 7


class LivingChart(Chart):
    def _fills(self) -> dict[Hex, str]:
        """A quadrant is shaded while something roams it."""
        roamed = {stranger["quadrant"] for stranger in self.view["campaign"]["strangers"]} - {None}
        return {
            where: mixed(HARM, colour, 0.12)
            if roamed and QUADRANT_NAMES[quadrant(hex_at(*where))] in roamed
            else colour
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
        for dash in range(0, count, 2):
            self.canvas.line([between(start, end, at / count) for at in (dash, dash + 1)], colour, 2)

    def _wreck(self, wreck: View) -> None:
        """A derelict is a hollow hull."""
        derelict = stranger_in(self.view, wreck["of"])
        unit = derelict and derelict["reactivation"] and piece_in(self.view, wreck["of"])
        if not unit or unit["hex"] != wreck["hex"]:  # an earlier holder of its berth may have left a wreck
            super()._wreck(wreck)
        else:
            self._hollow_hull(unit, unit["hex"], STARLIGHT)

    def _work(self, site: View) -> None:
        super()._work(site)
        if site["kind"] in EXPLORABLE and not site["explored"]:
            self._badge(self._near(site["hex"], -0.68, -0.55), "?", BRASS)

    def _unit(self, unit: View) -> None:
        super()._unit(unit)
        stranger = stranger_in(self.view, unit["id"])
        if stranger and (countdown := stranger["countdown"]):
            words = str(countdown["rounds"]) if countdown["running"] else "!"
            self._badge(self._near(unit["hex"], 0.62, -0.42), words, CARD, VOID)

    def _notes(self) -> None:
        """A stranger's note says how it behaves, and a hazard has one too."""
        for stranger in self.view["campaign"]["strangers"]:
            self.unit_notes[stranger["id"]] = f"{stranger_note(self.view, stranger)} {self.unit_notes[stranger['id']]}"
        super()._notes()
        rules = cast(CampaignComponents, self.components).campaign
        hazard = f"A hazard. A ship that ends a round here takes {rules.hazard_damage} damage"
        hazard += f", unless it passes a YAR check of {rules.hazard_dc}."
        for where in self.view["map"]["hazards"]:
            self.canvas.note(hazard, *self.grid.box(where))
