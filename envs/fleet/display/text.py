"""A battle's view as text: a map, and a table for each fleet."""

import textwrap
from collections.abc import Iterator, Sequence

from ...core import YOU, Variant, View
from ...render import seat_name
from ..components.schema import Components
from ..vocabulary import STRANGERS
from . import notes, phrases, sequences
from .factions import faction_card
from .naming import SIDE_LETTERS, Hex, hexes_of, is_marked, label, piece_in, title
from .questions import headline

COLUMNS, CELL = 100, 4
KEY = "[ ] to act   S site   # wreck   ~ hazard   * Sequence   + home"


def text(view: View, variant: Variant, captions: Sequence[str] = ()) -> str:
    """Return the battle as text, with `captions` above the map."""
    lines = [phrases.progress(view), *captions, "", *_map(view), KEY, "", *_features(view, variant.components)]
    for side in phrases.sides_shown(view):
        lines += ["", *_fleet(view, variant, side)]
    lines += ["", _to_move(view, variant)]
    if view["question"] and view["question"]["unit"]:
        lines += _card(view, variant.components, piece_in(view, view["question"]["unit"]))
    return "\n".join(part for line in lines for part in _folded(line))


def _to_move(view: View, variant: Variant) -> str:
    """Whoever is asked reads the question above the legal moves, so only an onlooker's text has it."""
    if not (asked := view["question"]) or seat_name(view, view["to_act"]) != YOU:
        return headline(view, variant)
    return f"To move: {YOU}" + (f", with {label(view, asked['unit'])}." if asked["unit"] else ".")


def _folded(line: str) -> list[str]:
    return [line.rstrip()] if len(line) <= COLUMNS else textwrap.wrap(line, COLUMNS, subsequent_indent=" " * 6)


def _cells(view: View) -> dict[Hex, str]:
    """Return the symbol for each hex. A later layer covers an earlier one."""
    chart, acting = view["map"], view["question"] and view["question"]["unit"]
    cells = {where: "**" if is_marked(view, where) else "." for where in hexes_of(view)}
    homes = [fleet["home"] for fleet in view["fleets"] if fleet["contends"]]
    cells |= {(q, r): "+" for q, r in homes if cells.get((q, r)) == "."}
    cells |= {(q, r): "~*" if is_marked(view, (q, r)) else "~~" for q, r in chart["hazards"]}
    cells |= {tuple(wreck["hex"]): "##" for wreck in chart["wrecks"]}
    pieces = [*view["sites"], *(unit for unit in view["units"] if unit["status"] == "fielded")]
    cells |= {tuple(piece["hex"]): piece["id"] + ("*" if is_marked(view, piece["hex"]) else "") for piece in pieces}
    return cells | {tuple(piece["hex"]): f"[{acting}]" for piece in pieces if piece["id"] == acting}


def _map(view: View) -> list[str]:
    cells, rows = _cells(view), {}
    west = min(2 * q + r for q, r in cells)
    for q, r in sorted(cells):
        cell = cells[q, r] if len(cells[q, r]) == CELL else f" {cells[q, r]}"
        rows[r] = rows.get(r, "").ljust((2 * q + r - west) * CELL // 2) + cell
    return [f"{r:>2}  {rows.get(r, '')}" for r in range(min(rows), max(rows) + 1)]


def _place(where: Sequence[int] | None) -> str:
    return "" if where is None else f"{where[0]},{where[1]}"


def _features(view: View, components: Components) -> Iterator[str]:
    for site in view["sites"]:
        facts = ", ".join(phrases.site_facts(view, site))
        yield f"  {site['id']} {site['action']:<15}{title(site['kind']):<19}{_place(site['hex']):<6}{facts}"
    for wreck in view["map"]["wrecks"]:
        yield f"  ## at {_place(wreck['hex'])} is the {phrases.wreck_name(wreck)}, worth {wreck['salvage']} Omnium"
    for marker in view["map"]["markers"]:
        strike = sequences.strike(components, marker, _place(marker["hex"]))
        yield f"  ** {marker['caster']}'s {title(marker['sequence'])} {strike}"


def _fleet(view: View, variant: Variant, side: int) -> Iterator[str]:
    heading, fleet = f"{SIDE_LETTERS[side]} {phrases.fleet_name(view, side)}", None
    if side != STRANGERS:
        fleet = view["fleets"][side]
        heading += ", ".join([": {percentage}%, {omnium} Omnium".format(**fleet), *phrases.fleet_facts(fleet)])
    yield heading
    if fleet and fleet["command"]:  # a boarding party has no faction's rules
        yield f"  {faction_card(fleet['faction'], variant.options).gist}"
    for unit in view["units"]:
        if unit["owner"] == side:
            vitae, turn = f"{unit['vitae']}/{unit['full_vitae']}", f"turn {unit['turn']}"
            standing = f"{_place(unit['hex']):<6}{vitae:>9} {turn:<8}" if unit["status"] == "fielded" else ""
            facts = ", ".join(phrases.unit_facts(view, unit))
            yield f"  {unit['id']} {unit['action']:<15}{title(unit['card']):<18} {standing}{facts}"
    if fleet and fleet["mercenaries"]:
        yield f"  Mercenaries: {phrases.mercenaries(fleet['mercenaries'])}"


def _card(view: View, components: Components, unit: View) -> Iterator[str]:
    yield f"  {phrases.pools(unit['shields'], unit['armor'], unit['hp'])}; {notes.stats_line(unit)}"
    yield from (f"  {phrases.weapon_line(weapon)}" for weapon in unit["weapons"])
    yield from (f"  {sentence}" for sentence in notes.situation(view, components, unit))
