"""What stored games of version 0 rest on: its spaces and components, and the rules that have since been corrected."""

import pytest

from clockwork_rl.envs.migrations.thunderstone_v0 import game
from thunderstone_scenarios import NO_BOARDS, Scene

SHARD = "thunderstone-shard"


@pytest.fixture(scope="module")
def scene():
    variant = game.configure(NO_BOARDS | {"prestige": True})
    return lambda hand, **champion: Scene(hand, options={"variant": variant}, **champion)


def test_its_spaces_and_default_components_never_change():
    assert (game.encoding, game.configure().components_digest) == ("v0-1e58237c2a8b", "27f5a15ebe35")


def test_a_boost_outlasts_its_card(scene):
    played = scene("silverhelm-2 liss-1", wounds=2).foe("samuel-the-cleric", health=4, magic_resistance=0)
    assert played.play("dungeon", "silverhelm-2", "fight", "silverhelm-2").state.players[0].kills == 1


def test_a_festering_wound_is_not_counted(scene):
    assert SHARD not in scene(f"{SHARD} festering-wound adventurer").play("dungeon").legal


def test_skill_is_offered_only_while_something_waits_to_be_wielded(scene):
    played = scene(f"adventurer {SHARD} battle-axe", rations=2).foe("mama-brokk").play("dungeon")
    assert "rations-for-skill" not in played.wield(SHARD).wield("battle-axe").legal


def test_everyone_trains_in_a_question_of_its_own_and_may_pay_for_one_rank_of_two(scene):
    played = scene(f"adventurer {SHARD}*2", xp=99).prey().fight()
    assert (played.asks, played.legal) == ("train", {"train-1", "train-2", "done"})


def test_a_bought_treasure_is_no_purchase(scene):
    played = scene(f"dagger lantern*2 {SHARD}*2 crystal-light").play("shop", "buy-treasure")
    assert played["question"]["timing"] != "on-buy"


def test_only_the_seat_to_act_observes_the_question(scene):
    batch = scene("adventurer").batch
    assert [batch.observe(batch.all, batch.all + seat)[0, :33].sum() for seat in (0, 1)] == [1, 0]
