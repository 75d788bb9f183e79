"""What advises a search: which actions look good, and how a leaf is likely to end."""

from typing import TYPE_CHECKING, Any, NamedTuple, Protocol, cast

import numpy as np

from ...envs.core import InputError, Stream, below, rule
from ...envs.core.runtime import (
    NOT_FORCED,
    Agent,
    RandomAgent,
    StateBatch,
    following_deals,
    forced_actions,
    has_memory,
    is_neural,
)
from ...envs.support import Picklable
from ..scripted.script import Script

if TYPE_CHECKING:
    from ..neural.agent import NeuralAgent

SCRIPT_SHARE = 0.9  # of the prior, for the action that a script picks


class Leaves(NamedTuple):
    """The first slots of `worlds`. Those that share a redraw share a seed, so that chance treats them alike."""

    worlds: StateBatch
    slots: np.ndarray
    searchers: np.ndarray
    seeds: np.ndarray
    new: np.ndarray  # the slots that have added a node to the tree


class Guide(Protocol):
    exploration: float
    inertia: float
    trust: float  # the total payoff that one unit of log-prior is worth at the root
    caution: float  # multiplies `trust` where there are rivals, who may not play as the playouts assume
    samples: bool  # whether it mixes its moves on purpose

    def priors(self, batch: StateBatch, slots: np.ndarray, rng: np.random.Generator) -> np.ndarray: ...

    def judge(self, leaves: Leaves, rng: np.random.Generator) -> tuple[np.ndarray, np.ndarray]:
        """Return the priors of the new leaves, and a payoff for each leaf and seat. It may play on in `worlds`."""
        ...


@rule
def play_at_random(_s: Any, _kit: Any, _style: Any, mask: Any, agent_rng: Stream) -> int:
    choices = 0
    for action in range(len(mask)):
        choices += mask[action]
    to_skip = below(agent_rng, choices)
    for action in range(len(mask)):
        to_skip -= mask[action]
        if to_skip < 0:
            return action
    return 0


def _uniform(masks: np.ndarray) -> np.ndarray:
    return masks / masks.sum(axis=1, keepdims=True)


class RandomGuide(Picklable):
    """No advice: every action is as likely, and leaves are played out at random."""

    exploration, inertia, trust, caution, samples = 3.0, 1.0, 1e-6, 1.0, True
    _script = Script(play_at_random)

    def priors(self, batch: StateBatch, slots: np.ndarray, rng: np.random.Generator) -> np.ndarray:
        return _uniform(batch.masks[slots])

    def judge(self, leaves: Leaves, rng: np.random.Generator) -> tuple[np.ndarray, np.ndarray]:
        worlds, slots, _, seeds, new = leaves
        priors = self.priors(worlds, new, rng) if new.size else worlds.masks[new]
        self._script.play_out(worlds, slots, seeds)
        return priors, worlds.payoffs[slots]


class ScriptGuide(RandomGuide):
    """The script's move is favoured, and it plays every seat from a leaf to the end."""

    exploration, inertia, trust, caution, samples = 2.0, 16.0, 1.5, 3.0, False

    def __init__(self, script: Script) -> None:
        self._script = script

    def priors(self, batch: StateBatch, slots: np.ndarray, rng: np.random.Generator) -> np.ndarray:
        priors = (1 - SCRIPT_SHARE) * _uniform(batch.masks[slots])
        priors[np.arange(len(slots)), self._script.choose(batch, slots, rng)] += SCRIPT_SHARE
        return priors


class NetworkGuide(Picklable):
    """The policy plays every seat until the searcher has made `depth` more decisions; then its value judges."""

    exploration, inertia, trust, caution = 1.0, 4.0, 0.5, 1.0

    def __init__(self, agent: "NeuralAgent", depth: int) -> None:
        self._agent, self._depth, self.samples = agent, depth, not agent.greedy

    def priors(self, batch: StateBatch, slots: np.ndarray, rng: np.random.Generator) -> np.ndarray:
        return self._agent.policy(batch.observe(slots), batch.masks[slots])[0]

    def judge(self, leaves: Leaves, rng: np.random.Generator) -> tuple[np.ndarray, np.ndarray]:
        worlds, slots, searchers, agent_seeds, new = leaves
        probabilities, to_come = np.zeros((len(slots), worlds.masks.shape[1]), np.float32), np.zeros(len(slots))

        def consult(rows: np.ndarray) -> None:
            if rows.size:
                probabilities[rows], to_come[rows] = self._agent.policy(worlds.observe(rows), worlds.masks[rows])

        # A leaf is a choice, unless its game is over. So one call gives the priors and begins the playouts.
        consult(slots[~worlds.over[slots]])
        priors, decisions = probabilities[new], np.zeros(len(slots), np.int64)
        rows = asked = slots[worlds.playing[slots, searchers]]
        while rows.size:
            decisions[asked] += worlds.to_act[asked] == searchers[asked]
            if not (rows := rows[decisions[rows] <= self._depth]).size:
                break
            actions, agent_seeds = forced_actions(worlds.masks[rows]), following_deals(agent_seeds)
            asked = rows[is_open := actions == NOT_FORCED]
            actions[is_open] = self._pick(probabilities[asked], agent_seeds[asked])
            worlds.move(rows, actions)
            rows = rows[worlds.playing[rows, searchers[rows]]]
            consult(asked := rows[forced_actions(worlds.masks[rows]) == NOT_FORCED])
        to_come *= worlds.playing[slots, searchers]
        # The value is the searcher's alone, so rivals are taken to share its opposite.
        seats = worlds.variant.seats
        shares = np.where(
            np.arange(seats) == searchers[:, None], 1, -1 / (seats - 1) if worlds.variant.has_rivals else 1
        )
        return priors, worlds.payoffs[slots] + to_come[:, None] * shares

    def _pick(self, probabilities: np.ndarray, agent_seeds: np.ndarray) -> np.ndarray:
        if not self.samples:
            return probabilities.argmax(axis=1)
        so_far = probabilities.cumsum(axis=1)
        return (so_far > (agent_seeds % 2**20 / 2**20)[:, None] * so_far[:, -1:]).argmax(axis=1)


def guide_from(agent: Agent, name: str, depth: int) -> Guide:
    if isinstance(agent, RandomAgent):
        return RandomGuide()
    if isinstance(agent, Script):
        return ScriptGuide(agent)
    if has_memory(agent):
        raise InputError(f"{name} has memory, which a search cannot simulate. Give a guide without memory.")
    if is_neural(agent):
        return NetworkGuide(cast("NeuralAgent", agent), depth)
    raise InputError(f"{name} cannot guide a search. Give a built-in script, a run folder or an agent file.")
