"""What a person is told and shown."""

import functools
import re
from collections import Counter

import numpy as np
import pytest

from clockwork_rl import envs
from clockwork_rl.agents import load_agent
from clockwork_rl.envs import find_variant
from clockwork_rl.envs.core.events import listening
from clockwork_rl.envs.core.runtime import StateBatch, ask, events_of, known_to
from clockwork_rl.envs.render import notes_of, parts_of, score_sheet_of, shown_view
from clockwork_rl.envs.thunderstone.components.kit import GUARDIAN
from clockwork_rl.envs.thunderstone.display.card_text import card_list, rank_text, values_text
from clockwork_rl.envs.thunderstone.display.fights import Fight
from clockwork_rl.envs.thunderstone.rules import scoring
from thunderstone_scenarios import COMPONENTS, INDEX, Game, Scene, face, with_foe

NAMES = ["You", "rival (B)", "rival (C)"]
LIKINGS = {"dungeon": 6, "done": 0.3, "fight": 0.3, "take-savant": 99, "train-1": 99, "train-2": 99}
MACHINE_TEXT = re.compile(
    r"\(s\)|[_{}]|None|\.\.|  |\b1 (Wounds|cards|walls|Keys|attacks|barricades|Potions|Iron Rations)\b"
    r"|\b([2-9]|\d\d) (Wound|card|wall|Key|attack|barricade|Potion)\b|\ba [aeiou]|\bYou (is|has|[a-z]+[^s]s)\b"
)


def told(game, *actions):
    """Play `actions`, and return their events."""
    variant = game.batch.variant
    with listening(functools.partial(variant.game.words, variant)) as events:
        game.play(*actions)
    return events


def sentences(game, *actions):
    return known_to(0, told(game, *actions), NAMES)


def described(game, action):
    return game.batch.variant.describe(game.view(game["to_act"]), action)


def drawn(game, events=(), seat=0):
    """The words on each part of the picture."""
    view = shown_view(game.batch, seat, NAMES[: game.batch.variant.seats], events)
    return {
        part.name: " ".join(re.findall(r">([^<]+)</text>", part.svg)) for part in parts_of(game.batch.variant, view)
    }


@pytest.mark.parametrize(
    ("hand", "values", "words", "short"),
    [
        ("adventurer*7", {"armor": 2}, "7 Attack less 2 Armor = 5", "7 less 2 Armor = 5, against 7"),
        ("adventurer*2", {"armor": 5}, "2 Attack stopped by 5 Armor = 0", "2 less 5 Armor = 0, against 7"),
        ("adventurer*7", {}, "7 Attack", "7 against 7"),
        (
            "adventurer storm-scroll*2",
            {"armor": 3, "magic_resistance": 1},
            "1 Attack stopped by 3 Armor, plus 8 magic Attack less 1 Magic Resistance = 7",
            "9 less 2 stopped = 7, against 7",
        ),
        (
            "adventurer*3 storm-scroll",
            {"starter_proof": 1},
            "3 Attack less 3 from Starter cards, plus 4 magic Attack = 4",
            "7 less 3 Starter = 4, against 7",
        ),
    ],
)
def test_a_fight_has_the_same_sum_before_and_after(hand, values, words, short):
    game = Scene(hand).card("storm-scroll", magic=4).prey(health=7, **values).play("dungeon")
    assert f"({words}, against 7 Health: " in described(game, "fight")
    assert short in drawn(game)["The Dungeon"]
    events = told(game, "fight")
    fate = "is defeated" if words.endswith(("= 7", "7 Attack")) else "is not defeated"
    assert f"{words}, against 7 Health: Llib the Fighter {fate}." in known_to(0, events)
    assert f"You {'beat' if fate == 'is defeated' else 'did not beat'} Llib" in drawn(game, events)["The Dungeon"]


def test_the_sum_counts_what_depends_on_the_monster_and_on_dice():
    game = Scene("holy-symbol adventurer").lair("1a", "spark-spirit").lair("1b", "ashmal").play("dungeon")
    fights = [Fight(**room["fight"]) for room in game["rooms"][:3]]
    assert [fight.magic > 0 for fight in fights] == [False, True, False]  # only the Spirit is Undead
    assert fights[2].in_full().endswith(" + 2d6 Health")
    assert f"{fights[2].health}+2d6" in drawn(game)["The Dungeon"]
    chancy = fights[2]._replace(attack=fights[2].health + 2)
    assert (chancy.verdict, chancy._replace(attack=99).verdict) == ("a win if it rolls 2 or less", "a win")


def test_a_monster_that_cannot_be_beaten_says_so():
    game = Scene("adventurer*20", changes=with_foe(requires="magic-attack")).foe("llib-the-fighter").play("dungeon")
    assert "without what is Required against it: it cannot be beaten" in described(game, "fight")


def test_a_level_and_a_rank_say_what_they_give_before_they_are_bought():
    game = Scene("liss-1", xp=9).play("shop").skip_to("level")
    assert described(game, "liss-1").startswith(f"Level Liss 1 to 2 for 3 XP ({values_text(face('liss-2'))}")
    game = Scene("thunderstone-shard*2", options={"prestige": False}, savant=True, xp=99).prey().fight()
    assert all(rank_text(rank).removesuffix(".") in described(game, "train-2") for rank in COMPONENTS.ranks[:2])


def test_the_guardian_s_xp_is_explained():
    game = Scene("storm-scroll*5").card("storm-scroll", magic=5).lair("wilderness", COMPONENTS.guardian.name)
    own = game.kit.monsters[GUARDIAN].xp
    parts = f"{own} for the Guardian and " * bool(own) + "13 for half the Attack"
    assert f"You gain {own + 13} XP ({parts}), and have {own + 13}." in sentences(game, "dungeon", "fight")


def test_a_forced_discard_names_its_cause():
    game = Scene("adventurer lantern").lair("1a", "taki").play("dungeon")
    assert "Taki (Entering or Leaving, with no Rogue): discard a Starter card" in described(game, "move-to-1a")
    assert "Taki (Entering or Leaving, with no Rogue): discard a Starter card." in sentences(game, "move-to-1a")
    assert game.batch.variant.question(game.view()) == "Taki: which card do you discard?"


def test_the_order_of_two_effects_names_both():
    game = Scene(rations=1).room("2a", printed=True).lair("2a", "sticks-1-28").give(room="2a").fight()
    assert [described(game, action) for action in ("monster-first", "room-first")] == [
        f"{owner} acts first (lose a Gear token at random)" for owner in ("Sticks-1.28", "Keltarian Laboratory")
    ]


def test_the_cards_that_do_not_fit_are_all_in_a_note():
    kinds = sorted(INDEX.kinds, key=INDEX.kinds.get)[:13]
    game = Scene(" ".join(f"{card}*2" for card in kinds))
    assert f"Also: {card_list(dict.fromkeys(kinds[11:], 2))}." in notes_of(game.batch.variant, game.view())


def test_the_deck_is_shown_by_kind_of_card_and_only_to_its_owner():
    game = Scene(deck="maul adventurer*3 mend", discards="lantern*2")
    assert drawn(game)["Deck and discards"] == (
        "Your deck 5 cards, in no order 3 x Adventurer Mend Maul Your discards 2 cards 2 x Lantern"
    )
    assert "Mend" not in drawn(game, seat=1)["Deck and discards"]


@pytest.mark.parametrize(
    ("first", "second", "results", "words"),
    [
        ({"xp": 6}, {}, ["Won", "Lost"], ""),
        ({"wounds": 1}, {"wounds": 3}, ["Lost", "Won"], "It goes to the most Wounds: 1 for you, 3 for rival (B)."),
        ({"xp": 4, "discards": "storm-scroll"}, {}, ["Won", "Lost"], "Legendary cards: 1 for you, 0 for rival (B)."),
        ({}, {}, ["Drew", "Drew"], "So the win is shared."),
    ],
)
def test_the_score_sheet_says_how_a_tie_was_settled(first, second, results, words):
    game = Scene().give(0, **{"xp": 5, "had_last_turn": True} | first).give(1, xp=5, had_last_turn=True, **second)
    game.kit.ranks[0].card_vp[game.index.kinds["storm-scroll"]] = 1
    scoring.end_game(game.state, game.kit)
    sheet = score_sheet_of(game._refresh().batch, [], NAMES[:2])
    assert (sheet["results"], sheet["tie"].endswith(words), bool(sheet["tie"])) == (results, True, bool(words))


def random_moves(game, seed, moves):
    """Yield each move's events, after checking all that was said before it. Fights are preferred."""
    rng, variant = np.random.default_rng(seed), game.batch.variant
    names = NAMES[: variant.seats]
    for move in range(moves):
        if game.state.over:
            return
        legal = sorted(game.legal)
        if move % 5 == 0:
            view = shown_view(game.batch, int(game.state.to_act), names)
            said = [variant.question(view), *(variant.describe(view, action) for action in legal)]
            assert [words for words in said if MACHINE_TEXT.search(words)] == []
        weights = np.array([LIKINGS.get(action, 1) for action in legal])
        events = told(game, rng.choice(legal, p=weights / weights.sum()))
        assert [words for words in known_to(None, events, names) if MACHINE_TEXT.search(words)] == []
        yield events


def test_every_change_of_a_score_is_logged_with_its_points():
    """Every card is worth VP here, Starters too, and they are strong enough that random play climbs the Ranks."""
    starters = {"adventurer": {"vp": 1, "physical": 5}, "thunderstone-shard": {"vp": 2, "light": 2}}
    ranks = {str(rank): {"price": 1} for rank in range(1, 10)}
    ranks["2"] |= {"vp_per_rank": 2, "cards": "thunderstone", "card_vp": 5}
    quests = {one.name: {"vp": 2, "goal": {"when": "spoils", "needs": [], "effects": []}} for one in COMPONENTS.quests}
    components = {"cards": starters, "ranks": ranks, "quests": quests, "rat": {"xp": 3}}
    options = {"adventure": "the-future-is-now", "components": components}
    game, logged, seen = Game(3, find_variant("thunderstone", options)), Counter(), []
    for events in random_moves(game, 0, 250):
        for seat, points in (event.points for event in events if event.points):
            logged[seat] += points
        seen += known_to(None, events)
        players = game.state.players[:2]
        if all(player.turns for player in players):
            assert [logged[0], logged[1]] == [scoring.score(game.kit, player) for player in players]
    for kind in ("Starter cards count", "is destroyed (-", "discards (+", "Rank 2 (+", "Side Quest", "XP, which makes"):
        assert any(kind in sentence for sentence in seen), kind


@pytest.mark.big_game("thunderstone")
def test_the_logged_points_add_up_to_the_score_sheet():
    batch, logged = StateBatch(find_variant("thunderstone", {"keys": 2}), 1), []
    batch.start(batch.all, np.array([1]))
    script, rng = load_agent("scripted", "thunderstone"), np.random.default_rng(0)
    while not batch.over[0]:
        logged += events_of(batch, action := ask(script, batch, batch.all, rng))
        batch.move(batch.all, action)
    sheet = score_sheet_of(batch, logged)
    points = [sum(one.points[1] for one in logged if one.points and one.points[0] == seat) for seat in (0, 1)]
    rows = [sum(int(row[1 + seat]) for row in sheet["rows"]) for seat in (0, 1)]
    assert points == rows == [int(total) for total in sheet["total"][1:]]
    assert min(points) > 20


def test_barricades_is_told_in_plain_words_down_to_the_last_ruin():
    game = Game(variant=find_variant("barricades", {"components": {"siege": {"walls": 1}}}))
    said = " ".join(sentence for events in random_moves(game, 0, 900) for sentence in known_to(0, events, NAMES))
    assert (said.count("An attack ruins the"), " is a ruin." in said, "VP" in said) == (5, True, False)
    assert drawn(game)["The Village"].count("In ruins") == 5


@pytest.mark.parametrize("name", ["thunderstone", "barricades"])
def test_each_part_fits_a_phone_and_the_needed_ones_follow_the_question(name):
    game, needed = Game(game=name), {}
    for _ in random_moves(game, 1, 80):
        if game.asks not in needed:
            parts = parts_of(game.batch.variant, game.view(game["to_act"]))
            needed[game.asks] = [part.name for part in parts if part.needed]
            assert sum(part.height for part in parts if part.needed) <= 430
            assert max(part.width for part in parts) <= 372
            assert min(float(size) for part in parts for size in re.findall(r'font-size="([\d.]+)', part.svg)) >= 11
    assert (needed["prepare"], needed["shop"]) == (["Cards"], ["The Village"])


def test_a_team_s_events_carry_no_points():
    game = Game(game="barricades")
    events = events_of(game.batch, [game.batch.variant.game.action_numbers[min(game.legal)]])
    assert [event.points for event in events if event.kind == "gain"] == [None]


def test_the_lobby_has_a_card_for_each_adventure():
    cards = envs.find_variant("barricades").option_cards()["adventure"]
    assert set(cards) == {*(one.name for one in COMPONENTS.adventures), "random", "epic"}
