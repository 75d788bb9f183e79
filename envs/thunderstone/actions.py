"""The actions. A card's number is also the action that picks it, so each name below keeps its number for good."""

from enum import IntEnum
from typing import TYPE_CHECKING

from ..core import action_enum, rule

LEVELS = 4
RANKS = 9

PLAIN_NAMES = (
    *("dagger", "lantern", "thunderstone-shard", "adventurer", "festering-wound"),
    *("crystal-light", "plate-armor", "thunderstone-elixir", "thunderstone-ore", "tome-of-knowledge", "holy-symbol"),
    *("animate-dead", "construct-protector", "mend", "thunderstone-ritual", "transmutation", "future-vision"),
    *("keltarian-bow", "thunderstone-hammer", "thunderstone-rod", "shortbow", "maul", "battle-axe"),
    *("thunderstone-jar", "treasure-cache", "gilded-compass", "runed-blade", "storm-scroll"),
    *("thunderstone-annihilator", "thunderstone-carriage", "thunderstone-power-armor", "thunderstone-protector"),
    *(f"new-card-{number}" for number in range(1, 9)),
)
HERO_NAMES = (
    *("baraqiel", "caslech", "hamrulir-oakenborn", "liss", "shenaris", "tilka-the-sculptor"),
    *("gorlandor", "silverhelm", "regalen", "new-hero-1"),
)
QUEST_NAMES = (
    *(
        "build-the-annihilator",
        "build-the-carriage",
        "build-the-power-armor",
        "luck-stone",
        "trial-by-fire",
        "what-plan",
    ),
    *(f"new-quest-{number}" for number in range(1, 7)),
)
GUILD_NAMES = ("commandos", "minimalists", "paladins", "tomb-raiders", "new-guild-1", "new-guild-2")
ROOM_NAMES = ("wilderness", "1a", "1b", "2a", "2b", "3a", "3b")
CARD_NAMES = (*PLAIN_NAMES, *(f"{hero}-{level}" for hero in HERO_NAMES for level in range(1, LEVELS + 1)))

FIRST_HERO, KINDS, HEROES = len(PLAIN_NAMES), len(CARD_NAMES), len(HERO_NAMES)
QUESTS, GUILDS, ROOMS = len(QUEST_NAMES), len(GUILD_NAMES), len(ROOM_NAMES)

# The first action of each group: cards, then wield-CARD, keep-QUEST, join-GUILD, move-to-ROOM and use-rank-N.
WIELD = KINDS
KEEP = WIELD + FIRST_HERO
JOIN = KEEP + QUESTS
MOVE = JOIN + GUILDS
USE_RANK = MOVE + ROOMS


class Act(IntEnum):
    """The actions that belong to none of those groups."""

    DONE = USE_RANK + RANKS
    DUNGEON = DONE + 1
    GUARDIAN = DONE + 2
    TEMPLE = DONE + 3
    BAZAAR = DONE + 4
    SHOP = DONE + 5
    GUILDS_QUARTER = DONE + 6
    MARKETPLACE = DONE + 7
    RESTOCK_ITEM = DONE + 8
    RESTOCK_SPELL = DONE + 9
    RESTOCK_WEAPON = DONE + 10
    BUY_RATIONS = DONE + 11
    BUY_LANTERN_TOKEN = DONE + 12
    BUY_POTION = DONE + 13
    BUY_TREASURE = DONE + 14
    RATIONS_FOR_GOLD = DONE + 15
    RATIONS_FOR_SKILL = DONE + 16
    SPEND_LANTERN_TOKEN = DONE + 17
    DRINK_POTION = DONE + 18
    HEAL = DONE + 19
    FIGHT = DONE + 20
    MONSTER_FIRST = DONE + 21
    ROOM_FIRST = DONE + 22
    TRAIN_1 = DONE + 23
    TRAIN_2 = DONE + 24
    USE_QUEST = DONE + 25
    USE_GUILD = DONE + 26
    USE_MONSTER = DONE + 27
    USE_ROOM = DONE + 28


ACTION_NAMES = (
    *CARD_NAMES,
    *(f"wield-{name}" for name in PLAIN_NAMES),
    *(f"keep-{name}" for name in QUEST_NAMES),
    *(f"join-{name}" for name in GUILD_NAMES),
    *(f"move-to-{name}" for name in ROOM_NAMES),
    *(f"use-rank-{rank}" for rank in range(1, RANKS + 1)),
    *(act.name for act in Act),
)
ACTIONS = len(ACTION_NAMES)

if TYPE_CHECKING:
    Action = Act
else:
    Action = action_enum(ACTION_NAMES, __name__)


@rule
def names_card(action: int) -> bool:
    return action < KINDS


@rule
def is_wield(action: int) -> bool:
    return WIELD <= action < KEEP


@rule
def is_keep(action: int) -> bool:
    return KEEP <= action < JOIN


@rule
def is_join(action: int) -> bool:
    return JOIN <= action < MOVE


@rule
def is_move(action: int) -> bool:
    return MOVE <= action < USE_RANK


@rule
def uses_rank(action: int) -> bool:
    return USE_RANK <= action < Act.DONE


@rule
def uses_board(action: int) -> bool:
    """Whether it uses an ability of a Rank, the Side Quest, the Guild, the Monster or the room."""
    return uses_rank(action) or Act.USE_QUEST <= action <= Act.USE_ROOM


@rule
def is_village_place(action: int) -> bool:
    return Act.TEMPLE <= action <= Act.MARKETPLACE


@rule
def buys_gear(action: int) -> bool:
    return Act.BUY_RATIONS <= action <= Act.BUY_POTION


@rule
def spends_gear(action: int) -> bool:
    return Act.RATIONS_FOR_GOLD <= action <= Act.DRINK_POTION
