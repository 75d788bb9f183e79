"""The six players of a chosen table, from names as people type them."""

from collections.abc import Sequence
from typing import Any

from ...envs.clockworks.state import SEATS
from ...envs.core import InputError, Variant
from ...envs.support import canonical
from ..matches.arena import Entrant

YOU = "you"


def seat_players(table: str | Sequence[Any], agents: Sequence[Any], variant: Variant) -> list[Entrant]:
    """Each name is a character, an agent, or `you` for the next of `agents`, by default `scripted`."""
    names = table.replace(",", " ").split() if isinstance(table, str) else list(table)
    if len(names) != SEATS:
        raise InputError(f"A table has {SEATS} players, clockwise from the bottom-left seat, not {len(names)}.")
    yours = [seat for seat, name in enumerate(names) if isinstance(name, str) and canonical(name) == YOU]
    if len(agents) not in (0, min(len(yours), 1), len(yours)):
        raise InputError(f"The table has {len(yours)} seat(s) for `you`, and {len(agents)} agent(s) are given.")
    for turn, seat in enumerate(yours):
        names[seat] = agents[turn % len(agents)] if agents else "scripted"
    return [Entrant.of(_agent(name, variant), variant) for name in names]


def _agent(name: Any, variant: Variant) -> Any:
    text = str(name).strip() if isinstance(name, str | int) else ""
    if len(text) == 1:
        return f"character:{text.upper()}"
    return f"character:{canonical(text)}" if canonical(text) in variant.components.cast else name
