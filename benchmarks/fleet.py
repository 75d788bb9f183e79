"""Is Fleet a real game, and does all of it occur? Prints JSON.

python benchmarks/fleet.py arena|pairings-v1|by-faction|campaign|same-map
"""

import json
import sys
from typing import Any

import numpy as np
from census import SEED, duel, rate

from clockwork_rl.envs import find_game, find_variant
from clockwork_rl.envs.core import Variant
from clockwork_rl.envs.fleet.campaign.vocabulary import Milestone
from clockwork_rl.envs.fleet.components.schema import FACTION_NAMES, SCENARIO_NAMES
from clockwork_rl.envs.fleet.vocabulary import Feat
from clockwork_rl.evaluation.matches.arena import Entrant, Outcomes
from clockwork_rl.evaluation.reports.provenance import hardware
from clockwork_rl.training.speed.stepping import batch_work
from clockwork_rl.training.speed.timing import rates

GAMES = {"skirmish": 16_000, "other scenarios": 8000, "against random": 4000, "campaigns": 1000}
AT_ONCE = 4000


def duels(variant: Variant, first: str, second: str, games: int) -> list[Outcomes]:
    agents = [Entrant.of(name, variant).agent for name in (first, second)]
    return [duel(variant, *agents, min(games, AT_ONCE), SEED + part) for part in range(max(games // AT_ONCE, 1))]


def first_agent_wins(outcomes: Outcomes) -> np.ndarray:
    return outcomes.wins[outcomes.batch.all, outcomes.batch.all % 2]


def pairings(parts: list[Outcomes]) -> dict[str, Any]:
    """Each game counts once for each of its fleets. A fleet's overall rate leaves out its games against itself."""
    factions = np.concatenate([part.batch.states["battle"]["fleets"]["faction"][:, :2] for part in parts])
    wins, rivals = np.concatenate([part.wins for part in parts]), factions[:, ::-1]
    numbers = range(len(FACTION_NAMES))
    return {
        "first_seat": rate(wins[:, 0]),
        "draws": rate(~wins.any(axis=1)),
        "rounds": float(np.mean([part.batch.states["battle"]["rounds"].mean() for part in parts])),
        "overall": {FACTION_NAMES[own]: rate(wins[(factions == own) & (rivals != own)]) for own in numbers},
        "matrix": [[wins[(factions == own) & (rivals == other)].mean() for other in numbers] for own in numbers],
    }


def arena() -> dict[str, Any]:
    scenarios = {}
    for name in SCENARIO_NAMES[:-1]:
        variant = find_variant("fleet", {"scenario": name})
        parts = duels(variant, "scripted", "scripted", GAMES.get(name, GAMES["other scenarios"]))
        feats = sum(part.batch.states["battle"]["feats"].sum(axis=0) for part in parts)
        scenarios[name] = pairings(parts) | {"mechanisms": dict(zip(Feat.names(), feats.tolist(), strict=True))}
        [easy] = duels(variant, "scripted", "random", GAMES["against random"])
        scenarios[name]["against_random"] = rate(first_agent_wins(easy))
    return {"scenarios": scenarios}


def pairings_v1() -> dict[str, Any]:
    variants = {name: find_variant("fleet-v1", {"scenario": name}) for name in SCENARIO_NAMES[:-1]}
    games = {name: GAMES.get(name, GAMES["other scenarios"]) for name in variants}
    return {
        "scenarios": {name: pairings(duels(one, "scripted", "scripted", games[name])) for name, one in variants.items()}
    }


def by_faction() -> dict[str, Any]:
    parts = duels(find_variant("fleet"), "pretrained", "scripted", GAMES["other scenarios"])
    slots = parts[0].batch.all
    factions = np.concatenate([part.batch.states["battle"]["fleets"]["faction"][slots, slots % 2] for part in parts])
    wins = np.concatenate(list(map(first_agent_wins, parts)))
    return {"factions": {name: rate(wins[factions == number]) for number, name in enumerate(FACTION_NAMES)}}


def campaign() -> dict[str, Any]:
    variant, games = find_variant("fleet-campaign"), GAMES["campaigns"]
    [chance], [scripted] = (duels(variant, name, name, games) for name in ("random", "scripted"))
    states, cards = scripted.batch.states, {}
    for number, (deck, entries) in enumerate(variant.components.decks.items()):
        drawn, terrible = (
            states["piles"][field][:, number].sum(axis=0).tolist() for field in ("drawn", "drawn_terrible")
        )
        cards[deck] = {
            entry.name: {"drawn": drawn[index], "terrible": terrible[index] if entry.terrible_day else None}
            for index, entry in enumerate(entries)
        }
    return {
        "random_ended": int((chance.batch.over & ~chance.forfeited.any(axis=1)).sum()),
        "all_four_battles": rate(states["chapter"] == 3),
        "against_random": rate(first_agent_wins(duels(variant, "scripted", "random", games)[0])),
        "cards": cards,
        "milestones": dict(zip(Milestone.names(), states["milestones"].sum(axis=0).tolist(), strict=True)),
    }


def same_map() -> dict[str, Any]:
    """Batched stepping of both games on the skirmish's map, taking turns."""
    works = {
        (name, threads): batch_work(find_game(name), 1024, threads, scenario="skirmish")
        for threads in (1, 2)
        for name in ("fleet", "fleet-campaign")
    }
    return {"rows": [{"game": name, "threads": threads, **row} for (name, threads), row in rates(works, 1.0).items()]}


if __name__ == "__main__":
    parts = {
        "arena": arena,
        "pairings-v1": pairings_v1,
        "by-faction": by_faction,
        "campaign": campaign,
        "same-map": same_map,
    }
    if sys.argv[1:] not in ([name] for name in parts):
        raise SystemExit(f"python benchmarks/fleet.py {'|'.join(parts)}")
    print(json.dumps({"games": GAMES, "seed": SEED, "hardware": hardware(), **parts[sys.argv[1]]()}, indent=1))
