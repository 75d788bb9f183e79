"""The kinds of agent, and the one place where any is asked for its moves.

On an AMD EPYC, an agent's own `chooser_for` makes `gym.make` of Air Pirates step 1.5 times as fast as `ask` does,
against `scripted` or `random`.
"""

from collections.abc import Callable
from typing import Any, Protocol, runtime_checkable

import numpy as np

from ....support import InputError
from ..states.drivers import FORFEIT
from ..states.state_batch import StateBatch
from .random_agent import RandomAgent


@runtime_checkable
class ArrayAgent(Protocol):
    """Picks an action for each row of observations and masks."""

    def act(self, observations: np.ndarray, masks: np.ndarray, rng: np.random.Generator) -> Any: ...


@runtime_checkable
class RecurrentAgent(Protocol):
    """Like an `ArrayAgent`, but it is also told which game each row is from, and whether it is new."""

    def act_with_memory(
        self, observations: np.ndarray, masks: np.ndarray, rng: np.random.Generator, game_ids: np.ndarray,
        first_moves: np.ndarray,
    ) -> Any: ...  # fmt: skip


@runtime_checkable
class PositionAgent(Protocol):
    """Reads positions directly, and is trusted to use only what the seat to act may know."""

    def choose(self, batch: StateBatch, slots: np.ndarray, rng: np.random.Generator) -> np.ndarray: ...


Agent = ArrayAgent | RecurrentAgent | PositionAgent
Chooser = Callable[[np.random.Generator], int]  # an agent's action in one particular batch of one


def is_agent(candidate: object) -> bool:
    return any(callable(getattr(candidate, name, None)) for name in ("act", "act_with_memory", "choose"))


def is_neural(agent: object) -> bool:
    """Whether it is one of our networks. Asking by class would import torch."""
    return hasattr(agent, "network") and hasattr(agent, "to_torch")


def has_memory(agent: object) -> bool:
    return hasattr(agent, "act_with_memory")


def _reads_positions(agent: object) -> bool:
    # A user's agent may well have a `choose` of its own, so `act` wins. The random agent is spared observing.
    return type(agent) is RandomAgent or (not hasattr(agent, "act") and callable(getattr(agent, "choose", None)))


def seat_agent(agent: Any, batch: StateBatch, taken: np.ndarray, slots: np.ndarray | None = None) -> None:
    """Let an agent with a public identity announce it at the seats `taken[slot, seat]` of new games."""
    if _reads_positions(agent) and hasattr(agent, "sit"):
        rows, seats = np.nonzero(taken)
        agent.sit(batch, rows if slots is None else slots[rows], seats)


def ask(agent: Any, batch: StateBatch, slots: np.ndarray, rng: np.random.Generator) -> np.ndarray:
    """The agent's actions, ready for `StateBatch.move`: one that does not exist becomes a forfeit."""
    return playable(answers_of(agent, batch, slots, rng), batch)


def single_chooser(agent: Any, batch: StateBatch) -> Chooser:
    """Return what does the work of `ask` in a batch of one. Our own agents offer a quicker way, `chooser_for`."""
    is_ours = "chooser_for" in vars(type(agent)) and not {"act", "choose"} & vars(agent).keys()  # and not overridden
    return (is_ours and agent.chooser_for(batch)) or (lambda rng: ask(agent, batch, batch.all, rng).item())


def answers_of(agent: Any, batch: StateBatch, slots: np.ndarray, rng: np.random.Generator) -> np.ndarray:
    """Return the integers that the agent answers with, whether or not they are actions."""
    if has_memory(agent):
        with batch.game_ids.asking(agent, batch, slots) as (game_ids, first_moves):
            observations, masks = batch.observe(slots), batch.masks[slots]
            actions = np.asarray(agent.act_with_memory(observations, masks, rng, game_ids, first_moves))
    elif _reads_positions(agent):
        actions = np.asarray(agent.choose(batch, slots, rng))
    else:
        observations = batch.observe(slots)
        actions = np.asarray(agent.act(observations, batch.masks[slots], rng))
    if actions.shape != slots.shape or actions.dtype.kind not in "iu":
        raise InputError(
            f"An agent must return one integer action for each of its {len(slots)} observation(s), "
            f"not {actions.dtype} values of shape {actions.shape}."
        )
    return actions


def playable(answers: np.ndarray, batch: StateBatch) -> np.ndarray:
    actions = answers.astype(np.int64)
    actions[actions.view(np.uint64) >= batch.masks.shape[1]] = FORFEIT  # a negative one wraps to a huge one
    return actions
