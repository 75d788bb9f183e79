import tomllib

import pytest

from clockwork_rl import envs, training
from clockwork_rl.envs import InputError, find_variant, testing
from clockwork_rl.envs.thunderstone import vocabulary
from clockwork_rl.envs.thunderstone.actions import PLAIN_NAMES
from clockwork_rl.envs.thunderstone.components.abilities import COUNTS, TIMINGS, VERBS, Power
from clockwork_rl.envs.thunderstone.display import card_text
from clockwork_rl.envs.thunderstone.display.wording import QUESTIONS
from helpers import ROOT, refusal
from thunderstone_scenarios import NO_BOARDS, Game, Scene, with_card, with_foe

DEFAULT = (ROOT / "envs/thunderstone/components.toml").read_text()
NEW_CARD = """
[[cards]]
name = "Brass Owl"
source = "house"
keywords = "item"
copies = 8
cost = 0
abilities = [{ when = "village", effects = [{ do = "pay", amount = 1 }, { do = "xp", amount = 7 }] }]
"""


def changed(tmp_path, card, old, new):
    before, name, after = DEFAULT.partition(f'\nname = "{card}"')
    assert old in after
    (tmp_path / "mine.toml").write_text(before + name + after.replace(old, new, 1))
    return tmp_path / "mine.toml"


@pytest.mark.parametrize(
    ("card", "old", "new", "words"),
    [
        ("mend", '"recover"', '"recovr"', ["cards[mend].abilities[1].effects[1].do", "Did you mean 'recover'"]),
        ("maul", "copies = 8", "copies = 25", ["cards[maul].copies", "24"]),
        ("liss", "copies = 8", "copies = 80", ["heroes[liss].levels[1].copies", "24"]),
        ("liss", "[[heroes.levels]]\ncopies = 1", '[[guilds]]\nname = "x"', ["heroes[liss]", "levels", "3 are given"]),
        ("wire-eater", "copies = 10", "copies = 2", ["groups[gremlins]", "monsters"]),
        ("maul", '"always"', '"sometimes"', ["cards[maul].abilities[1].when", "Unknown timing"]),
        ("maul", "holder dwarf", "holder dwarve", ["maul: Unknown keyword", "Did you mean 'dwarf'"]),
        ("maul", '"skill-needed", amount = -2', '"draw"', ["cards[maul]", "a trait only changes values"]),
        ("maul", "cost = 8\n", "", ["cards[maul]", "needs a cost"]),
        ("construct-protector", '"thunderstone-protector"', '"protector"', ["construct-protector: effects.card"]),
        ("new-discoveries", '"shortbow"', '"longbow"', ["new-discoveries.market", "'longbow'"]),
    ],
)
def test_a_mistake_is_refused_with_the_card_and_the_field(tmp_path, card, old, new, words):
    message = refusal("evaluate", "thunderstone", "random", "-o", f"components={changed(tmp_path, card, old, new)}")
    assert [word for word in words if word not in message] == [], message


def test_a_card_cannot_take_the_name_of_a_hero_s_level(tmp_path):
    (tmp_path / "mine.toml").write_text(DEFAULT + NEW_CARD.replace("Brass Owl", "Liss 1"))
    message = refusal("evaluate", "thunderstone", "random", "-o", f"components={tmp_path / 'mine.toml'}")
    assert "cards[liss-1].name" in message


@pytest.mark.big_game("thunderstone")
def test_a_new_card_is_one_entry(tmp_path):
    mine = changed(tmp_path, "severed-bloodlines", '"crystal-light"', '"brass-owl"')
    mine.write_text(mine.read_text() + NEW_CARD)
    position = envs.make_batch("thunderstone", 1, seed=0, components=mine, **NO_BOARDS).position(0)
    owl = {"card": "brass-owl", "cost": 0, "left": 8, "text": "Village: pay 1 gold; then +7 XP."}
    assert position.view()["stacks"][4] == owl
    while not position.over and position.view(0)["champions"][0]["xp"] == 0:
        legal = [position.action_names[action] for action in position.legal_actions()]
        position.apply(next(action for action in ("new-card-1", "bazaar", "done") if action in legal))
    assert position.view(0)["champions"][0]["xp"] == 7


@pytest.mark.parametrize("effect", ["raid", "level-free"])
def test_no_village_ability_levels_or_raids_from_the_temple(tmp_path, effect):
    mine = changed(
        tmp_path, "lantern", '"after-village", effects = [{ do = "raid"', f'"village", effects = [{{ do = "{effect}"'
    )
    hand, options = "maul adventurer lantern", {"components": mine}
    assert "lantern" in Scene(hand, options=options).play("bazaar").legal
    assert "lantern" not in Scene(hand, options=options).play("temple", "maul", "done").legal


def test_the_order_of_the_file_changes_no_card_s_number(tmp_path):
    (tmp_path / "mine.toml").write_text(DEFAULT.replace("# Starter cards", NEW_CARD))
    cards = find_variant("thunderstone", {"components": tmp_path / "mine.toml"}).kit.cards
    assert cards[PLAIN_NAMES.index("maul")].cost == 8


def test_every_word_of_the_vocabulary_has_text_and_is_documented():
    manual = (ROOT / "docs/games/thunderstone-components.md").read_text()
    assert [word for word in (*VERBS, *TIMINGS, *COUNTS) if f"`{word}`" not in manual] == []
    for verb in VERBS:
        power = Power.parse({"when": "always" if verb == "keywords" else "spoils", "effects": [{"do": verb}]}, verb)
        assert "{" not in card_text.power_text(power)
    assert list(QUESTIONS) == [
        verb.name.lower().replace("_", "-") for verb in vocabulary.Verb if vocabulary.is_question(verb)
    ]


def test_a_card_with_two_abilities_at_one_timing_asks_which():
    draw = {"when": "dungeon", "effects": [{"do": "draw"}]}
    game = Scene("charm", changes=with_card(draw, draw | {"effects": [{"do": "draw", "amount": 2}]}))
    assert game.play("dungeon", "new-card-1").legal == {"ability-1", "ability-2"}
    assert game.batch.variant.describe(game.view(), "ability-2") == "Dungeon: draw 2 cards."
    assert game.play("ability-2").in_play["adventurer"] == 2
    assert game.play("new-card-1").in_play["adventurer"] == 3
    assert "new-card-1" not in game.legal


def test_a_count_of_hero_levels():
    missile = {"when": "always", "effects": [{"do": "physical", "per": {"count": "levels", "of": "wizard"}}]}
    Scene("charm liss-3 regalen-2 gorlandor-1", changes=with_card(missile)).play("dungeon").totals(physical=2 + 5)


@pytest.mark.parametrize(("pips", "xp"), [(4, 0), (5, 3)])
def test_a_player_s_roll_sizes_the_next_effect_and_sets_off_the_card_s_own(pips, xp):
    roll = {"when": "dungeon", "effects": [{"do": "roll"}, {"do": "magic", "per": {"count": "roll"}}]}
    lucky = {"when": "on-roll", "needs": [{"count": "roll", "at_least": 5}], "effects": [{"do": "xp", "amount": 3}]}
    game = Scene("charm", changes=with_card(roll, lucky)).dice(pips)
    game.play("dungeon", "new-card-1").totals(magic=pips).has(xp=xp)


def whole_quest():
    """The default file, with as much again as a Quest and the core set's Treasures hold."""
    file = tomllib.loads(envs.default_components("thunderstone"))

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


@pytest.mark.big_game("thunderstone")
def test_a_whole_further_quest_is_typed_in_and_played():
    options = {"adventure": "mirror", "components": whole_quest(), "turns": 12}
    view = Game(variant=find_variant("thunderstone", options)).view()
    assert (view["rooms"][6]["name"], view["guardian"]["name"]) == ("vault-5", "smorga")
    assert "Immune to Polearm" in view["guardian"]["text"]
    assert view["monsters_left"][2]["goblin-5-4"] > 0  # numbered past the Key
    testing.CHECKS[0]("thunderstone", **options)
    assert training.evaluate("thunderstone", "scripted", games=8, **options).results[0].figures["kills"] > 2


def test_slips_in_keywords_and_adventures_are_named():
    with pytest.warns(UserWarning, match=r"charm: 'magick' is taken as a new keyword\. Did you mean 'magic'"):
        find_variant("thunderstone", {"components": with_card(keywords="item treasure magick")})
    with pytest.raises(InputError, match=r"llib-the-fighter: Unknown keyword 'bows'\. Did you mean 'bow'"):
        find_variant("thunderstone", {"components": with_foe(immune_to="bows")})
    with pytest.raises(InputError, match="Did you mean 'epic'"):
        find_variant("thunderstone", {"adventure": "epik"})
