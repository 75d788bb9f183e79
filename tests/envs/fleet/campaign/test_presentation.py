"""The campaign's views, text, pictures and descriptions. The rules run interpreted, from positions set by hand."""

import functools
import json

import numpy as np
import pytest

from clockwork_rl.envs.core import plain_words
from clockwork_rl.envs.core.runtime import StateBatch, new_deals
from clockwork_rl.envs.fleet.campaign import game
from clockwork_rl.envs.fleet.campaign.display.card_text import EFFECTS, SPAWNS, card_text, outcome_text
from clockwork_rl.envs.fleet.campaign.rules import decks, flow, sidebar, strangers
from clockwork_rl.envs.fleet.campaign.vocabulary import MAIN, Conduct, Deck, Do
from clockwork_rl.envs.fleet.display.view.battle import battle_view
from clockwork_rl.envs.fleet.rules.agenda import push_for
from clockwork_rl.envs.fleet.rules.board import lift, nearest_free, set_down
from clockwork_rl.envs.fleet.vocabulary import BERTHS, FIRST_STRANGER, NONE, Hull, Verb
from clockwork_rl.envs.render import parts_of, picture_of


def play(batch, action):
    batch.single.move(game.action_names.index(action), strict=True)


@functools.cache
def opening(factions):
    batch = StateBatch(game.configure({"factions": factions}), 1, compiled=False)
    batch.start(batch.all, new_deals(np.random.default_rng(0), 1))
    while batch.states[0].battles[MAIN].phase != Verb.MOVEMENT:
        play(batch, "deploy-all" if "deploy-all" in batch.legal_names(0) else "done")
    return batch


def deployed(factions="glimmelschlager,dracovirum"):
    """The first battle, with every unit on the map."""
    batch = opening(factions).copy(np.arange(1))
    return batch, batch.states[0], batch.states[0].battles[MAIN], batch.variant.kit


def go_on(batch):
    flow.apply(batch.states[0], batch.variant.kit, NONE)
    batch.refresh(batch.all)
    return check(batch)


def check(batch):
    """The view, and each legal action's description."""
    variant, before = batch.variant, batch.states.tobytes()
    view = batch.view(0, 1)
    assert json.loads(json.dumps(view)) == view
    assert batch.states.tobytes() == before
    text = variant.text(view)
    assert text.isascii()
    assert "None" not in text
    assert max(map(len, text.splitlines())) <= 100
    words = {name: variant.describe(view, name) for name in batch.legal_names(0)}
    assert [name for name, said in words.items() if said == plain_words(name) or "None" in said] == []
    assert len(set(words.values())) == len(words)
    return view, words


def draw(batch, deck, name, terrible=False):
    s, pile = batch.states[0], batch.states[0].piles[deck]
    pile.count, pile.cards[0] = 1, [card.name for card in batch.variant.components.decks[deck.label]].index(name)
    decks.draw_card(s, s.battles[MAIN], batch.variant.kit, deck, 0, NONE, terrible)
    return go_on(batch)


def place_beside(b, slot, other):
    lift(b, slot)
    set_down(b, slot, nearest_free(b, b.units[other].hex))


def dreadnought_of(b, kit, seat):
    slots = range(seat * BERTHS, (seat + 1) * BERTHS)
    return next(slot for slot in slots if kit.battle.cards[b.units[slot].card].hull == Hull.DREADNOUGHT)


def test_a_view_is_the_arena_s_and_the_campaign_s():
    batch, s, b, kit = deployed()
    view, _ = check(batch)
    assert set(view) == {*battle_view(b, kit.battle, batch.variant.components, 1), "winners", "campaign"}
    assert view["campaign"]["cards_left"]["events"] == len(batch.variant.components.events)
    s.legacies[1].total, b.fleets[1].percent, b.fleets[1].story_lost = 5, 2, True
    legacy = batch.view(0, 0)["campaign"]["seats"][1]
    assert (legacy["total"], legacy["this_battle"], legacy["story_losses"]) == (7, 2, 1)


def test_a_view_hides_the_order_of_the_decks():
    batch, s, b, kit = deployed()
    decks.draw_card(s, b, kit, Deck.EVENTS, 0, NONE, False)
    view, pile = go_on(batch)[0], s.piles[Deck.EVENTS]
    assert view["campaign"]["cards_left"]["events"] == len(batch.variant.components.events) - 1
    pile.cards[: pile.count] = pile.cards[: pile.count][::-1].copy()
    assert batch.view(0, 1) == view


def test_every_card_has_a_text():
    components = game.configure({}).components
    assert {*EFFECTS, "spawn"} == set(Do.names())
    assert {*SPAWNS, "allied"} == set(Conduct.names())
    assert all(card_text(card, components) for cards in components.decks.values() for card in cards)
    effects = [{"do": "drain", "when": "worse"}, {"do": "omnium", "when": "met", "amount": 50}]
    card = type(components.events[0])(name="test", source="house", task={"sys": 15}, effects=effects)
    better = 15 + components.campaign.better_by
    assert card_text(card, components).endswith("ammunition. SYS 15 or more: +50 Omnium.")
    assert outcome_text(card, components, "better") == f"SYS {better} or more: +50 Omnium."


def test_strangers_and_the_last_card_are_shown():
    batch, *_ = deployed()
    for name in ("merchant-lane", "siege-engine", "adrift", "the-lembi-requaero"):
        draw(batch, Deck.ENCOUNTERS, name)
    view, _ = draw(batch, Deck.ENCOUNTERS, "corsair-patrol", terrible=True)
    seen = {stranger["conduct"]: stranger for stranger in view["campaign"]["strangers"]}
    assert list(seen) == ["neutral", "raider", "derelict", "free", "roamer"]
    assert seen["raider"]["goal"]["site"]
    assert not seen["raider"]["countdown"]["running"]
    assert seen["roamer"]["goal"] is seen["derelict"]["countdown"] is None
    assert "Encounter: Corsair Patrol, drawn by player_0 in round 1. Terrible Day: " in batch.variant.text(view)
    assert ("stranger-3",) in [target.actions for part in parts_of(batch.variant, view) for target in part.targets]


def test_an_escort_is_offered():
    batch, *_ = deployed()
    _, words = draw(batch, Deck.ENCOUNTERS, "envoy")
    assert words["accept-escort"].startswith("Escort X1 Envoy Convoy to S")
    play(batch, "accept-escort")
    assert "escorted by A" in batch.variant.text(check(batch)[0])


def test_a_stranger_is_run():
    batch, _, b, _ = deployed()
    draw(batch, Deck.ENCOUNTERS, "siege-engine")
    lift(b, FIRST_STRANGER)
    set_down(b, FIRST_STRANGER, nearest_free(b, b.sites[0].hex))
    for slot in (0, BERTHS):
        place_beside(b, slot, FIRST_STRANGER)
    strangers.act(batch.states[0], b, batch.variant.kit.battle, FIRST_STRANGER)
    view, words = go_on(batch)
    assert view["question"]["asks"] == "run-stranger"
    assert all(" with Mass Driver: " in said and said.endswith("to hit)") for said in words.values())


def test_a_derelict_can_be_reactivated():
    batch, _, b, _ = deployed()
    draw(batch, Deck.ENCOUNTERS, "adrift")
    place_beside(b, 0, FIRST_STRANGER)
    b.fleets[0].omnium = 1000
    push_for(b, Verb.ACT, 0, NONE, 0)
    view, words = go_on(batch)
    assert view["question"]["deeds"]["X1"] == {"reactivate": None}
    assert words["stranger-1"].startswith("Reactivate X1 Adrift Picket for ")


def test_boarding_opens_a_sidebar():
    batch, _, b, kit = deployed()
    prey = dreadnought_of(b, kit, 1)
    place_beside(b, 0, prey)
    b.units[prey].shields, b.units[0].boarders, b.fleets[1].percent = 0, 1, 4
    push_for(b, Verb.ACT, 0, NONE, 0)
    action = f"first-rival-{prey - BERTHS + 1}"
    assert go_on(batch)[1][action].endswith(" or board it")
    play(batch, action)
    view, words = check(batch)
    assert "board" in view["question"]["deeds"][view["question"]["other"]]
    assert words["board"].endswith("win a sidebar to wreck it")
    play(batch, "board")
    view, _ = check(batch)
    assert (view["scenario"], view["campaign"]["sidebar"]["kind"]) == ("sidebar", "ship")
    assert "Main battle: Skirmish, round 1, A 0%, B 4%" in batch.variant.text(view)
    picture_of(batch.variant, view)


def test_a_trial_is_a_sidebar_with_no_ship():
    batch, s, _, kit = deployed()
    draw(batch, Deck.ENCOUNTERS, "the-sleeper")
    sidebar.open_sidebar(s, kit, 0, NONE, FIRST_STRANGER)
    view, _ = go_on(batch)
    assert view["campaign"]["strangers"] == []
    assert "The trial of X1 Sleeping Paladin" in batch.variant.text(view)
    turn, _, *parties = parts_of(batch.variant, view)[:4]
    assert ">X 0%<" in turn.svg
    assert [part.name for part in parties] == ["Fleet A", "Fleet X"]


@pytest.mark.parametrize("answer", ["restart", "done"])
def test_a_missed_threshold_is_put_to_a_fleet(answer):
    batch, _, b, _ = deployed()
    b.over = True
    view, words = go_on(batch)
    assert set(words) == {"restart", "done"}
    assert "Fight the battle again?" in batch.variant.text(view)
    play(batch, answer)
    view, _ = check(batch)
    assert (view["campaign"]["restarted"], view["over"]) == (answer == "restart", answer == "done")
    picture_of(batch.variant, view)


def test_the_end_of_a_battle_is_not_the_end_of_the_campaign():
    batch, _, b, _ = deployed()
    b.over = True
    text = batch.variant.text(batch.view(0, 0))
    assert "The battle is over" in text
    assert "campaign is over" not in text
