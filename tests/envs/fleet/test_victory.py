"""The Command unit, objectives and Victory Percentage."""

import numpy as np
import pytest

from clockwork_rl.envs.fleet.rules import arena
from fleet_scenarios import Scene, deal, duel, gun


def holding(*factions, value=6, **terms):
    """Seat 0 stands at one objective. Another, that nobody is near, keeps the battle going."""
    s = Scene(*factions, **terms)
    s.site("objective", (0, 0), value)
    s.site("objective", (0, 5), 1)
    return s, s.unit(0, (1, 0))


def test_losing_the_command_unit_is_a_story_loss_but_play_goes_on():
    s, _, _ = duel()
    s.destroy(s.flagships[1], by=0).next_round()
    assert (s.fleet(0).story_lost, s.fleet(1).story_lost, s.winners) == (False, True, None)


def test_a_tie_goes_to_the_fleet_that_kept_its_command_unit():
    s = Scene(rounds=1)
    s.unit(0, (0, 0))
    assert s.destroy(s.flagships[0], by=1).next_round().winners == [1]
    assert Scene(rounds=1).next_round().winners == [0, 1]


def test_the_higher_percentage_wins_even_after_a_story_loss():
    s = Scene(rounds=2)
    s.unit(0, (0, 0))
    s.destroy(s.unit(1, (1, 0), prize=1), by=0).destroy(s.flagships[0], by=1)
    assert [s.next_round().winners for _ in range(2)] == [None, [0]]


def test_a_fleet_without_its_command_unit_moves_at_half_speed():
    s = Scene()
    a = s.unit(0, (0, 0), speed=5)
    assert s.destroy(s.flagships[0], by=1).moving(a).play("step-east", "step-east").legal == {"done"}


def test_a_fleet_without_its_command_unit_cannot_reload_or_repair_except_each_for_itself():
    s = Scene(treasury=1000)
    medic = s.unit(0, (0, 0), tags="repair", pips=2).set(hp=10)
    ally = s.unit(0, (1, 0), weapons=[gun(ammunition=2)]).set(hp=10, ammunition=0)
    assert (s.orders_for(ally), s.unit_actions(medic, ally)) == ({"reload", "repair"}, {"repair"})
    s.destroy(s.flagships[0], by=1)
    assert (s.orders_for(ally), s.unit_actions(medic, ally), s.unit_actions(medic, medic)) == (set(), set(), {"repair"})


def test_restoring_the_command_unit_lifts_the_penalties_but_not_the_story_loss():
    s = Scene(treasury=100)
    medic = s.unit(0, (-6, 0), tags="repair", pips=2)
    assert s.destroy(s.flagships[0], by=1).fleet().stranded
    s.do(medic, s.flagships[0], "repair")
    assert (s.fleet().stranded, s.fleet().story_lost) == (False, True)


def test_an_objective_is_completed_by_holding_it_alone():
    s, _ = holding()
    assert [s.next_round().percent() for _ in range(4)] == [0, 0, 6, 6]


def test_an_enemy_at_an_objective_stops_progress_unless_it_is_a_non_combatant():
    for tags, percent in (("", 0), ("non-combatant", 6)):
        s, _ = holding(rounds_to_hold=1)
        s.unit(1, (-1, 0), tags=tags)
        assert (s.next_round().percent(0), s.percent(1)) == (percent, 0)


def test_objectives_score_double_after_the_command_unit_is_lost():
    s, _ = holding(rounds_to_hold=1)
    assert s.destroy(s.flagships[0], by=1).next_round().percent() == 12


def test_objectives_score_double_while_the_command_unit_is_banished():
    s, _ = holding("tractatores", rounds_to_hold=1)
    assert (s.destroy(s.flagships[0], by=1).next_round().percent(), s.fleet().story_lost) == (12, False)


def test_a_command_unit_that_retreats_doubles_nothing():
    s, _ = holding(rounds_to_hold=1)
    assert (s.do(s.flagships[0], "retreat").next_round().percent(), s.fleet().stranded) == (6, True)


def test_the_battle_ends_when_every_objective_is_settled():
    s = Scene(rounds_to_hold=1)
    s.site("objective", (0, 0), 3)
    s.unit(1, (1, 0))
    assert (s.next_round().winners, s.round) == ([1], 1)


def test_an_objective_that_is_taken_is_lost_to_the_others():
    s, a = holding(rounds_to_hold=1)
    s.next_round()
    a.put((4, 0))
    s.unit(1, (-1, 0))
    assert (s.next_round(2).percent(0), s.percent(1)) == (6, 0)


def test_the_last_fleet_on_the_map_takes_the_open_objectives():
    s, _ = holding()
    s.destroy(s.flagships[1], by=0).next_round()
    assert (s.winners, s.percent()) == ([0], 7)


def test_kills_earn_percentage_up_to_twenty_five():
    s = Scene()
    prey = [s.unit(1, (q, 0), prize=10) for q in range(3)]
    assert [s.destroy(unit, by=0).percent() for unit in prey] == [10, 20, 25]


def test_doubled_objectives_stop_at_the_cap():
    s, _ = holding(value=15, rounds_to_hold=1)
    assert s.destroy(s.flagships[0], by=1).next_round().percent() == 25


def test_a_seat_that_forfeits_leaves_the_map_and_the_others_play_on():
    s = Scene("dracovirum", "dracovirum", "dracovirum", rounds=3)
    a, b = s.unit(0, (0, 0)), s.unit(1, (1, 0), yar=20)
    assert s.fire(a, b).asks == ("defend", 1)
    arena.forfeit(s.state, s.kit, 1)
    assert (b.state, s.winners) == ("lost", None)
    assert s.next_round(3).winners == [0, 2]


def test_the_arena_is_one_battle():
    batch, rng = deal(factions="mems,gnatus", rounds=1), np.random.default_rng(0)
    while not batch.over[0]:
        batch.single.move(rng.choice(np.flatnonzero(batch.masks[0])), strict=True)
    assert (batch.states[0].battle.rounds, batch.truncated[0], batch.payoffs.sum()) == (1, False, 0)


@pytest.mark.parametrize(("by", "percent"), [(0, 6), (1, 12)])
def test_only_a_rival_s_banishing_of_the_command_unit_doubles_objectives(by, percent):
    s, _ = holding("tractatores")
    assert s.destroy(s.flagships[0], by).to_round(4).percent(0) == percent


def test_defeating_the_command_unit_pays_its_prize_twice_and_what_the_doubling_adds():
    s, _ = holding(rounds=3)
    s.flagships[0].printed.prize = 4
    s.destroy(s.flagships[0], 1).to_round(9)
    assert (s.percent(0), s.percent(1), s.winners) == (12, 14, [1])


def test_a_restored_command_unit_that_retreats_doubles_nothing():
    s, holder = holding(treasury=100)
    mender, command = s.unit(0, (-6, 0), tags="repair", pips=2), s.flagships[0]
    holder.put((0, 3))
    s.destroy(command, 1).do(mender, command, "repair").next_round().do(command, "retreat")
    holder.put((1, 0))
    assert (s.next_round(3).percent(0), s.percent(1), s.fleet().story_lost) == (6, 0, True)


@pytest.mark.parametrize("fate", ["killed", "killed by its own side", "captured", "retreated"])
def test_the_victor_over_a_mems_command_unit_keeps_its_bonus_whatever_becomes_of_the_daedalust(fate):
    s, _ = holding("mems", "dracovirum", "glimmelschlager", rounds=4)
    command = s.flagships[0]
    command.printed.prize = 4
    s.destroy(command, 1)
    if fate == "captured":
        s.seize(command, 2).play("done")
    elif fate == "retreated":
        s.do(command, "retreat")
    else:
        s.destroy(command, 2 if fate == "killed" else 0)
    assert command.state == {"captured": "captive", "retreated": "retreated"}.get(fate, "dead")
    s.to_round(9)
    assert ([s.percent(seat) for seat in range(3)], s.winners) == ([12, 14, 0], [1])


def test_an_objective_s_progress_is_observed_in_full():
    def observed(ours, theirs):
        batch = deal(scenario="long-watch")
        batch.states[0].battle.sites[0].progress[:2] = ours, theirs
        return batch.observe(batch.all, np.array([0])).tobytes()

    assert observed(9, 4) != observed(4, 9)
