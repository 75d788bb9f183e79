"""A plain PettingZoo loop: three random captains at the Air Pirates table.

python examples/pettingzoo_loop.py [GAMES]
"""

import sys
from collections import Counter

import pettingzoo

import clockwork_rl.envs  # noqa: F401 (importing registers the ids)


def main(games: int = 100) -> None:
    table = pettingzoo.make("aec", "clockwork_rl/air_pirates-v0", players=3)
    for seed, player in enumerate(table.possible_agents):
        table.action_space(player).seed(seed)
    totals = Counter()
    for game in range(games):
        table.reset(seed=game)
        for player in table.agent_iter():
            observation, reward, terminated, truncated, _info = table.last()
            totals[player] += reward
            out = terminated or truncated
            table.step(None if out else table.action_space(player).sample(observation["action_mask"]))
    for player in table.possible_agents:
        print(f"{player}: {totals[player]:+.1f}")


if __name__ == "__main__":
    main(*map(int, sys.argv[1:]))
