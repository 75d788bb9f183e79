"""Dice and decks are fair, and no choice shifts the cards to come."""

import math
from collections import Counter

import numpy as np
import pytest

from cabal_scenarios import deal, location_number, play_all, views

GAMES = 2400


def assert_frequencies(outcomes, weights):
    """Every count is within four standard deviations of its share of `weights`."""
    counts, total = Counter(outcomes), sum(weights.values())
    assert set(counts) == set(weights)
    for outcome, weight in weights.items():
        expected = len(outcomes) * weight / total
        assert abs(counts[outcome] - expected) <= 4 * math.sqrt(expected * (1 - weight / total)), outcome


def leave_only(batch, deck, card):
    batch.states[deck]["count"] = 1
    batch.states[deck]["cards"][:, 0] = card


def step_onto_a_gear(seed, location=None, **tracks):
    batch = deal(GAMES, seed)
    play_all(batch, "roll-to-strength")
    leave_only(batch, "sectors", 1)
    if location:
        leave_only(batch, "locations", location_number(batch.variant, location))
    for track, value in tracks.items():
        batch.states[track] = value
    batch.refresh(batch.all)
    play_all(batch, "north")
    return batch


def test_the_setup_roll_is_a_fair_d12():
    assert_frequencies([view["roll"] for view in views(deal(GAMES, 1))], dict.fromkeys(range(1, 13), 1))


def test_every_sector_is_equally_likely_to_come_first():
    batch = deal(GAMES, 2)
    play_all(batch, "roll-to-strength")
    play_all(batch, "east")
    sectors = [view["city"][1]["sector"] for view in views(batch)]
    assert_frequencies(sectors, dict.fromkeys(range(1, 25), 1))


def test_the_first_location_follows_the_copies_in_the_deck():
    once = ["mobile-catacombs", "springwind-alley", "floating-docks", "time-union", "revolution-square"]
    once += ["watchtower", "librarie-cilenia", "hive", "amber-market", "old-engineer", "apothecary"]
    twice = ["shifting-boundaries", "steam-burst", "false-lead", "fog"]
    copies = dict.fromkeys(once, 1) | dict.fromkeys(twice, 2) | {"cutpurses": 3, "cipher-lock": 3}
    assert_frequencies([view["drawn"] for view in views(step_onto_a_gear(3))], copies)


def test_one_watchtower_roll_in_four_succeeds_and_so_does_the_next():
    batch = step_onto_a_gear(4, "watchtower")
    play_all(batch, "use")
    found = [view["parts"] == [6] for view in views(batch)]
    assert_frequencies(found, {True: 1, False: 3})
    unlucky = batch.copy(np.flatnonzero(np.logical_not(found)))
    play_all(unlucky, "wait")
    play_all(unlucky, "use")
    assert_frequencies([view["parts"] == [6] for view in views(unlucky)], {True: 1, False: 3})


@pytest.mark.parametrize("skill", [1, 7, 11])
@pytest.mark.parametrize(
    ("event", "tested", "track", "unharmed", "harmed"),
    [("steam-burst", "strength", "health", 6, 4), ("false-lead", "knowledge", "hours", 59, 56)],
)
def test_an_event_test_is_passed_skill_times_in_twelve(event, tested, track, unharmed, harmed, skill):
    batch = step_onto_a_gear(skill, event, **{tested: skill})
    assert_frequencies(batch.states[track].tolist(), {unharmed: skill, harmed: 12 - skill})


def cards_met(seed, opening, answer):
    """The sectors and locations met by a walker who keeps to new ground, in order."""
    batch = deal(1, seed, hours=999)
    for name in opening:
        play_all(batch, name)
    sectors, locations = [], []
    while len(sectors) < 10 and "shifting-boundaries" not in locations:
        batch.states["health"] = 6
        legal = batch.legal_names(0)
        action = next((name for name in (answer, "pass", "north", "east") if name in legal), None)
        if action is None:
            break
        play_all(batch, action)
        if action in ("north", "east"):
            view = batch.view(0, 0)
            sectors.append(view["city"][-1]["sector"])
            locations.append(view["drawn"])
    return sectors, locations


@pytest.mark.parametrize("seed", range(10))
def test_choices_do_not_shift_later_cards(seed):
    plain = cards_met(seed, ["roll-to-strength"], "suffer")
    assert cards_met(seed, ["roll-to-knowledge", "train", "wait"], "pay") == plain


def test_watchtower_rolls_do_not_shift_later_cards():
    def after(answer):
        batch = step_onto_a_gear(5, "watchtower").copy(np.arange(200))
        fresh = deal(200).states
        for deck in ("sectors", "locations"):
            batch.states[deck] = fresh[deck]
        play_all(batch, answer)
        play_all(batch, "north")
        return [(view["city"], view["drawn"]) for view in views(batch)]

    assert after("use") == after("pass")
