"""A game's observation table, its how-to-play, and the prompt that a text agent gets."""

import textwrap

from clockwork_rl import agents, training
from clockwork_rl.envs import find_game
from clockwork_rl.envs.core import features_of, scalar_of, size_of


def observation_table(name: str) -> str:
    observation = find_game(name).observation
    lines = [
        f"{size_of(observation)} `{scalar_of(observation)}` values.",
        "",
        "| Field | First index | Shape | Meaning |",
        "|---|---|---|---|",
    ]
    for field in features_of(observation).values():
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
