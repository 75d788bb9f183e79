"""The four locations, buying, healing, levelling, and the end of a turn."""

import pytest

from thunderstone_scenarios import Scene, counts

GEAR_PRICES = [("buy-rations", "rations", 2), ("buy-lantern-token", "lanterns", 3), ("buy-potion", "potions", 4)]


def with_gold(gold, others="", **champion):
    return Scene(f"gilded-compass {others}", **champion).card("gilded-compass", gold=gold)


def test_a_turn_is_spent_in_the_dungeon_or_at_one_of_four_locations():
    assert Scene().legal == {"dungeon", "temple", "bazaar", "shop", "guilds-quarter"}


def test_the_village_gives_up_the_depth_reached():
    Scene(room="3a").idle().has(room="wilderness")


def test_the_starter_deck_makes_ten_gold_with_nothing_wielded():
    Scene("adventurer*6 dagger*2 lantern*2 thunderstone-shard*2").play("shop").totals(gold=10)


@pytest.mark.parametrize(("gold", "offered"), [(4, False), (5, True)])
def test_a_card_needs_its_cost_in_gold(gold, offered):
    assert ("tome-of-knowledge" in with_gold(gold).play("bazaar").legal) == offered


def test_one_card_is_bought_and_goes_to_the_discards():
    scene = with_gold(20).play("bazaar", "tome-of-knowledge").has(discards={"tome-of-knowledge": 1}).totals(gold=15)
    assert scene.supply("tome-of-knowledge") == 7
    assert scene.legal == {"buy-rations", "buy-lantern-token", "buy-potion", "done"}


@pytest.mark.parametrize(("sold_out", "offered"), [(0, {1}), (1, {2}), (2, {3}), (3, set())])
def test_only_the_top_hero_is_for_sale_and_never_level_4(sold_out, offered):
    scene = with_gold(30)
    for level in range(1, sold_out + 1):
        scene.stock(f"silverhelm-{level}", 0)
    legal = scene.play("shop").legal
    assert {level for level in range(1, 5) if f"silverhelm-{level}" in legal} == offered


def test_an_empty_stack_stays_empty():
    scene = with_gold(5).stock("tome-of-knowledge", 1).give(1, hand="lantern*6")
    assert "tome-of-knowledge" not in scene.play("shop", "tome-of-knowledge").finish().play("shop").legal


def test_iron_rations_make_up_a_price():
    scene = with_gold(3, rations=2).play("shop", "rations-for-gold", "rations-for-gold", "tome-of-knowledge")
    assert scene.has(rations=0).owns("tome-of-knowledge") == 1


@pytest.mark.parametrize(("action", "gear", "price"), GEAR_PRICES)
def test_the_bazaar_sells_one_gear_token_out_of_the_same_gold(action, gear, price):
    scene = with_gold(20).play("bazaar", action).has(**{gear: 1}).totals(gold=20 - price)
    assert "tome-of-knowledge" in scene.legal
    assert not any(name.startswith("buy-") for name in scene.legal)


def test_a_potion_from_the_bazaar_may_be_drunk_at_once():
    with_gold(4, wounds=3).play("bazaar", "buy-potion", "drink-potion", "heal").has(wounds=1, potions=0)


def test_the_shop_sells_one_treasure_for_ten_gold():
    scene = with_gold(25).next_treasures("storm-scroll*2").play("shop", "buy-treasure").totals(gold=15)
    scene.has(discards={"storm-scroll": 1}).shows(treasures_left=1)
    assert "buy-treasure" not in scene.legal
    assert "buy-treasure" not in with_gold(9).play("shop").legal


def test_the_guilds_quarter_sells_neither_gear_nor_treasure():
    assert not any(name.startswith("buy-") for name in with_gold(20).play("guilds-quarter").legal)


@pytest.mark.parametrize("place", ["bazaar", "shop", "guilds-quarter"])
def test_one_wound_heals_for_free(place):
    Scene(wounds=3).play(place, "heal").has(wounds=2).shows(to_act=1)


def test_a_heal_may_destroy_a_wound_card_which_returns_to_the_supply():
    scene = Scene("festering-wound", wounds=1).stock("festering-wound", 23).play("shop", "festering-wound")
    scene.has(wounds=1).shows(destroyed={}, to_act=1)
    assert (scene.owns("festering-wound"), scene.supply("festering-wound")) == (0, 24)


def test_a_potion_heals_in_the_ability_step():
    Scene(wounds=3, potions=1).play("shop", "drink-potion", "heal").has(wounds=1, potions=0)


def test_the_temple_first_takes_one_or_more_cards_back_for_the_next_hand():
    scene = Scene("maul shortbow lantern").play("temple")
    assert scene.legal == {"maul", "shortbow", "lantern"}
    scene.play("maul", "shortbow").shows(deck_top=["shortbow", "maul"]).finish()
    assert counts(" ".join(scene["hand"])) == counts("maul shortbow adventurer*4")


def test_the_temple_heals_two_and_allows_no_levelling_or_dungeon_phase():
    scene = Scene("maul adventurer lantern", wounds=3, xp=9).play("temple", "maul", "done", "heal", "heal")
    scene.has(wounds=1, xp=9).shows(to_act=1)


@pytest.mark.parametrize(("level", "price"), [(1, 3), (2, 4), (3, 5)])
def test_levelling_costs_the_level_plus_two(level, price):
    old, new = f"silverhelm-{level}", f"silverhelm-{level + 1}"
    Scene(old, xp=price).play("shop", old).has(xp=0, discards={new: 1}).shows(destroyed={old: 1})
    Scene(old, xp=price - 1).play("shop").shows(to_act=1)


def test_an_adventurer_becomes_any_level_1_hero_that_is_left():
    scene = Scene(xp=2).stock("liss-1", 0).play("shop", "adventurer")
    assert scene.legal == {"silverhelm-1", "hamrulir-oakenborn-1", "tilka-the-sculptor-1"}
    scene.play("silverhelm-1").has(xp=0, discards={"silverhelm-1": 1}).shows(destroyed={"adventurer": 1})


def test_a_hero_with_no_next_level_left_cannot_level():
    scene = Scene("silverhelm-1 liss-4 adventurer", xp=20).stock("silverhelm-2", 0).play("shop").skip_to("level")
    assert scene.legal == {"adventurer", "done"}


@pytest.mark.parametrize(("place", "heroes"), [("shop", 1), ("bazaar", 1), ("guilds-quarter", 2)])
def test_the_guilds_quarter_levels_two_heroes_and_the_others_one(place, heroes):
    Scene("silverhelm-1*3", xp=9).play(place, *["silverhelm-1"] * heroes).has(xp=9 - 3 * heroes).shows(to_act=1)


def test_a_hero_levelled_and_then_drawn_cannot_rise_again():
    scene = Scene("silverhelm-1 gorlandor-4 lantern thunderstone-shard tome-of-knowledge", deck="", xp=3, wounds=1)
    scene.play("shop").skip_to("level").play("silverhelm-1", "lantern", "thunderstone-shard")
    assert scene.in_play["silverhelm-2"] == 1
    assert "tome-of-knowledge" not in scene.play("fight").legal


def test_buying_lets_one_dagger_be_destroyed_and_never_two():
    scene = with_gold(5, "adventurer dagger*2").play("bazaar", "tome-of-knowledge", "dagger")
    assert "dagger" not in scene.legal
    assert scene.shows(destroyed={"dagger": 1}).owns("dagger") == 1


def test_a_lantern_adds_one_dungeon_phase_in_the_wilderness():
    scene = Scene("lantern*2 gorlandor-1 dagger").play("shop").skip_to("abilities").play("lantern")
    assert scene.legal == {"fight", "wield-dagger"}
    scene.play("fight").shows(to_act=1)


def test_a_shard_draws_once_a_turn_and_only_for_the_wounded():
    assert "thunderstone-shard" not in Scene("thunderstone-shard").play("bazaar").legal
    scene = Scene("thunderstone-shard lantern", wounds=1).play("shop", "thunderstone-shard")
    assert scene.in_play["adventurer"] == 1
    assert "thunderstone-shard" not in scene.skip_to("abilities").play("lantern").legal


@pytest.mark.parametrize(("wounds", "cards"), [(0, 6), (1, 6), (2, 5), (5, 4), (8, 2)])
def test_the_new_hand_is_as_large_as_the_hit_points(wounds, cards):
    Scene(wounds=wounds).idle().has(hp=cards, hand_size=cards, discards={"adventurer": 1})


def test_the_discards_are_shuffled_only_when_a_card_is_needed():
    Scene("maul", deck="adventurer*6").idle().has(deck_size=0, discards={"maul": 1})
    scene = Scene("maul*3", deck="adventurer*5").idle().has(deck_size=2, discards={})
    assert sorted(scene["hand"]) == ["adventurer"] * 5 + ["maul"]


def test_gold_lapses_and_tokens_stay():
    with_gold(9, lanterns=1).idle(2).play("dungeon").totals(gold=0).has(lanterns=1)


def test_a_bought_treasure_is_a_purchase():
    scene = Scene("dagger lantern*2 thunderstone-shard*2 crystal-light").play("shop", "buy-treasure")
    assert scene["question"]["timing"] == "on-buy"


def test_a_dagger_destroyed_for_a_treasure_still_paid_its_gold():
    game = Scene("dagger lantern*4 thunderstone-shard*3").play("shop", "buy-treasure", "dagger")
    game.totals(gold=5)
