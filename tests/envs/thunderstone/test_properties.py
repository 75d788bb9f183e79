"""What holds at every moment of any game."""

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from clockwork_rl import agents
from clockwork_rl.envs import find_variant
from clockwork_rl.envs.core.runtime import RandomAgent, StateBatch, ask, new_deals
from clockwork_rl.envs.thunderstone.actions import KINDS
from clockwork_rl.envs.thunderstone.components.kit import KEY
from clockwork_rl.envs.thunderstone.components.schema import LISTED
from thunderstone_scenarios import NO_BOARDS

pytestmark = pytest.mark.big_game("thunderstone")

ADVENTURES = [*LISTED, "random", "epic"]


def moments(options, seed, size=24, noise=0.15, quitting=0.0):
    """Scripted play reaches the deep rooms, and random moves in it reach the odd corners."""
    batch, rng = StateBatch(find_variant("thunderstone", options), size), np.random.default_rng(seed)
    batch.start(batch.all, new_deals(rng, size))
    script = agents.load_agent("scripted", "thunderstone")
    yield batch
    while (live := np.flatnonzero(~batch.over)).size:
        luck = rng.random(len(live))
        actions = np.where(luck < noise, ask(RandomAgent(), batch, live, rng), ask(script, batch, live, rng))
        batch.move(live, np.where(luck < quitting, -1, actions))
        assert quitting or not batch.illegal.any()
        yield batch


def tallied(kinds, counted):
    """How many of `kinds[game, ...]` are of each kind."""
    totals, where = np.zeros((*kinds.shape[:-1], KINDS), np.int16), np.nonzero(counted)
    np.add.at(totals, (*where[:-1], kinds[where]), 1)
    return totals


def holdings(states):
    """By game, seat and kind: every card that each player has, wherever it is. Then the borrowed ones."""
    players, area = states["players"], states["table"]
    held = sum(players[name]["of"].astype(np.int16) for name in ("hand", "deck", "discards", "kept"))
    held += tallied(players["tops"], np.arange(players["tops"].shape[-1]) < players["top_count"][..., None])
    cards = area["cards"]
    held[np.arange(len(states)), area["seat"]] += tallied(cards["kind"], cards["present"] & (cards["borrowed"] == 0))
    return held, tallied(cards["kind"], cards["present"] & cards["borrowed"])


def census(states):
    held, borrowed = holdings(states)
    piles = [states[name] for name in ("supply", "treasures", "destroyed", "undealt")] + [states["table"]["treasures"]]
    cards = held.sum(axis=1) + borrowed + sum(pile["of"].astype(np.int16) for pile in piles)
    lairs = states["lairs"]["monster"][:, 1:]
    monsters = states["monsters"]["of"].sum(axis=1) + states["slain"]["of"] + tallied(lairs, lairs >= 0)
    monsters[:, KEY] += states["keys"] + states["table"]["keys_aside"].sum(axis=1)
    return np.concatenate([cards, monsters], axis=1)


@settings(max_examples=12, deadline=None, derandomize=True, database=None)
@given(st.sampled_from(ADVENTURES), st.integers(2, 4), st.sampled_from([0, 0.002]), st.integers(0, 2**32))
def test_no_card_is_ever_created_or_lost(adventure, players, quitting, seed):
    first = None
    for batch in moments({"adventure": adventure, "players": players, "turns": 30}, seed, quitting=quitting):
        states = batch.states[batch.states["seats_in"] > 1]
        counts = census(batch.states)
        first = counts if first is None else first
        assert np.array_equal(counts, first)
        assert np.array_equal(holdings(states)[0], states["players"]["owned"]["of"])
        for pile in (states["players"][name] for name in ("hand", "deck", "discards", "known")):
            assert pile["of"].min(initial=0) >= 0
            assert np.array_equal(pile["of"].sum(axis=-1), pile["count"])
        assert (states["players"]["known"]["of"] <= states["players"]["hand"]["of"]).all()
    assert (first[:, KINDS + KEY] == 6).all()


@pytest.mark.parametrize("adventure", ["severed-bloodlines", "epic"])
def test_a_redraw_varies_every_secret_keeps_every_card_and_shows_nothing(adventure):
    varied, rng = set(), np.random.default_rng(1)
    for move, batch in enumerate(moments({"adventure": adventure, "players": 3, "turns": 30}, 0, size=8)):
        guess, seats = batch.copy(batch.all), np.zeros(len(batch), np.int64)
        guess.redraw(guess.all, seats, rng)
        assert np.array_equal(census(guess.states), census(batch.states))
        assert np.array_equal(guess.observe(guess.all, seats), batch.observe(batch.all, seats))
        assert move % 10 or guess.view(0, 0) == batch.view(0, 0)
        true, redrawn = batch.states["players"], guess.states["players"]
        assert (redrawn["known"]["of"] <= redrawn["hand"]["of"]).all()
        for secret in ("hand", "deck", "tops", "quest"):
            assert np.array_equal(true[secret][:, 0], redrawn[secret][:, 0])
            varied |= {secret} if not np.array_equal(true[secret], redrawn[secret]) else set()
        varied |= {"face down"} if not np.array_equal(batch.states["lairs"], guess.states["lairs"]) else set()
    assert varied == {"hand", "deck", "tops", "quest", "face down"}


def test_being_asked_does_not_show_whether_a_side_quest_can_be_claimed():
    """A rival with other secrets goes through the same steps, until it acts on one."""
    rng, compared = np.random.default_rng(2), 0
    for batch in moments({"turns": 20}, 3):
        slots = np.flatnonzero((batch.to_act == 1) & (batch.states["table"]["revealed"] != 0))
        true, other = batch.copy(slots), batch.copy(slots)
        hidden = other.states["players"]["quest_revealed"][:, 1] == 0
        other.states["players"]["quest"][hidden, 1] = rng.integers(6, size=hidden.sum())
        other.refresh(other.all)
        shared = true.masks & other.masks
        shared[:, true.variant.game.action_names.index("use-quest")] = 0
        actions = RandomAgent().act(shared, shared, rng)
        for side in (true, other):
            side.move(side.all, actions)
        assert np.array_equal(true.states["agenda"]["verb"], other.states["agenda"]["verb"])
        assert np.array_equal(true.states["tasks"], other.states["tasks"])
        compared += hidden.sum()
    assert compared > 500


def test_opening_hands_and_first_monsters_come_up_as_often_as_their_copies():
    batch = next(moments(NO_BOARDS, 0, size=8000))
    hands = batch.states["players"]["hand"]["of"][:, :2, :4].mean(axis=(0, 1))
    assert hands == pytest.approx([1, 1, 1, 3], abs=0.03)  # Daggers, Lanterns, Shards, Adventurers
    shares = np.bincount(batch.states["lairs"]["monster"][:, 1]) / 8000
    assert shares[2:] == pytest.approx([0.1, 0.3, 0.3, 0.3], abs=0.02)
