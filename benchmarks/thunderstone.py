"""Where a Thunderstone agent's XP comes from, and which Guild it joins, in games for two. Prints JSON."""

import argparse
import json
import re
from collections import Counter
from typing import Any

import numpy as np
from census import SEED, duel, rate

from clockwork_rl.envs import find_variant
from clockwork_rl.envs.core import Variant
from clockwork_rl.envs.core.runtime import StateBatch, events_of
from clockwork_rl.envs.thunderstone.display.card_text import title
from clockwork_rl.envs.thunderstone.display.sources import ability_sources
from clockwork_rl.evaluation.matches.arena import Outcomes
from clockwork_rl.evaluation.reports.provenance import hardware

ADVENTURES = ("severed-bloodlines", "new-discoveries", "the-future-is-now", "random", "epic")
OUT_OF_PLAY = ("gained", "discarded")  # the cards that pay at these timings count as one source
REWARD = re.compile(r"player_\d gains (?P<xp>\d+) XP")
ABILITY = re.compile(r"(?P<source>.+?): \+(?P<xp>\d+) XP, which makes")


def xp_by_source(games: Outcomes, deals: np.ndarray, seats: np.ndarray) -> list[Counter[str]]:
    """Replay the first games, one for each of `deals`, and add up the XP that the events give to `seats`."""
    batch, earned = StateBatch(games.batch.variant, len(deals)), [Counter[str]() for _ in deals]
    batch.start(batch.all, deals)
    kinds = {title(guild.name): "The Guild" for guild in batch.variant.components.guilds}
    out_of_play = (one.name for one in ability_sources(batch.variant).values() if one.power.when in OUT_OF_PLAY)
    kinds |= dict.fromkeys(out_of_play, "A card")
    for every_slot, every_action in games.moves:
        slots, actions = every_slot[every_slot < len(deals)], every_action[every_slot < len(deals)]
        before = batch.states[slots]
        batch.move(slots, actions)
        # Events are slow to find. XP that is earned and spent in one move leaves a new Rank or Hero behind.
        was, now = before["players"][np.arange(len(slots)), seats[slots]], batch.states["players"][slots, seats[slots]]
        spent = (was["rank"] != now["rank"]) | (was["owned"]["of"] > now["owned"]["of"]).any(axis=1)
        for row in np.flatnonzero((was["xp"] != now["xp"]) | spent):
            for event in events_of(batch, [actions[row]], before[row].tobytes()):
                if found := REWARD.match(event.text):
                    earned[slots[row]]["Monsters"] += int(found["xp"])
                elif found := ABILITY.match(event.text):
                    earned[slots[row]][kinds.get(found["source"], found["source"])] += int(found["xp"])
    for sources, xp in zip(earned, batch.states["players"]["guardian_xp"][batch.all, seats].tolist(), strict=True):
        sources.update({"Monsters": -xp, "The Guardian": xp})
    return earned


def share(part: np.ndarray, whole: np.ndarray) -> dict[str, Any]:
    """The ratio of two sums over games, with its interval by the delta method."""
    ratio = part.sum() / whole.sum()
    margin = 1.96 * (part - ratio * whole).std(ddof=1) / whole.mean() / np.sqrt(len(whole))
    return {"share": ratio, "ci95": [max(ratio - margin, 0), min(ratio + margin, 1)]}


def census(variant: Variant, agent: str, opponent: str, count: int, replayed: int) -> dict[str, Any]:
    games, seats = duel(variant, agent, opponent, count, keep_moves=True), np.arange(count) % 2
    own, guilds = games.batch.states["players"][games.batch.all, seats], variant.components.index.guilds
    earned = xp_by_source(games, games.batch.deals[:replayed], seats[:replayed])
    totals, sources = np.array([one.total() for one in earned]), sum(earned, Counter()).most_common()
    return {
        "agent": agent,
        "opponent": opponent,
        "adventure": variant.options.adventure,
        "components": variant.components_digest,
        "xp": totals.mean(),
        "sources": {name: share(np.array([one[name] for one in earned]), totals) for name, _ in sources},
        "guilds": {guild.name: rate(own["guild"] == number) for number, guild in guilds.items()},
        "rank": own["rank"].mean(),
    }


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("agent", nargs="?", default="pretrained")
    parser.add_argument("--components", help="a components file, in place of the default")
    parser.add_argument("--games", type=int, default=400, help="on each adventure, against itself and against scripted")
    parser.add_argument("--xp-games", type=int, default=40, help="how many of those are replayed to trace the XP")
    given = parser.parse_args()
    options = [{"adventure": adventure, "components": given.components} for adventure in ADVENTURES]
    rows = [
        census(find_variant("thunderstone", one), given.agent, opponent, given.games, given.xp_games)
        for opponent in (given.agent, "scripted")
        for one in options
    ]
    sizes = {"games": given.games, "xp_games": min(given.xp_games, given.games)}
    print(json.dumps(sizes | {"seed": SEED, "hardware": hardware(), "rows": rows}, indent=1))
