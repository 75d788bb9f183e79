"""The two kinds of agent, and the one place where either is asked for its moves."""

from typing import Any, Protocol, runtime_checkable

import numpy as np

from .drivers import FORFEIT
from .errors import InputError
from .positions import Positions


@runtime_checkable
class ArrayAgent(Protocol):
    """Picks an action for each row of observations and masks."""

    def act(self, observations: np.ndarray, masks: np.ndarray, rng: np.random.Generator) -> Any: ...


@runtime_checkable
class PositionAgent(Protocol):
    """Reads positions directly, and is trusted to use only what the seat to act may know."""

    def choose(self, positions: Positions, slots: np.ndarray, rng: np.random.Generator) -> np.ndarray: ...


Agent = ArrayAgent | PositionAgent


class RandomAgent:
    """Picks uniformly among the legal actions."""

    def act(self, observations: np.ndarray, masks: np.ndarray, rng: np.random.Generator) -> np.ndarray:
        legal_so_far = np.cumsum(masks, axis=-1, dtype=np.int32)
        picks = rng.random(legal_so_far.shape[:-1]) * legal_so_far[..., -1]
        return (legal_so_far > picks[..., None]).argmax(axis=-1)


def is_agent(candidate: object) -> bool:
    return callable(getattr(candidate, "act", None)) or _reads_positions(candidate)


def _reads_positions(agent: object) -> bool:
    # A user's agent may well have a `choose` of its own; `act` always wins.
    return not hasattr(agent, "act") and callable(getattr(agent, "choose", None))


def seat_agent(agent: Any, positions: Positions, taken: np.ndarray, slots: np.ndarray | None = None) -> None:
    """Let an agent with a public identity announce it at the seats `taken[slot, seat]` of new games."""
    if _reads_positions(agent) and hasattr(agent, "sit"):
        rows, seats = np.nonzero(taken)
        agent.sit(positions, rows if slots is None else slots[rows], seats)


def ask(agent: Any, positions: Positions, slots: np.ndarray, rng: np.random.Generator) -> np.ndarray:
    """The agent's actions, ready for `Positions.move`: one that does not exist becomes a forfeit."""
    if _reads_positions(agent):
        actions = np.asarray(agent.choose(positions, slots, rng))
    else:
        blind = type(agent) is RandomAgent  # observing would be most of the cost of every evaluation's baseline
        observations = np.empty((len(slots), 0), np.float32) if blind else positions.observe(slots)
        actions = np.asarray(agent.act(observations, positions.masks[slots], rng))
    if actions.shape != slots.shape or actions.dtype.kind not in "iu":
        raise InputError(
            f"An agent must return one integer action for each of its {len(slots)} observation(s), "
            f"not {actions.dtype} values of shape {actions.shape}."
        )
    actions = actions.astype(np.int64)
    actions[(actions < 0) | (actions >= positions.masks.shape[1])] = FORFEIT
    return actions
