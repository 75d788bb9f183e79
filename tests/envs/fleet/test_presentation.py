"""Views, text, pictures and descriptions. The rules run interpreted here, which is quick enough for a few rounds."""

import json
from xml.etree import ElementTree

import numpy as np
import pytest
from fleet_display import MACHINE_TEXT, deployed, hearing, place, play, pose, started

from clockwork_rl.envs.core import EVERYONE, Event, plain_words, top
from clockwork_rl.envs.fleet import game
from clockwork_rl.envs.fleet.components.kit import STATION
from clockwork_rl.envs.fleet.components.packing import card_numbers
from clockwork_rl.envs.fleet.display.drawing.hex_map import Grid
from clockwork_rl.envs.fleet.display.drawing.last_move import LastMove
from clockwork_rl.envs.fleet.display.naming import hexes_of
from clockwork_rl.envs.fleet.hexes import distance, hex_at
from clockwork_rl.envs.fleet.rules import combat
from clockwork_rl.envs.fleet.rules.board import commission, deploy
from clockwork_rl.envs.fleet.rules.factions import dracovirum, tractatores
from clockwork_rl.envs.fleet.rules.losses import destroy, seize, wound
from clockwork_rl.envs.fleet.vocabulary import BERTHS, FIRST_SITE, FIRST_STRANGER, NONE, STRANGERS, Terrain, Verb
from clockwork_rl.envs.render import parts_of, picture_of, shortened, shown_view, width_of

GAMES = [
    {"factions": "dracovirum,gnatus", "rounds": 3},
    {"factions": "tractatores,sein", "rounds": 4, "scenario": "long-watch"},
    {"factions": "glimmelschlager,mems,plasmids,fjarlaegur", "rounds": 1, "scenario": "four-fleets"},
]


def ask(batch, verb, slot, target=NONE, amount=0):
    """Each legal action's description, once that question is on top."""
    pose(batch, verb, slot, target, amount)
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
    assert [name for name, said in words.items() if said == plain_words(name) or MACHINE_TEXT.search(said)] == []
    assert not MACHINE_TEXT.search(variant.question(view))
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
            targets = {target.actions[0] for part in parts_of(batch.variant, view) for target in part.targets}
            assert pieces <= targets <= set(game.action_names)
        kinds |= {(asks, name) for name in legal}
        batch.single.move(
            game.action_names.index(rng.choice([name for name in legal if name != "retreat"])), strict=True
        )
    view = batch.view(0, 0)
    assert view["winners"]
    assert view["question"] is view["to_act"] is None
    pictures.append(picture_of(batch.variant, view))
    assert len({picture.tobytes() for picture in pictures}) == len(pictures)


def test_only_an_onlooker_s_text_has_the_question():
    batch, _, _ = deployed("dracovirum,gnatus")
    pose(batch, Verb.ACT, 1)
    asked, onlooker = (batch.variant.text(shown_view(batch, 0, [name, "rival"])) for name in ("You", "agent"))
    assert ("To move: You, with A2 Rift Surveyor.\n" in asked, "?" in asked) == (True, False)
    assert "To move: agent. What does A2 Rift Surveyor do with its action?" in onlooker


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
    assert ask(batch, Verb.ACT, 0)["site-2"] == "Build a station at S2, worth 4%: 1000 Omnium, and 2 rounds beside it"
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
    """Four fleets, eight strangers, and changed terrain."""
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
    pose(batch, Verb.ACT, BERTHS)
    return batch, batch.view(0, 0)


def test_a_crowded_table_is_drawn_within_its_parts_and_legibly_on_a_phone():
    batch, view = crowded()
    assert [view["map"][key] for key in ("hazards", "removed", "added")] == [[[0, -2]], [[0, -4]], [[3, -6]]]
    assert all(words in batch.variant.text(view) for words in ("X Strangers", "[B1]", "~~"))
    parts = parts_of(batch.variant, view | {"seat_names": ["You", *["an-agent-with-a-very-long-name" * 2] * 3]})
    assert [part.name for part in parts if part.needed] == ["Turn", "Map"]
    assert ("stranger-8",) in [target.actions for target in parts[1].targets]
    for part in parts:
        scale = min(378 / (part.focus or (0, 0, part.width))[2], 1)
        for text in ElementTree.fromstring(part.svg).findall(".//{*}text"):
            x, size = float(text.get("x")), float(text.get("font-size"))
            assert size * scale >= 11 or (part.focus and size * 378 / part.focus[2] >= 11), text.text
            assert text.get("text-anchor") != "start" or x + width_of(text.text, size) <= part.width, text.text


def runs_on(batch):
    """The map's targets that play several actions, or set a Sequence, by the hex that each lies on."""
    view = batch.view(0, batch.to_act[0])
    grid, targets = Grid(hexes_of(view)), parts_of(batch.variant, view)[1].targets
    hexes = {grid.box(where): hex_at(*where) for where in grid.tiles}
    return {hexes[target.box]: target.actions for target in targets if target.words}


@pytest.mark.parametrize(("slot", "scenario"), [(3, "skirmish"), (5, "skirmish"), (4, "long-watch")])
def test_a_click_on_a_hex_moves_there_and_answers_no_further_question(slot, scenario):
    batch, b, kit = deployed("dracovirum,gnatus", scenario)
    for other, where in ((slot, (0, -1)), (1, (1, -1)), (2, (2, -3)), (BERTHS, (-1, 0)), (BERTHS + 1, (1, -2))):
        place(b, other, *where)
    destroy(b, kit, BERTHS + 1, 0)
    pose(batch, Verb.MOVE, slot, amount=3)
    runs, tasks = runs_on(batch), b.tasks
    assert len(runs) > 15
    for where, actions in runs.items():
        copy = batch.copy(batch.all)
        for action in actions:
            assert copy.states[0].battle.tasks == tasks
            play(copy, action)
        assert (copy.states[0].battle.units[slot].hex, copy.states[0].battle.tasks) == (where, tasks - 1)


def test_a_click_on_a_hex_sets_a_sequence_there():
    batch, b, kit = deployed("tractatores,gnatus")
    tractatores.plan(kit, b.units[3], 0)
    b.units[3].stage, b.units[3].rolls, b.terrain[b.units[3].hex + 2] = 3, 10, Terrain.VOID
    pose(batch, Verb.MARK, 3)
    runs, on_map = runs_on(batch), np.flatnonzero(b.terrain)
    assert set(runs) == {at for at in on_map if distance(at, b.units[3].hex) <= 7 and b.occupant[at] == NONE}
    for where, actions in runs.items():
        play(copy := batch.copy(batch.all), *actions)
        assert copy.states[0].battle.units[3].marker.hex == where


def test_the_last_move_shows_what_moved_and_who_hit_whom_for_how_much():
    batch, b, kit = deployed("dracovirum,gnatus")
    place(b, 0, 1, 0)
    place(b, BERTHS, 2, 0)
    with hearing(batch) as events:
        pose(batch, Verb.MOVE, 0, amount=2)
        play(batch, "step-north-east", "done")
        combat.fire(b, kit, 0, BERTHS, 0)
        for damage in (100, 23):
            wound(b, kit, 0, 0, BERTHS, damage)
    pose(batch, Verb.ACT, 0)
    view = shown_view(batch, 0, ["You", "Red"], events)
    last = LastMove(view)
    assert (last.trails, list(last.attacks), last.damage) == ({"A1": [(1, 0), (2, -1)]}, [("A1", "B1")], {"B1": 123})
    assert ">-123<" in parts_of(batch.variant, view)[1].svg
    assert not LastMove(shown_view(batch, 0, [], [*events, Event(EVERYONE, "", kind="scene")])).places


def test_a_line_is_cut_to_its_width():
    assert shortened("Gleaner", 100, 12) == "Gleaner"
    assert 85 < width_of(shortened("W" * 40, 100, 12), 12) <= 100
    assert shortened("Gleaner", 1, 12) == ""
