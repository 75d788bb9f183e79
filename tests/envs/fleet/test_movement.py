"""The map, the order of a round, and moving."""

from collections import Counter

import numpy as np

from clockwork_rl.envs.core import top
from clockwork_rl.envs.fleet.hexes import CENTRE, quadrant
from clockwork_rl.envs.fleet.vocabulary import Terrain
from fleet_scenarios import Scene, duel, gun


def test_the_map_is_a_hexagon_in_four_quadrants():
    hexes = np.flatnonzero(Scene().b.terrain == Terrain.SPACE)
    assert len(hexes) == 1 + 3 * 7 * 8
    sizes = Counter(quadrant(where) for where in hexes if where != CENTRE)
    assert (len(sizes), sizes[0], sizes[1]) == (4, sizes[2], sizes[3])


def test_a_round_is_all_orders_then_all_moves_then_all_actions():
    s, a, b = duel()
    asked = []
    while s.refresh().round == 1:
        asked.append((*s.asks, top(s.b).unit))
        s.play("done")
    order = [a, b, *s.flagships]
    turns = [(asks, unit.owner, unit.slot) for asks in ("move", "act") for unit in order]
    assert asked == [("orders", 0, -1), ("orders", 1, -1), *turns]
    assert s.asks == ("orders", 1)


def test_a_unit_rolls_d20_plus_yar_for_its_place_in_the_order():
    s = Scene()
    nimble, lucky = s.unit(0, "waiting", yar=18), s.unit(1, "waiting", yar=10)
    s.dice(0, "initiative", 5).dice(1, "initiative", 14).until("move")
    assert list(s.b.order[:2]) == [lucky.slot, nimble.slot]
    assert (nimble.at, lucky.apart(s.flagships[1])) == ((-6, 0), 1)


def test_a_unit_moves_one_hex_for_each_point_of_speed():
    s = Scene()
    a = s.unit(0, (0, 0), speed=2)
    s.moving(a).play("step-east", "step-south-east")
    assert (a.at, s.legal) == ((1, 1), {"done"})


def test_nothing_leaves_the_map():
    s = Scene()
    a = s.unit(0, (0, 7))
    steps = {name for name in s.moving(a).legal if name.startswith("step")}
    assert steps == {"step-west", "step-north-west", "step-north-east"}


def test_enemies_and_sites_block_the_way_and_allies_may_be_crossed():
    s, a, _ = duel()
    s.unit(0, (-1, 0))
    s.site("star", (0, 1))
    assert not {"step-east", "step-south-east"} & s.moving(a).legal
    assert "done" not in s.play("step-west").legal
    assert "done" in s.play("step-west").legal


def test_naming_an_enemy_stops_at_weapon_range_and_closing_in_stops_beside_it():
    s = Scene()
    a, b = s.unit(0, (-4, 0), speed=5, weapons=[gun(range=3)]), s.unit(1, (1, 0))
    s.moving(a).play(b)
    assert a.apart(b) == 3
    s.next_round().moving(a).play("close-in", b)
    assert a.apart(b) == 1


def test_withdrawing_moves_away_from_the_nearest_enemy():
    s, a, b = duel()
    s.moving(a).play("withdraw")
    assert a.apart(b) == 4


def test_a_unit_retreats_only_from_its_deployment_area():
    s = Scene()
    near, far = s.unit(0, (-5, 0)), s.unit(0, (-4, 0))
    s.do(near, "retreat")
    assert near.state == "retreated"
    assert "retreat" not in s.acting(far).legal
