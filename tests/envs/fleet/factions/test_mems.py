"""Upkeep, ammunition and Daedalusts; the Hanakane Murasaki and the Osakami Sein."""

import pytest

from clockwork_rl.envs.core import blank
from clockwork_rl.envs.fleet import game
from clockwork_rl.envs.fleet.components.kit import DAEDALUST, SHELL
from clockwork_rl.envs.fleet.rules.dice import check, dc_against
from clockwork_rl.envs.fleet.vocabulary import Stat
from fleet_scenarios import Scene, duel, gun


def three_classes():
    s = Scene("mems", treasury=100)
    return s, [s.unit(0, (0, 0), deployment_cost=1), s.unit(0, (1, 0), "dreadnought"), s.flagships[0]]


def test_upkeep_is_twice_the_deployment_cost_of_the_units_on_the_field():
    s = Scene("mems", treasury=100)
    for at, cost in (((0, 0), 10), ((1, 0), 20), ("reserved", 500)):
        s.unit(0, at, deployment_cost=cost)
    assert (s.refresh().asks, s.legal) == (("upkeep", 0), {"done", "pay-upkeep"})
    assert s.play("pay-upkeep").omnium() == 40
    assert (s.next_round().ordering().omnium(), s.fleet().unpaid) == (40, 1)


def test_each_unpaid_round_stacks_a_penalty():
    s, a, b = duel("mems", attacker={"deployment_cost": 1})
    s.to_round(3).ordering()
    assert [a.stat(name) for name in Stat.names()] == [7] * 8
    assert (s.damage(a, b, d20=13), s.damage(b, a)) == (97, 103)
    assert dc_against(s.b, a.slot, Stat.MIG, 20) == 20 - 3 - 3  # the stat's own fall, and the penalty
    assert [check(s.dice(0, "checks", d20).b, s.kit, a.slot, Stat.MIG, 20) for d20 in (15, 16)] == [False, True]


def test_units_shut_down_after_ten_twelve_and_fourteen_unpaid_rounds():
    s, (skein, dreadnought, colossus) = three_classes()
    s.fleet().percent, since = 20, {}
    for number in range(1, 15):
        s.to_round(number).until("upkeep").play("done")
        for unit in (skein, dreadnought, colossus):
            if unit.shut_down:
                since.setdefault(unit.slot, number)
    assert since == {skein.slot: 10, dreadnought.slot: 12, colossus.slot: 14}
    assert (skein.state, colossus.state, s.percent()) == ("retreated", "retreated", 0)
    assert s.next_round().winners == [1]


def test_a_shut_down_unit_takes_no_turn_until_upkeep_is_paid():
    s, a, b = duel("mems", attacker={"mig": 8, "deployment_cost": 1})
    s.fleet().unpaid = 9
    assert (s.unit_actions(b, a), a.stat("mig")) == ({"fire-1"}, 0)
    s.next_round().ordering().fleet().omnium = 2
    assert s.turns(a) == []
    assert (s.turns(a), a.stat("mig")) == (["move", "act"], 8)


def test_paying_earns_one_bonus_after_five_seven_and_ten_rounds():
    s, units = three_classes()
    stats = []
    for number in range(1, 12):
        s.to_round(number).ordering()
        stats.append([unit.stat("ant") for unit in units])
    assert stats == [[10, 10, 10]] * 4 + [[11, 10, 10]] * 2 + [[11, 11, 10]] * 3 + [[11, 11, 11]] * 2
    s.until("upkeep").play("done")
    assert [unit.stat("ant") for unit in units] == [9, 9, 9]


def test_the_bonus_is_the_reverse_of_one_penalty():
    s, a, b = duel("mems")
    s.fleet().paid = 5
    assert (s.damage(a, b), s.damage(b, a)) == (101, 99)


def empty_racks():
    s = Scene("mems")
    return s, [s.unit(0, (q, 0), weapons=[gun(ammunition=3)]).set(ammunition=0) for q in (0, 4, 5)]


@pytest.mark.parametrize("phase", ["move", "act"])
def test_giving_up_one_phase_refills_the_unit(phase):
    s, units = empty_racks()
    s.until(phase, units[0]).play("make-ammunition")
    assert [unit.ammunition[0] for unit in units] == [3, 0, 0]
    assert s.turns(units[0]) == (["act"] if phase == "move" else [])


def test_giving_up_both_phases_supplies_allies_within_four_hexes():
    s, units = empty_racks()
    s.moving(units[0]).play("make-ammunition").do(units[0], "make-ammunition")
    assert [unit.ammunition[0] for unit in units] == [3, 3, 0]


def test_without_the_command_unit_a_unit_makes_ammunition_only_for_itself():
    s, units = empty_racks()
    s.destroy(s.flagships[0], by=1).moving(units[0]).play("make-ammunition")
    assert (units[0].ammunition[0], "make-ammunition" in s.acting(units[0]).legal) == (3, False)


def test_a_destroyed_unit_ejects_its_daedalust_and_its_maven():
    s = Scene("mems")
    frame = s.unit(0, (0, 0), "dreadnought")
    maven = s.maven(frame)
    s.destroy(frame, by=1)
    assert (frame.card, frame.state, maven.state, s.wreck_at((0, 0))) == (DAEDALUST, "fielded", "fielded", 100)
    assert s.next_round().turns(frame) == s.turns(maven) == ["move", "act"]


def ejected(at=(0, 0)):
    s = Scene("mems")
    frame = s.unit(0, (0, 0))
    s.destroy(frame, by=1)
    return s, frame.put(at)


def test_a_daedalust_that_is_not_safe_in_six_rounds_is_gone_for_good():
    s, daedalust = ejected((3, 0))
    assert [daedalust.state for _ in s.rounds(7)] == ["fielded"] * 6 + ["dead"]


def test_a_daedalust_that_retreats_is_saved():
    s, daedalust = ejected((-6, 0))
    s.do(daedalust, "retreat").to_round(9)
    assert daedalust.state == "retreated"


def test_six_rounds_at_a_foundry_build_a_shell():
    s, daedalust = ejected((3, 0))
    s.site("foundry", (4, 0))
    daedalust.set(hp=7)
    assert [daedalust.card for _ in s.rounds(7)] == [DAEDALUST] * 6 + [SHELL]
    assert (daedalust.vitae, daedalust.printed.speed) == ((400, 400, 7), 6)


@pytest.mark.parametrize("how", ["left", "taken"])
def test_a_shell_that_is_abandoned_or_not_held_is_the_end_of_its_daedalust(how):
    s, daedalust = ejected((3, 0))
    s.site("foundry", (4, 0))
    s.next_round()
    if how == "left":
        daedalust.put((2, 0))
    else:
        s.unit(1, (5, 0))
    s.next_round()
    assert daedalust.state == "dead"


def test_destroying_a_shell_kills_the_daedalust_and_leaves_triple_salvage():
    s, shell = ejected((3, 0))
    s.destroy(shell.set(card=SHELL), by=1)
    assert (shell.state, s.wreck_at((3, 0))) == ("dead", 3 * (shell.printed.price // 2))


def test_a_hit_affects_a_hanakane_unit_only_on_ten_or_less_of_a_hundred():
    s, a, b = duel("dracovirum", "hanakane")
    assert [s.dice(1, "tables", d100, sides=100).damage(a, b) for d100 in (10, 11)] == [100, 0]


def test_a_star_of_its_own_aspect_recharges_shields_to_six_times_normal():
    s = Scene("hanakane")
    s.site("star", (0, 0), aspect="pulsar")
    places = (((2, 0), "pulsar"), ((3, 0), "pulsar"), ((1, 0), "giant"))
    near, far, alien = (s.unit(0, at, aspect=aspect, shields=40) for at, aspect in places)
    assert [near.shields for _ in s.rounds(6)] == [80, 120, 160, 200, 240, 240]
    assert far.shields == alien.shields == 40


def test_each_miss_adds_one_to_the_next_form_chain():
    s, a, b = duel("hanakane", attacker={"weapons": [gun(attacks=2)]})
    rolls = ((2, 2), (7, 8), (9, 9), (9, 9))
    assert [s.damage(a, b, d20=d20) for d20 in rolls] == [0, 100, 200, 0]


def test_each_attacker_gives_a_sein_unit_one_dr_a_round_hit_or_miss():
    s = Scene("dracovirum", "sein")
    first, second, sein = s.unit(0, (0, 0), weapons=[gun(attacks=2)]), s.unit(0, (0, 1)), s.unit(1, (1, 0))
    assert s.damage(first, sein, d20=(2, 2)) == 0
    assert [s.damage(second, sein), s.damage(second, sein), s.damage(second, sein)] == [95, 90, 85]


def test_every_ten_damage_taken_adds_twenty_to_an_attack_action():
    s, a, sein = duel("dracovirum", "sein", attacker={"weapons": [gun(39)]}, weapons=[gun(attacks=2)])
    assert s.fire(a, sein).damage(sein, a, d20=(12, 12)) == 200 + 60
    s.kit.sein_cap = 25
    assert s.damage(sein, a, d20=(12, 12)) == 200 + 25


def test_a_thousand_damage_leaves_a_scar_worth_a_die_and_one_on_ant_checks():
    s, a, sein = duel("dracovirum", "sein", attacker={"weapons": [gun(999), gun(6)]}, hp=5000, weapons=[gun("1d3")])
    s.kit.sein_cap = 1
    assert (s.damage(a, sein), sein.scars) == (999, 0)
    assert (s.damage(a, sein, arm="fire-2"), sein.scars) == (1, 1)
    assert s.dice(1, "damage", 3, 3, sides=3).damage(sein, a) == 6 + 1
    checks = [check(s.dice(1, "checks", 9).b, s.kit, sein.slot, stat, 20) for stat in (Stat.ANT, Stat.MIG)]
    assert checks == [True, False]


def test_twenty_dr_gives_five_strike_chance_against_the_side_that_supplied_most():
    s = Scene("dracovirum", "sein", "dracovirum")
    last, sein, most = s.unit(0, (0, 0)), s.unit(1, (1, 0)), s.unit(2, (2, 0))
    sein.set(hardened=19, hardened_by=[4, 0, 15, 0, 0])
    s.fire(last, sein, d20=2)
    assert [s.damage(sein, foe, d20=d20) for foe, d20 in ((most, 5), (most, 4), (last, 9))] == [100, 0, 0]


def test_a_command_unit_s_shell_is_no_command_unit_and_pays_its_prize_once():
    s, seen = Scene("mems", treasury=5000), blank(game.observation)
    s.site("foundry", (-6, 0))
    command = s.flagships[0]
    s.destroy(command, 1)
    command.put((-5, 0))
    game.observe(s.next_round(8).state, s.kit, 0, seen)
    assert (command.card, command.printed.prize, seen.pieces[0].command) == (SHELL, 1, False)
    assert s.destroy(command, 1).percent(1) == 1
