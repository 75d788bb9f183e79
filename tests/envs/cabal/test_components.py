"""The default cards, and users' own components files."""

import re

import numpy as np
import pytest

from cabal_scenarios import Scene, deal, play_at_random
from clockwork_rl.envs import find_variant
from clockwork_rl.envs.cabal import game
from clockwork_rl.envs.core import InputError, bounds_of

DEFAULT = game.default_components.read_text(encoding="utf-8")
CARDS = find_variant("cabal").components
GEAR = '{ exits = "NESW", icon = "gear", source = "house" },'


@pytest.fixture
def options_for(tmp_path):
    def write(text, encoding="utf-8"):
        path = tmp_path / "mine.toml"
        path.write_bytes(text.encode(encoding))
        return {"components": str(path)}

    return write


def edited(old, new, text=DEFAULT):
    assert old in text
    return text.replace(old, new)


def more_sectors(count, text=DEFAULT):
    return edited("sectors = [", "sectors = [" + GEAR * count, text)


def more_events(kinds, copies, text=DEFAULT):
    event = '\n[[events]]\nname = "omen-{}"\ncopies = {}\neffect = {{ strength = 99 }}\nsource = "fan"\n'
    return text + "".join(event.format(kind, copies) for kind in range(kinds))


def test_the_default_limits_and_sectors():
    assert (CARDS.limits.health, CARDS.limits.strength, CARDS.limits.knowledge) == (6, 12, 12)
    assert CARDS.hall.exits == "NESW"
    exits = {
        "gear": "NESW NESW NES NES ESW ESW NSW NSW NEW NEW NS EW",
        "key": "NESW NES ESW NSW NEW",
        "none": "NESW NS EW NE ES SW NW",
    }
    expected = [(icon, sides) for icon, cards in exits.items() for sides in cards.split()]
    assert [(sector.icon, sector.exits) for sector in CARDS.sectors] == expected


def test_the_default_places():
    def offers(place):
        return {offer.prize: offer.price.model_dump(exclude_defaults=True) for offer in place.offers}

    assert {place.name: (place.exits, offers(place)) for place in CARDS.places} == {
        "mobile-catacombs": ("NES", {"part-1": {"health": 1}}),
        "springwind-alley": ("NSW", {"part-2": {"knowledge": 2}}),
        "floating-docks": ("ESW", {"part-3": {"strength": 3}}),
        "time-union": ("NEW", {"part-4": {"strength": 2, "knowledge": 2}}),
        "revolution-square": ("NESW", {"part-5": {"health": 2, "knowledge": 1, "hours": 2}}),
        "watchtower": ("NESW", {"part-6": {}}),
        "librarie-cilenia": ("NES", {}),
        "hive": ("ESW", {"map": {"strength": 2, "knowledge": 1}}),
        "amber-market": (
            "NESW",
            {"lens": {"health": 3}, "key": {"health": 2, "knowledge": 2}, "knowledge": {"strength": 1}},
        ),
    }
    rolls = {offer.prize: offer.rolls for place in CARDS.places for offer in place.offers if offer.rolls}
    assert rolls == {"part-6": (6, 9, 12)}


def test_the_default_events():
    def rules(event):
        return event.model_dump(exclude_defaults=True, exclude={"name", "copies", "source"})

    assert {event.name: (event.copies, rules(event)) for event in CARDS.events} == {
        "shifting-boundaries": (2, {"replaces_sector": True}),
        "cutpurses": (3, {"pay": {"strength": 2}, "effect": {"health": -1}}),
        "cipher-lock": (3, {"pay": {"knowledge": 2}, "effect": {"hours": -3}}),
        "steam-burst": (2, {"test": "strength", "effect": {"health": -2}}),
        "false-lead": (2, {"test": "knowledge", "effect": {"hours": -3}}),
        "fog": (2, {"effect": {"hours": -1}}),
        "old-engineer": (1, {"effect": {"knowledge": 1}}),
        "apothecary": (1, {"effect": {"health": 1}}),
    }


def test_house_values_are_marked_as_such():
    assert {entry.source for entry in (CARDS.limits, *CARDS.sectors, *CARDS.places, *CARDS.events)} == {"house"}
    assert [o.prize for place in CARDS.places for o in place.offers if o.source != "printed"] == ["map"]


def test_an_edited_price_takes_effect(options_for):
    options = options_for(edited("{ strength = 3 }", "{ strength = 5, hours = 4 }"))
    Scene(options).meet("floating-docks").play("use").shows(parts=[3], strength=1, hours=55)
    assert find_variant("cabal", options).components_digest != find_variant("cabal").components_digest


def test_an_edited_hall_and_health_limit_take_effect(options_for):
    text = edited('[hall]\nexits = "NESW"', '[hall]\nexits = "wn"', edited("health = 6", "health = 9"))
    scene = Scene(options_for(text))
    assert (scene["health"], scene.card["exits"]) == (9, "NW")
    assert scene.legal == ["north", "west", "wait", "train"]


def test_a_new_event_takes_effect(options_for):
    scene = Scene(options_for(more_events(1, 4)))
    scene.shows(locations_left=29)
    scene.meet("omen-0").shows(strength=12, discards=["omen-0"])


def test_a_gear_draws_nothing_once_a_deck_without_events_is_used_up(options_for):
    scene = Scene(options_for(DEFAULT.split("[[events]]")[0])).lay(1, 0, 1).location_deck()
    scene.play("wait").shows(phase="turn", drawn=None, hours=59)


@pytest.mark.parametrize(
    "text",
    ["\ufeff" + DEFAULT, DEFAULT.replace("\n", "\r\n"), DEFAULT.lower(), edited("TRUE", "true", DEFAULT.upper())],
    ids=["byte-order mark", "CRLF", "lower case", "upper case"],
)
def test_spelling_and_line_ends_do_not_matter(options_for, text):
    assert find_variant("cabal", options_for(text)).components == CARDS


REFUSED = {
    "five gears": (DEFAULT.replace('icon = "gear", ', "", 7), "9 gear sectors, but there are 5"),
    "six keys": (edited('{ exits = "NW",', '{ exits = "NW", icon = "key",'), "At most 5 sectors may show a key"),
    "41 sectors": (more_sectors(17), "sectors: .*at most 40"),
    "17 kinds of event": (more_events(9, 1), "events: .*at most 16"),
    "41 event cards": (more_events(1, 25), "40 copies in all, not 41"),
    "missing place": (re.sub(r'\[\[places]]\nname = "hive"\n.*\n.*\n.*\n', "", DEFAULT), "missing places: hive"),
    "unknown place": (edited('"hive"', '"hovel"'), "hovel"),
    "repeated name": (edited('"apothecary"', '"Fog"'), "'fog' is listed twice"),
    "wrong prize": (edited('"part-3"', '"part-4"'), "floating-docks.*must be: part-3"),
    "fatal price": (edited("price = { health = 1 }", "price = { health = 6 }"), "part-1 can never be paid"),
    "price over the limit": (edited("{ strength = 3 }", "{ strength = 13 }"), "part-3 can never be paid"),
    "negative price": (edited("{ strength = 3 }", "{ strength = -3 }"), "price.strength"),
    "no winning roll": (edited("[6, 9, 12]", "[]"), "watchtower.*rolls"),
    "roll of 13": (edited("[6, 9, 12]", "[13]"), "watchtower.*rolls"),
    "no exits": (edited('"NW"', '""'), r"sectors\[24].exits"),
    "unknown exit": (edited('"NW"', '"NX"'), "'NX'"),
    "hours given back": (edited("{ hours = -1 }", "{ hours = 1 }"), "fog.*cannot give hours back"),
    "limit of 100": (edited("strength = 12", "strength = 100"), "limits.strength.*99"),
    "misspelt key": (edited("copies = 3", "copise = 3"), "copise"),
    "no source": (edited('exits = "NW", source = "house"', 'exits = "NW"'), "source: This key is required"),
    "newer format": (edited("format = 1", "format = 2"), "has format 2"),
    "not TOML": (edited("[hall]", "[hall"), "not valid TOML"),
    "over 1 MiB": (DEFAULT + "#" * 2**20, "over the limit of 1 MiB"),
}


@pytest.mark.parametrize("case", REFUSED)
def test_a_bad_file_is_refused_with_its_name_and_the_cause(options_for, case):
    text, cause = REFUSED[case]
    with pytest.raises(InputError, match=f"mine.toml.*{cause}"):
        find_variant("cabal", options_for(text))


def test_a_missing_file_and_a_file_in_utf_16_are_refused(options_for, tmp_path):
    with pytest.raises(InputError, match="does not exist"):
        find_variant("cabal", {"components": tmp_path / "absent.toml"})
    with pytest.raises(InputError, match="not UTF-8"):
        find_variant("cabal", options_for(DEFAULT, "utf-16"))


def test_a_deck_at_every_capacity_plays_to_the_end_inside_the_observation_space(options_for):
    text = re.sub(r"(?m)^(health|strength|knowledge) = \d+", r"\1 = 99", more_events(8, 3, more_sectors(16)))
    batch, rng = deal(64, hours=999, **options_for(text)), np.random.default_rng(0)
    start = batch.view(0, 0)
    assert (start["sectors_left"], start["locations_left"], start["health"]) == (40, 49, 99)
    low, high = bounds_of(game.observation)
    for _ in range(4 * 999):  # no hour holds more than four decisions
        observations = batch.observe(batch.all)
        assert ((low <= observations) & (observations <= high)).all()
        play_at_random(batch, rng)
        assert not batch.illegal.any()
        if batch.over.all():
            break
    assert batch.over.all()
    assert max(len(batch.view(slot, 0)["city"]) for slot in batch.all) == 41
