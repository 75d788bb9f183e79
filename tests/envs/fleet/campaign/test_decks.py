"""Events, Encounters, Explorations and Terrible Days, and what their effects do to fleets and the map."""

from collections import Counter

import pytest

from clockwork_rl.envs.fleet.campaign.rules import decks
from clockwork_rl.envs.fleet.campaign.vocabulary import Deck
from clockwork_rl.envs.fleet.hexes import CENTRE, STEPS, distance, hex_at, q_of, r_of
from clockwork_rl.envs.fleet.vocabulary import FIRST_SITE, SITES, Landmark, Terrain
from fleet_campaign_scenarios import Story, card, pays
from fleet_scenarios import Piece, gun

TASK = (pays(1), pays(10, when="worse"), pays(100, when="met"), pays(1000, when="better"))


@pytest.mark.parametrize(("stat", "paid"), [(14, 11), (15, 101), (18, 101), (19, 1101)])
def test_a_task_gives_worse_or_better_results_by_the_fleet_s_best_stat(stat, paid):
    s = Story()
    s.unit(0, (0, 0), int=stat)
    s.unit(0, "wrecked", int=30)
    assert s.draw(*TASK, task={"int": 15}).omnium() == paid


def test_an_event_is_drawn_every_third_round_by_each_player_in_turn():
    s = Story().deck("events", card(pays(10)))
    purses = [(s.omnium(0), s.omnium(1)) for _ in s.rounds(9)]
    assert purses == [(0, 0)] * 2 + [(10, 0)] * 3 + [(10, 10)] * 3 + [(20, 10)]


def test_an_encounter_is_drawn_only_when_a_card_calls_for_one():
    s = Story().deck("encounters", card(pays(10))).next_round(3)
    assert (s.draws("events"), s.draws("encounters")) == (1, 0)
    s.deck("events", card({"do": "encounter"})).next_round(3)
    assert (s.draws("encounters"), s.omnium(0), s.omnium(1)) == (1, 0, 10)


def test_a_deck_is_gone_through_before_it_is_reshuffled_and_each_card_is_as_likely_to_come_first():
    s = Story().deck("events", *[card(pays(1, when="worse"), task={"ant": 0})] * 4).refresh()
    passes = []
    for _ in range(200):
        passes.append([])
        for _ in range(4):
            decks.draw_card(s.state, s.main, s.campaign, Deck.EVENTS, 0, 0, False)
            passes[-1].append(s.state.latest.card)
    assert all(sorted(cards) == [0, 1, 2, 3] for cards in passes)
    assert [Counter(cards[0] for cards in passes)[number] for number in range(4)] == pytest.approx([50] * 4, abs=19)


def terrible_days():
    s = Story()
    s.deck("encounters", card(pays(1000), terrible_day=[pays(1)]))
    s.deck("events", card({"do": "repair"}, terrible_day=[pays(10)]))
    return s, s.unit(0, (-6, 0), tags="repair", pips=9)


def test_each_round_without_a_command_unit_brings_a_terrible_day_from_encounters_and_events_in_turn():
    s, _ = terrible_days()
    s.destroy(s.flagships[0], by=1)
    assert [(s.omnium(0), s.omnium(1)) for _ in s.rounds(4)] == [(1, 0), (11, 0), (12, 0), (22, 0)]


def test_terrible_days_end_when_the_command_unit_is_restored():
    s, tender = terrible_days()
    s.fleet().omnium = 100
    s.destroy(s.flagships[0], by=1).next_round().do(tender, s.flagships[0], "repair")
    assert s.next_round(2).omnium() == 1


def test_terrible_days_start_again_with_an_encounter_in_the_next_battle():
    s, _ = terrible_days()
    s.destroy(s.flagships[0], by=1).end_battle()
    assert s.next_round().omnium() == 1
    assert s.destroy(s.flagships[0], by=1).next_round().omnium() == 2


@pytest.mark.parametrize(("kind", "draws"), [("rhexis", 1), ("foundry", 1), ("body", 1), ("star", 0), ("clue", 0)])
def test_the_first_unit_beside_a_rhexis_foundry_or_body_draws_its_one_exploration(kind, draws):
    s = Story().deck("explorations", card(pays(10)))
    s.site(kind, (0, 0))
    s.unit(0, (2, 0))
    s.unit(1, (1, 0))
    s.unit(0, (-1, 0))
    assert (s.next_round(2).omnium(0), s.omnium(1)) == (0, 10 * draws)


def test_an_exploration_s_task_falls_on_the_explorer():
    s = Story().deck("explorations", card({"do": "damage", "amount": 60, "when": "worse"}, task={"sys": 15}))
    s.site("rhexis", (0, 0))
    explorer, expert = s.unit(0, (1, 0)), s.unit(0, (4, 0), sys=19)
    s.next_round()
    assert (explorer.taken, expert.taken) == (60, 0)


def test_cards_give_and_take_omnium_and_percentage_but_leave_no_debt():
    s = Story(treasury=100)
    s.draw(pays(50), {"do": "percent", "amount": 3})
    assert (s.omnium(), s.percent(), s.omnium(1)) == (150, 3, 100)
    s.draw(pays(-200), {"do": "percent", "amount": -4})
    assert (s.omnium(), s.percent()) == (0, 0)


def test_a_card_s_percentage_stops_at_25_unless_a_card_raises_the_cap():
    s = Story()
    s.fleet().percent = 24
    assert s.draw({"do": "percent", "amount": 5}).percent() == 25
    assert s.draw({"do": "raise-cap", "amount": 2}, {"do": "percent", "amount": 5}).percent() == 27


def test_damage_repair_and_drain_fall_on_the_unit_that_took_the_task():
    s = Story()
    a = s.unit(0, (0, 0), mig=15, pips=3, weapons=[gun(ammunition=2)])
    s.draw({"do": "damage", "amount": 400}, task={"mig": 1})
    assert a.taken == 400
    s.draw({"do": "repair"}, {"do": "drain"}, task={"mig": 1})
    assert (a.taken, a.pips, a.ammunition[0], s.flagships[0].taken) == (100, 0, 0, 0)


def test_a_unit_that_a_card_destroys_is_nobody_s_kill_and_is_not_then_repaired():
    s = Story()
    a = s.unit(0, (0, 0), ant=15, prize=3)
    s.draw({"do": "damage", "amount": 1000}, {"do": "repair"})
    assert (a.state, a.hp, s.percent(0), s.percent(1)) == ("wrecked", 0, 0, 0)


@pytest.mark.parametrize(("d20", "taken"), [(13, 90), (14, 0)])
def test_a_hazard_harms_a_unit_that_ends_the_round_on_it_and_fails_a_yar_save(d20, taken):
    s = Story()
    on, beside = s.unit(0, (0, 0)), s.unit(0, (1, 0))
    s.main.terrain[on.hex] = Terrain.HAZARD
    s.dice(0, "checks", d20).next_round()
    assert (on.taken, beside.taken) == (taken, 0)


def test_a_flare_harms_the_units_within_two_hexes_of_a_star():
    s = Story()
    s.campaign.hazard_dc = 60
    s.site("star", (0, 0))
    units = [s.unit(0, (1, 0)), s.unit(1, (2, 0)), s.unit(0, (3, 0))]
    s.draw({"do": "flare", "amount": 70})
    assert [unit.taken for unit in units] == [70, 70, 0]


def test_events_lay_hazards_and_spread_them():
    s = Story()
    assert not s.draw({"do": "spread-hazards", "amount": 3}).hexes("hazard")
    first = s.draw({"do": "hazard", "amount": 4}).hexes("hazard")
    added = s.draw({"do": "spread-hazards", "amount": 1}).hexes("hazard") - first
    assert (len(first), len(added)) == (4, 1)
    assert all(any(where + step in first for step in STEPS) for where in added)


def test_events_remove_empty_hexes_at_the_edge_and_open_new_ones_up_to_the_largest_map():
    s = Story()
    whole = s.hexes("space")
    assert s.draw({"do": "open-hexes", "amount": 3}).hexes("space") == whole
    left = s.draw({"do": "remove-hexes", "amount": 12}).hexes("space")
    assert len(whole - left) == 12
    assert max(distance(where, CENTRE) for where in whole - left) == 7
    assert len(s.draw({"do": "open-hexes", "amount": 5}).hexes("space") - left) == 5


def test_a_hex_with_a_unit_a_wreck_or_a_site_is_never_removed():
    s = Story()
    s.site("star", (0, 0))
    s.destroy(s.unit(0, (1, 0)), by=1)
    kept = {hex_at(*at) for at in ((0, 0), (1, 0), (-7, 0), (7, 0))}
    s.main.terrain[list(s.hexes("space") - kept - {hex_at(3, 3), hex_at(2, 2)})] = Terrain.VOID
    assert s.draw({"do": "remove-hexes", "amount": 6}).hexes("space") == kept
    s.draw({"do": "passing-body"}, {"do": "spawn", "unit": "stranger"}, brings=s.stranger_card()).next_round()
    assert (s.main.site_count, s.strangers, s.round) == (1, [], 2)


def test_a_natural_rhexis_swells_to_three_hexes_and_is_worth_more():
    s = Story()
    rhexis = s.site("rhexis", (0, 0), value=2).site
    for size in ((2, 4), (3, 6), (3, 6)):
        s.draw({"do": "swell-rhexis"})
        assert (rhexis.extent, rhexis.value) == size


def test_a_made_rhexis_scores_nothing_and_does_not_swell():
    s = Story().draw({"do": "make-rhexis"}, {"do": "swell-rhexis"})
    made = Piece(s, FIRST_SITE)
    beside = next(made.hex + step for step in STEPS if made.hex + step in s.hexes("space"))
    s.unit(0, (q_of(beside), r_of(beside)))
    assert (made.site.kind, made.site.extent, made.site.value) == (Landmark.RHEXIS, 1, 0)
    assert (s.next_round(4).percent(), s.battle, s.draws("explorations")) == (0, 1, 1)


def test_a_passing_body_is_a_new_site_while_the_map_has_room_for_one():
    s = Story().draw({"do": "passing-body", "amount": 2})
    assert (s.main.sites[0].kind, s.main.sites[0].value) == (Landmark.BODY, 2)
    for _ in range(2):
        s.draw(*[{"do": "passing-body"}] * 4)
    assert len({site.hex for site in s.main.sites}) == s.main.site_count == SITES
