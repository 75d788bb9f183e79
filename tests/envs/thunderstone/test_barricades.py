"""The rules of Barricades, run interpreted."""

from collections import Counter

import numpy as np
import pytest
from scipy.stats import binom, chisquare

from clockwork_rl.envs import InputError, find_variant
from clockwork_rl.envs.render import parts_of
from clockwork_rl.envs.thunderstone.barricades import siege
from clockwork_rl.envs.thunderstone.barricades.state import FACE_NAMES, LOCATIONS
from thunderstone_scenarios import Game, Scene


class Siege(Scene):
    """The first round's choice of places, with these hands, and dice that always show `face`."""

    def __init__(self, *hands, face="blank", changes=None, **options):
        plain = {"players": len(hands), "prestige": False, "guilds": False}
        components = {"guardian": {"abilities": [], "damage": 0}} | (changes or {})
        Game.__init__(self, variant=find_variant("barricades", plain | {"components": components} | options))
        self.kit.faces[:] = FACE_NAMES.index(face)
        while self.asks == "promote":
            self.play(min(self.legal))
        for seat, hand in enumerate(hands):
            self.give(seat, hand=hand, deck="adventurer*18", discards="", xp=0)

    def fights(self):
        """The seat to act fights where it stands, and declines the rest of its turn."""
        turn = self["turn_of"], self["round"]
        while not self.state.over and (self["turn_of"], self["round"]) == turn and self.asks != "prepare":
            self.play(next(name for name in ("fight", "done", *sorted(self.legal)) if name in self.legal))
        return self

    def round_of(self, *places):
        number = self["round"]
        self.play(*places)
        while not self.state.over and self["round"] == number:
            self.fights()
        return self


@pytest.mark.parametrize("players", [1, 2, 4])
def test_each_swaps_two_adventurers_and_starts_with_xp_and_no_rations(players):
    game = Game(game="barricades", players=players, prestige=False, guilds=False)
    while game.asks == "promote":
        game.play(min(game.legal))
    for seat in range(players):
        game.has(seat, xp=players, rations=0, hand_size=6, quest=None)
        heroes = sum(copies for name, copies in game.champion(seat)["owned"].items() if name.endswith("-1"))
        assert (game.owns("adventurer", seat), heroes) == (4, 2)
    assert game["dice_each"] == 1


def test_a_lone_champion_has_a_small_village_and_no_mystical_kobolds():
    game = Game(game="barricades", players=1, adventure="the-future-is-now")
    assert [sum(map(bool, stacks)) for stacks in (game["stacks"][:4], game["stacks"][4:])] == [2, 4]
    assert not {"airie-thief", "earthen-guard", "fire-fighter", "water-priest"} & set(game["monsters_left"][0])


def test_everyone_chooses_and_then_the_village_acts_first():
    game = Siege("adventurer dagger", "lantern*2").play("dungeon")
    assert (game["to_act"], game.view(1)["champions"][0]["place"]) == (1, "dungeon")
    assert game.view(1)["champions"][0]["hand"] == ["dagger", "adventurer"]
    assert (game.play("bazaar")["turn_of"], game.asks) == (1, "build")


def test_the_dice_are_fair():
    game, faces = Siege("adventurer"), Counter()
    game.kit.faces[:] = np.arange(12) % 5
    for _ in range(1200):
        game.state.village["attacks"] = 0
        siege.roll_guardian_dice(game.state, game.kit, 0)
        faces[int(game.state.village["attacks"].argmax())] += 1
    assert chisquare([faces[face] for face in range(5)], [300, 300, 200, 200, 200]).pvalue > 0.001


@pytest.mark.parametrize(("face", "daggers", "wounds"), [("dagger", 1, 0), ("wound", 0, 1)])
def test_a_die_forges_a_dagger_or_wounds(face, daggers, wounds):
    game = Siege("adventurer", face=face).give(wounds=0).round_of("shop")
    assert (game.owns("dagger"), game.champion()["wounds"]) == (daggers, wounds)


def test_a_barricade_costs_gold_and_stops_one_attack():
    game = Siege("lantern*2")
    game.state.village["attacks"] = [0, 2, 0, 0, 0]
    left = game["barricades_left"]
    game.play("bazaar", "build-barricade").totals(gold=4 - game.kit.barricade_price).fights()
    assert game["village"]["bazaar"] == {"walls": game.kit.walls - 1, "barricades": 0, "attacks": 0}
    assert game["barricades_left"] == left - 1


def test_a_ruin_cannot_be_visited_and_its_attacks_go_on_to_the_next():
    game = Siege("adventurer")
    game.state.village["attacks"] = [0, 0, 0, 0, game.kit.walls + 1]
    stacks = game.round_of("shop")["stacks"]
    assert ("marketplace" in game.legal, stacks[-2:]) == (False, [None, None])
    assert game["village"]["temple"]["walls"] == game.kit.walls - 1


def test_all_lose_when_the_last_location_falls():
    game = Siege("adventurer", "adventurer")
    game.state.village["attacks"] = [5 * game.kit.walls, 0, 0, 0, 0]
    assert game.round_of("shop", "shop").payoffs == [-1, -1]


@pytest.mark.parametrize("parties", [True, False])
def test_a_party_adds_up_its_attack_and_all_gain_the_xp(parties):
    game = Siege("gorlandor-2", "gorlandor-2", parties=parties).prey(health=6, xp=5).give(1, room="1a")
    game.kit.rooms[1].values[:], game.kit.rooms[1].xp = 0, 2
    game.round_of("dungeon", "dungeon")
    assert [game.champion(seat)["xp"] for seat in range(2)] == [(5 + 2) * parties] * 2


def test_a_partner_s_damage_is_on_the_monster_and_in_the_sum():
    game = Siege("adventurer*4", "adventurer*3").prey(health=7, armor=1).give(1, room="1a")
    game.kit.rooms[1].values[:] = 0
    game.play("dungeon", "dungeon").fights()
    variant, view = game.batch.variant, game.view(1)
    assert "3 Attack less 1 Armor, plus 3 dealt by the party = 5, against 7" in variant.describe(view, "fight")
    assert ">3 dealt<" in parts_of(variant, view)[0].svg


def test_chits_are_removed_and_rooms_refilled_as_the_round_ends():
    game = Siege("gorlandor-4", "gorlandor-1").prey(health=3).lair("1b", "karthos-the-sorcerer").give(1, room="1b")
    game.play("dungeon", "dungeon").fights()
    assert (game["turn_of"], game.monster("1a")) == (1, None)
    game.fights()
    assert (bool(game.monster("1a")), game["round"], game["rooms"][2]["chits"]) == (True, 2, 0)


def test_each_defeat_raises_the_threat_level_and_adds_dice():
    game = Siege("gorlandor-4", "gorlandor-4", threat=5)
    before = game["guardian"]["health"]
    assert (game["threat"], game["guardian"]["level"]) == (2, 4)
    game.round_of("guardian", "guardian").shows(threat=3, dice_each=2)
    assert game["guardian"]["health"] > before
    assert game.monster("wilderness")["name"] == "giant-rat"


def test_the_guardian_is_defeated_once_a_round():
    assert Siege("gorlandor-4*2", "gorlandor-4*2").round_of("guardian", "guardian")["guardian"]["defeats"] == 1


@pytest.mark.parametrize(("second", "payoffs"), [("guardian", [1, 1]), ("shop", [0, 0])])
def test_the_finale_needs_the_team(second, payoffs):
    game = Siege("gorlandor-4*2", "gorlandor-4")
    game.state.defeats = 3
    assert (game["guardian"]["level"], game["threat"]) == (7, 4)
    assert game.round_of("guardian", second).payoffs == payoffs


def test_keys_weaken_the_guardian():
    game = Siege("adventurer", "adventurer")
    before, game.state.keys = game["guardian"]["health"], 3
    assert game["guardian"]["health"] == before - 3 * game.kit.key_weakens


def test_a_forfeit_loses_for_the_whole_team():
    assert Siege("adventurer", "adventurer", "adventurer").forfeit().payoffs == [-1, -1, -1]


@pytest.mark.parametrize(
    ("changes", "message"),
    [({"faces": ["blank"] * 12}, "at least one must attack"), ({"not_solo": ["gremlin"]}, "Did you mean 'gremlins'")],
)
def test_a_siege_that_cannot_be_played_is_refused(changes, message):
    with pytest.raises(InputError, match=message):
        find_variant("barricades", {"components": {"siege": changes}})


@pytest.mark.parametrize("players", [1, 2, 3, 4])
def test_the_village_seldom_outlasts_a_team_that_ignores_the_guardian_for_18_rounds(players):
    """Even if it builds every barricade, and then defeats the Guardian in four rounds running."""
    kit = Game(game="barricades", players=players).kit
    dice = players * (18 + 1 + 2 + 3)  # the attacks of the finale's round never land
    attacks = binom(dice, np.mean(kit.faces < LOCATIONS))
    assert attacks.cdf(LOCATIONS * kit.walls + kit.barricades - 1) < 0.05
