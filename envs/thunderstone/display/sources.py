"""Whose ability or effect a number of the kit stands for."""

import functools
from typing import NamedTuple

from ...core import Variant
from ..components.abilities import Power
from ..components.index import dungeon_of
from ..components.kit import RATION_BOOST
from .card_text import title


class Source(NamedTuple):
    name: str
    power: Power


@functools.lru_cache(maxsize=16)
def ability_sources(variant: Variant) -> dict[int, Source]:
    kit, index, dungeon = variant.kit, variant.components.index, dungeon_of(variant)
    owners = [(title(index.names[kind]), kit.cards[kind].text, face.abilities) for kind, face in index.faces.items()]
    owners += [(title(one.name), kit.monsters[n].text, one.abilities) for n, one in dungeon.monsters.items()]
    owners += [(title(one.name), kit.rooms[n].text, one.abilities) for n, one in enumerate(dungeon.rooms, 1)]
    owners += [(title(one.name), kit.guilds[n], one.abilities) for n, one in index.guilds.items()]
    owners += [(title(one.name), kit.quests[n].goal, (one.goal,)) for n, one in index.quests.items()]
    owners += [(title(one.name), kit.quests[n].powers, one.powers) for n, one in index.quests.items()]
    owners += [(f"Rank {n}", kit.ranks[n].text, one.abilities) for n, one in enumerate(variant.components.ranks, 1)]
    return {
        number: Source(name, power)
        for name, text, powers in owners
        for number, power in zip(range(text.first, text.first + text.count), powers, strict=False)
    }


@functools.lru_cache(maxsize=16)
def step_sources(variant: Variant) -> dict[int, str]:
    """The name of each step's owner. The steps of the rules' own questions have none."""
    names = {RATION_BOOST: "Iron Rations"}
    for number, source in ability_sources(variant).items():
        first = int(variant.kit.abilities[number].first_step)
        names |= dict.fromkeys(range(first, first + len(source.power.effects)), source.name)
    return names


@functools.lru_cache(maxsize=16)
def monster_minded(variant: Variant) -> frozenset[str]:
    """The cards and boards with a trait that depends on which Monster is fought."""
    return frozenset(
        name
        for name, power in ability_sources(variant).values()
        if "always" in power.when and any(tally.count.startswith("monster") for tally in power.tallies)
    )
