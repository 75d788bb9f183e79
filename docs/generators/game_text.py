"""A game's observation table, its how-to-play, and the prompt that a text agent gets."""

import textwrap
from itertools import groupby

from clockwork_rl import agents, training
from clockwork_rl.envs import find_game
from clockwork_rl.envs.core import features_of, scalar_of, size_of
from clockwork_rl.envs.core.features import Feature

EXTENDS = {"barricades": "thunderstone", "fleet-campaign": "fleet"}


def observation_table(name: str) -> str:
    """Consecutive fields of the game that this one extends take one row, if they all moved by the same amount."""
    base = find_game(EXTENDS[name]) if name in EXTENDS else None
    inherited = features_of(base.observation) if base else {}

    def shift(field: Feature) -> int | None:
        original = inherited.get(field.name)
        if original and original.meaning == field.meaning:
            return field.positions.flat[0] - original.positions.flat[0]
        return None

    observation = find_game(name).observation
    size = f"A flat vector of {size_of(observation):,} `{scalar_of(observation)}` values:"
    lines = [size, "", "| Field | First index | Shape | Meaning |", "|---|---|---|---|"]
    for moved, group in groupby(features_of(observation).values(), shift):
        fields = list(group)
        if base and moved is not None:
            first, last = fields[0], fields[-1]
            lines.append(f"| `{first.name}` to `{last.name}` | {first.positions.flat[0]} | | As in {base.title} |")
            continue
        for field in fields:
            shape = " x ".join(map(str, field.positions.shape))
            lines.append(f"| `{field.name}` | {field.positions.flat[0]} | {shape} | {field.meaning} |")
    return "\n".join(lines) + "\n"


def guide(name: str) -> str:
    return "\n\n".join(textwrap.fill(part, 120) for part in find_game(name).guide.strip().split("\n\n")) + "\n"


def prompt(name: str) -> str:
    """What a text agent is sent for its second decision, with long lines wrapped."""
    sent = []
    training.evaluate(name, agents.TextAgent(lambda messages: sent.append(messages) or "<move>1</move>"), games=2)
    text = "\n\n".join(f"[{one['role']}]\n{one['content']}" for one in next(one for one in sent if len(one) > 2))
    return "\n".join(["```text", *(textwrap.fill(line, 120) for line in text.splitlines()), "```\n"])
