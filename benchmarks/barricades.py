"""What a trained Barricades team loses by putting off the Guardian, and by having no parties. Prints JSON.

python benchmarks/barricades.py AGENT AGENT_TRAINED_WITHOUT_PARTIES
"""

import json
import sys
from typing import Any

import numpy as np
from census import SEED, rate

from clockwork_rl.envs import find_variant
from clockwork_rl.envs.core.runtime import StateBatch, ask
from clockwork_rl.envs.thunderstone.actions import Act
from clockwork_rl.evaluation.matches.arena import Entrant, deal_chunks
from clockwork_rl.evaluation.reports.provenance import hardware
from clockwork_rl.evaluation.statistics.intervals import paired_difference

GAMES, THREATS, WAITS = 1000, (4, 6), (6, 9, 12, 15, 18)


def play_team(name: str, games: int, wait: int = 0, **options: Any) -> tuple[np.ndarray, np.ndarray]:
    """Play a network in every seat, and keep it from the Guardian for `wait` rounds.

    Returns whether each game was won, and the rounds of its four defeats, with 0 for one that never came.
    """
    variant, [chunk] = find_variant("barricades", options), deal_chunks(games, SEED)
    agent, batch, rng = Entrant.of(name, variant).agent, StateBatch(variant, games), chunk.rng()
    batch.start(batch.all, chunk.deals)
    defeated_in = np.zeros((games, 4), int)
    while (slots := np.flatnonzero(~batch.over)).size:
        rounds, defeats = batch.states["rounds"][slots], batch.states["defeats"][slots]
        batch.masks[slots[rounds <= wait], Act.GUARDIAN] = False
        batch.move(slots, ask(agent, batch, slots, rng))
        struck = batch.states["defeats"][slots] > defeats
        defeated_in[slots[struck], defeats[struck]] = rounds[struck]
    return batch.payoffs[:, 0] > 0, defeated_in


def compared(won: np.ndarray, usual: np.ndarray) -> dict[str, Any]:
    """A win rate, and how far it is above that of `usual` on the same deals."""
    mean, ci95 = paired_difference(int((won & ~usual).sum()), int((usual & ~won).sum()), len(won))
    return rate(won) | {"difference": {"mean": mean, "ci95": ci95}}


def study(team: str, team_without_parties: str, threat: int, games: int = GAMES) -> dict[str, Any]:
    won, defeated_in = play_team(team, games, threat=threat)
    alone, _ = play_team(team_without_parties, games, threat=threat, parties=False)
    return {
        "usual": rate(won),
        "median_rounds_of_defeats": np.median(defeated_in[won], axis=0).tolist(),
        "waiting": {wait: compared(play_team(team, games, wait, threat=threat)[0], won) for wait in WAITS},
        "without_parties": compared(alone, won),
    }


if __name__ == "__main__":
    if len(teams := sys.argv[1:]) != 2:
        raise SystemExit(__doc__)
    threats = {threat: study(*teams, threat) for threat in THREATS}
    print(json.dumps({"games": GAMES, "seed": SEED, "hardware": hardware(), "threats": threats}, indent=1))
