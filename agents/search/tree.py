"""The search tree. A node is what one seat has observed and done since the root, so no seat acts on a secret."""

import functools
from collections.abc import Callable
from typing import Annotated, Any, NamedTuple

import numpy as np

from ...envs.core import (
    MAX_SEATS,
    Game,
    Record,
    Stream,
    array_dtype,
    below,
    blank,
    blanks,
    clear,
    copy_into,
    dtype_of,
    rule,
    scramble,
)
from ...envs.core.jit import compile_driver, inlined, int64, uint64
from ...envs.core.runtime import StateBatch, stream_seeder

MAX_DEPTH = 48
NO_NODE = -1


class Edge(Record):
    prior: float
    visits: float
    total: float  # of the payoffs to the seat that chooses it


class Choice(Record):
    node: int
    action: int
    seat: int


class Walk(Record):
    """One simulation's way down the tree."""

    length: int
    choices: Annotated[list[Choice], MAX_DEPTH]


class Histories(Record):
    of: Annotated[list[int], MAX_SEATS]  # a hash for each seat


class Determinizations(NamedTuple):
    """A state for each root. One that is `inferred` has had its secrets replaced, and needs only new luck."""

    states: np.ndarray
    inferred: np.ndarray


class Tree:
    """The trees of several roots, in one hash table. Each simulation adds at most one node."""

    def __init__(self, roots: StateBatch, simulations: int, width: int, exploration: float, inertia: float) -> None:
        """`simulations` counts all that will be run, and `width` the most at once."""
        game = roots.variant.game
        self._puct_params, self._used = (exploration, inertia), 0
        self._descend, self._back_up = _drivers(game)
        self._table = np.full(1 << (2 * simulations).bit_length(), NO_NODE)
        self._keys = np.zeros(simulations, np.int64)
        self._edges = blanks(Edge, simulations * len(game.actions)).reshape(simulations, -1)
        self._walks = blanks(Walk, width)
        self._words = np.zeros(dtype_of(game.observation).itemsize // 8 + 1, np.int64)
        self._seen = np.frombuffer(self._words, array_dtype(game.observation), 1)
        self.worlds = StateBatch(roots.variant, width)

    def descend(
        self, roots: np.ndarray, actions: np.ndarray, seeds: np.ndarray, determinizations: Determinizations
    ) -> np.ndarray:
        """Redraw each of `roots` into a slot of `worlds`, play its action, and go on to a leaf.

        Returns the node that each added, or NO_NODE. Every new node needs `set_priors` before the next call.
        """
        worlds, nodes = self.worlds, np.arange(self._used, self._used + len(roots))
        self._used += len(roots)
        tree = (self._table, self._keys, self._edges, *self._puct_params, self._seen, self._words, self._walks)
        games = (*determinizations, worlds.states, worlds.variant.kits, worlds.masks)
        worlds.run(self._descend, (*tree, *games, roots, actions, seeds, nodes), worlds.all[: len(roots)])
        worlds.refresh(worlds.all[: len(roots)])
        return nodes

    def set_priors(self, nodes: np.ndarray, priors: np.ndarray) -> None:
        self._edges["prior"][nodes] = priors

    def back_up(self, payoffs: np.ndarray) -> None:
        """`payoffs[simulation, seat]` are those of the last descent."""
        self._back_up(self._edges, self._walks, payoffs)


@rule
def mix(history: int, event: int) -> int:
    return int64(scramble(uint64(history) * uint64(3) + uint64(event) + uint64(1)))


@inlined
def place_of(table: Any, keys: Any, key: int) -> int:
    """Return the index of `key` in the hash table, or of the empty entry where it would go."""
    place = key % len(table)
    while table[place] != NO_NODE and keys[table[place]] != key:
        place = (place + 1) % len(table)
    return place


@inlined
def select(edges: Any, mask: Any, exploration: float, inertia: float, agent_rng: Stream) -> int:
    """PUCT. Each action starts with `inertia` imagined visits at the node's mean payoff."""
    visits = total = 0.0
    for action in range(len(mask)):
        visits, total = visits + edges[action].visits, total + edges[action].total
    mean, reach = total / max(visits, 1.0), exploration * (visits + 1) ** 0.5
    choice, best, offset = 0, -np.inf, below(agent_rng, len(mask))  # the offset breaks ties
    for step in range(len(mask)):
        action = (offset + step) % len(mask)
        if mask[action]:
            edge = edges[action]
            score = (edge.total + inertia * mean) / (edge.visits + inertia) + reach * edge.prior / (edge.visits + 1)
            if score > best:
                choice, best = action, score
    return choice


@functools.cache
def _drivers(game: Game) -> tuple[Callable[..., None], Callable[..., None]]:
    legal, apply, observe, redraw, seed_streams = game.legal, game.apply, game.observe, game.redraw, stream_seeder(game)

    def descend(
        table: Any, keys: Any, edges: Any, exploration: float, inertia: float, seen: Any, words: Any, walks: Any,
        origins: Any, inferred: Any, worlds: Any, kits: Any, masks: Any, roots: Any, actions: Any, seeds: Any,
        nodes: Any, slots: Any,
    ) -> None:  # fmt: skip
        histories, agent_rng, first_new = blank(Histories), blank(Stream), nodes[0]
        for slot in slots:
            s, mask, walk, action, spare = worlds[slot], masks[slot], walks[slot], actions[slot], nodes[slot]
            copy_into(s, origins[roots[slot]])
            seed_streams(s, seeds[slot])
            if not inferred[roots[slot]]:
                redraw(s, kits[0], s.to_act)
            for seat in range(s.seats):
                histories.of[seat] = mix(roots[slot], seat)
            walk.length, nodes[slot], agent_rng.counter = 0, NO_NODE, seeds[slot]
            while True:
                histories.of[s.to_act] = mix(histories.of[s.to_act], action)
                apply(s, kits[0], action)
                if s.over:
                    break
                mask[:] = 0
                legal(s, kits[0], s.to_act, mask)
                key, choices = histories.of[s.to_act], 0
                for index in range(len(mask)):
                    if mask[index]:
                        key, choices, action = mix(key, index), choices + 1, index
                if choices == 1:
                    continue
                clear(seen[0])
                observe(s, kits[0], s.to_act, seen[0])
                for word in words:
                    if word:
                        key = mix(key, word)
                    key += 1
                place = place_of(table, keys, key)
                if table[place] == NO_NODE:
                    table[place], keys[spare], nodes[slot] = spare, key, spare
                if table[place] >= first_new or walk.length == MAX_DEPTH or not choices:
                    break
                action = select(edges[table[place]], mask, exploration, inertia, agent_rng)
                choice = walk.choices[walk.length]
                choice.node, choice.action, choice.seat = table[place], action, s.to_act
                histories.of[s.to_act], walk.length = key, walk.length + 1

    return compile_driver(descend, game.title, f"{game.name}.descend"), _back_up()


@functools.cache
def _back_up() -> Callable[..., None]:
    def back_up(edges: Any, walks: Any, payoffs: Any) -> None:
        for slot in range(len(payoffs)):
            for choice in walks[slot].choices[: walks[slot].length]:
                edges[choice.node, choice.action].visits += 1
                edges[choice.node, choice.action].total += payoffs[slot, choice.seat]

    return compile_driver(back_up, "", "back-up")
