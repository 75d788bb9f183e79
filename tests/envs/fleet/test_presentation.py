"""Views, text, pictures and descriptions. The rules run interpreted here, which is quick enough for a few rounds."""

import json

import numpy as np
import pytest

from clockwork_rl.envs.core import plain_words, top
from clockwork_rl.envs.core.runtime import StateBatch, new_deals
from clockwork_rl.envs.fleet import game
from clockwork_rl.envs.fleet.campaign.vocabulary import VERB_NAMES, CampaignVerb
from clockwork_rl.envs.fleet.components.kit import STATION
from clockwork_rl.envs.fleet.components.packing import card_numbers
from clockwork_rl.envs.fleet.display.drawing.battle import WIDTH, picture
from clockwork_rl.envs.fleet.display.text import battle_text
from clockwork_rl.envs.fleet.display.view.battle import battle_view
from clockwork_rl.envs.fleet.display.wording import describe_in_battle
from clockwork_rl.envs.fleet.hexes import hex_at
from clockwork_rl.envs.fleet.rules.agenda import push, push_for
from clockwork_rl.envs.fleet.rules.board import commission, deploy, lift, nearest_free, set_down
from clockwork_rl.envs.fleet.rules.factions import dracovirum
from clockwork_rl.envs.fleet.rules.losses import destroy, seize
from clockwork_rl.envs.fleet.rules.questions import offer
from clockwork_rl.envs.fleet.rules.refit import refit
from clockwork_rl.envs.fleet.vocabulary import BERTHS, FIRST_SITE, FIRST_STRANGER, NONE, STRANGERS, Terrain, Verb
from clockwork_rl.envs.render import Canvas, picture_of, shortened, width_of

GAMES = [
    {"factions": "dracovirum,gnatus", "rounds": 3},
    {"factions": "tractatores,sein", "rounds": 4, "scenario": "long-watch"},
    {"factions": "glimmelschlager,mems,plasmids,fjarlaegur", "rounds": 1, "scenario": "four-fleets"},
]


def started(options):
    batch = StateBatch(game.configure(options), 1, compiled=False)
    batch.start(batch.all, new_deals(np.random.default_rng(0), 1))
    return batch


def deployed(factions):
    """A skirmish with every unit on the map."""
    batch = started({"factions": factions})
    while batch.states[0].battle.phase != Verb.MOVEMENT:
        legal = batch.legal_names(0)
        batch.single.move(game.action_names.index("deploy-all" if "deploy-all" in legal else "done"), strict=True)
    return batch, batch.states[0].battle, batch.variant.kit


def place(b, slot, q, r):
    lift(b, slot)
    set_down(b, slot, nearest_free(b, hex_at(q, r)))


def ask(batch, verb, slot, target=NONE, amount=0):
    """Each legal action's description, once that question is on top."""
    s, kit = batch.states[0], batch.variant.kit
    if verb is not None:
        push_for(s.battle, verb, slot, target, amount)
    refit(s.battle, kit)
    offer(s.battle, kit)
    s.to_act = top(s.battle).seat
    batch.refresh(batch.all)
    return check(batch)


def check(batch):
    variant, before = batch.variant, batch.states.tobytes()
    view = batch.view(0, (batch.to_act[0] + 1) % variant.seats)
    assert json.loads(json.dumps(view)) == view
    assert batch.states.tobytes() == before
    text = variant.text(view)
    assert text.isascii()
    assert max(map(len, text.splitlines())) <= 100
    words = {name: variant.describe(view, name) for name in batch.legal_names(0)}
    assert [name for name, said in words.items() if said == plain_words(name) or "None" in said] == []
    assert len(set(words.values())) == len(words)
    return words


@pytest.mark.parametrize("options", GAMES, ids=lambda options: options["factions"])
def test_random_games_can_be_followed(options):
    batch, rng, kinds, pictures = started(options), np.random.default_rng(0), set(), []
    while not batch.over[0]:
        b, legal = batch.states[0].battle, batch.legal_names(0)
        asks = top(b).verb
        if {(asks, name) for name in legal} - kinds:
            check(batch)
        if not any(asks == verb for verb, _ in kinds):
            view = batch.view(0, batch.to_act[0])
            pictures.append(picture_of(batch.variant, view))
            pieces = {piece["action"] for piece in (*view["units"], *view["sites"])}
            steps = {name for name in legal if name.startswith("step-")}
            assert pieces | steps <= set(pictures[-1].info["targets"]) <= set(game.action_names)
        kinds |= {(asks, name) for name in legal}
        batch.single.move(
            game.action_names.index(rng.choice([name for name in legal if name != "retreat"])), strict=True
        )
    view = batch.view(0, 0)
    assert view["winners"]
    assert view["question"] is view["to_act"] is None
    pictures.append(picture_of(batch.variant, view))
    assert len({picture.tobytes() for picture in pictures}) == len(pictures)


def test_seats_differ_only_in_how_they_name_pieces():
    batch, _, _ = deployed("dracovirum,fjarlaegur,mems")
    first, second = batch.view(0, 0), batch.view(0, 1)
    names = [{unit["id"]: unit.pop("action") for unit in view["units"]} for view in (first, second)]
    assert [(own["A1"], own["B1"]) for own in names] == [("own-1", "first-rival-1"), ("second-rival-1", "own-1")]
    assert first == second | {"seat": 0}


def test_naming_a_piece_says_what_follows():
    batch, b, kit = deployed("dracovirum,gnatus")
    place(b, 0, 1, -3)
    place(b, 1, 0, 1)
    place(b, BERTHS, 1, 0)
    margin = kit.cards[b.units[1].card].stats[4] - 10 - kit.cards[b.units[BERTHS].card].stats[1]
    assert ask(batch, Verb.MOVE, 1, amount=2)["first-rival-1"] == "Move A2 toward B1 Brood Sling, to range 3"
    attack = ask(batch, Verb.ACT, 1)["first-rival-1"]
    assert attack.startswith("Attack B1 Brood Sling with Venam Prism: ")
    assert attack.endswith(f"({5 * (21 + margin)}% to hit)")
    assert ask(batch, Verb.ACT, 0)["site-2"] == "Build a station at S2: 2 rounds, 1000 Omnium"
    assert ask(batch, Verb.AIM, BERTHS, BERTHS + 3)["first-rival-2"] == "Throw B4 toward A2 Rift Surveyor"


def test_a_capture_can_be_followed():
    batch, b, kit = deployed("glimmelschlager,mems")
    prey = BERTHS + 1
    place(b, 1, 1, 0)
    place(b, prey, 2, 0)
    b.units[prey].armor = b.units[prey].shields = 0
    assert "or capture it" in ask(batch, Verb.ACT, 1)["first-rival-2"]
    assert ask(batch, Verb.DEED, 1, prey)["capture"].startswith("Try to capture B2 Anvil Frame (")
    assert ask(batch, Verb.SCUTTLE, prey, 1)["done"] == "Let B2 be captured"
    seize(b, kit, 0, prey)
    assert ask(batch, None, NONE)["own-1"] == "Put Anvil Frame aboard A1 Gilded Larder"
    captive = batch.view(0, 1)["fleets"][0]["mercenaries"][-1]
    assert (captive["origin"], captive["service"], captive["was"]) == ("collective", "captive", "B2")


def test_support_s_answers_say_what_each_gives():
    batch, b, _ = deployed("glimmelschlager,mems")
    b.units[1].shields = b.units[1].armor = 0
    b.units[1].pips -= 1
    assert ask(batch, Verb.SUPPORT, 0, 1) == {
        "reload": "Give A2 Press Gang up to 2 Pips",
        "repair": "Give A2 Press Gang up to 25 Armor",
        "assist": "Give A2 Press Gang up to 25 Shields",
    }


def crowded():
    """Four fleets, eight strangers, changed terrain and a question that only a campaign asks."""
    batch, b, kit = deployed("gnatus,mems,dracovirum,glimmelschlager")
    for berth in range(BERTHS):
        card = card_numbers(batch.variant.components)["kin-trader"]
        commission(b, kit, FIRST_STRANGER + berth, card, STRANGERS if berth else 2)
        deploy(b, kit, FIRST_STRANGER + berth, hex_at(0, 3))
    b.terrain[hex_at(0, -2)], b.terrain[hex_at(0, -4)] = Terrain.HAZARD, Terrain.VOID
    b.terrain[hex_at(3, -6)] = Terrain.SPACE
    b.sites[1].builder = b.sites[2].builder = 2 * BERTHS
    dracovirum.erect(b, kit, FIRST_SITE + 1, STATION)
    place(b, 3, 1, -1)
    place(b, BERTHS, 0, -1)
    b.units[3].attached_to, b.units[4].drift = BERTHS, 2
    destroy(b, kit, BERTHS + 2, 0)
    refit(b, kit)
    push(b, CampaignVerb.RUN_STRANGER, 1, FIRST_STRANGER + 1, 3, 0)
    return batch, battle_view(b, kit, batch.variant.components, 0, VERB_NAMES)


def test_what_a_campaign_adds_is_shown(monkeypatch):
    batch, view = crowded()
    components, written = batch.variant.components, []
    assert [view["map"][key] for key in ("hazards", "removed", "added")] == [[[0, -2]], [[0, -4]], [[3, -6]]]
    assert describe_in_battle(view, components, "stranger-2") == "Choose X2 Kin Trader"
    assert describe_in_battle(view, components, "accept-escort") == "Accept escort"
    text = battle_text(view, ["Module 2 of 4"])
    assert all(words in text for words in ("Module 2 of 4", "X Strangers", "[X2]", "~~", "decides: run stranger"))
    monkeypatch.setattr(
        Canvas, "text", lambda _, at, words, size, _colour="", anchor="lm": written.append((at, words, size, anchor))
    )
    assert "stranger-8" in picture(view, batch.variant).image().info["targets"]
    assert max(at[0] + width_of(words, size) for at, words, size, anchor in written if anchor == "lm") < WIDTH


def test_a_line_is_cut_to_its_width():
    assert shortened("Gleaner", 100, 12) == "Gleaner"
    assert 85 < width_of(shortened("W" * 40, 100, 12), 12) <= 100
    assert shortened("Gleaner", 1, 12) == ""
