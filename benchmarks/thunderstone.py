"""Is Thunderstone a real game, and what do its agents buy and choose? Prints JSON.

python benchmarks/thunderstone.py [choices]
"""

import json
import sys
from typing import Any

import numpy as np
from census import SEED, duel, rate

from clockwork_rl.envs import find_variant
from clockwork_rl.envs.core import Variant
from clockwork_rl.envs.core.runtime import StateBatch, ask
from clockwork_rl.envs.thunderstone.actions import KINDS, Act
from clockwork_rl.envs.thunderstone.components.schema import LISTED
from clockwork_rl.envs.thunderstone.vocabulary import Verb
from clockwork_rl.evaluation.matches.arena import Entrant, Outcomes
from clockwork_rl.evaluation.reports.provenance import hardware

GAMES = 4000
ADVENTURES = (*LISTED, "random", "epic")
AGENTS = ("scripted", "diver", "builder", "random")


class Watched:
    """Counts what an agent buys, which Heroes its Adventurers become, and where it spends its turns."""

    def __init__(self, name: str, variant: Variant) -> None:
        self._agent, self.picks = Entrant.of(name, variant).agent, np.zeros((len(Verb), len(variant.game.actions)))

    def choose(self, batch: StateBatch, slots: np.ndarray, rng: np.random.Generator) -> np.ndarray:
        actions, states = ask(self._agent, batch, slots, rng), batch.states
        np.add.at(self.picks, (states["agenda"]["verb"][slots, states["tasks"][slots] - 1], actions), 1)
        return actions


def cards_seen(outcomes: Outcomes) -> set[str]:
    """Those that were owned or destroyed at the end, the Monsters killed, and the boards used."""
    states, index = outcomes.batch.states, outcomes.batch.variant.components.index
    players = states["players"][:, :2]
    gained = players["owned"]["of"].any(axis=(0, 1))
    if outcomes.batch.variant.options.adventure != "epic":  # where a card can be destroyed unsold
        gained |= states["destroyed"]["of"].any(axis=0)
    monsters = [*np.flatnonzero(states["slain"]["of"].any(axis=0)), *[1] * bool(players["guardian_xp"].any())]
    quests = np.unique(players["quest"][players["quest_revealed"] != 0])
    return {
        *(index.names[kind] for kind in np.flatnonzero(gained)),
        *(index.monsters[monster].name for monster in monsters),
        *(index.quests[quest].name for quest in quests),
    }


def purchases(name: str) -> dict[str, dict[str, float]]:
    variant = find_variant("thunderstone")
    watched, names = Watched(name, variant), variant.game.action_names
    duel(variant, watched, Entrant.of("scripted", variant).agent, GAMES)
    picks = watched.picks / GAMES
    bought = picks[Verb.SHOP] + picks[Verb.BUY]
    bought[KINDS : Act.BUY_RATIONS] = bought[Act.BUY_TREASURE + 1 :] = 0
    rows = {"bought": bought, "promoted": picks[Verb.PROMOTE], "turns": picks[Verb.PREPARE]}
    return {kind: {names[action]: row[action] for action in np.flatnonzero(row)} for kind, row in rows.items()}


def choices() -> None:
    """Version 1: which Guild each agent joins, and how far it trains, on random setups against `scripted`."""
    variant, rows = find_variant("thunderstone-v1", {"adventure": "random"}), {}
    for name in ("pretrained", "scripted"):
        games = duel(variant, *(Entrant.of(one, variant).agent for one in (name, "scripted")), GAMES // 2).batch
        own, guilds = games.states["players"][games.all, games.all % 2], variant.components.index.guilds
        joined = {guild.name: rate(own["guild"] == number) for number, guild in guilds.items()}
        rows[name] = {"guilds": joined, "trained": rate(own["rank"] > 0), "rank": own["rank"].mean()}
    print(json.dumps({"games": GAMES // 2, "seed": SEED, "hardware": hardware(), "agents": rows}, indent=1))


def main() -> None:
    report: dict[str, Any] = {"games": GAMES, "seed": SEED, "hardware": hardware(), "adventures": {}}
    seen: dict[str, set[str]] = {"scripts": set(), "random": set()}
    for adventure in ADVENTURES:
        variant = find_variant("thunderstone", {"adventure": adventure})
        scripted, diver, builder, chance = (Entrant.of(name, variant).agent for name in AGENTS)
        alike, styles, easy = (
            duel(variant, scripted, scripted, GAMES),
            duel(variant, diver, builder, GAMES),
            duel(variant, scripted, chance, GAMES),
        )
        games, seats = alike.batch, alike.batch.all % 2
        report["adventures"][adventure] = {
            "first_seat": rate(alike.wins[:, 0]),
            "ended": rate(~alike.truncated),
            "scores": np.percentile(games.measure(games.all, seats)[:, 0], [5, 50, 95]).tolist(),
            "turns": float(games.states["players"]["turns"][:, 0].mean()),
            "against_random": rate(easy.wins[games.all, seats]),
            "diver_against_builder": rate(styles.wins[games.all, seats]),
        }
        seen["scripts"] |= cards_seen(alike) | cards_seen(styles)
        seen["random"] |= cards_seen(easy)
    index = variant.components.index
    everything = {
        *index.names.values(),
        *(card.name for card in (*[*index.monsters.values()][1:], *index.quests.values())),
    }
    report["cards"] = len(everything)
    report["unseen_in_scripted_play"] = sorted(everything - seen["scripts"])
    report["unseen"] = sorted(everything - seen["scripts"] - seen["random"])
    report["purchases"] = {name: purchases(name) for name in ("diver", "builder", "pretrained")}
    print(json.dumps(report, indent=1))


if __name__ == "__main__":
    choices() if sys.argv[1:] == ["choices"] else main()
