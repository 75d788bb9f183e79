"""Search infers from the moves that it has seen, and from nothing else."""

import collections
import pickle

import gymnasium as gym
import numpy as np
import pettingzoo
import pytest

from clockwork_rl import agents, envs
from clockwork_rl.agents.search import Search
from clockwork_rl.agents.search.beliefs import Beliefs
from clockwork_rl.agents.search.guides import RandomGuide
from clockwork_rl.envs.core.runtime import StateBatch, ask
from helpers import KUHN_POKER, LEDUC_POKER
from stored_environments import play_on


class Honest(RandomGuide):
    """Bets or raises with the king, and only then. In both games those are the third card and the last action."""

    def priors(self, batch, slots, rng):
        return np.eye(batch.masks.shape[1])[np.where(batch.observe(slots)[:, 2], -1, -2)]


def dealt(game, slots):
    batch = StateBatch(envs.find_variant(game), slots)
    batch.start(batch.all, batch.all + 1)
    batch.keep_log()
    return batch


def guessed(batch, slot, particles):
    guesses = batch.copy(np.full(len(particles.words), slot))
    guesses.words[:, particles.columns] = particles.words
    return guesses.states


def test_the_particles_follow_bayes_rule_over_several_decisions():
    batch, beliefs, rng = dealt(LEDUC_POKER, 60), Beliefs(Honest(), 4096), np.random.default_rng(0)
    for seat, move in [(0, 2), (1, 1), (0, 1)]:  # a bet, a call, and after the shared card a check
        if seat == 1:
            beliefs.update(batch, batch.all, rng)
        batch.move(batch.all, np.full(60, move))
    slot = np.flatnonzero((batch.states["cards"][:, 1] == 0) & (batch.states["shared"] == 1))[:1]
    counts = collections.Counter(guessed(batch, slot[0], beliefs.update(batch, slot, rng)[0])["cards"][:, 0].tolist())
    assert counts[2] / counts.total() == pytest.approx(0.5, abs=0.15)  # two kings, or two others: each lied once


def test_it_folds_a_queen_to_an_honest_bet_whatever_is_really_behind_it():
    game, picks = envs.find_game(KUHN_POKER), collections.defaultdict(set)
    for particles in (0, 256):
        batch = dealt(game, 60)
        batch.move(batch.all, np.ones(60, np.int64))
        actions = ask(Search(Honest(), 100, particles), batch, batch.all, np.random.default_rng(0))
        for cards, action in zip(batch.states["cards"].tolist(), actions.tolist(), strict=True):
            picks[particles, *cards].add(action)
    assert [picks[particles, theirs, 1] for particles in (0, 256) for theirs in (0, 2)] == [{1}, {1}, {0}, {0}]


@pytest.mark.parametrize("attacker", [True, False])
def test_it_expects_the_die_that_its_guide_hides(attacker):
    batch, rng = dealt("air-pirates", 16), np.random.default_rng(0)
    captain, guide = (
        agents.load_agent("random", "air-pirates"),
        agents.load_agent("search:guide=hoarder", "air-pirates")._guide,
    )
    beliefs, highest = Beliefs(guide, 1024), []
    for _ in range(90):
        live = np.flatnonzero(~batch.over)
        for slot, particles in zip(live, beliefs.update(batch, live, rng), strict=True):
            view = batch.view(slot, seat := batch.to_act[slot])
            if view["phase"] == "spend" and (view["attacker"] == seat) == attacker and particles:
                hand = guessed(batch, slot, particles)["ships"]["hand"][:, 1 - seat]
                highest.append((hand["hidden"] >= hand["first_high"]).mean())
        batch.move(live, ask(captain, batch, live, rng))
    assert len(highest) > 50
    assert np.mean(highest) > 0.75  # a plain redraw gives about 0.35


def test_a_pickled_game_keeps_what_its_opponent_has_inferred():
    env = gym.make("clockwork_rl/AirPirates-v0", opponents="search:guide=scripted,simulations=8,particles=128")
    env.reset(seed=1)
    for _ in range(12):
        twin = pickle.loads(pickle.dumps(env))
        assert play_on("gymnasium", twin, 5) == play_on("gymnasium", env, 5)


def test_a_single_environment_logs_its_moves_too():
    table, searcher = pettingzoo.make("aec", envs.register(KUHN_POKER).pettingzoo), Search(Honest(), 100, 256)
    picks = set()
    for seed in range(30):
        table.reset(seed=seed)
        table.ask(searcher)
        table.step(1)
        if table.view("player_1")["card"] == "queen":
            picks.add(table.ask(searcher, np.random.default_rng(seed)))
    assert picks == {0}
