"""Neutral, hostile and escort fleets, derelicts and VIPs."""

from collections import Counter

import pytest

from clockwork_rl.envs.fleet.campaign.rules import strangers
from clockwork_rl.envs.fleet.hexes import CENTRE, QUADRANT_NAMES, distance, hex_at, quadrant
from clockwork_rl.envs.fleet.vocabulary import BERTHS, STRANGERS
from fleet_campaign_scenarios import Story
from fleet_scenarios import Piece, gun

THREE = ("dracovirum", "fjarlaegur", "dracovirum")
SURE = {"per": 30}
VIP = {"tags": "vip", "hull": "dreadnought"}


def spawn(conduct, **fields):
    return {"do": "spawn", "unit": "stranger", "conduct": conduct} | fields


def hitting(s, times=1):
    return s.dice(STRANGERS, "strikes", *[10] * times)


@pytest.mark.parametrize("name", QUADRANT_NAMES)
def test_a_fleet_appears_at_the_edge_of_its_card_s_quadrant_with_one_card_for_all_its_ships(name):
    s = Story()
    corsair = s.stranger_card()
    ships = s.draw(spawn("roamer", amount=3, quadrant=name), brings=corsair).strangers
    found = [(ship.card, QUADRANT_NAMES[quadrant(ship.hex)], distance(ship.hex, CENTRE)) for ship in ships]
    assert found == [(corsair, name, 7)] * 3


def test_a_neutral_fleet_crosses_the_map_and_leaves_without_a_shot():
    s = Story()
    a = s.unit(0, (1, 0))
    freighter = s.stranger("neutral", (0, -4), bound_for=(0, 4), unit={"speed": 2} | SURE)
    route = [(freighter.at, freighter.state) for _ in s.rounds(4)]
    assert route == [((0, -2), "fielded"), ((0, 0), "fielded"), ((0, 2), "fielded"), ((0, 4), "retreated")]
    assert a.taken == 0


def test_a_neutral_fleet_is_bound_for_the_far_side():
    s = Story()
    [ship] = s.draw(spawn("neutral"), brings=s.stranger_card()).strangers
    assert s.habits(ship).goal == hex_at(-ship.at[0], -ship.at[1])


def test_destroying_a_neutral_fleet_earns_only_its_loot():
    s = Story()
    s.destroy(s.stranger("neutral", (0, 0), unit={"loot": 300}), by=0)
    assert (s.percent(), s.omnium()) == (0, 300)


def test_a_hostile_unit_attacks_the_nearest_player_unit():
    s = Story()
    far, near = s.unit(0, (-2, 0)), s.unit(1, (1, 0))
    s.stranger("raider", (0, 0), bound_for=(0, 5), unit={"speed": 0})
    hitting(s).next_round()
    assert (far.taken, near.taken) == (0, 100)


def test_players_take_turns_running_hostile_units_one_by_one_and_choose_among_the_nearest():
    s = Story()
    a, b = s.unit(0, (1, 0)), s.unit(1, (0, 1))
    for at in ((0, 0), (1, 1)):
        s.stranger("raider", at, bound_for=(0, 5), unit={"speed": 0})
    hitting(s, 2).until("run-stranger")
    assert (s.asks, s.legal) == (("run-stranger", 0), {s.name(a), s.name(b)})
    assert s.play(b).asks == ("run-stranger", 1)
    s.play(a)
    assert (a.taken, b.taken) == (100, 100)


def test_hostile_units_prefer_a_fleet_that_has_lost_its_command_unit():
    s = Story()
    stranded, near = s.unit(0, (-3, 0)), s.unit(1, (1, 0))
    s.stranger("raider", (0, 0), bound_for=(0, 5), unit={"speed": 0})
    hitting(s).destroy(s.flagships[0], by=1).next_round()
    assert (stranded.taken, near.taken) == (100, 0)


def test_a_raider_keeps_to_its_route_and_its_countdown_starts_on_arrival():
    s = Story()
    bait = s.unit(0, (3, -2))
    raider = s.stranger("raider", (0, -4), bound_for=(0, 2), rounds=2, unit={"speed": 2, "weapons": [gun(range=3)]})
    hitting(s, 2)
    route = [(raider.at, raider.state) for _ in s.rounds(5)]
    assert route == [((0, -2), "fielded"), ((0, 0), "fielded"), *[((0, 2), "fielded")] * 2, ((0, 2), "retreated")]
    assert bait.taken == 200


def test_a_raider_s_objective_is_the_farthest_site_of_its_card_s_kind():
    s = Story()
    s.site("foundry", (3, -4))
    far = s.site("foundry", (-3, 4))
    s.site("star", (-5, 7))
    [ship] = s.draw(spawn("raider", goal="foundry", quadrant="north-east"), brings=s.stranger_card()).strangers
    assert s.habits(ship).goal == far.hex


def test_a_roamer_stays_in_its_quadrant_spares_those_outside_and_counts_down_from_the_start():
    s = Story()
    outside = s.unit(0, (1, 0))
    roamer = s.stranger("roamer", (1, -1), quadrant="north-east", rounds=5, unit={"weapons": [gun(range=10)]} | SURE)
    s.flagships[1].put((6, 1))
    seen = [(quadrant(roamer.hex), roamer.state) for _ in s.rounds(5)]
    assert seen == [(0, "fielded")] * 4 + [(0, "retreated")]
    assert outside.taken == 0


def test_a_roamer_goes_for_whatever_enters_its_quadrant():
    s = Story()
    intruder = s.unit(0, (2, -1))
    roamer = s.stranger("roamer", (4, -5), quadrant="north-east", unit={"weapons": [gun(range=1)]})
    hitting(s).next_round()
    assert (roamer.apart(intruder), intruder.taken) == (1, 100)


def test_the_lembi_requaero_acts_on_its_own_and_cannot_be_harmed():
    s = Story()
    a = s.unit(0, (1, 0))
    lembi = s.stranger("free", (0, 0), bound_for=(0, 5), unit={"tags": "untouchable", "speed": 0})
    s.campaign.hazard_dc = 60
    s.site("star", (-1, 0))
    assert not s.acting(a).offers(lembi)
    hitting(s).next_round().draw({"do": "flare", "amount": 10})
    assert (a.taken, lembi.taken) == (110, 0)


def escort(s, seat=0, **fields):
    return s.stranger("escort", (0, -3), bound_for=(0, 0), seat=seat, omnium=300, percent=2, **fields)


def test_an_escort_is_offered_to_its_drawer_and_then_to_the_others_in_order():
    s = Story(*THREE)
    convoy = escort(s, seat=1)
    assert [s.asks, s.play("done").asks, s.play("done").asks] == [("escort", 1), ("escort", 2), ("escort", 0)]
    assert s.play("accept-escort").until("move", convoy).asks == ("move", 0)


def test_the_ally_runs_an_escort_and_is_paid_once_when_it_reaches_its_goal():
    s = Story()
    convoy = escort(s)
    assert s.play("accept-escort").asks == ("orders", 0)
    assert (s.next_round().omnium(), convoy.at) == (0, (0, -3))
    s.moving(convoy).play("step-south-east", "step-south-east", "done").next_round(2)
    assert (s.omnium(), s.percent(), convoy.state) == (300, 2, "retreated")


def test_an_escort_that_all_refuse_goes_by_itself_and_pays_nobody():
    s = Story()
    convoy = escort(s)
    s.next_round()
    assert (convoy.at, convoy.state, s.omnium(0), s.omnium(1)) == ((0, 0), "retreated", 0, 0)


def test_an_escort_that_runs_out_of_time_pays_nothing():
    s = Story()
    convoy = escort(s, rounds=2)
    s.play("accept-escort")
    assert [convoy.state for _ in s.rounds(2)] == ["fielded", "retreated"]
    assert s.omnium() == 0


def derelict(*factions, treasury=100, **fields):
    s = Story(*factions, treasury=treasury)
    return s, s.unit(0, (1, 0), tags="salvage"), s.stranger("derelict", (0, 0), omnium=100, **fields)


def test_a_derelict_lies_still_until_it_is_reactivated_and_then_serves_for_this_map():
    s, a, hulk = derelict(rounds=1)
    assert (s.next_round(2).wreck_at((0, 0)), hulk.state) == (100, "wrecked")
    s.do(a, hulk, "reactivate")
    assert (hulk.owner, hulk.taken, s.omnium(), s.wreck_at((0, 0))) == (0, 0, 0, None)
    assert s.next_round(5).moving(hulk).asks == ("move", 0)
    assert (s.end_battle().strangers, len(s.party(0))) == ([], 2)


def test_reactivation_needs_its_price_and_a_unit_beside_the_derelict():
    s, a, hulk = derelict(treasury=99)
    assert s.unit_actions(a, hulk) == set()
    s.fleet().omnium = 100
    assert s.unit_actions(a, hulk) == {"reactivate"}
    assert s.unit_actions(a.put((2, 0)), hulk) == set()


def test_a_failed_reactivation_is_not_refunded():
    s, a, hulk = derelict(risk=100)
    s.do(a, hulk, "reactivate")
    assert (s.omnium(), hulk.state, s.conduct(hulk)) == (0, "wrecked", "derelict")


@pytest.mark.parametrize(("unit", "omnium"), [({}, 100), (VIP, 400)])
def test_a_derelict_may_be_salvaged_and_a_vip_yields_four_times_as_much(unit, omnium):
    s, a, _ = derelict(treasury=0, unit=unit)
    assert (s.salvage(a).omnium(), s.strangers) == (omnium, [])


def test_a_card_s_risk_fails_that_share_and_a_vip_wakes_neutral_allied_or_hostile_equally_often():
    s, _, vip = derelict(unit=VIP, risk=25)
    before, wakings = s._states.copy(), Counter()
    for _ in range(400):
        strangers.reactivate(s.state, s.main, s.kit, 0, vip.slot)
        wakings[s.conduct(vip), vip.owner] += 1
        before[0].happenings.counter = s.state.happenings.counter
        s._states[:] = before
    expected = [("derelict", STRANGERS), ("neutral", STRANGERS), ("allied", 0), ("roamer", STRANGERS)]
    assert wakings == pytest.approx(dict.fromkeys(expected, 100), abs=26)


def test_strangers_stop_coming_when_their_berths_are_full():
    s, _, hulk = derelict()
    for _ in range(2):
        s.draw(spawn("neutral", amount=4), brings=s.stranger_card())
    s.draw(spawn("escort"), brings=s.stranger_card())
    assert (len(s.strangers), s.conduct(hulk), s.asks[0]) == (BERTHS, "derelict", "orders")


def test_a_berth_that_is_used_again_keeps_nothing_of_its_last_stranger():
    s = Story()
    a, old = s.unit(0, (1, -3), tags="salvage"), escort(s)
    s.play("accept-escort").destroy(old, by=1)
    new = s.stranger("derelict", (3, 3))
    s.salvage(a).next_round()
    assert (new.slot, new.owner, new.state, s.habits(new).percent) == (old.slot, STRANGERS, "wrecked", 0)
    assert (s.wreck_at((0, -3)), s.wreck_at((3, 3))) == (None, 100)


def test_a_stranger_stops_short_of_a_wreck_and_leaves_it():
    s = Story()
    s.destroy(s.unit(0, (0, 0)), by=1)
    scavenger = s.stranger("raider", (0, -2), bound_for=(0, 0), unit={"tags": "salvage"})
    assert (s.next_round().wreck_at((0, 0)), scavenger.at) == (100, (0, -1))


def with_a_vip(*factions):
    """Seat 0 has the VIP as an ally."""
    s = Story(*factions)
    vip = escort(s, unit=VIP)
    return s.play("accept-escort"), vip.card


def test_a_vip_scores_and_deploys_only_after_winning_its_trial_between_battles():
    s, vip = with_a_vip()
    s.end_battle(5, 5)
    assert (s.in_sidebar, s.battle, s.totals) == (True, 1, [5, 5])
    assert (len(s.party(0)), len(s.party(STRANGERS))) == (3, 2)
    s.end_sidebar(0, STRANGERS)
    assert (s.battle, s.totals, [unit.card for unit in s.party(0)[1:]]) == (2, [7, 5], [vip])
    assert (s.end_battle().totals, [unit.card for unit in s.party(0)[1:]]) == ([7, 5], [vip])


def test_a_vip_that_fails_its_trial_is_gone():
    s, _ = with_a_vip()
    s.end_battle(5, 5).end_sidebar(STRANGERS, 0)
    assert (s.battle, s.totals, len(s.party(0))) == (2, [5, 5], 1)


def test_a_recruited_vip_is_not_replaced_when_it_is_lost():
    s, _ = with_a_vip()
    s.end_battle().end_sidebar(0, STRANGERS).destroy(Piece(s, 1), by=1).end_battle()
    assert (s.battle, len(s.party(0))) == (3, 1)


def test_a_vip_scores_but_does_not_join_a_fleet_whose_berths_are_full():
    s, vip = with_a_vip()
    for q in range(BERTHS - 1):
        s.unit(0, (q - 3, 3))
    s.end_battle().end_sidebar(0, STRANGERS)
    assert (s.totals, vip in [unit.card for unit in s.party(0)]) == ([2, 0], False)


def test_a_vip_s_percentage_counts_towards_the_threshold():
    s, _ = with_a_vip()
    assert s.thresholds(7).end_battle(5, 6).end_sidebar(0, STRANGERS).winners == [0]


def test_a_fleet_that_withdraws_forfeits_its_vip():
    s, _ = with_a_vip("mems")
    s.fleet().unpaid, s.pays_upkeep = 13, False
    s.kit.cards[s.flagships[0].card].deployment_cost = 10
    s.next_round().end_battle(5, 1)
    assert (s.battle, s.reached("vip-trial"), s.totals) == (2, 0, [0, 1])


def test_a_forfeit_during_a_vip_s_trial_leaves_the_others_to_play_on():
    s, _ = with_a_vip(*THREE)
    s.end_battle(9, 5, 5).forfeit().pass_sidebar()
    assert (s.battle, s.places, s.totals, s.party(0)) == (2, [3, 0, 0], [9, 5, 5], [])


def test_a_forfeit_passes_an_escort_to_the_next_player():
    s = Story(*THREE)
    convoy = escort(s)
    assert s.forfeit().asks == ("escort", 1)
    assert s.play("accept-escort").forfeit().winners == [2]
    assert convoy.owner == 1
