"""`clockwork games`."""

import textwrap
from typing import Any

from ..arguments import AsJson
from ..terminal import print_json


def games(as_json: AsJson = False) -> None:
    """List the games with their ids, options and built-in agents.

    Example: clockwork games
    """
    from ...agents import agent_names
    from ...envs import GAMES, describe

    listings: list[dict[str, Any]] = [describe(name) | {"agents": agent_names(name)} for name in GAMES]
    if as_json:
        return print_json({"games": listings})
    for game in listings:
        print("{game}: {title}\n  {summary}".format(**game))
        options = [
            name if default is None else f"{name}={str(default).lower()}" for name, default in game["options"].items()
        ]
        facts = {
            "Gymnasium": game["gymnasium_id"],
            "PettingZoo": game["pettingzoo_id"],
            "Options": ", ".join(options),
            "Agents": textwrap.fill(", ".join(game["agents"]), 100, subsequent_indent=" " * 14, break_on_hyphens=False),
        }
        print("".join(f"  {name + ':':<12}{value}\n" for name, value in facts.items() if value))
