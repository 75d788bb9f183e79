"""Wielding, Light, Alerts and battles."""

import pytest

from thunderstone_scenarios import DUMMY, Game, Scene, amount, entry, with_foe

MAP = {
    "wilderness": "1a 1b",
    "1a": "wilderness 1b 2a",
    "1b": "wilderness 1a 2b",
    "2a": "1a 2b 3a",
    "2b": "1b 2a 3b",
    "3a": "2a 3b",
    "3b": "2b 3a",
}


def moves(scene):
    return {name.removeprefix("move-to-") for name in scene.legal if name.startswith("move-to-")}


def test_a_weapon_adds_attack_only_once_wielded():
    Scene("gorlandor-2 maul").play("dungeon").totals(physical=4, gold=1).wield("maul").totals(physical=8, gold=1)


def test_a_hero_holds_weapons_up_to_its_skill():
    scene = Scene("silverhelm-1 dagger*3").play("dungeon").wield("dagger").wield("dagger").totals(physical=3)
    assert "wield-dagger" not in scene.legal


@pytest.mark.parametrize("boost", ["wield-thunderstone-shard", "rations-for-skill"])
def test_a_shard_or_iron_rations_give_two_skill(boost):
    scene = Scene("adventurer shortbow thunderstone-shard", rations=1).play("dungeon")
    assert "wield-shortbow" not in scene.legal
    scene.play(boost).wield("shortbow").totals(physical=3)


def test_a_hero_whose_skill_drops_is_stripped_until_the_rest_fit():
    scene = Scene("silverhelm-1 thunderstone-shard dagger shortbow").foe("mama-brokk", health=3, armor=0, xp=4)
    scene.play("dungeon").wield("thunderstone-shard").wield("dagger").wield("shortbow").play("fight")
    assert (scene.asks, scene.legal) == ("strip", {"dagger", "shortbow"})
    scene.play("dagger").has(xp=4)


def test_a_discarded_heros_weapon_cannot_pass_to_another():
    scene = Scene("regalen-1 gorlandor-2 gorlandor-3 maul").play("dungeon").wield("maul", "gorlandor-2")
    assert "wield-maul" not in scene.play("regalen-1", "gorlandor-2").legal


@pytest.mark.parametrize("room", MAP)
def test_moves_are_orthogonal_from_where_the_figure_stayed(room):
    assert moves(Scene("lantern*2", room=room).play("dungeon")) == set(MAP[room].split())


@pytest.mark.parametrize(("light", "onward"), [(2, {"2b"}), (3, {"2b", "3a"})])
def test_a_move_costs_the_light_of_every_room_entered_and_never_turns_back(light, onward):
    assert moves(Scene(f"lantern*{light}").play("dungeon", "move-to-1a", "move-to-2a")) == onward


def test_a_lantern_token_gives_one_light():
    scene = Scene(room="1a", lanterns=1).play("dungeon")
    assert "2a" not in moves(scene)
    assert "2a" in moves(scene.play("spend-lantern-token").has(lanterns=0))


def test_moving_ends_the_abilities_and_the_battle_cannot_be_skipped():
    scene = Scene("silverhelm-1 dagger", wounds=1, potions=1, lanterns=1).play("dungeon")
    assert "done" not in scene.legal
    assert scene.play("move-to-1a").legal == {"fight", "move-to-1b"}


def test_light_lost_on_the_way_does_not_shorten_the_move_but_counts_later():
    scene = Scene("lantern*3", potions=1).lair("1a", "kobold-grunt").lair("3a", "venk-the-rogue")
    scene.play("dungeon", "move-to-1a", "move-to-2a").has(discards={"lantern": 1})
    scene.play("move-to-3a").has(room="3a", potions=0)  # Venk counts the two Lanterns that are left


@pytest.mark.parametrize(
    ("start", "path", "wounds"), [("wilderness", "1a", 0), ("1a", "1b", 0), ("wilderness", "1a 1b", 1)]
)
def test_passing_through_means_in_and_out_in_one_turn(start, path, wounds):
    scene = Scene("lantern", room=start).lair("1a", "kobold-hero").play("dungeon")
    scene.play(*(f"move-to-{room}" for room in path.split())).has(wounds=wounds)


def test_an_alert_strikes_on_entering_and_on_leaving_but_not_on_staying():
    scene = Scene("lantern*4").lair("1a", "taki").play("dungeon", "move-to-1a").has(discards={"lantern": 1})
    scene.play("move-to-1b").has(discards={"lantern": 2})
    Scene("lantern*4").foe("taki").play("dungeon").has(discards={})


@pytest.mark.parametrize(("kobold", "seat"), [("airie-thief", 1), ("earthen-guard", 2)])
def test_a_card_discarded_to_a_neighbour_becomes_theirs(kobold, seat):
    scene = Scene("thunderstone-shard", options={"players": 3}).foe(kobold).play("dungeon", "move-to-1b")
    scene.has(seat, discards={"thunderstone-shard": 1})
    assert [scene.owns("thunderstone-shard", other) for other in range(3)] == [other == seat for other in range(3)]


@pytest.mark.parametrize(
    ("armor", "resistance", "attack"), [(0, 0, 7), (3, 0, 4), (0, 2, 5), (9, 0, 3), (0, 9, 4), (1, 1, 5)]
)
def test_each_defence_lowers_its_own_attack_but_not_below_zero(armor, resistance, attack):
    for health, xp in ((attack, 5), (attack + 1, 0)):
        scene = Scene("gorlandor-2 storm-scroll").card("storm-scroll", magic=3)
        scene.prey(health=health, armor=armor, magic_resistance=resistance, xp=5).fight().has(xp=xp)


def test_a_room_adds_to_its_monster_and_to_the_reward():
    scene = Scene("gorlandor-3").foe("kobold-grunt").room("1a", health=1, armor=1, damage=1, xp=1)
    scene.fight().has(xp=3, wounds=1, lanterns=1)
    Scene("gorlandor-3").foe("kobold-grunt").room("1a", health=2, armor=1).fight().has(xp=0)


def test_a_win_gives_wounds_xp_and_rewards_and_refills_the_room():
    scene = Scene("gorlandor-3").foe("kobold-warrior").monster_decks("kobold-grunt*2").fight()
    scene.has(wounds=1, xp=2, room="1a")
    assert (scene.owns("gilded-compass"), scene.monster("1a")["name"]) == (1, "kobold-grunt")
    assert scene.monster_deck(1) == {"kobold-grunt": 1}


def test_a_loss_gives_only_the_wounds_and_leaves_no_damage():
    scene = Scene("gorlandor-2").foe("kobold-warrior").fight().has(wounds=1, xp=0, room="1a").shows(to_act=1)
    assert (scene.owns("gilded-compass"), scene.monster("1a")["health"]) == (0, 5)


def test_the_wound_track_holds_eight():
    Scene(wounds=7).prey(damage=3).fight().has(wounds=8, hp=2, playing=True)


def test_a_potion_works_before_the_battle_and_not_as_spoils():
    scene = Scene("gorlandor-4", wounds=1, potions=2).prey(damage=2).play("dungeon", "drink-potion").has(wounds=0)
    assert scene.play("fight").legal == {"gorlandor-4", "done"}


def test_the_wound_value_and_an_after_battle_wound_are_two_events():
    scene = Scene("gorlandor-3 battle-axe lantern*6").foe("gunpowder-ghost", health=30, damage=2).play("dungeon")
    scene.wield("battle-axe").play("fight").has(xp=2 * amount(entry("cards", "battle-axe").abilities, "xp"))


def test_the_player_orders_the_monsters_and_the_rooms_effects():
    scene = Scene("lantern", room="2a", potions=1).room("2a", printed=True).lair("2a", "mama-brokk").fight()
    assert scene.legal == {"monster-first", "room-first"}


def test_the_giant_rat_levels_an_adventurer_for_free_and_stays():
    scene = Scene("adventurer*3 silverhelm-1").fight().play("use-monster", "liss-1").has(xp=0, wounds=0)
    assert (scene.owns("liss-1"), scene.monster("wilderness")["name"]) == (1, "giant-rat")
    Scene("adventurer*3").fight().shows(to_act=1)


@pytest.mark.parametrize(
    ("room", "decks", "monster"),
    [
        ("1a", ("", "taki", "zipper"), "taki"),
        ("2a", ("taki", "", "zipper"), "zipper"),
        ("3a", ("taki", "zipper", ""), "zipper"),
        ("1a", ("", "", ""), None),
    ],
)
def test_an_empty_monster_deck_gives_way_to_a_deeper_one_or_else_the_deepest(room, decks, monster):
    scene = Scene("gorlandor-2", room=room).lair(room, "kobold-grunt").monster_decks(*decks).fight()
    assert (scene.monster(room) or {}).get("name") == monster


def test_the_twilight_portal_is_refilled_face_down_and_sends_the_figure_back():
    scene = Scene("gorlandor-2", room="3b").room("3b", printed=True, health=0, armor=0).lair("3b", "kobold-grunt")
    scene.monster_decks(DUMMY, DUMMY, "key").fight().shows(keys=0)
    assert scene["rooms"][6]["face_down"]
    assert not scene.champion()["room"].startswith("3")


@pytest.mark.parametrize(
    ("held", "dice", "attack"), [("thunderstone-shard", (1, 2), 5), ("lantern", (1, 2, 4), 9)], ids=["with", "without"]
)
def test_automatons_roll_two_dice_of_health_and_without_a_thunderstone_one_of_armor(held, dice, attack):
    for physical, xp in ((attack, 6), (attack - 1, 0)):
        scene = Scene(f"gorlandor-1 {held}").card("gorlandor-1", physical=physical)
        scene.foe("fursat", health=2, armor=0, xp=6).dice(*dice).fight().has(xp=xp)


def test_mech_menaces_weaken_as_keys_are_found():
    scene = Scene().lair("3a", "mecha-rhino", armor=9)
    scene.state.keys = 2
    assert scene.monster("3a")["armor"] == 9 + 2 * amount(entry("monsters", "mecha-rhino").abilities, "armor") < 9


def test_power_armor_stops_a_monsters_alert_wounds():
    scene = Scene("gorlandor-3 thunderstone-power-armor").lair("1a", "kobold-hero").play("dungeon")
    scene.wield("thunderstone-power-armor").play("move-to-1a", "move-to-1b").has(wounds=0)


@pytest.mark.parametrize(("wielded", "cards"), [(False, 1), (True, 0)])
def test_power_armor_stops_a_monsters_wound_cards(wielded, cards):
    scene = Scene("gorlandor-3 thunderstone-power-armor").foe("clockwork-lich").play("dungeon")
    if wielded:
        scene.wield("thunderstone-power-armor")
    assert scene.play("fight").owns("festering-wound") == cards


def test_a_borrowed_hero_cannot_level_and_returns_to_the_destroyed_pile():
    scene = Scene("animate-dead tome-of-knowledge").destroyed("silverhelm-1").prey().play("dungeon", "animate-dead")
    assert scene.play("fight").shows(to_act=1, destroyed={"silverhelm-1": 1}).owns("silverhelm-1") == 0


def test_a_static_card_stays_for_one_turn_unless_it_earns_the_keyword_again():
    hero = "hamrulir-oakenborn-4"
    scene = Scene(f"{hero} maul").card(hero, skill=8).prey().play("dungeon").wield("maul").play("fight").idle()
    assert scene.play("dungeon").in_play == {hero: 1, "adventurer": 6}
    scene.play("fight").finish().has(static=[])


def test_a_boost_ends_when_its_card_leaves_play():
    scene = Scene("silverhelm-2 liss-1", wounds=2).foe("samuel-the-cleric", health=4, magic_resistance=0)
    assert scene.play("dungeon", "silverhelm-2", "fight", "silverhelm-2").state.players[0].kills == 0


def test_a_festering_wound_counts_as_a_wound():
    assert "thunderstone-shard" in Scene("thunderstone-shard festering-wound adventurer").play("dungeon").legal


def test_gear_adds_skill_in_advance():
    scene = Scene("adventurer thunderstone-shard battle-axe", rations=2).foe("mama-brokk").play("dungeon")
    assert "rations-for-skill" in scene.wield("thunderstone-shard").wield("battle-axe").legal


@pytest.mark.parametrize(
    ("clause", "health", "kills"),
    [
        ({}, 6, 1),  # 2 physical from Gorlandor, 2 from his bow, and 2 magic from Liss
        ({"immune_to": "bow"}, 5, 0),
        ({"immune_to": "bow"}, 4, 1),
        ({"immune_to": "physical-attack"}, 3, 0),
        ({"immune_to": "physical-attack"}, 2, 1),
        ({"requires": "bow"}, 6, 1),
        ({"requires": "edged"}, 0, 0),
        ({"requires": "physical-attack", "armor": 3}, 3, 1),
        ({"requires": "physical-attack", "armor": 4}, 1, 0),
    ],
)
def test_immune_and_required(clause, health, kills):
    game = Scene("gorlandor-1 shortbow liss-1", changes=with_foe(**{"health": health, "armor": 0} | clause))
    game.foe("llib-the-fighter").play("dungeon").wield("shortbow").play("fight")
    assert game.state.players[0].kills == kills


def test_the_text_shows_the_guardian_the_rooms_and_the_monsters_left():
    game = Game()
    text = game.batch.variant.text(game.view())
    assert all(words in text for words in ("Thavroh Anvilbane", "go back to level 2", "Left at level 3", "3 x Key"))
