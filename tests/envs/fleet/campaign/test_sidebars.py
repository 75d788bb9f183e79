"""Boarding: the small battle within the large one."""

import pytest

from clockwork_rl.envs.fleet.components.kit import BOARDER, STATION
from clockwork_rl.envs.fleet.rules.factions import dracovirum, mercenaries
from clockwork_rl.envs.fleet.vocabulary import BERTHS, STRANGERS, Service
from fleet_campaign_scenarios import BRIDGE, Story

FOUR = ("dracovirum", "fjarlaegur", "dracovirum", "dracovirum")


def alongside(*factions, tags="boarder", hull="dreadnought", **target):
    s = Story(*factions)
    return s, s.unit(0, (0, 0), tags=tags, weapons=[]), s.unit(1, (1, 0), hull, prize=2, **target)


def hire_boarders(s, host, count):
    for _ in range(count):
        mercenaries.board_host(s.main, mercenaries.enlist(s.main, host.owner, BOARDER, Service.HIRED), host.slot)


def test_boarding_a_dreadnought_opens_a_battle_of_boarders_on_a_map_of_its_own():
    s, a, b = alongside(tags="boarder troop-carrier")
    s.do(a, b, "board")
    assert (s.in_sidebar, s.b.scenario, s.round) == (True, BRIDGE, 1)
    assert [[unit.card for unit in s.party(side)] for side in (0, 1)] == [[s.campaign.marine] * n for n in (3, 2)]


def test_boarders_who_win_wreck_the_ship_and_the_main_battle_goes_on_where_it_was():
    s, a, b = alongside()
    after = s.unit(1, (4, 0))
    s.do(a, b, "board").end_sidebar(0, 1)
    assert (b.state, s.percent(0), s.percent(1), s.round) == ("wrecked", 2, 0, 1)
    assert s.turns(after) == ["act"]


def test_defenders_who_hold_the_bridge_keep_their_ship_and_a_unit_boards_once_a_battle():
    s, a, b = alongside()
    s.do(a, b, "board").pass_sidebar()
    assert (b.taken, s.percent(0), s.percent(1)) == (0, 0, 0)
    assert s.next_round().unit_actions(a, b) == set()
    s.end_battle()
    assert s.unit_actions(a.put((0, 0)), b.put((1, 0))) == {"board"}


def test_a_drawn_sidebar_goes_to_the_defenders():
    s, a, b = alongside()
    s.kit.scenarios[BRIDGE].rounds_to_hold = 10
    s.do(a, b, "board").pass_sidebar()
    assert (s.state.battles[1].rounds, b.state, s.draws("events")) == (5, "fielded", 0)


@pytest.mark.parametrize("changed", [{"tags": ""}, {"hull": "skein"}, {"hull": "colossus"}, {"shields": 1}])
def test_boarding_needs_a_party_and_a_dreadnought_whose_shields_are_down(changed):
    s, a, b = alongside(**changed)
    assert s.unit_actions(a, b) == set()


def test_boarders_take_a_station():
    s, a, builder = alongside()
    station = s.site("rhexis", (0, 1))
    station.site.builder = builder.slot
    dracovirum.erect(s.main, s.kit, station.slot, STATION)
    s.do(a, station.set(shields=0), "board").end_sidebar(0, 1)
    assert (station.owner, station.state, s.reached("station-boarded")) == (0, "fielded", 1)


def test_a_landing_on_a_body_is_fought_against_its_guards_and_scores_once():
    s, a, _ = alongside()
    body, second = s.site("body", (0, 1), value=2), s.unit(0, (0, 2), tags="boarder")
    s.do(a, body, "board")
    assert [unit.card for unit in s.party(STRANGERS)] == [s.campaign.guard] * 2
    assert (s.end_sidebar(0, STRANGERS).percent(), s.unit_actions(second, body)) == (2, set())


def test_guards_go_for_the_boarders():
    s, a, _ = alongside()
    s.do(a, s.site("body", (0, 1), value=2), "board").dice(STRANGERS, "strikes", 10, 10)
    s.kit.cards[s.campaign.guard].speed = 4
    s.pass_sidebar()
    assert (s.state.battles[1].fleets[STRANGERS].kills > 0, s.percent()) == (True, 0)


def test_boarder_mercenaries_fight_in_the_sidebar_and_the_fallen_stay_there():
    s, a, b = alongside("glimmelschlager", tags="")
    hire_boarders(s, a, 2)
    s.do(a, b, "board")
    assert [unit.card for unit in s.party(0)[2:]] == [BOARDER] * 2
    s.destroy(s.party(0)[2], by=1).end_sidebar(0, 1)
    assert (len(s.pool()), a.boarders) == (1, 1)


def test_a_party_has_at_most_eight():
    s, a, b = alongside("glimmelschlager")
    hire_boarders(s, a, 9)
    assert [len(s.do(a, b, "board").party(0)), len(s.party(1))] == [BERTHS, 2]


def test_a_second_sidebar_keeps_nothing_of_the_first():
    s, a, b = alongside(tags="boarder troop-carrier")
    second, body = s.unit(0, (0, 3), tags="boarder"), s.site("body", (0, 4), value=2)
    s.do(a, b, "board").end_sidebar(0, 1).do(second, body, "board")
    assert ([len(s.party(side)) for side in (0, 1, STRANGERS)], s.percent(), s.round) == ([2, 0, 2], 0, 1)
    assert max(s.b.wreck_of) == -1


@pytest.mark.parametrize("quitter", [0, 1])
def test_a_forfeit_in_a_sidebar_takes_the_fleet_off_both_maps_and_the_rest_play_on(quitter):
    s, a, b = alongside(*FOUR)
    s.do(a, b, "board").until("move", seat=quitter).forfeit().pass_sidebar()
    assert (s.places[quitter], s.party(quitter), (b, a)[quitter].state) == (4, [], "fielded")
    assert (s.percent(0), s.next_round().round, s.end_battle().battle) == (0, 2, 2)
