"""Which Guild each Thunderstone agent joins, and how far it trains, against `scripted`. Prints JSON."""

import json

from census import SEED, duel, rate

from clockwork_rl.envs import find_variant
from clockwork_rl.evaluation.matches.arena import Entrant
from clockwork_rl.evaluation.reports.provenance import hardware

GAMES = 2000

if __name__ == "__main__":
    variant, rows = find_variant("thunderstone", {"adventure": "random"}), {}
    for name in ("pretrained", "scripted"):
        games = duel(variant, *(Entrant.of(one, variant).agent for one in (name, "scripted")), GAMES).batch
        own, guilds = games.states["players"][games.all, games.all % 2], variant.components.index.guilds
        joined = {guild.name: rate(own["guild"] == number) for number, guild in guilds.items()}
        rows[name] = {"guilds": joined, "trained": rate(own["rank"] > 0), "rank": own["rank"].mean()}
    print(json.dumps({"games": GAMES, "seed": SEED, "hardware": hardware(), "agents": rows}, indent=1))
