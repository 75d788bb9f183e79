"""What happens at the edges of the fixed-size state."""

import warnings

import pytest

from clockwork_rl import envs
from clockwork_rl.envs import InputError, find_variant
from clockwork_rl.envs.thunderstone import game, vocabulary
from clockwork_rl.envs.thunderstone.vocabulary import Verb
from thunderstone_scenarios import INDEX, NO_BOARDS, Scene

DEFAULT = game.default_components.read_text(encoding="utf-8")
RATS_SPOILS = '{ when = "spoils", effects = [{ do = "level-free", cards = "level-0" }] }'
ENDLESS_ROLL = ", ".join(
    f'{{ when = "{when}", effects = [{{ do = "roll-health" }}] }}' for when in ("battle", "on-roll")
)
SHENARIS = '{ when = "on-gain", effects = [{ do = "rations" }] }'


def components_with(tmp_path, old, new):
    assert DEFAULT.count(old) == 1
    (tmp_path / "mine.toml").write_text(DEFAULT.replace(old, new), encoding="utf-8")
    return {"components": tmp_path / "mine.toml"}


def test_abilities_that_never_end_stop_the_game_with_a_message(tmp_path):
    scene = Scene(options=components_with(tmp_path, RATS_SPOILS, ENDLESS_ROLL))
    with pytest.raises(InputError, match=r"Over 200 abilities resolved in one turn.*components file"):
        scene.fight()


@pytest.mark.big_game("thunderstone")
def test_compiled_rules_give_the_same_message(tmp_path):
    batch = envs.make_batch(
        "thunderstone", 1, seed=0, **NO_BOARDS, **components_with(tmp_path, RATS_SPOILS, ENDLESS_ROLL)
    )
    position = batch.position(0)
    position.apply("dungeon")
    with pytest.raises(InputError, match=r"^Over 200 abilities resolved in one turn"):
        position.apply("fight")


def test_every_ability_that_an_event_sets_off_resolves_or_the_game_stops_with_a_message(tmp_path):
    options = components_with(tmp_path, SHENARIS, ", ".join([SHENARIS] * 4))
    few, many = (Scene(f"shenaris-1*{copies}", options=options).card("crystal-light", cost=0) for copies in (8, 9))
    few.play("shop", "crystal-light").has(rations=32)
    with pytest.raises(InputError, match=r"Over 40 abilities and effects were waiting at once.*components file"):
        many.play("shop", "crystal-light")


def test_an_amount_that_no_value_can_reach_gets_a_warning(tmp_path):
    trait = '{{ when = "always", effects = [{{ do = "armor", amount = {} }}] }}'
    with warnings.catch_warnings():
        warnings.simplefilter("error")
        find_variant("thunderstone", components_with(tmp_path, RATS_SPOILS, trait.format(60)))
    with pytest.warns(UserWarning, match="giant-rat: the effect armor has the amount 61, but a value stops at 60"):
        scene = Scene(options=components_with(tmp_path, RATS_SPOILS, trait.format(61)))
    assert scene.monster("wilderness")["armor"] == 60


def test_a_card_that_would_be_the_33rd_in_play_stays_in_the_deck():
    scene = Scene("adventurer*30 thunderstone-carriage", deck="maul*5").play("shop", "thunderstone-carriage")
    assert (scene.in_play["maul"], scene.champion()["deck_size"]) == (1, 4)


def test_a_13th_card_put_on_the_deck_is_shuffled_into_it():
    scene = Scene("adventurer*12 maul dagger").play("temple", *["adventurer"] * 12, "maul")
    assert scene["deck_top"] == ["adventurer"] * 12
    assert scene.state.players[0].deck.of[INDEX.kinds["maul"]] == 1


def test_a_ninth_static_card_is_discarded():
    Scene("maul*9").card("maul", "static").idle().has(static=["maul"] * 8, discards={"maul": 1})


@pytest.mark.parametrize(
    ("predicate", "members"),
    [
        ("is_gear", "rations lantern potion"),
        ("is_gear_or_xp", "rations lantern potion xp"),
        ("changes_player_value", "physical magic gold light skill skill_needed hp ward immunity delay luck"),
        ("removes_from_play", "discard destroy discard_left discard_right top_deck shuffle_in"),
        ("is_asked_before_reveal", "keep_quest join_guild prepare temple make_room restock last_discard take_class"),
    ],
)
def test_a_group_of_verbs_has_exactly_its_members(predicate, members):
    assert [verb.name.lower() for verb in Verb if getattr(vocabulary, predicate)(verb)] == members.split()
