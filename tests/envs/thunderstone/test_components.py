import pytest

from clockwork_rl import envs
from clockwork_rl.envs import find_variant
from clockwork_rl.envs.thunderstone import vocabulary
from clockwork_rl.envs.thunderstone.actions import PLAIN_NAMES
from clockwork_rl.envs.thunderstone.components.abilities import COUNTS, TIMINGS, VERBS, Power
from clockwork_rl.envs.thunderstone.display import card_text
from clockwork_rl.envs.thunderstone.display.wording import QUESTIONS
from helpers import ROOT, refusal
from thunderstone_scenarios import Scene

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
        ("dagger", '"on-buy"', '"dungeon"', ["dagger: abilities", "two are used", "thunderstone-v1"]),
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
    position = envs.make_batch("thunderstone", 1, seed=0, components=mine, side_quests=False, guilds=False).position(0)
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
    manual = (ROOT / "docs/thunderstone.md").read_text()
    assert [word for word in (*VERBS, *TIMINGS, *COUNTS) if f"`{word}`" not in manual] == []
    for verb in VERBS:
        power = Power.parse({"when": "always" if verb == "keywords" else "spoils", "effects": [{"do": verb}]}, verb)
        assert "{" not in card_text.power_text(power)
    assert list(QUESTIONS) == [
        verb.name.lower().replace("_", "-") for verb in vocabulary.Verb if vocabulary.is_question(verb)
    ]
