"""The list of Thunderstone's cards, made from its components file."""

from collections.abc import Iterable, Sequence

from clockwork_rl.envs import find_variant
from clockwork_rl.envs.thunderstone.display.card_text import (
    defences_text,
    face_text,
    power_text,
    powers_text,
    rank_text,
    title,
    values_text,
)

OPENING = """# Thunderstone's cards

This page lists the default cards, Monsters, rooms and boards of [Thunderstone Quest](thunderstone.md).
Their names and counts, the adventures and the Savant's powers come from AEG's Questbook.

**Most of the numbers are house values.** The Source column says where an entry's numbers come from:

- `fan`: a card database made by fans.
- `house`: this project made them up. The entry keeps whatever keywords and effects are known.

To change a value, write your own [components file](thunderstone-components.md).
`make generate` writes this page from the default one, [`components.toml`](../../envs/thunderstone/components.toml).
"""


def table(heading: str, columns: str, rows: Iterable[Sequence[object]]) -> str:
    cells = [columns.split(", "), ["---"] * len(columns.split(", ")), *rows]
    lines = ("| " + " | ".join("" if cell is None else str(cell) for cell in row) + " |" for row in cells)
    return f"\n## {heading}\n\n" + "\n".join(lines) + "\n"


def page() -> str:
    components = find_variant("thunderstone").components
    index = components.index
    cards = [
        (
            title(index.names[kind]),
            " ".join(index.keywords[kind].split()),
            face.copies or None,
            face.cost,
            values_text(face),
            face_text(face),
            index.sources[kind],
        )
        for kind, face in sorted(index.faces.items())
    ]
    homes = [(lone, "", 1, lone.source) for lone in (components.rat, components.guardian)]
    homes += [
        (monster, f"{title(group.name)}, level {group.level}", monster.copies, group.source)
        for group in components.groups
        for monster in group.monsters
    ]
    monsters = [
        (title(one.name), home, copies, defences_text(one), powers_text(one.abilities), source)
        for one, home, copies, source in homes
    ]
    rooms = [
        (
            title(one.name),
            one.light,
            defences_text(one, "+"),
            "Face down. " * one.face_down + powers_text(one.abilities),
            one.source,
        )
        for one in components.rooms
    ]
    quests = [
        (title(one.name), power_text(one.goal), one.vp, powers_text(one.powers), one.source)
        for one in components.quests
    ]
    guilds = [(title(one.name), powers_text(one.abilities), one.source) for one in components.guilds]
    ranks = [(number, one.price, rank_text(one), one.source) for number, one in enumerate(components.ranks, 1)]
    adventures = [
        (title(one.name), *(", ".join(map(title, names)) for names in (one.heroes, one.market, one.groups)))
        for one in components.adventures
    ]
    return OPENING + "".join(
        [
            table("Adventures", "Adventure, Heroes, Marketplace, Monsters", adventures),
            table("Cards", "Card, Keywords, In the supply, Cost, Values, Text, Source", cards),
            table("Monsters", "Monster, Group, Copies, Values, Text, Source", monsters),
            table("Rooms, from 1A to 3B", "Room, Light, Adds to its Monster, Text, Source", rooms),
            table("Side Quests", "Side Quest, To reveal it, VP, From then on, Source", quests),
            table("Guild Sponsorships", "Guild, Text, Source", guilds),
            table("The Thunderstone Savant", "Rank, XP, Power, Source", ranks),
        ]
    )
