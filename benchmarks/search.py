"""Is search, as it is by default, at least as strong as its guide against each Air Pirates opponent? Prints JSON.

python benchmarks/search.py GUIDE GAMES SEED
"""

import json
import sys

from clockwork_rl import training
from clockwork_rl.evaluation.reports import hardware

SCRIPTS = ("random", "hoarder", "spender", "thrifty", "scripted")
OPPONENTS = (*SCRIPTS, "engineer", "gunner", "bluffer", "pretrained-1", "pretrained-2")


def compare(guide: str, opponent: str, games: int, seed: int) -> dict[str, object]:
    """Play the search and its guide on the same deals."""
    agents = [f"search:guide={guide}", guide]
    evaluation = training.evaluate("air-pirates", agents, against=opponent, baseline=guide, games=games, seed=seed)
    search, alone = evaluation.to_dict()["results"]
    print(guide, opponent, search["difference"], file=sys.stderr)
    return {key: search[key] for key in ("win_rate", "ci95", "difference")} | {"guide_win_rate": alone["win_rate"]}


if __name__ == "__main__":
    guide, games, seed = sys.argv[1], int(sys.argv[2]), int(sys.argv[3])
    results = {opponent: compare(guide, opponent, games, seed) for opponent in OPPONENTS}
    print(
        json.dumps({"guide": guide, "seed": seed, "games": games, "hardware": hardware(), "against": results}, indent=1)
    )
