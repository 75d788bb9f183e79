"""What a components file and the options may say, and how a mistake is refused."""

import pytest

from clockwork_rl.envs import find_variant
from clockwork_rl.envs.core import InputError
from clockwork_rl.envs.fleet import game
from clockwork_rl.envs.fleet.components.packing import card_numbers
from clockwork_rl.envs.fleet.vocabulary import Damage, Stat, Status
from fleet_scenarios import deal, default_file, duel, gun, sequence, variant_of
from helpers import ROOT, refusal

DESIGNATIONS = "cargo science engineer non-combatant troop-carrier venam-research structure autonomous"


def card(name="probe", hull="skein", **fields):
    return {"name": name, "source": "house", "hull": hull, "hp": 10, "speed": 1} | fields


def leader(**fields):
    return card("flag", **{"hull": "colossus", "tags": ["command"]} | fields)


def with_fleet(faction, *units):
    file = default_file()
    next(fleet for fleet in file["fleets"] if fleet["name"] == faction)["units"] = units
    return file


def with_scenario(**fields):
    file = default_file()
    next(scenario for scenario in file["scenarios"] if scenario["name"] == "skirmish").update(fields)
    return file


def missing_from_the_refusal(file, *words):
    with pytest.raises(InputError) as refused:
        game.with_components({}, file)
    return [(word, str(refused.value)) for word in words if word not in str(refused.value)]


def test_a_card_gives_stats_vitae_weapons_resistances_and_pips():
    weapons = [gun("3d8+20", type="venam", cooldown=2)]
    probe = card(stats={"per": 13}, armor=20, shields=30, pips=4, dr={"via": 2}, weapons=weapons)
    variant = game.with_components({}, with_fleet("dracovirum", leader(), probe))
    packed = variant.kit.cards[card_numbers(variant.components)["probe"]]
    weapon = variant.kit.weapons[packed.weapons[0]]
    assert (packed.hp, packed.armor, packed.shields, packed.pips) == (10, 20, 30, 4)
    assert (packed.stats[Stat.PER], packed.stats[Stat.ANT], packed.resistance[Damage.VIA]) == (13, 10, 2)
    assert (weapon.dice.tolist(), weapon.kind, weapon.cooldown) == ((3, 8, 20), Damage.VENAM, 2)


def test_a_unit_may_have_all_eight_designations_and_alone_they_change_no_attack():
    s, a, b = duel(tags=DESIGNATIONS)
    assert sum(b.printed.tags.tolist()) == 8
    assert [s.damage(a, b, d20=d20) for d20 in (9, 10)] == [0, 100]


def test_four_skeins_two_dreadnoughts_and_a_command_unit_deploy():
    file = with_fleet("dracovirum", leader(), card(copies=4), card("hulk", "dreadnought", copies=2))
    units = deal(file, factions="dracovirum").states[0].battle.units[:8]
    assert [unit.status for unit in units] == [Status.FIELDED] * 7 + [Status.ABSENT]


def test_a_maven_may_be_the_command_unit():
    file = with_fleet("dracovirum", card(), leader(hull="skein", tags=["command", "maven"]))
    dealt = deal(file, factions="dracovirum")
    b = dealt.states[0].battle
    command = b.units[b.fleets[0].command]
    assert (command.card, command.status) == (card_numbers(dealt.variant.components)["flag"], Status.FIELDED)


@pytest.mark.parametrize(
    ("units", "words"),
    [
        ([leader(), card(copies=5)], ["units[probe].copies", "at most 4"]),
        ([leader(), card(hull="dreadnought", copies=3)], ["units[probe].copies", "at most 2"]),
        ([leader(), card(hull="colossus", copies=2)], ["units[probe].copies", "at most 1"]),
        ([leader(hull="skein", copies=2)], ["units[flag].copies", "at most 1 of one Command unit"]),
        ([leader(), card(tags=["command"])], ["units[probe].tags", "one Command unit"]),
        ([card()], ["units[probe].tags", "one Command unit"]),
        ([leader(), card("other", copies=4), card(copies=4)], ["units[probe].copies", "at most 8"]),
        ([leader(stats={"rep": 4}), card(copies=4)], ["units[flag].stats.rep", "cannot lead 5"]),
    ],
)
def test_a_fleet_that_breaks_the_deployment_limits_is_refused(units, words):
    assert missing_from_the_refusal(with_fleet("dracovirum", *units), "fleets[dracovirum]", *words) == []


@pytest.mark.parametrize("faction", ["mems", "hanakane", "sein", "tractatores"])
def test_every_unit_of_the_mems_and_the_tractatores_is_unique(faction):
    assert (
        missing_from_the_refusal(with_fleet(faction, leader(), card(copies=2)), "units[probe].copies", "unique") == []
    )


@pytest.mark.parametrize(("hull", "slots"), [("skein", 1), ("skein", 4), ("dreadnought", 3), ("dreadnought", 8)])
def test_mercenary_slots_must_suit_the_class(hull, slots):
    file = with_fleet("gnatus", leader(), card(hull=hull, mercenary_slots=slots))
    assert missing_from_the_refusal(file, "units[probe].mercenary_slots", f"not {slots}") == []


@pytest.mark.parametrize("dice", ["", "d6", "0d6", "3d", "3x6", "3d6+", "3d6+1d4", "100d6", "1.5d6", "3d5", "1d20", 12])
def test_a_malformed_dice_expression_is_refused(dice):
    file = with_fleet("dracovirum", leader(), card(weapons=[gun(dice)]))
    assert missing_from_the_refusal(file, "units[probe].weapons[gun].damage") == []


@pytest.mark.parametrize(
    ("fields", "words"),
    [
        ({"hull": "dreadnaught"}, ["hull", "Did you mean 'dreadnought'"]),
        ({"tags": ["enginer"]}, ["tags", "Did you mean 'engineer'"]),
        ({"stats": {"eva": 12}}, ["stats", "'eva'"]),
        ({"stats": {"ant": 41}}, ["stats.ant", "40"]),
        ({"hp": 0}, ["hp", "1"]),
        ({"speed": 7}, ["speed", "6"]),
        ({"sheilds": 5}, ["Did you mean 'shields'"]),
        ({"dr": {"universal": 1}}, ["dr", "Use `all`"]),
        ({"tags": ["capture"]}, ["tags", "only the Syndicate"]),
        ({"tags": ["structure"]}, ["tags", "no structure"]),
        ({"sequences": [sequence("1d6")], "pips": 1}, ["sequences", "only Tractatores"]),
        ({"weapons": [gun("1d6", type="fire")]}, ["weapons[gun].type", "'fire'"]),
        ({"weapons": [gun("1d6", range=0)]}, ["weapons[gun].range"]),
        ({"weapons": [gun("1d6", sochair=True)]}, ["weapons[gun]", "pips", "1 Pip"]),
        ({"weapons": [gun("1d6", pips=2)], "pips": 1}, ["weapons[gun].pips", "holds 1"]),
        ({"weapons": [gun("1d6")] * 3}, ["weapons", "2"]),
    ],
)
def test_a_bad_field_is_refused_with_the_unit_s_name(fields, words):
    assert missing_from_the_refusal(with_fleet("dracovirum", leader(), card(**fields)), "units[probe]", *words) == []


def test_a_sequence_s_rows_must_rise_from_one():
    probe = card(pips=1, sequences=[sequence("1d6", planning=[{"lowest": 5}])])
    words = ("units[probe].sequences[sequence].planning", "start at 1")
    assert missing_from_the_refusal(with_fleet("tractatores", leader(), probe), *words) == []


@pytest.mark.parametrize(
    ("sites", "words"),
    [
        ([{"kind": "objective", "at": [0, 0]}], ["sites[1]", "value", "at least 1"]),
        ([{"kind": "foundry", "at": [7, 7]}], ["sites", "[7, 7] is off the map"]),
        ([{"kind": "foundry", "at": [0, 0]}] * 2, ["sites", "taken twice"]),
        ([{"kind": "rhexis", "at": [0, 0], "suitable": True}], ["suitable", "only a star"]),
    ],
)
def test_a_bad_site_is_refused_with_the_scenario_s_name(sites, words):
    assert missing_from_the_refusal(with_scenario(sites=sites), "scenarios[skirmish]", *words) == []


def test_a_suitable_star_needs_another_near_it():
    file = with_scenario(sites=[{"kind": "star", "at": [0, 0], "suitable": True}])
    assert missing_from_the_refusal(file, "scenarios[skirmish]", "needs another within 8 hexes") == []


def test_an_unknown_faction_in_the_file_is_refused(tmp_path):
    text = (ROOT / "envs/fleet/components.toml").read_text()
    (tmp_path / "mine.toml").write_text(text.replace('name = "gnatus"', 'name = "gnats"'))
    message = refusal("evaluate", "fleet", "random", "-o", f"components={tmp_path / 'mine.toml'}")
    assert "fleets[gnats].name" in message
    assert "Did you mean 'gnatus'" in message


@pytest.mark.parametrize(
    ("options", "words"),
    [
        ({"factions": "mems,gnats"}, "factions: Unknown faction 'gnats'. Did you mean 'gnatus'"),
        ({"factions": "mems,sein", "players": 3}, "factions: name one for all seats, or one for each of the 3"),
        ({"players": 5}, "players"),
        ({"scenario": "skirmich"}, "Did you mean 'skirmish'"),
        ({"scenario": "custom"}, "no scenario 'custom'"),
        ({"hanakane_percent": 0}, "hanakane_percent"),
    ],
)
def test_a_bad_option_is_refused(options, words):
    with pytest.raises(InputError, match=words):
        find_variant("fleet", options)


def test_random_as_the_last_faction_fills_the_remaining_seats():
    options = find_variant("fleet", {"factions": "sein,random", "players": 4}).options
    assert options.faction_names == ["sein", "random", "random", "random"]


def test_factions_may_be_a_list_and_set_the_number_of_players():
    variant = find_variant("fleet", {"factions": ["MEMS", " sein", "random"]})
    assert (variant.seats, variant.options.faction_names) == (3, ["mems", "sein", "random"])


def test_each_of_the_nine_fleets_has_skeins_dreadnoughts_and_a_command_unit():
    fleets = variant_of().components.fleets
    assert len(fleets) == 9
    for fleet in fleets:
        assert {"skein", "dreadnought"} <= {unit.hull for unit in fleet.units}
        assert "command" in fleet.roster[0].tags
