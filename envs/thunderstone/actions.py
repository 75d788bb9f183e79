"""The actions, and the numbers of cards and boards. Each name keeps its number for good."""

from enum import IntEnum

import numpy as np

from ..core import action_enum, rule
from ..support import canonical

LEVELS = 4
RANKS = 9
ABILITIES_A_CARD = 4

PLAIN_NAMES = (
    *("dagger", "lantern", "thunderstone-shard", "adventurer", "festering-wound"),
    *("crystal-light", "plate-armor", "thunderstone-elixir", "thunderstone-ore", "tome-of-knowledge", "holy-symbol"),
    *("animate-dead", "construct-protector", "mend", "thunderstone-ritual", "transmutation", "future-vision"),
    *("keltarian-bow", "thunderstone-hammer", "thunderstone-rod", "shortbow", "maul", "battle-axe"),
    *("thunderstone-jar", "treasure-cache", "gilded-compass", "runed-blade", "storm-scroll"),
    *("thunderstone-annihilator", "thunderstone-carriage", "thunderstone-power-armor", "thunderstone-protector"),
    *(f"new-card-{number}" for number in range(1, 49)),
)
HERO_NAMES = (
    *("baraqiel", "caslech", "hamrulir-oakenborn", "liss", "shenaris", "tilka-the-sculptor"),
    *("gorlandor", "silverhelm", "regalen"),
    *(f"new-hero-{number}" for number in range(1, 9)),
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
    *(f"new-quest-{number}" for number in range(1, 13)),
)
GUILD_NAMES = (
    "commandos",
    "minimalists",
    "paladins",
    "tomb-raiders",
    *(f"new-guild-{number}" for number in range(1, 7)),
)
ROOM_NAMES = ("wilderness", "1a", "1b", "2a", "2b", "3a", "3b")


def _block(
    plain: tuple[str, ...], heroes: tuple[str, ...], quests: tuple[str, ...], guilds: tuple[str, ...]
) -> list[str]:
    """Return the actions that pick or wield those cards, keep those Side Quests and join those Guilds."""
    levels = (f"{hero}-{level}" for hero in heroes for level in range(1, LEVELS + 1))
    prefixed = {"": (*plain, *levels), "wield-": plain, "keep-": quests, "join-": guilds}
    return [prefix + name for prefix, names in prefixed.items() for name in names]


# One block comes before all other actions. The other, after them, is room for a whole further Quest.
FIRST_BLOCK = _block(PLAIN_NAMES[:40], HERO_NAMES[:10], QUEST_NAMES[:12], GUILD_NAMES[:6])
LAST_BLOCK = _block(PLAIN_NAMES[40:], HERO_NAMES[10:], QUEST_NAMES[12:], GUILD_NAMES[6:])
CARD_NAMES = tuple(name for name in FIRST_BLOCK + LAST_BLOCK if not name.startswith(("wield-", "keep-", "join-")))
KINDS, QUESTS, GUILDS, ROOMS = len(CARD_NAMES), len(QUEST_NAMES), len(GUILD_NAMES), len(ROOM_NAMES)

# The first of move-to-ROOM, and of use-rank-N.
MOVE = len(FIRST_BLOCK)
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
    TAKE_SAVANT = DONE + 29
    ABILITY_1 = DONE + 30
    ABILITY_2 = DONE + 31
    ABILITY_3 = DONE + 32
    ABILITY_4 = DONE + 33


ACTION_NAMES = (
    *FIRST_BLOCK,
    *(f"move-to-{name}" for name in ROOM_NAMES),
    *(f"use-rank-{rank}" for rank in range(1, RANKS + 1)),
    *(canonical(act.name) for act in Act),
    *LAST_BLOCK,
)
ACTIONS = len(ACTION_NAMES)
NUMBERS = {name: number for number, name in enumerate(ACTION_NAMES)}
Action = action_enum(ACTION_NAMES, __name__)

# The action that picks or wields each card, keeps each Side Quest and joins each Guild. A Hero is never wielded.
PICK = np.array([NUMBERS[name] for name in CARD_NAMES])
WIELD = np.array([NUMBERS.get(f"wield-{name}", -1) for name in CARD_NAMES])
KEEP = np.array([NUMBERS[f"keep-{name}"] for name in QUEST_NAMES])
JOIN = np.array([NUMBERS[f"join-{name}"] for name in GUILD_NAMES])

# And back: which of those four an action is among, and the card, Side Quest or Guild that it names.
PICKING, WIELDING, KEEPING, JOINING = range(1, 5)
GROUP, NAMED = np.zeros((2, ACTIONS), np.int64)
for _group, _actions in enumerate((PICK, WIELD, KEEP, JOIN), PICKING):
    GROUP[_actions[_actions >= 0]], NAMED[_actions[_actions >= 0]] = _group, np.flatnonzero(_actions >= 0)


@rule
def names_card(action: int) -> bool:
    return GROUP[action] == PICKING


@rule
def is_wield(action: int) -> bool:
    return GROUP[action] == WIELDING


@rule
def is_keep(action: int) -> bool:
    return GROUP[action] == KEEPING


@rule
def is_join(action: int) -> bool:
    return GROUP[action] == JOINING


@rule
def is_move(action: int) -> bool:
    return MOVE <= action < USE_RANK


@rule
def is_training(action: int) -> bool:
    return action == Act.TRAIN_1 or action == Act.TRAIN_2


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
