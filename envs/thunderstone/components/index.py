"""Numbering what a components file names."""

from collections.abc import Sequence
from typing import NamedTuple

from ...core import InputError, Variant, check_distinct
from ..actions import CARD_NAMES, GUILD_NAMES, HERO_NAMES, LEVELS, PLAIN_NAMES, QUEST_NAMES
from .abilities import SPARE_TAGS, TAGS
from .entries import Contents, Face, Foe, RoomEntry
from .kit import GUARDIAN, KEY, MONSTERS


def numbered(kind: str, names: Sequence[str], slots: Sequence[str]) -> dict[str, str]:
    """Return the slot of each name. One that has an action of its own keeps it. Others take spare ones in order."""
    check_distinct(kind, list(names))
    spare = [slot for slot in slots if slot.startswith("new-") and slot not in names]
    if len(new := [name for name in names if name not in slots]) > len(spare):
        raise InputError(f"The {kind} {new[len(spare)]!r} does not fit: there is room for {len(spare)} new name(s).")
    return {name: name if name in slots else spare[new.index(name)] for name in names}


class Dungeon(NamedTuple):
    """The rooms from 1A to 3B, and the Monsters by number, of one adventure."""

    rooms: Sequence[RoomEntry]
    monsters: dict[int, Foe]


class Index:
    """The number of each named thing, and back."""

    def __init__(self, components: Contents) -> None:
        slots = numbered("card", [card.name for card in components.cards], PLAIN_NAMES)
        self.kinds = {name: CARD_NAMES.index(slot) for name, slot in slots.items()}
        self.faces: dict[int, Face] = {self.kinds[card.name]: card for card in components.cards}
        self.sources = {self.kinds[card.name]: card.source for card in components.cards}
        self.keywords = {self.kinds[card.name]: card.keywords for card in components.cards}
        self.names, self.levels = {kind: name for name, kind in self.kinds.items()}, dict[int, int]()
        slots = numbered("Hero", [hero.name for hero in components.heroes], HERO_NAMES)
        self.heroes = {name: CARD_NAMES.index(f"{slot}-1") for name, slot in slots.items()}
        for hero in components.heroes:
            for level, face in enumerate(hero.levels, 1):
                kind, name = self.heroes[hero.name] + level - 1, f"{hero.name}-{level}"
                self.faces[kind], self.names[kind], self.sources[kind] = face, name, hero.source
                self.kinds[name], self.levels[kind] = kind, level
                self.keywords[kind] = f"hero {hero.keywords} {face.keywords}" + " legendary" * (level == LEVELS)
        slots = numbered("Side Quest", [quest.name for quest in components.quests], QUEST_NAMES)
        self.quests = {QUEST_NAMES.index(slots[quest.name]): quest for quest in components.quests}
        slots = numbered("Guild", [guild.name for guild in components.guilds], GUILD_NAMES)
        self.guilds = {GUILD_NAMES.index(slots[guild.name]): guild for guild in components.guilds}
        self.tags, self.monsters = _tags(components), _monsters(components)
        self.dungeons = {
            one.name: Dungeon(
                one.rooms or components.rooms, self.monsters | {GUARDIAN: one.guardian or components.guardian}
            )
            for one in components.adventures
        }
        self._usual = Dungeon(components.rooms, self.monsters)

    def dungeon(self, adventure: str) -> Dungeon:
        return self.dungeons.get(adventure, self._usual)


def dungeon_of(variant: Variant) -> Dungeon:
    return variant.components.index.dungeon(variant.options.adventure)


def _tags(components: Contents) -> dict[str, int]:
    words = (word for _, owner in components.owners() for word in getattr(owner, "keywords", "").split())
    new = [word for word in dict.fromkeys(words) if word not in TAGS]
    if len(new) > len(SPARE_TAGS):
        raise InputError(
            f"The keyword {new[len(SPARE_TAGS)]!r} does not fit: there is room for {len(SPARE_TAGS)} new ones."
        )
    return TAGS | dict(zip(new, SPARE_TAGS, strict=False))


def _monsters(components: Contents) -> dict[int, Foe]:
    numbers = [number for number in range(MONSTERS) if number != KEY]
    if len(monsters := components.monsters) > len(numbers):
        raise InputError(f"The Monster {monsters[len(numbers)].name!r} does not fit: there is room for {len(numbers)}.")
    return dict(zip(numbers, monsters, strict=False))
