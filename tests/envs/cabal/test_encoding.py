"""The observation and the figures say what the view says."""

from collections import Counter

import numpy as np
import pytest

from cabal_scenarios import Scene, deal, play_at_random
from clockwork_rl.envs.cabal import game
from clockwork_rl.envs.core import features_of

STEPS = {"N": (0, 1), "E": (1, 0), "S": (0, -1), "W": (-1, 0)}
PLACES = ["mobile-catacombs", "springwind-alley", "floating-docks", "time-union", "revolution-square"]
PLACES += ["watchtower", "librarie-cilenia", "hive", "amber-market"]
WAY = ["reachable", "here", "steps", "starts"]


class StreetPlan:
    """The city of a view, searched breadth first. Sewers and the Map shorten nothing."""

    def __init__(self, view):
        self.cards = {tuple(card["at"]): card for card in view["city"]}
        self.pawn = tuple(view["pawn"])
        self.streets = {}
        for (x, y), card in self.cards.items():
            ends = {side: (x + STEPS[side][0], y + STEPS[side][1]) for side in card["exits"]}
            self.streets[x, y] = {side: end for side, end in ends.items() if end in self.cards or view["sectors_left"]}
        self.empty = {end for ends in self.streets.values() for end in ends.values()} - set(self.cards)

    def showing(self, key, value):
        return {spot for spot, card in self.cards.items() if card[key] == value}

    def steps(self, start, goals):
        frontier, seen, steps = {start}, {start}, 0
        while frontier and not frontier & goals:
            frontier = {end for spot in frontier for end in self.streets.get(spot, {}).values()} - seen
            seen |= frontier
            steps += 1
        return steps if frontier else None

    def to_hall(self, start):
        steps = self.steps(start, {(0, 0)})
        return 1 if steps is None else min(steps / 10, 1)

    def way(self, goals):
        steps, ends = self.steps(self.pawn, goals), self.streets[self.pawn]
        if steps is None:
            return [False, False, 0, [False] * 4]
        starts = [side in ends and self.steps(ends[side], goals) == steps - 1 for side in STEPS]
        return [True, steps == 0, steps / 10, starts]


def expected_features(view):
    plan, expected = StreetPlan(view), {}
    gears = plan.showing("icon", "gear")
    for name, goals in {"hall": {(0, 0)}, "gear": gears - {plan.pawn}, "unexplored": plan.empty}.items():
        expected |= {f"{name}.{field}": value for field, value in zip(WAY, plan.way(goals), strict=True)}
    sites = [plan.showing("place", place) for place in PLACES]
    for field, values in zip(WAY, zip(*map(plan.way, sites), strict=True), strict=True):
        expected[f"places.way.{field}"] = values
    ends = [plan.streets[plan.pawn].get(side) for side in STEPS]
    return expected | {
        "places.found": [bool(site) for site in sites],
        "places.steps_to_hall": [plan.to_hall(*site) if site else 0 for site in sites],
        "streets.explores": [end in plan.empty for end in ends],
        "streets.gear": [end in gears for end in ends],
        "streets.two_way": [plan.pawn in plan.streets.get(end, {}).values() for end in ends],
        "streets.steps_to_hall": [plan.to_hall(end) if end in plan.cards else 0 for end in ends],
        "on_gear": plan.pawn in gears,
        "gears_showing": len(gears) / 12,
        "phase": [view["phase"] == phase for phase in ("setup", "turn", "map", "place", "event")],
        "hours": view["hours"] / 60,
        "steps_left": view["steps_left"] / 2,
        **{name: view[name] / 12 for name in ("health", "strength", "knowledge")},
        **{name: view[name] / 12 for name in ("sectors_left", "locations_left")},
    }


def test_ways_agree_with_a_breadth_first_search_through_random_games():
    batch, rng, met = deal(12, seed=1, hours=400), np.random.default_rng(1), Counter()
    features = features_of(game.observation)
    for _ in range(200):
        batch.states["health"] = 6  # so that cities grow to their full size
        batch.refresh(batch.all)
        play_at_random(batch, rng)
        for slot, row in enumerate(batch.observe(batch.all)):
            view = batch.view(slot, 0)
            expected = expected_features(view)
            for name, value in expected.items():
                shown = row[features[name].positions]
                assert abs(shown - value).max() < 1e-5, (name, shown, value, view)
            met.update([view["drawn"], view["phase"]])
            met["no way home"] += not expected["hall.reachable"]
            met["no sectors left"] += not view["sectors_left"]
    assert all(met[case] for case in [*PLACES, "shifting-boundaries", "map", "no way home", "no sectors left"])


def test_the_roll_shows_only_during_setup():
    scene = Scene(set_up=False).set(roll=9)
    assert scene.observed("roll") == 0.75
    assert scene.play("roll-to-strength").observed("roll") == 0


def test_low_tracks_are_spelled_out():
    scene = Scene(health=2, strength=0, knowledge=9, hours=3)
    assert scene.observed("health_at_least") == [1, 1, 0, 0, 0, 0]
    assert scene.observed("strength_at_least") == [0] * 6
    assert scene.observed("knowledge_at_least") == [1] * 6
    assert scene.observed("last_hours") == 0.25


def test_owned_lists_parts_then_lens_key_and_map():
    assert Scene(owns=["part-2", "key"]).observed("owned") == [0, 1, 0, 0, 0, 0, 0, 1, 0]


@pytest.mark.parametrize(
    ("owns", "sixths"), [([], [3, 1, 1, 6]), (["part-3", "part-5"], [5, 4, 2, 6]), (["lens"], [3, 1, 4, 6])]
)
def test_spare_is_what_the_missing_parts_would_leave(owns, sixths):
    scene = Scene(owns=owns)
    spare = [scene.observed(f"spare.{track}") * 6 for track in ("health", "strength", "knowledge", "hours")]
    assert spare == pytest.approx(sixths)


def test_an_event_shows_its_price_after_the_lens_and_its_effect():
    scene = Scene(owns=["lens"]).meet("cipher-lock")
    assert scene.observed("event_price.knowledge") == pytest.approx(1 / 6)
    assert scene.observed("event_effect.hours") == -0.5
    assert scene.play("pay").observed("event_effect.hours") == 0


def test_the_decks_show_as_shares():
    scene = Scene().sector_deck(1, 13, 18, 19).location_deck("watchtower", "hive", "fog", "apothecary")
    assert scene.observed("gear_odds") == 0.25
    assert scene.observed("parts_in_deck") == pytest.approx(1 / 6)
    assert scene.observed("events_left") == [0, 0, 0, 0, 0, 0.5, 0, 1] + [0] * 8


def figures(scene):
    batch = scene.batch
    row = batch.measure(batch.all, np.zeros(1, np.int64))[0]
    return {name: row[feature.positions] for name, feature in features_of(game.figures).items()}


def test_the_figures_say_how_a_game_was_lost():
    on_time = Scene(hours=1, owns=["part-4", "lens"]).play("wait")
    assert figures(on_time) == {
        "parts_found": 1,
        "items_bought": 1,
        "hours_left": 0,
        "lost_on_time": 1,
        "lost_on_health": 0,
    }
    on_health = Scene(health=1, strength=0).meet("cutpurses")
    assert figures(on_health) == {
        "parts_found": 0,
        "items_bought": 0,
        "hours_left": 59,
        "lost_on_time": 0,
        "lost_on_health": 1,
    }
