import dataclasses
import pickle
from typing import Annotated

import cloudpickle
import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from scipy.stats import chisquare

import toy_game
from clockwork_rl import envs
from clockwork_rl.envs import core
from clockwork_rl.envs.core import dtype_of, scramble
from clockwork_rl.envs.core.records import offsets_of
from clockwork_rl.envs.core.runtime import Purpose, following_deals, new_deals


def test_a_field_that_numpy_would_hide_is_refused():
    class Clash(core.Record):
        round: int

    with pytest.raises(TypeError, match=r"Clash\.round"):
        dtype_of(Clash)


def test_a_list_needs_a_length():
    class Endless(core.Record):
        cards: list[int]

    with pytest.raises(TypeError, match="length"):
        dtype_of(Endless)


def test_a_mistyped_field_is_an_attribute_error():
    s = core.blank(toy_game.Auction)
    assert not hasattr(s.players[0], "bud")
    with pytest.raises(AttributeError, match="bud"):
        s.players[0].bud = 1


@pytest.mark.parametrize("dumps", [pickle.dumps, cloudpickle.dumps])
def test_records_pickle_as_numpy_s_own(dumps):
    states = core.blanks(toy_game.Auction, 2)
    states[1].players[2].bid = 3
    assert b"clockwork" not in dumps(states)
    assert pickle.loads(dumps(states))[1].players[2].bid == 3


def test_nested_streams_are_found():
    assert len(offsets_of(core.Stream, toy_game.Auction)) == 5


@core.rule
def overrun(s, kit, action):
    s.players[s.seats + action].bid = 1


def test_a_rule_that_overruns_a_field_raises():
    batch = envs.make_batch(dataclasses.replace(toy_game.game, apply=overrun), 1, players=4)
    with pytest.raises(envs.InputError, match="raised IndexError"):
        batch.step([0])


def test_streams_are_splitmix64():
    # The generator's published first output for seed 0.
    assert scramble(0x9E3779B97F4A7C15) == 0xE220A8397B1DCDAF


def test_dice_are_fair():
    stream = core.blank(core.Stream)
    assert chisquare(np.bincount([core.roll(stream, 12) for _ in range(6000)])[1:]).pvalue > 0.01


def test_shuffles_are_uniform():
    stream, orders = core.blank(core.Stream), []
    for _ in range(3000):
        core.shuffle(cards := [0, 1, 2], stream)
        orders.append(cards)
    counts = np.unique(orders, axis=0, return_counts=True)[1]
    assert len(counts) == 6
    assert chisquare(counts).pvalue > 0.01


class Pile(core.Record):
    count: int
    cards: Annotated[list[int], 20]


@settings(derandomize=True, deadline=None, max_examples=30)
@given(st.lists(st.integers(0, 5), max_size=20), st.integers(-(2**63), 2**63 - 1))
def test_a_pile_gives_back_exactly_its_cards(cards, counter):
    pile, stream = core.blank(Pile), core.blank(core.Stream)
    stream.counter = counter
    for card in cards:
        core.put(pile, card)
    assert sorted(core.draw(pile, stream) for _ in cards) == sorted(cards)


def test_no_deal_serves_two_purposes():
    deals = [following_deals(new_deals(np.random.default_rng(0), 1000, purpose)) for purpose in Purpose]
    assert [set(numbers >> 61) for numbers in deals] == [{purpose} for purpose in Purpose]
