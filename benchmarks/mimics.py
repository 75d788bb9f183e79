"""How much does it matter that Clockworks' mimics cannot copy an agent? Prints JSON: python benchmarks/mimics.py"""

import json

from clockwork_rl.agents.scripted.clockworks.characters import Characters
from clockwork_rl.envs import find_variant
from clockwork_rl.evaluation.matches.arena import Entrant, deal_chunks, play_against
from clockwork_rl.evaluation.reports import hardware
from clockwork_rl.evaluation.statistics import paired_difference

GAMES, SEED = 50_000, 0
VARIANT = find_variant("clockworks-table")


class Unannounced(Characters):
    """Plays as a character, but the table is not told which, just as with any other agent."""

    def sit(self, *_arguments: object) -> None:
        pass


def gain(character: str) -> dict[str, object]:
    """Return its win rate when it cannot be copied, less its usual one on the same deals."""
    numbers, opponents = VARIANT.components.numbers_of([character]), [Entrant.of("characters", VARIANT)]
    players, gained, lost = [Entrant(character, kind(numbers)) for kind in (Unannounced, Characters)], 0, 0
    for chunk in deal_chunks(GAMES, SEED):
        seats = chunk.numbers % VARIANT.seats
        agent, usual = (play_against(VARIANT, one, opponents, chunk).results(seats) == "win" for one in players)
        gained, lost = gained + int((agent & ~usual).sum()), lost + int((usual & ~agent).sum())
    mean, interval = paired_difference(gained, lost, GAMES)
    return {"character": character, "difference": {"mean": mean, "ci95": interval}}


if __name__ == "__main__":
    gains = [gain(character) for character in VARIANT.components.cast]
    print(json.dumps({"games": GAMES, "seed": SEED, "hardware": hardware(), "characters": gains}, indent=2))
