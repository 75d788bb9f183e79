"""Each answer in the rulebook's FAQ, in its order."""

import pytest

from thunderstone_scenarios import DUMMY, Scene, amount, entry, face

ORE_XP = amount(face("thunderstone-ore").abilities, "xp")
SHENARIS_XP = amount(face("shenaris-2").abilities, "xp")


@pytest.mark.parametrize(("delayed", "left"), [(False, 1), (True, 2)])
def test_a_delayed_before_and_after_ability_resolves_once(delayed, left):
    scene = Scene("gorlandor-3 keltarian-bow", potions=3).foe("sticks-1-28", health=30).play("dungeon")
    if delayed:
        scene.wield("keltarian-bow")
    scene.play("fight").has(potions=left)


def test_a_delayed_ability_comes_too_late_to_lower_the_attack():
    scene = Scene("gorlandor-3 keltarian-bow thunderstone-protector").card("thunderstone-protector", physical=9)
    scene.foe("mama-brokk", health=15, armor=0, xp=4).play("dungeon").wield("keltarian-bow").play("fight").has(xp=4)


def test_a_card_discarded_from_the_deck_and_drawn_counts_as_discarded():
    # The Rod draws only Spells and Wizards, and only the Ore answers a discard.
    scene = Scene("gorlandor-3 thunderstone-rod", deck="thunderstone-ore").card("thunderstone-ore", keyword="spell")
    scene.play("dungeon").wield("thunderstone-rod").play("thunderstone-rod").has(xp=ORE_XP, discards={})
    assert scene.in_play["thunderstone-ore"] == 1


def test_an_item_with_a_skill_requirement_uses_the_skill_that_weapons_need():
    scene = Scene("gorlandor-1 plate-armor shortbow").card("plate-armor", skill_needed=3).play("dungeon")
    assert {"wield-plate-armor", "wield-shortbow"} <= scene.legal
    assert "wield-shortbow" not in scene.wield("plate-armor").legal


@pytest.mark.parametrize("wielded", [False, True])
def test_an_unwielded_item_gives_only_its_gold(wielded):
    scene = Scene("gorlandor-3 plate-armor").card("plate-armor", physical=1, gold=2).prey(damage=4).play("dungeon")
    if wielded:
        scene.wield("plate-armor")
    ward = amount(face("plate-armor").abilities, "ward")
    scene.totals(gold=2, physical=6 + wielded).play("fight").has(wounds=4 - ward * wielded)


def test_a_face_down_monster_is_turned_up_and_all_its_text_applies():
    scene = Scene("gorlandor-3 adventurer", room="3b").lair("3b", "alfrennia-the-ranger", face_down=True)
    assert scene.monster("3b") is None
    scene.fight().has(xp=0, wounds=2)  # 7 Attack would do, but for her bonus against two Humans
    assert scene.monster("3b")["name"] == "alfrennia-the-ranger"


def test_a_face_down_key_is_replaced_by_a_monster_and_shuffled_back():
    scene = Scene(room="3b").lair("3b", "key", face_down=True).monster_decks(DUMMY, DUMMY, "key llib-the-fighter")
    scene.fight().shows(keys=0, to_act=1).has(wounds=2)
    assert scene.monster("3b")["name"] == "llib-the-fighter"
    assert scene.monster_deck(3) == {"key": 2}


@pytest.mark.parametrize(("health", "xp"), [(2, 4), (3, 0)])
def test_a_swarm_reroll_adds_health_and_resolves_its_own_result(health, xp):
    destroys, again = (
        power.needs[0].below - 1 for power in entry("monsters", "wire-eater").abilities if power.when == "on-roll"
    )
    scene = Scene("gorlandor-1 thunderstone-shard").card("gorlandor-1", physical=2 + again + destroys)
    scene.foe("wire-eater", health=health, armor=0, xp=4).dice(again, destroys).fight()
    scene.has(xp=xp).shows(destroyed={"thunderstone-shard": 1})


def test_cards_already_discarded_stay_out_of_the_reshuffle():
    # Liss makes a deck of one card, so the second discard needs a shuffle.
    turned = amount(face("liss-2").abilities, "mill")
    scene = Scene("liss-2 thunderstone-shard", deck="", discards="maul*8").play("dungeon", "liss-2")
    scene.has(discards={"thunderstone-shard": 1, "maul": turned - 1}).shows(deck={"maul": 9 - turned})


def test_liss_shuffles_into_an_empty_deck_and_goes_on():
    scene = Scene("liss-2 thunderstone-ore", deck="").play("dungeon", "liss-2")
    scene.has(xp=ORE_XP, discards={"thunderstone-ore": 1})
    scene.totals(magic=face("liss-2").magic + amount(face("liss-2").abilities, "magic"))


def test_buying_triggers_shenaris():
    Scene("shenaris-2 lantern*3").play("shop").skip_to("shop").play("silverhelm-1").has(xp=SHENARIS_XP)


def test_levelling_triggers_shenaris():
    Scene("shenaris-2 silverhelm-1", xp=3).play("shop").skip_to("level").play("silverhelm-1").has(xp=SHENARIS_XP)


def test_a_treasure_cache_triggers_shenaris():
    scene = Scene("shenaris-2 lantern*5").next_treasures("treasure-cache").play("shop", "buy-treasure")
    scene.has(xp=SHENARIS_XP + amount(face("treasure-cache").abilities, "xp"))


def test_drawing_a_card_that_is_not_yours_does_not_trigger_shenaris():
    scene = Scene("shenaris-2 animate-dead").destroyed("gorlandor-1").play("dungeon", "animate-dead").has(xp=0)
    assert (scene.in_play["gorlandor-1"], scene.owns("gorlandor-1")) == (1, 0)


def test_a_treasure_cache_is_gained_and_then_destroyed():
    scene = Scene("gorlandor-4", quest="luck-stone").next_treasures("treasure-cache").foe("kobold-warrior").fight()
    scene.shows(destroyed={"treasure-cache": 1}).play("use-quest").has(quest="luck-stone")
    assert scene.owns("treasure-cache") == 0


def guild_bonus(hand, guild, value):
    totals = [Scene(hand, **joined).play("dungeon")["totals"][value] for joined in ({"guild": guild}, {})]
    return totals[0] - totals[1]


@pytest.mark.parametrize("partner", ["baraqiel-1", "gorlandor-1", "silverhelm-1"])
def test_a_hero_of_two_classes_stands_for_either_in_a_guild(partner):
    bonus = amount(entry("guilds", "paladins").abilities, "magic")
    assert guild_bonus(f"silverhelm-1 {partner}", "paladins", "magic") == bonus


def test_one_hero_cannot_stand_for_both_of_a_guilds_classes():
    assert guild_bonus("silverhelm-1 adventurer", "paladins", "magic") == 0


@pytest.mark.parametrize(("wielded", "wounds"), [(True, 0), (False, 3)])
def test_power_armor_stops_the_wounds_that_a_room_adds(wielded, wounds):
    scene = Scene("gorlandor-3 thunderstone-power-armor").prey(damage=2).room("1a", damage=1).play("dungeon")
    if wielded:
        scene.wield("thunderstone-power-armor")
    scene.play("fight").has(wounds=wounds)


@pytest.mark.parametrize("baraqiel", ["baraqiel-3", "baraqiel-4"])
def test_any_hero_may_wield_the_bows_for_baraqiel(baraqiel):
    scene = Scene(f"{baraqiel} gorlandor-4 shortbow*2").play("dungeon").totals(magic=face(baraqiel).magic)
    scene.wield("shortbow", "gorlandor-4").wield("shortbow", "gorlandor-4")
    scene.totals(magic=face(baraqiel).magic + 2 * amount(face(baraqiel).abilities, "magic"))


def test_hamrulir_gains_the_keywords_and_his_weapon_does_not():
    scene = Scene("hamrulir-oakenborn-4 maul", potions=1).card("hamrulir-oakenborn-4", skill=8).prey()
    scene.room("2a", printed=True, light=0).lair("2a", "llib-the-fighter", health=60).play("dungeon").wield("maul")
    scene.play("move-to-2a")  # the Laboratory takes Gear from a party with no Rogue
    scene.has(potions=1, static=["hamrulir-oakenborn-4"], discards={"maul": 1})
