"""The root of a search: sequential halving of the legal actions, each tried on the same redraws."""

import numpy as np
from pydantic import Field

from ...envs.core.runtime import StateBatch
from ...envs.support import Picklable, Schema
from .beliefs import Beliefs, Particles
from .guides import Guide, Leaves
from .tree import NO_NODE, Determinizations, Tree

MAX_SIMULATIONS = 100_000
EDGES_AT_ONCE = 2**21  # bounds the memory: 24 bytes each
ROOTS_AT_ONCE = 256
LEAST_PRIOR = 1e-6


class SearchSettings(Schema):
    """The settings that may follow `search:` in an agent's name."""

    simulations: int = Field(default=200, ge=1, le=MAX_SIMULATIONS)
    guide: str = "random"
    depth: int = Field(default=0, ge=0, le=10_000)
    particles: int | None = Field(default=None, ge=0, le=65_536)  # inference is off unless some are asked for

    @property
    def before_guide(self) -> str:
        """This search's name up to `guide=`, so that another guide's name can be appended."""
        return (
            f"search:{''.join(f'{key}={value},' for key, value in self if key != 'guide' and value is not None)}guide="
        )


class Search(Picklable):
    """Information-set Monte Carlo tree search. The root uses sequential halving, as in Gumbel MuZero."""

    def __init__(self, guide: Guide, simulations: int, particles: int = 0) -> None:
        self._guide, self._simulations, self._particles = guide, simulations, particles

    def sit(self, batch: StateBatch, _slots: np.ndarray, _seats: np.ndarray) -> None:
        """The moves before its first one count too."""
        if self._particles:
            batch.keep_log()

    def choose(self, batch: StateBatch, slots: np.ndarray, rng: np.random.Generator) -> np.ndarray:
        masks = batch.masks[slots]
        actions, open_choices = masks.argmax(axis=1), np.flatnonzero(masks.sum(axis=1) > 1)
        at_once = np.clip(EDGES_AT_ONCE // (self._simulations * masks.shape[1]), 1, ROOTS_AT_ONCE)
        for first in range(0, len(open_choices), at_once):
            rows = open_choices[first : first + at_once]
            beliefs = self._infer(batch, slots[rows], rng)
            actions[rows] = self._sequential_halving(batch.copy(slots[rows]), beliefs, rng)
        return actions

    def _infer(self, batch: StateBatch, slots: np.ndarray, rng: np.random.Generator) -> dict[int, Particles]:
        """Return the particles of those `slots` that have some, by their place in it."""
        if not self._particles:
            return {}
        beliefs = batch.keep_log().kept_for(self, lambda: Beliefs(self._guide, self._particles))
        found = beliefs.update(batch, slots, np.random.default_rng(rng.integers(2**63)))
        return {row: particles for row, particles in enumerate(found) if particles}

    def _sequential_halving(
        self, roots: StateBatch, beliefs: dict[int, Particles], rng: np.random.Generator
    ) -> np.ndarray:
        """Return the best action at each root. An action scores its prior logit plus the sum of its payoffs."""
        guide, budget = self._guide, self._simulations
        prior_logits = np.log(guide.priors(roots, roots.all, rng).clip(LEAST_PRIOR))
        if guide.samples:
            prior_logits += rng.gumbel(size=prior_logits.shape)  # its highest is then a sample of the prior
        trust = guide.trust * (guide.caution if roots.variant.has_rivals else 1)
        scores = np.where(roots.masks, trust * prior_logits, -np.inf)
        candidates = np.minimum(roots.masks.sum(axis=1), budget)
        halvings, spent = np.ceil(np.log2(candidates)), np.zeros(len(roots), np.int64)
        tree = Tree(roots, budget * len(roots), int(candidates.sum()), guide.exploration, guide.inertia)
        determinizations, turn = (
            Determinizations(roots.states.copy() if beliefs else roots.states, np.isin(roots.all, list(beliefs))),
            0,
        )
        while True:
            halved = halvings * spent // budget
            remaining = np.ceil(candidates / 2**halved).astype(np.int64)
            ranks = np.argsort(np.argsort(-scores, axis=1, kind="stable"), axis=1)
            scores[ranks >= remaining[:, None]] = -np.inf
            undecided = (remaining > 1) & (spent + remaining <= budget)
            if not undecided.any():
                return scores.argmax(axis=1)
            rows, actions = map(np.ascontiguousarray, np.nonzero(np.isfinite(scores) & undecided[:, None]))
            # Every action that is left gets the same number of turns, until the field of some root next changes.
            until_halving = np.ceil(((halved + 1) * budget / halvings.clip(1) - spent) / remaining)
            turns = int(np.minimum(until_halving, (budget - spent) // remaining)[undecided].min())
            words = determinizations.states.view(np.int64).reshape(len(roots), -1)
            for _ in range(turns):
                turn += 1
                for row, particles in beliefs.items():
                    words[row, particles.columns] = particles.words[turn % len(particles.words)]
                scores[rows, actions] += self._simulate(tree, roots, determinizations, rows, actions, rng)
            spent += turns * remaining * undecided

    def _simulate(
        self, tree: Tree, roots: StateBatch, determinizations: Determinizations, rows: np.ndarray, actions: np.ndarray,
        rng: np.random.Generator,
    ) -> np.ndarray:  # fmt: skip
        """Run one simulation for each of `actions` on a new redraw of its root, and return the searcher's payoffs."""
        seeds, searchers = rng.integers(2**61, size=len(roots))[rows], roots.to_act[rows]
        nodes, slots = tree.descend(rows, actions, seeds, determinizations), tree.worlds.all[: len(rows)]
        new = slots[nodes != NO_NODE]
        priors, payoffs = self._guide.judge(Leaves(tree.worlds, slots, searchers, seeds, new), rng)
        tree.set_priors(nodes[new], priors)
        tree.back_up(payoffs)
        return payoffs[slots, searchers]
