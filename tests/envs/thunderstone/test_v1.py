"""What version 1 changes. Each scene is played under both versions, since version 0 must stay as it was."""

import tomllib

import pytest

from clockwork_rl import envs, training
from clockwork_rl.envs import InputError, find_variant, testing
from thunderstone_scenarios import Game, Scene

V1 = "thunderstone-v1"
both = pytest.mark.parametrize("v1", [False, True], ids=["v0", "v1"])


def scene(v1, hand="adventurer", savant=False, changes=None, **champion):
    options = {"prestige": False, "side_quests": False, "guilds": False, "components": changes or {}}
    made = Scene(hand, options={"variant": find_variant(V1 if v1 else "thunderstone", options)}, **champion)
    made.kit.prestige = savant
    made.state.players[0].classes[:] = savant
    return made


def with_card(*abilities, **values):
    card = {"source": "printed", "keywords": "item treasure", "copies": 1, "abilities": list(abilities)}
    return {"cards": {"charm": card | values}}


def with_foe(**values):
    return {"groups": {"ancient-adventurers": {"monsters": {"llib-the-fighter": values}}}}


@both
def test_a_boost_ends_when_its_card_leaves_play(v1):
    game = scene(v1, "silverhelm-2 liss-1", wounds=2).foe("samuel-the-cleric", health=4, magic_resistance=0)
    game.play("dungeon", "silverhelm-2", "fight", "silverhelm-2")
    assert game.state.players[0].kills == (0 if v1 else 1)


@both
def test_a_festering_wound_counts_as_a_wound(v1):
    game = scene(v1, "thunderstone-shard festering-wound adventurer").play("dungeon")
    assert ("thunderstone-shard" in game.legal) == v1


@both
def test_gear_adds_skill_in_advance(v1):
    game = scene(v1, "adventurer thunderstone-shard battle-axe", rations=2).foe("mama-brokk").play("dungeon")
    assert ("rations-for-skill" in game.wield("thunderstone-shard").wield("battle-axe").legal) == v1


def test_a_rank_is_paid_for_with_that_turn_s_spoils():
    game = scene(True, "adventurer thunderstone-jar", savant=True)
    game.give(xp=int(game.kit.ranks[1].price) - 1).prey().fight().play("train-1").has(rank=1, xp=0)


@both
def test_the_ranks_earned_are_paid_for_together_or_not_at_all(v1):
    def offered(spare):
        game = scene(v1, "adventurer thunderstone-shard*2", savant=True)
        game.give(xp=int(game.kit.ranks[1].price + game.kit.ranks[2].price) + spare).prey().fight()
        return game.legal & {"train-1", "train-2"}

    assert (offered(-1), offered(0)) == ((set(), {"train-2"}) if v1 else ({"train-1"}, {"train-1", "train-2"}))


@both
def test_a_bought_treasure_is_a_purchase(v1):
    game = scene(v1, "dagger lantern*2 thunderstone-shard*2 crystal-light").play("shop", "buy-treasure")
    assert (game["question"]["timing"] == "on-buy") == v1


def test_a_dagger_destroyed_for_a_treasure_still_paid_its_gold():
    game = scene(True, "dagger lantern*4 thunderstone-shard*3").play("shop", "buy-treasure", "dagger")
    game.totals(gold=5)


def test_each_champion_chooses_whether_to_be_a_savant():
    game = Game(game=V1, side_quests=False, guilds=False)
    assert (game.asks, game.legal, game["hand"]) == ("take-class", {"take-savant", "done"}, [])
    game.play("done", "take-savant").has(0, savant=False, hand_size=6).has(1, savant=True)


def test_one_who_declined_earns_no_rank():
    game = scene(True, "adventurer thunderstone-shard", savant=True, xp=50)
    game.state.players[0].classes[:] = False
    assert "train-1" not in game.prey().fight().legal


def test_epic_hero_piles_hold_one_of_each_and_turn_up_the_next():
    game = Game(game=V1, adventure="epic", hero_piles=True, prestige=False, side_quests=False, guilds=False)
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
        find_variant(V1, {"hero_piles": True})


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
    game = scene(True, "gorlandor-1 shortbow liss-1", changes=with_foe(**{"health": health, "armor": 0} | clause))
    game.foe("llib-the-fighter").play("dungeon").wield("shortbow").play("fight")
    assert game.state.players[0].kills == kills


def test_a_card_with_two_abilities_at_one_timing_asks_which():
    draw = {"when": "dungeon", "effects": [{"do": "draw"}]}
    game = scene(True, "charm", changes=with_card(draw, draw | {"effects": [{"do": "draw", "amount": 2}]}))
    assert game.play("dungeon", "new-card-1").legal == {"ability-1", "ability-2"}
    assert game.batch.variant.describe(game.view(), "ability-2") == "Dungeon: draw 2."
    assert game.play("ability-2").in_play["adventurer"] == 2
    assert game.play("new-card-1").in_play["adventurer"] == 3
    assert "new-card-1" not in game.legal


def test_a_count_of_hero_levels():
    missile = {"when": "always", "effects": [{"do": "physical", "per": {"count": "levels", "of": "wizard"}}]}
    scene(True, "charm liss-3 regalen-2 gorlandor-1", changes=with_card(missile)).play("dungeon").totals(physical=2 + 5)


@pytest.mark.parametrize(("pips", "xp"), [(4, 0), (5, 3)])
def test_a_player_s_roll_sizes_the_next_effect_and_sets_off_the_card_s_own(pips, xp):
    roll = {"when": "dungeon", "effects": [{"do": "roll"}, {"do": "magic", "per": {"count": "roll"}}]}
    lucky = {"when": "on-roll", "needs": [{"count": "roll", "at_least": 5}], "effects": [{"do": "xp", "amount": 3}]}
    game = scene(True, "charm", changes=with_card(roll, lucky)).dice(pips)
    game.play("dungeon", "new-card-1").totals(magic=pips).has(xp=xp)


def whole_quest():
    """The default file, with as much again as a Quest and the core set's Treasures hold."""
    file = tomllib.loads(envs.default_components(V1))

    def copies(table, name, count, **changes):
        model = next(entry for entry in file[table] if entry["name"] == name)
        file[table] += [model | {"name": f"{name}-copy-{'abcdefghijklmnopqrstu'[n]}"} | changes for n in range(count)]
        return [entry["name"] for entry in file[table][-count:]]

    copies("cards", "runed-blade", 21, copies=1)
    market = copies("cards", "shortbow", 14, keywords="weapon polearm")
    heroes = copies("heroes", "silverhelm", 8)
    copies("quests", "what-plan", 8), copies("guilds", "paladins", 4)
    for number in range(6):
        monsters = [{"name": f"goblin-{number}-{title}", "copies": 2, "health": 1, "xp": 2} for title in range(5)]
        group = {"name": f"goblins-{number}", "source": "printed", "level": number // 2 + 1, "keywords": "goblin"}
        file["groups"].append(group | {"monsters": monsters})
    rooms = [room | {"name": f"vault-{number}", "light": 0} for number, room in enumerate(file["rooms"])]
    guardian = {"name": "smorga", "source": "printed", "keywords": "goblin boss", "health": 8, "immune_to": "polearm"}
    lists = {"heroes": heroes[-4:], "market": market[-8:], "groups": ["goblins-1", "goblins-3", "goblins-5"]}
    file["adventures"].append({"name": "Mirror", "source": "printed", "rooms": rooms, "guardian": guardian} | lists)
    return file


@pytest.mark.big_game(V1)
def test_a_whole_further_quest_is_typed_in_and_played():
    options = {"adventure": "mirror", "components": whole_quest(), "turns": 12}
    view = Game(variant=find_variant(V1, options)).view()
    assert (view["rooms"][6]["name"], view["guardian"]["name"]) == ("vault-5", "smorga")
    assert "Immune to Polearm" in view["guardian"]["text"]
    assert view["monsters_left"][2]["goblin-5-4"] > 0  # numbered past the Key
    testing.CHECKS[0](V1, **options)
    assert training.evaluate(V1, "scripted", games=8, **options).results[0].figures["kills"] > 2


@pytest.mark.parametrize(
    ("changes", "message"),
    [
        (with_card(keywords="item treasure boss"), "Unknown keyword 'boss'"),
        (with_card(*[{"when": "dungeon", "effects": [{"do": "draw"}]}] * 2), "Only thunderstone-v1"),
        (with_card({"when": "dungeon", "effects": [{"do": "roll"}]}), "Only thunderstone-v1"),
        (with_foe(immune_to="bow"), "Only thunderstone-v1"),
    ],
)
def test_version_0_refuses_the_new_forms(changes, message):
    find_variant(V1, {"components": changes})
    with pytest.raises(InputError, match=message):
        find_variant("thunderstone", {"components": changes})


def test_slips_in_keywords_and_adventures_are_named():
    with pytest.warns(UserWarning, match=r"charm: 'magick' is taken as a new keyword\. Did you mean 'magic'"):
        find_variant(V1, {"components": with_card(keywords="item treasure magick")})
    with pytest.raises(InputError, match=r"llib-the-fighter: Unknown keyword 'bows'\. Did you mean 'bow'"):
        find_variant(V1, {"components": with_foe(immune_to="bows")})
    with pytest.raises(InputError, match="Did you mean 'epic'"):
        find_variant(V1, {"adventure": "epik"})


def test_the_text_shows_the_guardian_the_rooms_and_the_monsters_left():
    game = Game(game=V1)
    text = game.batch.variant.text(game.view())
    assert all(words in text for words in ("Thavroh Anvilbane", "go back to level 2", "Left at level 3", "Key x3"))
