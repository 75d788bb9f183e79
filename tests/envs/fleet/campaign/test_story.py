"""Four battles in a row: totals, branches, thresholds and the restart."""

import pytest

from clockwork_rl.envs.fleet.campaign.vocabulary import Branch
from fleet_campaign_scenarios import GRIM, PLAIN, Story, card, pays

THREE = ("dracovirum", "fjarlaegur", "dracovirum")
FOUR = (*THREE, "dracovirum")


def test_a_campaign_is_four_battles_and_the_highest_total_wins():
    s = Story()
    battles = [(s.battle, s.end_battle(*percents).winners) for percents in ((9, 1), (1, 5), (1, 5), (1, 2))]
    assert battles == [(1, None), (2, None), (3, None), (4, [1])]
    assert s.totals == [12, 13]


def test_a_tie_of_totals_goes_to_the_fewest_story_losses():
    s = Story()
    s.campaign.chapter_count = 2
    assert s.destroy(s.flagships[0], by=1).end_battle().end_battle().winners == [1]


def test_the_destroyer_of_a_command_unit_takes_the_victory_branch_and_its_owner_the_defeat_branch():
    s = Story(*THREE)
    s.destroy(s.flagships[0], by=1).end_battle(9, 1, 5)
    assert (s.branches, s.main.scenario) == (["defeat", "victory", "defeat"], GRIM)


def test_without_a_story_loss_the_battle_s_winner_takes_the_victory_branch():
    s = Story().end_battle(3, 2)
    assert (s.branches, s.main.scenario) == (["victory", "defeat"], PLAIN)


def test_a_branch_gives_its_omnium_and_raises_the_cap_for_one_battle():
    s = Story(treasury=40)
    terms = s.campaign.chapters[1].terms
    terms[Branch.VICTORY].omnium, terms[Branch.DEFEAT].cap, s.kit.scenarios[PLAIN].treasury = 300, 2, 1000
    s.end_battle(3, 2)
    assert [(fleet.omnium, fleet.cap, fleet.percent) for fleet in s.main.fleets[:2]] == [(1340, 25, 0), (1040, 27, 0)]
    assert s.end_battle().fleet(1).cap == 25


def test_the_totals_fix_the_fourth_battle_s_branches_and_the_fleet_behind_can_still_win():
    s = Story().end_battle(9, 0).end_battle()
    s.destroy(s.flagships[0], by=1).end_battle(0, 5)
    assert (s.battle, s.branches) == (4, ["victory", "defeat"])
    assert s.end_battle(0, 5).winners == [1]


@pytest.mark.parametrize(("second", "winners"), [(2, [0]), (3, None)])
def test_a_fleet_whose_total_misses_the_threshold_is_out(second, winners):
    assert Story().thresholds(0, 5).end_battle(5, 2).end_battle(0, second).winners == winners


def test_fleets_that_miss_a_threshold_are_placed_by_their_totals_and_the_rest_play_on():
    s = Story(*FOUR).thresholds(5).deck("events", card(pays(10))).end_battle(4, 5, 3, 5)
    assert (s.places, [len(s.party(seat)) for seat in range(4)]) == ([3, 0, 4, 0], [0, 1, 0, 1])
    assert [s.next_round(6).omnium(0), *map(s.omnium, (1, 2, 3))] == [0, 10, 0, 10]


def test_when_all_miss_the_fleet_farthest_behind_may_have_the_battle_fought_again_once():
    s = Story().thresholds(0, 10).end_battle(2, 2).end_battle(5, 4)
    assert (s.asks, s.legal) == (("restart", 1), {"done", "restart"})
    s.play("restart")
    assert (s.battle, s.round, s.totals) == (2, 1, [2, 2])
    assert s.end_battle(1, 3).winners == [1]


def test_a_restarted_battle_that_is_passed_leads_on_to_the_next():
    s = Story().thresholds(5).end_battle(1, 2).play("restart").end_battle(5, 6)
    assert (s.battle, s.totals) == (2, [5, 6])


def test_declining_the_restart_ends_the_campaign_by_the_totals():
    assert Story().thresholds(10).end_battle(5, 4).play("done").winners == [0]


@pytest.mark.parametrize(("threshold", "winners"), [(27, None), (28, [0])])
def test_a_restart_is_offered_only_if_25_percent_would_reach_the_threshold(threshold, winners):
    assert Story().thresholds(0, threshold).end_battle(2, 2).end_battle(5, 4).winners == winners


def test_a_forfeit_at_the_restart_question_declines_it():
    s = Story(*FOUR).thresholds(10).end_battle(5, 1, 6, 4).forfeit()
    assert (s.winners, s.places) == ([2], [2, 4, 0, 3])


def test_a_fleet_that_forfeits_is_left_out_of_the_later_battles():
    s = Story(*THREE).ordering(1).forfeit().end_battle(1, 9, 2)
    assert (s.totals, s.party(1), s.branches[::2]) == ([1, 0, 2], [], ["defeat", "victory"])


def test_killing_a_command_unit_s_daedalust_earns_no_victory_branch():
    s = Story("mems", "dracovirum", "fjarlaegur")
    s.unit(0, (0, 0))
    s.destroy(s.flagships[0], by=1).destroy(s.flagships[0], by=2)
    assert s.end_battle(5, 0, 0).branches == ["defeat", "victory", "defeat"]
