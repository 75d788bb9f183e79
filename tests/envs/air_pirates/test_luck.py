"""The dice are fair, and choices shift no later luck."""

import itertools
import math
from collections import Counter

import numpy as np
import pytest

from air_pirates_scenarios import (
    ARSENAL,
    COLORS,
    FACES,
    PLAYERS,
    REROLLS,
    Scene,
    deal,
    play_all,
    rerolled,
    views,
)

GAMES = 1000
D6 = range(1, 7)


def assert_drawn_from(seen, outcomes):
    """`outcomes` lists equally likely results. Each count must be within four standard deviations."""
    counts, ways = Counter(seen), Counter(outcomes)
    assert set(counts) <= set(ways)
    for outcome, share in ways.items():
        chance = share / ways.total()
        expected = counts.total() * chance
        assert abs(counts[outcome] - expected) <= 4 * math.sqrt(expected * (1 - chance)), outcome


def in_order(colors):
    return tuple(sorted(colors, key=COLORS.index))


def many(scene):
    """Copies of a scene, each with luck of its own."""
    batch = deal(GAMES, len(scene.seats))
    batch.states[:] = scene.batch.states
    batch.redraw(batch.all, np.zeros(GAMES, np.int64), np.random.default_rng(0))
    return batch


def last_claim(*ratings):
    scene = Scene(len(ratings)).idle(10 * len(ratings) - 1).play("keep")
    for seat, rating in enumerate(ratings):
        scene.state.ships[seat].damage_rating = rating
    return scene


def test_a_throw_is_three_fair_build_dice():
    throws = (tuple(view["build_dice"]) for view in views(deal(GAMES)))
    assert_drawn_from(throws, map(in_order, itertools.product(FACES, repeat=3)))


@pytest.mark.parametrize("action", ["reroll-1", "reroll-23"])
def test_rerolled_dice_are_fair(action):
    batch = play_all(many(Scene().holding("red", "green", "blue")), action)
    dice = [FACES if place in rerolled(action) else [color] for place, color in enumerate(COLORS[:3])]
    assert_drawn_from((tuple(view["build_dice"]) for view in views(batch)), map(in_order, itertools.product(*dice)))


@pytest.mark.parametrize("ratings", [(1, 1), (1, 1, 1), (1, 1, 1, 1), (1, 0, 5, 1)])
def test_flying_ships_are_equally_likely_to_attack_first(ratings):
    batch = play_all(many(last_claim(*ratings)), "pass")
    assert_drawn_from(batch.to_act.tolist(), np.flatnonzero(ratings).tolist())


def test_each_fighter_rolls_three_fair_dice_of_its_own():
    batch = play_all(many(last_claim(1, 1)), "pass")
    hands = [[tuple(view["my_dice"]) for view in views(batch, seat)] for seat in (0, 1)]
    for hand in hands:
        assert_drawn_from(hand, (tuple(sorted(dice)) for dice in itertools.product(D6, repeat=3)))
    assert abs(np.corrcoef(np.sum(hands, axis=2))[0, 1]) < 4 / math.sqrt(GAMES)


def test_crew_rolls_a_fair_die():
    scene = Scene().fit(0, ARSENAL).battle(1, 1).face_off((3, 6, 6), (1, 1, 1))
    assert_drawn_from((view["showing"][0][0] for view in views(play_all(many(scene), "spend-crew"))), D6)


@pytest.mark.parametrize("players", PLAYERS)
def test_a_reroll_choice_shifts_no_later_luck(players):
    def luck(reroll):
        batch, seen = deal(1, players), []
        batch.states["ships"]["damage_rating"][:, :players] = 1
        for _ in range(10 * players):
            seen.append([view["build_dice"] for view in views(batch)])
            play_all(batch, reroll, "pass")
        play_all(batch, *["attack-1"] * (players > 2))
        return seen, [views(batch, seat) for seat in range(players)]

    kept = luck("keep")
    for reroll in REROLLS[1:]:
        assert luck(reroll) == kept


def test_spending_crew_shifts_no_later_battle_dice():
    def next_dice(*spending):
        scene = Scene().fit(0, ARSENAL).battle(2, 2).face_off((1, 1, 1), (6, 6, 6)).play(*spending, "pass", "pass")
        return [scene.view(seat)["my_dice"] for seat in (0, 1)]

    assert next_dice("spend-crew") == next_dice()
