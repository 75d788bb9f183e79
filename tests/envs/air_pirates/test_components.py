"""The default dice and chart, and users' own components files."""

import re

import pytest

from air_pirates_scenarios import CHART, FACES, Scene
from clockwork_rl.envs import find_variant
from clockwork_rl.envs.air_pirates import game
from clockwork_rl.envs.core import InputError

DEFAULT = game.default_components.read_text(encoding="utf-8")
DIE = '["red", "red", "green", "green", "blue", "black"]'
BRIDGE = '{ name = "bridge", needs = ["red", "green", "blue"], resource = "orders", stocks = 1, source = "house" },'


@pytest.fixture
def edited(tmp_path):
    def write(*changes):
        text = DEFAULT
        for old, new in changes:
            assert old in text
            text = text.replace(old, new)
        (tmp_path / "mine.toml").write_text(text, encoding="utf-8")
        return str(tmp_path / "mine.toml")

    return write


def test_the_default_die_and_chart():
    components = find_variant("air-pirates").components
    assert list(components.build_die.faces) == FACES
    chart = [(entry.name, (list(entry.needs), entry.resource, entry.stocks)) for entry in components.sections]
    assert chart == list(CHART.items())
    assert {entry.source for entry in (components.build_die, *components.sections)} == {"house"}


def test_an_edited_die_is_thrown(edited):
    scene = Scene(components=edited((DIE, str(["black"] * 6))))
    scene.shows(build_dice=["black"] * 3).play("reroll-123").shows(build_dice=["black"] * 3)


def test_an_edited_section_is_claimed_stocked_and_spent(edited):
    mine = '{ name = "Bridge", needs = ["BLUE"], resource = "engine", stocks = 5, source = "fan" },'
    scene = Scene(components=edited((BRIDGE, mine)))
    for _ in range(2):
        scene.throw("red", "red", "blue").play("claim-bridge").idle(1)
    assert scene.sections() == {"bridge": 5}
    assert scene.battle(1, 1).face_off((1, 2, 3), (1, 2, 3)).legal == ["pass", "spend-engine"]
    assert scene.play("spend-engine").sections() == {"bridge": 4}


def test_the_order_of_sections_in_the_file_does_not_matter(edited):
    path = edited((BRIDGE, ""), ("sections = [", f"sections = [{BRIDGE}"))
    mine = find_variant("air-pirates", {"components": path})
    assert mine.components_digest == find_variant("air-pirates").components_digest


@pytest.mark.parametrize(
    ("old", "new", "named"),
    [
        (DIE, str(["red", "green"] * 3), "No roll can claim engine-room"),
        (DIE, str(["black"] * 5), "build_die.faces"),
        (DIE, str(["black"] * 7), "build_die.faces"),
        ('"black"]', '"purple"]', "purple"),
        (BRIDGE, "", "sections"),
        ('"bridge"', '"boilers"', "'boilers' is listed twice"),
        ('"bridge"', '"galley"', "galley"),
        ('["red", "green", "blue"]', "[]", "sections[bridge].needs"),
        ('["red", "green", "blue"]', str(["red"] * 4), "sections[bridge].needs"),
        ('["red", "green", "blue"]', '["black"]', "sections[bridge].needs"),
        ('"orders"', '"rum"', "sections[bridge].resource"),
        ("stocks = 6", "stocks = 7", "sections[broadside].stocks"),
        ("stocks = 6", "stocks = 0", "sections[broadside].stocks"),
        ("stocks = 6", "stock = 6", "sections[broadside]"),
        ('stocks = 6, source = "house"', "stocks = 6", "sections[broadside].source"),
        ("format = 1", "format = 2", "format"),
    ],
)
def test_an_unplayable_file_is_refused_by_name(edited, old, new, named):
    with pytest.raises(InputError, match=re.escape(named)):
        find_variant("air-pirates", {"components": edited((old, new))})
