"""Keys, the last round, the Guardian, scoring, the turn cap and forfeits."""

import pytest

from clockwork_rl.envs.thunderstone.actions import ROOMS
from clockwork_rl.envs.thunderstone.components.kit import NONE
from thunderstone_scenarios import COMPONENTS, DUMMY, Scene, face

GUARDIAN = COMPONENTS.guardian.name


def hunt(found=3, players=2, **options):
    """Seat 0 is about to kill a Monster and uncover a Key."""
    scene = Scene("gorlandor-2", options={"players": players, **options}).prey().monster_decks("key")
    scene.state.keys = found
    return scene


def last_round(players=2, **options):
    return hunt(players=players, **options).fight().play(*["adventurer"] * 4 * players)


def showdown(hand, **values):
    """Seat 0 is deep in the Dungeon, with the game's last turn to take."""
    values = {"health": 8, "armor": 0, "magic_resistance": 0, "damage": 3, "xp": 0} | values
    return last_round().idle().lair("wilderness", GUARDIAN, **values).give(hand=hand, room="3a")


def ending(*champions):
    """End a game in which the seats own only Adventurers, and what is given here."""
    scene = Scene(options={"players": len(champions)})
    scene.state.last_round = True
    for seat, champion in enumerate(champions):
        scene.give(seat, had_last_turn=seat > 0, **champion)
    return scene.idle()


def test_a_key_is_set_aside_and_the_drawing_goes_on():
    scene = hunt(found=0).fight().shows(keys=1, last_round=False)
    assert (scene.monster("1a")["name"], scene.monster_deck(1)) == (DUMMY, {})


def test_one_key_is_kept_a_turn_and_the_others_go_back_to_their_decks():
    scene = hunt(found=0).monster_decks("key*2", "key").fight().shows(keys=1)
    assert (scene.monster_deck(1), scene.monster_deck(2)) == ({"key": 1}, {"key": 1})


@pytest.mark.parametrize(("found", "needed", "over"), [(2, 4, False), (3, 4, True), (0, 1, True), (3, 5, False)])
def test_the_last_key_brings_out_the_guardian(found, needed, over):
    scene = hunt(found, keys=needed).fight().shows(last_round=over)
    assert scene.monster("wilderness")["name"] == (GUARDIAN if over else "giant-rat")


@pytest.mark.parametrize(
    ("face_down", "last_deck", "over"), [("key", "", True), (DUMMY, "key", False), ("key", DUMMY, False)]
)
def test_a_dungeon_without_monsters_brings_out_the_guardian(face_down, last_deck, over):
    scene = Scene(options={"keys": 6}).monster_decks("", "", last_deck)
    for room in range(1, ROOMS):
        scene.state.lairs[room].monster = NONE
    scene.lair("3b", face_down, face_down=True).idle().shows(last_round=over)


def test_the_guardian_waits_for_the_end_of_the_turn():
    scene = hunt().give(hand="gorlandor-4").fight().shows(keys=4, last_round=False, to_act=0)
    scene.play("done").shows(last_round=True)


def test_everyone_draws_six_more_and_discards_four():
    scene = hunt(players=3).fight()
    assert [scene.champion(seat)["hand_size"] for seat in range(3)] == [12] * 3
    for _ in range(12):
        assert scene.legal == {"adventurer"}
        scene.play("adventurer")
    assert [scene.champion(seat)["hand_size"] for seat in range(3)] == [8] * 3


@pytest.mark.parametrize("players", [2, 3, 4])
def test_everyone_has_one_last_turn_and_the_finder_goes_last(players):
    scene = last_round(players)
    for seat in [*range(1, players), 0]:
        assert {"guardian", "dungeon", "temple", "shop"} <= scene.shows(to_act=seat, winners=None).legal
        scene.idle()
    scene.shows(winners=[0], truncated=False)


@pytest.mark.parametrize(("attack", "armor", "xp"), [(23, 0, 12), (18, 3, 8), (8, 0, 4), (7, 0, 0), (10, 3, 0)])
def test_the_guardian_gives_half_the_attack_rounded_up(attack, armor, xp):
    scene = showdown("gorlandor-1", armor=armor).card("gorlandor-1", physical=attack).play("guardian")
    scene.has(room="wilderness").play("fight").has(xp=xp, wounds=3)
    assert scene.owns("gilded-compass") == (xp > 0)


def test_the_guardian_s_own_xp_is_added_and_counted_as_the_guardian_s():
    scene = showdown("gorlandor-4", xp=7).play("guardian", "fight").has(xp=12)
    assert scene.state["players"]["guardian_xp"][0] == 12


def test_the_guardian_forges_a_dagger_and_ignores_starter_cards():
    scene = showdown("gorlandor-4 adventurer*4").play("guardian", "fight").has(xp=5)
    assert scene.owns("dagger") == 1


def test_the_guardian_stays_when_beaten():
    scene = last_round().lair("wilderness", GUARDIAN, health=8, armor=0, xp=0)
    for seat in (1, 0):
        scene.give(seat, hand="gorlandor-4").play("guardian", "fight").finish().has(seat, xp=5)


def test_the_score_is_every_card_owned_and_the_xp():
    scene = Scene("gorlandor-2", deck="silverhelm-3 festering-wound", discards="tome-of-knowledge shortbow", xp=7)
    scene.has(score=2 + 5 + 2 + 1 + 7)


@pytest.mark.parametrize(
    ("champions", "winners"),
    [
        pytest.param([{"xp": 3, "wounds": 4}, {"discards": "gorlandor-2*2"}], [1], id="most-vp"),
        pytest.param([{"wounds": 1}, {"wounds": 2}], [1], id="most-wounds"),
        pytest.param([{"discards": "festering-wound*2"}, {"wounds": 1}], [0], id="wound-cards-count"),
        pytest.param([{"xp": 10, "wounds": 1}, {"discards": "gorlandor-4"}], [0], id="wounds-before-legendaries"),
        pytest.param([{"xp": 10}, {"discards": "gorlandor-4"}], [1], id="level-4-is-legendary"),
        pytest.param([{"xp": 1}, {"xp": 1}], [0, 1], id="shared"),
        pytest.param([{"xp": 2}, {"xp": 1}, {"xp": 2}], [0, 2], id="shared-by-two-of-three"),
    ],
)
def test_the_winner(champions, winners):
    scene = ending(*champions).shows(winners=winners, truncated=False)
    assert [seat for seat, payoff in enumerate(scene.payoffs) if payoff == max(scene.payoffs)] == winners


def test_treasures_break_a_tie():
    ending({"xp": face("storm-scroll").vp}, {"discards": "storm-scroll"}).shows(winners=[1])


def test_the_cap_truncates_once_everyone_has_had_their_turns():
    Scene(options={"turns": 2}).idle(3).shows(truncated=False, to_act=1).idle().shows(truncated=True, to_act=None)


def test_the_cap_spares_a_last_round():
    last_round(turns=1).idle(2).shows(truncated=False, winners=[0])


def test_a_forfeit_of_two_ends_the_game():
    Scene(xp=50).forfeit().shows(winners=[1], truncated=False)


def test_a_forfeit_ends_the_turn_and_the_seat_is_skipped():
    scene = Scene(options={"players": 3}).play("dungeon").forfeit().has(playing=False).shows(to_act=1, in_play=[])
    scene.idle(2).shows(to_act=1)


def test_a_card_passed_to_a_neighbour_skips_a_forfeited_seat():
    scene = Scene(options={"players": 3}).idle().forfeit().idle().give(hand="thunderstone-shard").foe("airie-thief")
    assert scene.play("dungeon", "move-to-1b").owns("thunderstone-shard", 2) == 1


def test_a_finder_who_forfeits_still_starts_the_last_round():
    scene = hunt(players=3).give(hand="gorlandor-4").fight().forfeit().play(*["adventurer"] * 8)
    scene.shows(last_round=True, to_act=1).idle(2).shows(winners=[1, 2])


def test_a_forfeit_during_the_last_discards_leaves_the_others_their_turns():
    scene = hunt(players=3).fight().shows(to_act=1).forfeit().play(*["adventurer"] * 8)
    scene.shows(to_act=2).idle().shows(to_act=0).idle().shows(winners=[0])
