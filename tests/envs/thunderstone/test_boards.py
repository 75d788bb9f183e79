"""The Thunderstone Savant, Side Quests and Guild Sponsorships."""

import itertools
from collections import Counter

import pytest
from scipy.stats import chisquare

from clockwork_rl.envs.core import InputError
from thunderstone_scenarios import COMPONENTS, INDEX, NO_BOARDS, Game, Scene, amount, entry, face, variant_of

PRICES = [rank.price for rank in COMPONENTS.ranks]
LEGENDARIES = {"thunderstone-carriage", "thunderstone-power-armor", "thunderstone-annihilator"}
SHARD = "thunderstone-shard"
CARRIAGE = {"hand": f"{SHARD} gorlandor-2 lantern dagger", "rations": 1, "lanterns": 1, "potions": 1}


def savant(hand=SHARD, **champion):
    return Scene(hand, savant=True, **champion).prey()


def reaching(rank):
    return savant(rank=rank - 1, xp=PRICES[rank - 1]).fight().play("train-1").has(rank=rank)


def training(scene):
    return {name for name in scene.legal if name.startswith("train")}


def quest_vp(name):
    return entry("quests", name).vp


def test_each_champion_chooses_whether_to_be_a_savant():
    game = Game(side_quests=False, guilds=False)
    assert (game.asks, game.legal, game["hand"]) == ("take-class", {"take-savant", "done"}, [])
    game.play("done", "take-savant").has(0, savant=False, hand_size=6).has(1, savant=True)


def test_nobody_is_offered_the_savant_with_prestige_off():
    Game(**NO_BOARDS).has(0, savant=False, hand_size=6).has(1, savant=False)


@pytest.mark.parametrize(("shards", "offered"), [(0, set()), (1, {"train-1"}), (2, {"train-2"}), (3, {"train-2"})])
def test_a_win_earns_a_rank_for_each_thunderstone_card_up_to_two(shards, offered):
    assert training(savant(f"adventurer {SHARD}*{shards}", xp=99).fight()) == offered


def test_each_rank_is_paid_for_once_a_turn():
    savant(f"{SHARD}*2", xp=99).fight().play("train-2").has(rank=2, xp=99 - sum(PRICES[:2])).shows(to_act=1)


@pytest.mark.parametrize(("xp", "offered"), [(sum(PRICES[:2]) - 1, set()), (sum(PRICES[:2]), {"train-2"})])
def test_the_ranks_earned_are_paid_for_together_or_not_at_all(xp, offered):
    assert training(savant(f"adventurer {SHARD}*2", xp=xp).fight()) == offered


def test_the_kills_own_xp_can_pay():
    savant().prey(xp=PRICES[0]).fight().play("train-1").has(rank=1, xp=0)


def test_a_rank_is_paid_for_with_that_turn_s_spoils():
    savant("adventurer thunderstone-jar", xp=PRICES[0] - 1).fight().play("train-1").has(rank=1, xp=0)


def test_the_giant_rat_counts_for_training():
    assert training(savant(f"{SHARD} gorlandor-2", xp=99).give(room="wilderness").fight()) == {"train-1"}


def test_there_is_no_training_after_a_loss_past_rank_9_or_without_the_savant():
    assert not training(savant(xp=99).prey(health=9).fight())
    assert training(savant(f"{SHARD}*2", rank=8, xp=99).fight()) == {"train-1"}
    assert not training(savant(rank=9, xp=99).fight())
    assert not training(Scene(SHARD, xp=99).prey().fight())


@pytest.mark.parametrize("actions", [["use-rank-1"], ["use-rank-1", "move-to-1b"], ["move-to-1b"]])
def test_rank_1_gives_an_xp_for_each_thunderstone_card_once(actions):
    savant(f"{SHARD}*2 thunderstone-ore lantern", rank=1).play("dungeon", *actions).has(xp=3)


def test_rank_2_discards_a_thunderstone_card_for_a_gold():
    scene = savant(f"{SHARD}*2", rank=2).play("dungeon", "use-rank-2").has(discards={SHARD: 1}).totals(gold=2 + 1)
    assert "use-rank-2" not in scene.legal
    assert "use-rank-2" not in savant("lantern", rank=2).play("dungeon").legal


@pytest.mark.parametrize("rank", [3, 8])
def test_ranks_3_and_8_give_one_of_the_three_legendaries(rank):
    scene = reaching(rank)
    assert scene.legal == LEGENDARIES
    scene.play("thunderstone-carriage")
    assert (scene.owns("thunderstone-carriage"), scene.supply("thunderstone-carriage")) == (1, 0)


def test_a_legendary_that_is_taken_cannot_be_gained_again():
    scene = savant(rank=2, xp=99).stock("thunderstone-carriage", 0).fight().play("train-1")
    assert scene.legal == LEGENDARIES - {"thunderstone-carriage"}


@pytest.mark.parametrize(("rank", "vp"), [(3, 0), (4, 6), (6, 6), (7, 21), (8, 24), (9, 27)])
def test_rank_4_scores_six_and_rank_7_three_a_rank_instead(rank, vp):
    savant("adventurer", rank=rank).has(score=vp)


def test_rank_5_puts_a_thunderstone_card_on_the_deck_in_the_turn_it_is_reached():
    assert SHARD in reaching(5).play("use-rank-5").finish()["hand"]


@pytest.mark.parametrize("shards", [0, 1, 2])
def test_rank_6_destroys_a_card_for_each_thunderstone_card_discarded(shards):
    scene = savant(f"{SHARD}*3 dagger*3", rank=4, xp=99).fight().play("train-2").has(rank=6)
    scene.play(*[SHARD] * shards, "done", *["dagger"] * shards)
    assert scene.asks != "destroy"
    assert (scene.owns("dagger"), scene.owns(SHARD)) == (3 - shards, 3)


def test_rank_9_makes_every_thunderstone_card_worth_five():
    savant(SHARD, deck="thunderstone-jar shortbow", discards="thunderstone-ore", rank=9).has(score=27 + 3 * 5 + 1)


@pytest.mark.parametrize(("players", "each"), [(2, 3), (3, 2), (4, 1)])
def test_side_quests_are_dealt_and_kept_in_secret_before_guilds_are_joined(players, each):
    game = Game(players=players).play(*["take-savant"] * players)
    dealt = [game.view(seat)["quests_dealt"] for seat in range(players)]
    assert len({name for names in dealt for name in names}) == players * each
    for seat in range(players):
        assert game.shows(to_act=seat).legal == {f"keep-{name}" for name in dealt[seat]}
        assert game.play(f"keep-{dealt[seat][0]}").has(seat, quest=None, score=0).view(seat)["quest"] == dealt[seat][0]
    for seat in range(players):
        assert game.legal == {"join-commandos", "join-minimalists", "join-paladins", "join-tomb-raiders"}
        game.play("join-paladins").has(seat, guild="paladins")
    game.shows(to_act=0).has(hand_size=6)


def test_dealt_guilds_are_even_and_independent_and_nobody_is_asked():
    games = [Game(seed, deal_guilds=True, prestige=False, side_quests=False) for seed in range(160)]
    assert all("dungeon" in game.legal for game in games)
    pairs = Counter(tuple(game.state["players"]["guild"][:2].tolist()) for game in games)
    assert set(pairs) == set(itertools.product(range(4), repeat=2))
    assert chisquare(list(pairs.values())).pvalue > 0.01


def test_guilds_that_are_left_out_cannot_be_dealt():
    with pytest.raises(InputError, match="Leave out guilds=false"):
        variant_of(deal_guilds=True, guilds=False)


def test_build_the_carriage():
    scene = Scene(quest="build-the-carriage", **CARRIAGE).play("shop", "use-quest").totals(gold=0)
    scene.has(rations=0, lanterns=0, potions=0, quest="build-the-carriage")
    scene.has(discards={SHARD: 1, "gorlandor-2": 1, "thunderstone-carriage": 1})


@pytest.mark.parametrize(
    "lack",
    [
        {"rations": 0},
        {"lanterns": 0},
        {"potions": 0},
        {"hand": f"{SHARD} gorlandor-2 lantern"},
        {"hand": f"{SHARD} gorlandor-1 lantern*2"},
        {"hand": "thunderstone-hammer gorlandor-2 lantern*3"},
    ],
)
def test_the_carriage_needs_every_part(lack):
    assert "use-quest" not in Scene(quest="build-the-carriage", **CARRIAGE | lack).play("shop").legal


@pytest.mark.parametrize(
    ("prize", "parts"), [("annihilator", ("thunderstone-rod", "regalen-1")), ("power-armor", (SHARD, "gorlandor-1"))]
)
def test_build_the_annihilator_and_the_power_armor(prize, parts):
    quest = f"build-the-{prize}"
    assert "use-quest" not in Scene(f"lantern*8 {parts[0]}", quest=quest, rations=3).play("shop").legal
    scene = Scene(f"lantern*8 {' '.join(parts)}", quest=quest, rations=3).play("shop", "use-quest")
    cards = [*parts, f"thunderstone-{prize}"]
    scene.has(discards=dict.fromkeys(cards, 1), score=quest_vp(quest) + sum(face(card).vp for card in cards))
    assert "use-quest" not in scene.legal


def test_the_luck_stone_scores_four_once_revealed():
    scene = Scene("gorlandor-3", quest="luck-stone").next_treasures("treasure-cache").foe("kobold-warrior").fight()
    before = scene.champion()["score"]
    scene.play("use-quest").has(score=before + 4)


def test_the_luck_stone_needs_a_cache_from_a_kill():
    assert "use-quest" not in Scene("gorlandor-3", quest="luck-stone").foe("kobold-warrior").fight().legal
    scene = Scene("lantern*5 gorlandor-2", quest="luck-stone").next_treasures("treasure-cache")
    scene.play("shop", "done", "buy-treasure").skip_to("abilities").play("lantern")
    assert (scene["question"]["timing"], scene.legal) == ("spoils", {"done"})


def test_the_luck_stone_picks_a_treasure_from_two_and_destroys_the_other():
    scene = Scene("lantern*5", quest="luck-stone", quest_revealed=True).next_treasures("runed-blade storm-scroll")
    scene.play("shop", "buy-treasure", "runed-blade").has(discards={"runed-blade": 1})
    scene.shows(destroyed={"storm-scroll": 1}, treasures_left=0)


def test_trial_by_fire_needs_a_costly_win():
    wounds = entry("quests", "trial-by-fire").goal.needs[0].least
    assert "use-quest" not in Scene(quest="trial-by-fire").prey(damage=wounds - 1).fight().legal
    assert "use-quest" not in Scene(quest="trial-by-fire").prey(damage=wounds, health=9).fight().legal
    Scene(quest="trial-by-fire").prey(damage=wounds).fight().play("use-quest").has(score=quest_vp("trial-by-fire"))


def test_what_plan_needs_a_deep_win_with_nothing_wielded():
    def party():
        return Scene("gorlandor-1 dagger", quest="what-plan").prey()

    party().fight().play("use-quest").has(score=quest_vp("what-plan"))
    assert "use-quest" not in party().play("dungeon").wield("dagger").play("fight").legal
    assert "use-quest" not in party().foe("kobold-grunt", health=1).fight().legal


@pytest.mark.parametrize(("rogue", "helps"), [("tilka-the-sculptor-1", True), ("regalen-1", False)])
def test_commandos_help_a_fighter_with_a_rogue(rogue, helps):
    powers = entry("guilds", "commandos").abilities
    scene = Scene(f"gorlandor-1 {rogue}", guild="commandos").card(rogue, physical=0).play("dungeon")
    scene.totals(physical=2 + helps * amount(powers, "physical"))


def test_minimalists_pay_to_destroy_one_starter_card():
    price = amount(entry("guilds", "minimalists").abilities, "pay")
    scene = Scene("lantern*6 adventurer gorlandor-1", guild="minimalists").play("shop", "use-guild")
    assert scene.legal == {"lantern", "adventurer"}
    assert "use-guild" not in scene.play("adventurer").shows(destroyed={"adventurer": 1}).totals(gold=12 - price).legal


@pytest.mark.parametrize(("cleric", "helps"), [("baraqiel-1", True), ("regalen-1", False)])
def test_paladins_help_a_fighter_with_a_cleric(cleric, helps):
    scene = Scene(f"gorlandor-1 {cleric}", guild="paladins").card(cleric, magic=0).play("dungeon")
    scene.totals(magic=helps * amount(entry("guilds", "paladins").abilities, "magic"))


@pytest.mark.parametrize(
    ("guild", "keyword"), [("commandos", "kobold"), ("paladins", "undead"), ("tomb-raiders", "fey")]
)
def test_a_guild_s_quarry_gives_more_xp(guild, keyword):
    Scene(guild=guild).prey(tags=INDEX.tags["human"]).fight().has(xp=0)
    quarry = Scene(guild=guild).prey(tags=INDEX.tags[keyword])
    quarry.fight().has(xp=amount(entry("guilds", guild).abilities, "xp"))


def test_tomb_raiders_find_a_treasure_with_a_rogue_and_a_wizard_but_not_from_the_rat():
    def party():
        return Scene("caslech-1 regalen-1 gorlandor-4", guild="tomb-raiders")

    assert party().prey().fight().play("use-guild").owns("gilded-compass") == 1
    assert "use-guild" not in party().fight().legal
