"""How do Cabal's agents spend a game? Prints JSON: python benchmarks/cabal.py [AGENT]..."""

import json
import sys

import numpy as np

from clockwork_rl import training
from clockwork_rl.envs import find_variant
from clockwork_rl.envs.cabal.encoding import STEPS_UNIT
from clockwork_rl.envs.core import features_of
from clockwork_rl.envs.core.runtime import StateBatch, ask
from clockwork_rl.evaluation.matches.arena import Entrant
from clockwork_rl.evaluation.reports.provenance import hardware

GAMES, SEED = 20_000, 0
VARIANT = find_variant("cabal")
FIELDS = {name: feature.positions for name, feature in features_of(VARIANT.game.observation).items()}


class Watched:
    """Keeps what an agent saw and did."""

    def __init__(self, name: str) -> None:
        self._agent = Entrant.of(name, VARIANT).agent
        self.observations: list[np.ndarray] = []
        self.actions: list[np.ndarray] = []

    def choose(self, batch: StateBatch, slots: np.ndarray, rng: np.random.Generator) -> np.ndarray:
        self.observations.append(batch.observe(slots).astype(np.float16))
        self.actions.append(ask(self._agent, batch, slots, rng).copy())
        return self.actions[-1]


def habits(name: str) -> dict[str, object]:
    watched = Watched(name)
    training.evaluate("cabal", watched, games=GAMES, seed=SEED)
    observations, actions = np.concatenate(watched.observations), np.concatenate(watched.actions)
    reachable = observations[:, FIELDS["hall.reachable"]] > 0
    walks = np.flatnonzero(actions < len(FIELDS["streets.explores"]))
    counts = np.bincount(actions, minlength=len(VARIANT.game.actions)) / GAMES
    return {
        "actions": dict(zip(VARIANT.game.action_names, counts.tolist(), strict=True)),
        "walks": len(walks) / GAMES,
        "sectors_laid": observations[walks, FIELDS["streets.explores"][actions[walks]]].sum(dtype=float) / GAMES,
        "steps_to_hall": STEPS_UNIT * observations[reachable, FIELDS["hall.steps"]].mean(dtype=float),
        "cut_off": 1 - reachable.mean(),
    }


if __name__ == "__main__":
    agents = {name: habits(name) for name in sys.argv[1:] or ("pretrained-3", "scripted")}
    print(json.dumps({"games": GAMES, "seed": SEED, "hardware": hardware(), "agents": agents}, indent=2))
