"""The cards that have a source, the printed counts, and the five ways to set up."""

from collections import Counter

import pytest

from clockwork_rl.envs import InputError, find_variant
from thunderstone_scenarios import COMPONENTS, INDEX, MONSTERS, NO_BOARDS, Game, Scene, counts, entry, face

TYPES = ["item", "spell", "weapon"]
COUNTS = """crystal-light*8 plate-armor*8 thunderstone-elixir*8 thunderstone-ore*8 animate-dead*8 construct-protector*8
    mend*8 thunderstone-ritual*8 transmutation*8 keltarian-bow*8 thunderstone-hammer*8 thunderstone-rod*8 dagger*20
    thunderstone-jar treasure-cache*5 thunderstone-annihilator thunderstone-carriage thunderstone-power-armor
    thunderstone-protector*20"""
GROUPS = {
    "material-spirits": (1, "clockwork-lich gunpowder-ghost*3 spark-spirit*3 steam-shade*3"),
    "mystical-kobolds": (1, "airie-thief*2 earthen-guard*3 fire-fighter*2 glowrock-priest water-priest*2"),
    "ccov-gang": (2, "brightonicus-rex*2 mama-brokk*2 sticks-1-28*2 taki*2 zipper*2"),
    "gremlins": (2, "wire-eater*10"),
    "automatons": (3, "ashmal*2 fursat*2 jorawar*2 palomides*2 tamashree*2"),
    "mech-menaces": (3, "mecha-dragon*2 mecha-rhino*3 mecha-roc*3 mecha-troll*2"),
}
ADVENTURES = {
    "severed-bloodlines": (
        "silverhelm-1 hamrulir-oakenborn-1 tilka-the-sculptor-1 liss-1 crystal-light plate-armor tome-of-knowledge "
        "construct-protector thunderstone-ritual thunderstone-hammer thunderstone-rod battle-axe",
        "material-spirits ccov-gang ancient-adventurers",
    ),
    "new-discoveries": (
        "baraqiel-1 gorlandor-1 tilka-the-sculptor-1 regalen-1 crystal-light thunderstone-elixir holy-symbol "
        "thunderstone-ritual transmutation future-vision thunderstone-hammer shortbow",
        "kobold-skirmishers gremlins mech-menaces",
    ),
    "the-future-is-now": (
        "shenaris-1 hamrulir-oakenborn-1 caslech-1 liss-1 plate-armor thunderstone-elixir thunderstone-ore "
        "animate-dead mend keltarian-bow thunderstone-rod maul",
        "mystical-kobolds ccov-gang automatons",
    ),
}
FAN_CARDS = {  # cost, gold, physical, Skill, Skill needed, Light, VP
    "gorlandor-1": (7, 0, 2, 6, None, 0, 0),
    "gorlandor-2": (10, 0, 4, 8, None, 0, 2),
    "gorlandor-3": (13, 0, 6, 10, None, 0, 5),
    "gorlandor-4": (None, 0, 10, 10, None, 0, 10),
    "silverhelm-1": (6, 0, 1, 4, None, 0, 0),
    "silverhelm-2": (9, 0, 2, 5, None, 0, 2),
    "silverhelm-3": (12, 0, 4, 6, None, 1, 5),
    "silverhelm-4": (None, 0, 5, 7, None, 1, 10),
    "tome-of-knowledge": (5, 1, 0, 0, None, 0, 2),
    "future-vision": (3, 0, 0, 0, None, 1, 0),
    "shortbow": (5, 2, 2, 0, 4, 0, 1),
    "maul": (8, 1, 4, 0, 8, 0, 0),
}
FAN_MONSTERS = {  # Health, Armor, Magic Resistance, Wounds, XP, reward
    "kobold-grunt": (4, 0, 0, 0, 2, ["lantern"]),
    "kobold-snatcher": (5, 0, 0, 0, 3, []),
    "kobold-warrior": (5, 0, 0, 1, 2, ["treasure"]),
    "kobold-shaman": (6, 0, 1, 0, 2, ["potion"]),
    "kobold-hero": (6, 2, 0, 2, 3, ["treasure"]),
    "alfrennia-the-ranger": (7, 0, 0, 2, 6, ["treasure"]),
    "llib-the-fighter": (8, 4, 0, 2, 6, ["treasure"]),
    "samuel-the-cleric": (8, 0, 2, 2, 5, ["treasure"]),
    "venk-the-rogue": (9, 0, 0, 2, 5, ["treasure"]),
    "karthos-the-sorcerer": (10, 0, 4, 2, 7, ["treasure"]),
}


def keywords(card):
    return INDEX.keywords[INDEX.kinds[card]].split()


def members(group):
    return {monster.name: monster.copies for monster in entry("groups", group).monsters}


def monsters_of(game, level):
    """In the level's two rooms and its deck."""
    lairs = [game.state.lairs[room].monster for room in (2 * level - 1, 2 * level)]
    found = Counter(game.monster_deck(level)) + Counter(list(MONSTERS)[number] for number in lairs)
    assert found.pop("key") == game.monster_deck(level)["key"] == level
    return found


def market(game):
    return [stack and stack["card"] for stack in game["stacks"][4:]]


def test_the_questbooks_counts():
    assert {name: face(name).copies for name in counts(COUNTS)} == counts(COUNTS)
    for hero in ("baraqiel", "caslech", "hamrulir-oakenborn", "liss", "shenaris", "tilka-the-sculptor"):
        assert [level.copies for level in entry("heroes", hero).levels] == [8, 4, 2, 1]
    for group, (level, cards) in GROUPS.items():
        assert (entry("groups", group).level, members(group)) == (level, counts(cards))
    rooms = ["magic-mines", "sacred-site", "keltarian-laboratory", "town-square", "dark-forge", "twilight-portal"]
    assert [room.name for room in COMPONENTS.rooms] == rooms


def test_the_values_that_fans_recorded():
    for name, values in FAN_CARDS.items():
        card = face(name)
        assert (card.cost, card.gold, card.physical, card.skill, card.skill_needed, card.light, card.vp) == values, name
    for name, values in FAN_MONSTERS.items():
        foe = entry("monsters", name)
        reward = [effect.do for power in foe.abilities if power.when == "reward" for effect in power.effects]
        assert (foe.health, foe.armor, foe.magic_resistance, foe.damage, foe.xp, reward) == values, name


def test_the_deal():
    game = Game(players=4, **NO_BOARDS).shows(to_act=0, monster_decks=[9, 10, 11], treasures_left=21 + 6)
    for seat in range(4):
        game.has(seat, owned=counts("adventurer*6 dagger*2 lantern*2 thunderstone-shard*2"), hand_size=6, rations=seat)
    assert [room["face_down"] for room in game["rooms"]] == [False] * 6 + [True]


@pytest.mark.parametrize("adventure", ADVENTURES)
def test_an_adventure_lays_out_its_list(adventure):
    game, (cards, groups) = Game(adventure=adventure), ADVENTURES[adventure]
    assert [(stack["card"], stack["left"]) for stack in game["stacks"]] == [(card, 8) for card in cards.split()]
    assert [monsters_of(game, level) for level in (1, 2, 3)] == [members(group) for group in groups.split()]


def test_a_random_setup_fills_each_class_type_and_level():
    layouts = set()
    for seed in range(8):
        game = Game(seed, adventure="random")
        cards = [stack["card"] for stack in game["stacks"] if stack["left"] == 8]
        layouts.add(tuple(cards))
        assert len(set(cards)) == 12
        for card, slot in zip(cards, ["cleric", "fighter", "rogue", "wizard"], strict=False):
            assert slot in keywords(card)
        assert sorted(sum(kind in keywords(card) for card in cards[4:]) for kind in TYPES) == [2, 3, 3]
        for level in (1, 2, 3):
            assert monsters_of(game, level) in [members(one.name) for one in COMPONENTS.groups if one.level == level]
    assert len(layouts) == 8


def test_an_epic_setup_has_single_cards_and_mixed_monsters():
    game = Game(adventure="epic")
    assert [stack and stack["left"] for stack in game["stacks"]] == [8] * 4 + [1] * 6 + [None] * 2
    assert [sum(kind in keywords(card) for card in market(game)[:6]) for kind in TYPES] == [2, 2, 2]
    for level in (1, 2, 3):
        titles = {name for group in COMPONENTS.groups if group.level == level for name in members(group.name)}
        found = monsters_of(game, level)
        assert (found.total(), len(found.keys() & titles)) == (10, min(10, len(titles)))


def test_an_epic_typed_slot_is_refilled_and_an_any_slot_is_not():
    scene = Scene("lantern*6", options={"adventure": "epic"}).give(1, hand="lantern*6")
    item = market(scene)[0]
    new = market(scene.play("shop", item).finish())[0]
    assert new != item
    assert "item" in keywords(new)
    spell = market(scene.play("marketplace", "restock-spell"))[6]
    assert "spell" in keywords(spell)
    assert market(scene.play(spell))[6:] == [None, None]


def test_the_epic_marketplace_destroys_a_card_to_make_room():
    scene = Scene(options={"adventure": "epic"}).play(*["marketplace", "restock-weapon"] * 2, "marketplace")
    first, second = market(scene)[6:]
    assert scene.legal == {first, second}
    assert market(scene.play(second, "restock-item").shows(destroyed={second: 1}))[6] == first
    assert "item" in keywords(market(scene)[7])


@pytest.mark.parametrize(("hero", "draws"), [("adventurer", True), ("gorlandor-1", False)])
def test_a_dagger_draws_for_a_level_0_hero(hero, draws):
    scene = Scene(f"{hero} dagger", deck="maul").play("dungeon")
    assert "dagger" not in scene.legal
    assert ("dagger" in scene.wield("dagger").legal) == draws
    assert not draws or scene.play("dagger").in_play["maul"] == 1


@pytest.mark.parametrize(("level", "second"), [(1, False), (2, False), (3, False), (4, True)])
def test_gorlandor_holds_one_weapon_until_level_4(level, second):
    assert ("wield-dagger" in Scene(f"gorlandor-{level} dagger*2").play("dungeon").wield("dagger").legal) == second


@pytest.mark.parametrize(("answer", "on_top"), [("shortbow", True), ("done", False)])
def test_gorlandor_2_buys_a_weapon_as_spoils_and_may_put_it_on_the_deck(answer, on_top):
    scene = Scene("gorlandor-2 lantern*3", options={"adventure": "new-discoveries"}).prey()
    scene.card("thunderstone-hammer", cost=9).fight().play("gorlandor-2", answer)
    assert (scene.owns("shortbow"), "shortbow" in scene["hand"]) == (1, on_top)


def test_gorlandor_goes_on_the_deck_if_armed_at_level_3_and_always_at_4():
    assert "gorlandor-3" not in Scene("gorlandor-3 maul").prey().fight().legal
    scene = Scene("gorlandor-3 maul").prey().play("dungeon").wield("maul")
    assert "gorlandor-3" in scene.play("fight", "gorlandor-3")["hand"]
    assert "gorlandor-4" in Scene("gorlandor-4").prey().fight().play("gorlandor-4")["hand"]
    assert "gorlandor-4" in Scene("gorlandor-4").play("shop", "gorlandor-4")["hand"]


@pytest.mark.parametrize(("level", "attack"), [(1, 1 + 2 + 4), (2, 2 + 2 + 2 + 4)])
def test_silverhelm_strengthens_another_hero_and_heals(level, attack):
    scene = Scene(f"silverhelm-{level} gorlandor-1 maul", wounds=2).play("dungeon", f"silverhelm-{level}")
    scene.wield("maul").totals(physical=attack).has(wounds=1)


def test_silverhelm_2_alone_never_boosts_himself():
    scene = Scene("silverhelm-2 maul", wounds=1, rations=1).play("dungeon", "rations-for-skill", "silverhelm-2")
    scene.has(wounds=0).totals(physical=2)


@pytest.mark.parametrize(
    ("level", "healed", "armed", "drawn"), [(3, 0, 2, 1), (3, 2, 0, 0), (4, 2, 1, 1), (4, 1, 2, 1), (4, 2, 2, 2)]
)
def test_silverhelm_3_and_4_heal_up_to_two_and_draw(level, healed, armed, drawn):
    heroes = [f"silverhelm-{level}", "gorlandor-1"]
    scene = Scene(f"{' '.join(heroes)} dagger*2", wounds=3).play("dungeon")
    for hero in heroes[:armed]:
        scene.wield("dagger", hero)
    scene.play(heroes[0], *["heal"] * healed, *["done"] * (healed < 2)).has(wounds=3 - healed)
    assert scene.in_play["adventurer"] == drawn


def test_the_tome_is_destroyed_to_level_a_hero_for_free():
    scene = Scene("silverhelm-3 tome-of-knowledge").prey().fight().play("tome-of-knowledge")
    scene.has(xp=0, discards={"silverhelm-4": 1}).shows(destroyed={"tome-of-knowledge": 1, "silverhelm-3": 1})


@pytest.mark.parametrize(("hero", "hand"), [("silverhelm-1", 7), ("regalen-1", 7), ("gorlandor-1", 6)])
def test_future_vision_puts_a_card_on_the_deck_and_gives_a_cleric_or_wizard_a_hit_point(hero, hand):
    scene = Scene(f"{hero} future-vision maul").play("shop", "future-vision", "maul").finish().has(hand_size=hand)
    assert "maul" in scene["hand"]


@pytest.mark.parametrize(
    ("keyword", "weapon", "skill", "attack"),
    [("elf", "shortbow", 4, 3), ("rogue", "shortbow", 3, 2), ("dwarf", "maul", 6, 4), (None, "maul", 8, 4)],
)
def test_the_shortbow_and_the_maul_suit_their_wielders(keyword, weapon, skill, attack):
    def party(skill):
        return Scene(f"adventurer {weapon}").card("adventurer", keyword, skill=skill).play("dungeon")

    party(skill).wield(weapon).totals(physical=1 + attack)
    assert f"wield-{weapon}" not in party(skill - 1).legal


@pytest.mark.parametrize(("kobold", "discards", "potions"), [("snatcher", {"maul": 1}, 2), ("shaman", {}, 1)])
def test_kobolds_rob_those_who_pass_through(kobold, discards, potions):
    scene = Scene("lantern maul", potions=2).lair("1a", f"kobold-{kobold}")
    scene.play("dungeon", "move-to-1a", "move-to-1b").has(discards=discards, potions=potions)


def test_the_kobold_warrior_armors_every_other_kobold():
    scene = Scene().lair("1a", "kobold-warrior").lair("1b", "kobold-hero")
    assert [scene.monster(room)["armor"] for room in ("1a", "1b", "2a")] == [0, 3, 0]


def test_alfrennia_gains_two_health_for_each_human_hero():
    scene = Scene("adventurer*2 gorlandor-1 silverhelm-1").foe("alfrennia-the-ranger").play("dungeon")
    assert scene.monster("1a")["health"] == 13


@pytest.mark.parametrize(("wounds", "xp"), [(2, 5), (3, 0)])
def test_samuel_discards_a_card_for_each_wound_before_the_battle(wounds, xp):
    Scene("adventurer*10", wounds=wounds).foe("samuel-the-cleric").fight().has(xp=xp, wounds=wounds + 2)


@pytest.mark.parametrize(("light", "kept"), [(2, 0), (3, 2)])
def test_venk_takes_all_gear_in_under_three_light(light, kept):
    scene = Scene(f"lantern*{light}", rations=2, lanterns=2, potions=2).foe("venk-the-rogue").fight()
    scene.has(rations=kept, lanterns=kept, potions=kept)


def test_epic_hero_piles_hold_one_of_each_and_turn_up_the_next():
    game = Game(adventure="epic", hero_piles=True, prestige=False, side_quests=False, guilds=False)
    tops, piles = [stack["card"] for stack in game["stacks"][:4]], game["hero_piles"]
    assert sorted(tops + [name for pile in piles for name in pile]) == sorted(f"{hero}-1" for hero in game.index.heroes)
    assert [stack["left"] for stack in game["stacks"][:4]] == [1] * 4
    assert all(game.supply(f"{hero}-2") == 4 for hero in game.index.heroes)
    game.state.players[0].gear[0] = 20
    game.play("shop").skip_to("shop")
    while tops[0] not in game.legal:
        game.play("rations-for-gold")
    assert game.play(tops[0])["stacks"][0]["card"] in piles[0]


def test_hero_piles_need_epic_mode():
    with pytest.raises(InputError, match="adventure=epic"):
        find_variant("thunderstone", {"hero_piles": True})
