"""The Thunderstone Champions."""

from functools import partial
from typing import Any

from ....envs.core import Variant
from ....envs.thunderstone.actions import CARD_NAMES, GUILDS
from ...loading import shipped
from ..script import Script
from .appraisal import Style
from .champion import play_champion


def by_card(amounts: dict[str, float]) -> list[float]:
    return [amounts.get(name, 0.0) for name in CARD_NAMES]


def _by_guild(*amounts: float) -> list[float]:
    return [*amounts, *[0.0] * (GUILDS - len(amounts))]


# Each joins the Guild whose quarry is commonest, and in a tie the Tomb Raiders.
GUILD_LIKING = _by_guild(0.0, -2.0, 0.0, 0.25)

# Both were tuned by the cross-entropy method on training deals: mostly the default adventure, partly random ones.
DIVER = {
    "attack": 1.71,
    "light": 0.43,
    "gold": 0.18,
    "skill": -0.1,
    "card_drawn": 1.95,
    "xp_a_use": 0.2,
    "thunderstone": 0.49,
    "dilution": 2.94,
    "arming": 1.48,
    "last_share": 0.02,
    "wound": 1.98,
    "gear": 0.45,
    "treasure": 0.99,
    "kill": 1.77,
    "haste": -0.0,
    "village_early": -0.43,
    "village_late": -2.24,
    "gold_spent": 0.58,
    "hope": 1.15,
    "caution": 0.02,
    "ranks": (9.09, 4.45, 8.44, 3.52, 8.05, 5.41, 3.6, 1.62, 0.09),
    "guilds": GUILD_LIKING,
    "loyalty": 0.0,
    "favour": by_card(
        {
            "dagger": 1.24,
            "lantern": -0.42,
            "thunderstone-shard": 2.21,
            "adventurer": -0.5,
            "crystal-light": 0.88,
            "plate-armor": 0.61,
            "tome-of-knowledge": 3.27,
            "construct-protector": -0.41,
            "thunderstone-ritual": 1.74,
            "thunderstone-hammer": 0.32,
            "thunderstone-rod": 0.98,
            "battle-axe": -1.49,
            "thunderstone-protector": -0.73,
            "hamrulir-oakenborn-1": -1.43,
            "hamrulir-oakenborn-2": 0.96,
            "liss-1": -0.17,
            "liss-2": -0.81,
            "tilka-the-sculptor-1": 0.53,
            "tilka-the-sculptor-2": 0.32,
            "silverhelm-1": -1.27,
            "silverhelm-2": 0.95,
        }
    ),
}
# Its loyalty to one Hero and its liking for the Village were held fixed.
BUILDER = {
    "attack": 0.95,
    "light": 0.34,
    "gold": 0.31,
    "skill": 0.2,
    "card_drawn": 2.94,
    "xp_a_use": 0.79,
    "thunderstone": 1.11,
    "dilution": 3.38,
    "arming": 0.7,
    "last_share": 0.2,
    "wound": 0.3,
    "gear": 0.92,
    "treasure": 1.69,
    "kill": 1.5,
    "haste": -0.19,
    "village_early": 5.0,
    "village_late": 0.0,
    "gold_spent": 0.26,
    "hope": 0.8,
    "caution": 1.65,
    "ranks": (16.64, 10.29, 14.27, 8.72, 7.1, 5.6, 2.9, 2.08, 0.13),
    "guilds": GUILD_LIKING,
    "loyalty": 4.0,
}


def _champion(style: dict[str, Any], old_liking: tuple[float, ...], variant: Variant) -> Script:
    if variant.game.revision < 1:  # the Guilds had other powers
        style = style | {"guilds": _by_guild(*old_liking)}
    return Script(play_champion, Style, **style)


_diver = partial(_champion, DIVER, (-0.03, 0.54, 1.57, 2.86))
AGENTS = {"scripted": _diver, "diver": _diver, "builder": partial(_champion, BUILDER, (0.05, 0.39, 0.53, 1.36))}
PRETRAINED = [shipped("thunderstone-v1"), shipped("thunderstone-gen2")]
