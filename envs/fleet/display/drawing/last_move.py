"""What has happened on the map since the viewer's last look, gathered from the rules' events."""

from collections import Counter

from ....core import View
from ....render import last_events
from ..naming import Hex, piece_id, place_of


def _hex(where: int) -> Hex:
    q, r = place_of(where)
    return q, r


class LastMove:
    """Events from before the latest change of scene, such as a new battle, are of another map and are left out."""

    def __init__(self, view: View) -> None:
        self.trails: dict[str, list[Hex]] = {}  # the hexes that each unit has been on
        self.attacks: dict[tuple[str, str], None] = {}  # who attacked whom, in order
        self.damage: Counter[str] = Counter()  # by target, 0 if it came to no harm
        self.blasts: list[tuple[Hex, int]] = []  # the centre and area of each Sequence that went off
        self.places: dict[str, Hex] = {}  # where each of those units last was, even if it has since fallen
        for event in last_events(view, since="scene"):
            self._add(event["kind"], event["values"])

    def _add(self, kind: str, values: tuple[int, ...]) -> None:
        if kind == "moved" and values[1] != values[2]:
            unit = piece_id(values[0])
            self.places[unit] = _hex(values[2])
            self.trails.setdefault(unit, [_hex(values[1])]).append(self.places[unit])
        elif kind == "attack":
            attacker, target = map(piece_id, values[:2])
            self.places |= {attacker: _hex(values[2]), target: _hex(values[3])}
            self.attacks[attacker, target] = None
            self.damage[target] += 0
        elif kind == "wound":
            self.places[piece_id(values[0])] = _hex(values[1])
            self.damage[piece_id(values[0])] += values[2]
        elif kind == "blast":
            self.blasts.append((_hex(values[2]), values[3]))
