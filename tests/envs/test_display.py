"""Seat names, the last move, questions and score sheets, in the small games and in a user's."""

import re
from dataclasses import replace
from xml.etree import ElementTree

import numpy as np
import pytest
from PIL import Image

from clockwork_rl import envs
from clockwork_rl.envs.air_pirates.state import Hand
from clockwork_rl.envs.core import EVERYONE, ScoreSheet, blank, named, report, report_points
from clockwork_rl.envs.core.events import listening
from clockwork_rl.envs.core.runtime import events_of, known_to
from clockwork_rl.envs.render import (
    happened,
    notes_of,
    parts_of,
    score_sheet_of,
    seat_names,
    shown_view,
    width_of,
)
from clockwork_rl.envs.testing.display import check_display
from clockwork_rl.envs.testing.playing import dealt, play
from helpers import KUHN_POKER

PHONE, SMALLEST_TYPE = 374, 11
MACHINE_TEXT = r"_|\(s\)|\b1 (hour|sector|location|spin|card|more step)s|\b[Yy]ou (is|has|[a-z]+[^s]s)\b|You's|None"


@pytest.mark.parametrize(
    ("written", "read"),
    [
        ("player_0 hits player_1.", "You hit Red."),
        ("player_1 passes player_0 its card.", "Red passes you its card."),
        (
            "player_0 passes, and so loses its turn. The die shows its 3.",
            "You pass, and so lose your turn. The die shows its 3.",
        ),
        ("player_0 has 1.5 hits and misses, but is in.", "You have 1.5 hits and misses, but are in."),
        ("Turn 2: player_0 also carries player_1's gold.", "Turn 2: You also carry Red's gold."),
        ("player_0's die beats player_0's other.", "Your die beats your other."),
        ("player_0 dies; player_1 goes on, and ties.", "You die; Red goes on, and ties."),
        ("player_0 and player_1 win, ahead of player_2.", "You and Red win, ahead of player_2."),
        ("You always pass.", "You always pass."),
    ],
)
def test_grammar_agrees_with_you(written, read):
    assert named(written, ["You", "Red"]) == named(read, ["You", "Red"]) == read
    assert named(written, []) == written


def test_a_name_is_put_in_as_it_is():
    names = [r"player_1.py:\1", "Red"]
    assert named(named("player_0 hits player_1.", names), names) == r"player_1.py:\1 hits Red."


def test_an_event_keeps_its_values_as_they_were_and_no_record():
    dice = np.array([1, 2])
    with listening(None) as events:
        report(EVERYONE, "#roll {:seat} rolls.", 1, (dice, True), blank(Hand))
        report(0, "#peek", 6)
        report(EVERYONE, "#1 is {}.", 4)
        report_points(1, np.int8(-2), "")
    dice[0] = 6
    assert [(one.kind, one.values, one.points) for one in events] == [
        ("roll", (1, ([1, 2], True), None), None), ("peek", (6,), None), ("", (), None), ("", (), (1, -2)),
    ]  # fmt: skip
    assert known_to(0, events) == ["player_1 rolls.", "#1 is 4."]
    batch = dealt("air-pirates", {}, 1)
    assert [happened(shown_view(batch, seat, (), events), "peek") for seat in (0, 1)] == [[(6,)], []]


def looks(game, options):
    """Seat 0's view at each of its decisions in a random game, and at the end; and the score sheet."""
    batch, views, events, seen, before = dealt(game, options, 1), [], [], 0, None
    names = seat_names(batch, ["pretrained"] * batch.variant.seats, 0)
    for _, actions in play(batch):
        if batch.to_act[0] == 0:
            views.append((shown_view(batch, 0, names, events[seen:], before), batch.legal_names(0)))
            seen, before = len(events), batch.view(0, 0)
        events += events_of(batch, actions.tolist())
    views.append((shown_view(batch, 0, names, events[seen:], before), []))
    return batch.variant, views, score_sheet_of(batch, events, names)


@pytest.fixture(
    scope="module",
    params=[("cabal", {}), ("air-pirates", {"players": 4}), ("clockworks", {"strikes": 3}), ("clockworks-table", {})],
    ids=lambda param: param[0],
)
def played(request):
    return looks(*request.param)


def test_nothing_that_a_person_reads_is_machine_text(played):
    variant, views, sheet = played
    read = [sheet["ending"], sheet["tie"], *(cell for row in sheet["rows"] for cell in row)]
    for view, legal in views:
        read += [variant.text(view), *notes_of(variant, view), *(event["text"] for event in view["last_move"])]
        read += [variant.question(view), *(variant.describe(view, action) for action in legal)] if legal else []
        for part in parts_of(variant, view):
            read += [part.name, *ElementTree.fromstring(part.svg).itertext()]
    assert {found[0] for text in read if (found := re.search(MACHINE_TEXT, text))} == set()


def test_every_part_is_legible_on_a_phone_and_holds_its_text(played):
    variant, views, _ = played
    for part in (part for view, _ in views for part in parts_of(variant, view)):
        scale = PHONE / (part.focus[2] if part.focus else part.width)
        for text in ElementTree.fromstring(part.svg).findall(".//{*}text"):
            size, x, y = (float(text.get(name)) for name in ("font-size", "x", "y"))
            left = x - width_of(text.text, size) * ["start", "middle", "end"].index(text.get("text-anchor")) / 2
            assert size * scale >= SMALLEST_TYPE, text.text
            assert 0 <= left <= part.width - width_of(text.text, size), text.text
            assert size / 2 <= y <= part.height, text.text


def test_the_last_move_is_marked(played):
    variant, views, _ = played

    forgotten = {"last_move": [], "last_view": None}
    later = [view for view, _ in views[1:]]
    marked = sum(parts_of(variant, view) != parts_of(variant, view | forgotten) for view in later)
    assert marked > 0.7 * len(later)


def test_a_user_s_game_has_defaults():
    variant, [(view, _), *_], sheet = looks(KUHN_POKER, {})
    assert (variant.question(view), variant.option_cards(), notes_of(variant, view)) == ("What is your move?", {}, [])
    assert sheet["seats"] == ["You", "pretrained (B)"]
    [(label, mine, theirs)] = sheet["rows"]
    assert (label, float(mine) + float(theirs), sorted(sheet["results"])) == ("Payoff", 0, ["Lost", "Won"])
    assert "seat_names" not in replace(variant, game=replace(variant.game, text=None)).text(view)

    drawn = replace(variant, game=replace(variant.game, picture=lambda *_: Image.new("RGB", (30, 20))))
    [part] = parts_of(drawn, view)
    assert (part.role, part.width, part.height) == ("board", 30, 20)
    assert ElementTree.fromstring(part.svg)[0].get("href").startswith("data:image/png;base64,")


@pytest.mark.parametrize(
    ("hooks", "message"),
    [
        ({"badge": lambda s, _, seat: str(s.cards[seat])}, "`badge` tells seat"),
        ({"score_sheet": lambda *_: ScoreSheet([("Pot", [1])])}, "a cell for each seat"),
        ({"score_sheet": lambda *_: ScoreSheet([("Pot", [1, 2])], ("All", [1, 3]))}, "add up to 2, but its total is 3"),
    ],
)
def test_the_check_finds_a_leaking_name_and_a_wrong_score_sheet(hooks, message):
    with pytest.raises(AssertionError, match=message):
        check_display(replace(envs.find_game(KUHN_POKER), **hooks))
