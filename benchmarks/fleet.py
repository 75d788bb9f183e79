"""Are Fleet's factions fair, with `scripted` in both seats? Prints JSON."""

import json
from typing import Any

import numpy as np
from census import SEED, duel, rate

from clockwork_rl.envs import find_variant
from clockwork_rl.envs.core import Variant
from clockwork_rl.envs.fleet.components.schema import FACTION_NAMES, SCENARIO_NAMES
from clockwork_rl.evaluation.matches.arena import Outcomes
from clockwork_rl.evaluation.reports.provenance import hardware

GAMES = {"skirmish": 16_000, "other scenarios": 8000}
AT_ONCE = 4000


def duels(variant: Variant, games: int) -> list[Outcomes]:
    parts = range(max(games // AT_ONCE, 1))
    return [duel(variant, "scripted", "scripted", min(games, AT_ONCE), SEED + part) for part in parts]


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


if __name__ == "__main__":
    scenarios = {
        name: pairings(duels(find_variant("fleet", {"scenario": name}), GAMES.get(name, GAMES["other scenarios"])))
        for name in SCENARIO_NAMES[:-1]
    }
    print(json.dumps({"games": GAMES, "seed": SEED, "hardware": hardware(), "scenarios": scenarios}, indent=1))
