"""The reference captains against a plain statement of their rules, which reads only views."""

import functools
import itertools
from fractions import Fraction

import numpy as np
import pytest

from air_pirates_scenarios import ARSENAL, CHART, FACES, PLAYERS, REROLLS, Scene, deal, makes, rerolled
from clockwork_rl.agents.loading import resolve

CAPTAINS = ["hoarder", "spender", "thrifty"]
UNIT_WORTH = {"ammunition": 1, "crew": Fraction("1.6"), "engine": Fraction("3.3"), "orders": 4}


@functools.cache
def sections_made(dice):
    return [section for section in CHART if makes(dice, section)]


def worths(ship):
    """Of the sections that are not full."""
    worth = {}
    for section, (needs, resource, stocks) in CHART.items():
        if section not in ship["sections"]:
            worth[section] = Fraction("10.5") if len(needs) == 3 else 10
        elif room := 6 - ship["sections"][section]:
            worth[section] = min(stocks, room) * UNIT_WORTH[resource]
    return worth


def best_reroll(dice, worth):
    @functools.cache
    def best_claim(throw):
        return max((worth.get(section, 0) for section in sections_made(throw)), default=0)

    def expected(action):
        faces = [FACES if place in rerolled(action) else [die] for place, die in enumerate(dice)]
        throws = [tuple(sorted(throw)) for throw in itertools.product(*faces)]
        return Fraction(sum(throws.count(throw) * best_claim(throw) for throw in set(throws)), len(throws))

    return max(REROLLS, key=expected)  # max and min keep the earliest on a tie


def spending(captain, view, legal):
    low = view["showing"][view["seat"]][0]
    lead = sum(view["my_dice"]) - sum(view["showing"][view["attacker"] + view["defender"] - view["seat"]])
    last_hit = view["ships"][view["seat"]]["damage_rating"] == 1
    tries = {"hoarder": False, "spender": True, "thrifty": 0 <= lead <= 6 or (last_hit and lead <= 6)}[captain]
    choices = [
        ("spend-ammunition", captain == "thrifty" and lead in (5, 6)),
        ("spend-engine", low <= 2),
        ("spend-orders", low <= 3),
        ("spend-crew", low <= 3),
        ("spend-ammunition", True),
    ]
    return next((action for action, applies in choices if tries and applies and action in legal), "pass")


def by_the_book(captain, view, legal):
    ships, seat = view["ships"], view["seat"]
    if view["phase"] == "reroll":
        return best_reroll(view["build_dice"], worths(ships[seat]))
    if view["phase"] == "claim":
        return max(legal, key=lambda action: worths(ships[seat]).get(action.removeprefix("claim-"), 0))
    if view["phase"] == "target":
        return min(legal, key=lambda action: sum(ships[(seat + int(action[-1])) % len(ships)]["sections"].values()))
    return "hide-high" if view["phase"] == "hide" else spending(captain, view, legal)


def checked_choices(captain, batch):
    slots = batch.all[~batch.over]
    actions = resolve(captain, batch.variant).choose(batch, slots, np.random.default_rng(0))
    for slot, action in zip(slots, actions, strict=True):
        view, legal = batch.view(slot, batch.to_act[slot]), batch.legal_names(slot)
        assert batch.variant.game.action_names[action] == by_the_book(captain, view, legal), view
    return slots, actions


@pytest.mark.parametrize("players", PLAYERS)
@pytest.mark.parametrize("captain", CAPTAINS)
def test_every_decision_follows_the_captains_rules(captain, players):
    batch = deal(2, players, seed=10 * players + CAPTAINS.index(captain))
    while not batch.over.all():
        batch.move(*checked_choices(captain, batch))


@pytest.mark.parametrize("rating", [1, 2])
@pytest.mark.parametrize("captain", CAPTAINS)
def test_spending_with_every_resource_at_every_lead(captain, rating):
    scene = Scene().fit(0, ARSENAL).battle(rating, 2).play("hide-high", "hide-high")
    lows, hiddens, theirs = np.array(list(itertools.product(range(1, 7), repeat=3))).T
    batch = deal(len(lows))
    batch.states[:] = scene.batch.states
    hands = batch.states["ships"]["hand"]
    hands["low"][:, 0], hands["high"][:, 0], hands["hidden"][:, 0] = lows, np.maximum(lows, 3), hiddens
    hands["low"][:, 1] = hands["high"][:, 1] = theirs
    batch.refresh(batch.all)
    checked_choices(captain, batch)
