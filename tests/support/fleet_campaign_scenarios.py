"""Setting scenes in Fleet's campaign, with maps, decks and house values of the test's own. All runs interpreted."""

import functools
from unittest import mock

import numpy as np

from clockwork_rl.envs.core import blanks, clear, top
from clockwork_rl.envs.core.runtime import stream_seeder
from clockwork_rl.envs.fleet.campaign import game
from clockwork_rl.envs.fleet.campaign.components import packing
from clockwork_rl.envs.fleet.campaign.components.kit import DECK_SIZE
from clockwork_rl.envs.fleet.campaign.components.schema import CardEntry
from clockwork_rl.envs.fleet.campaign.rules import flow
from clockwork_rl.envs.fleet.campaign.rules.decks import push_interlude_step
from clockwork_rl.envs.fleet.campaign.vocabulary import (
    MAIN,
    SIDEBAR,
    VERB_NAMES,
    Branch,
    Conduct,
    Deck,
    Milestone,
    Step,
)
from clockwork_rl.envs.fleet.components import packing as battle_packing
from clockwork_rl.envs.fleet.components.kit import STANDARD_CARDS
from clockwork_rl.envs.fleet.components.scenarios import ScenarioEntry
from clockwork_rl.envs.fleet.components.schema import family_of
from clockwork_rl.envs.fleet.hexes import hex_at
from clockwork_rl.envs.fleet.rules import layout, questions
from clockwork_rl.envs.fleet.vocabulary import BERTHS, FIRST_SITE, FIRST_STRANGER, NONE, Faction, Status, Terrain
from fleet_scenarios import HOMES, HOUSE, Piece, Scene, _only_answer, gun

PLAIN, GRIM, BRIDGE = range(3)  # the scenarios
CAMPAIGN_HOUSE = {"boarding_party": 2, "better_by": 4, "hazard_damage": 90, "hazard_dc": 24, "vip_percent": 2}


@functools.cache
def shipped():
    return game.configure({})


def default_file():
    """The shipped components, the Arena's tables included, as plain data to be changed."""
    return shipped().components.model_dump(mode="json", exclude_defaults=True)


def card(*effects, **fields):
    return {"name": "card", "source": "house", "effects": effects} | fields


def pays(amount, **fields):
    return {"do": "omnium", "amount": amount} | fields


@functools.cache
def _empty_campaign(seats):
    kits, states = shipped().kits.copy(), blanks(game.state, 1)
    kit, state = kits[0], states[0]
    wide = {"radius": 7, "rounds": 60, "homes": [HOMES[:2], HOMES[:3], HOMES]}
    corners = [(-2, 0), (1, 0), (0, -2), (0, 2)]
    bridge = {"radius": 2, "rounds": 5, "rounds_to_hold": 1, "homes": [corners[:2], corners[:3], corners]}
    bridge["sites"] = [{"kind": "objective", "at": (0, 0), "value": 3}]
    for scenario, fields in zip(kit.battle.scenarios, (wide, wide, bridge), strict=False):
        clear(scenario)
        battle_packing._pack_scenario(scenario, ScenarioEntry.parse({"name": "map", "source": "house"} | fields, ""), 2)
    for record, values in ((kit.battle.house, HOUSE | {"rhexis_value": 2}), (kit, CAMPAIGN_HOUSE)):
        for field, value in values.items():
            setattr(record, field, value)
    for record in (*kit.chapters, *kit.decks):
        clear(record)
    for chapter in kit.chapters:
        chapter.after_story_loss = GRIM
    for deck in kit.decks:
        deck.count = 1
    kit.sidebar, state.seats, state.seats_in = BRIDGE, seats, seats
    state.runner = state.drawer = seats - 1
    stream_seeder(game)(state, 0)
    layout.lay_out(state.battles[MAIN], kit.battle, PLAIN, seats)
    return kits, states


class Story(Scene):
    """A `Scene` as a campaign's first battle. The decks are blank and the thresholds 0.

    Each unit joins its faction's roster, so the later battles raise the same fleets.
    """

    verb_names = VERB_NAMES

    def __init__(self, *factions, treasury=0):
        self.factions = [*factions, *("dracovirum", "fjarlaegur")[len(factions) :]]
        kits, states = _empty_campaign(len(self.factions))
        self._states, self.campaign = states.copy(), kits.copy()[0]
        self.kit, self.state = self.campaign.battle, self._states[0]
        self.main, self.pays_upkeep = self.state.battles[MAIN], True
        self._cards, self._sequences, self.flagships = len(STANDARD_CARDS), 0, [None] * len(self.factions)
        for seat, faction in enumerate(self.factions):
            fleet = self.fleet(seat)
            fleet.faction, fleet.family, fleet.contends = Faction.number(faction), family_of(faction), True
            fleet.command, fleet.home, fleet.omnium = seat * BERTHS, hex_at(*HOMES[seat]), treasury
            self.kit.rosters[fleet.faction].count, self.legacy(seat).recruit = 0, NONE
            tags = "command narghile" if fleet.family == Faction.GLIMMELSCHLAGER else "command"
            self.unit(seat, HOMES[seat], "colossus", tags, speed=0, weapons=[]).set(initiative=-seat)
        trooper = {"hp": 20, "speed": 2, "prize": 1, "weapons": [gun(range=1)]}
        self.campaign.marine = self.stranger_card(**trooper)
        self.campaign.guard = self.stranger_card(**trooper)

    @property
    def b(self):
        return self.state.battles[self.state.depth]

    # Setting the scene

    def unit(self, seat, *given, **fields):
        piece, roster = super().unit(seat, *given, **fields), self.kit.rosters[self.fleet(seat).faction]
        berth = piece.slot % BERTHS
        roster.cards[berth], roster.count = piece.card, max(roster.count, berth + 1)
        return piece

    def stranger_card(self, hull="skein", tags="", **fields):
        return self._card("unaligned", hull, tags, fields)

    def deck(self, name, *cards):
        deck = self.campaign.decks[Deck.number(name)]
        deck.count = len(cards)
        for record, given in zip(deck.cards, cards, strict=False):
            self._pack_deck_card(record, given, 0)
        return self

    def draw(self, *effects, seat=0, brings=0, **fields):
        """`seat` draws a card with these effects at once. `brings` is the card of the unit that it spawns."""
        pile = self.refresh().state.piles[Deck.ENCOUNTERS]
        self._pack_deck_card(self.campaign.decks[Deck.ENCOUNTERS].cards[-1], card(*effects, **fields), brings)
        pile.cards[0], pile.count = DECK_SIZE - 1, 1
        push_interlude_step(self.main, Step.DRAW, seat, NONE, Deck.ENCOUNTERS.value)
        return self._apply(NONE)

    def stranger(self, conduct, at, bound_for=None, seat=0, unit=None, **spawn):
        """Drawn by `seat`, and then moved to `at`. It takes its turns last."""
        before = {piece.slot for piece in self.strangers}
        effect = {"do": "spawn", "unit": "stranger", "conduct": conduct, "rounds": 10} | spawn
        self.draw(effect, seat=seat, brings=self.stranger_card(**unit or {}))
        [piece] = [piece for piece in self.strangers if piece.slot not in before]
        if conduct == "derelict":
            value, self.main.wreck_of[piece.hex] = self.main.salvage[piece.hex], NONE
            piece.set(hex=hex_at(*at))
            self.main.wreck_of[piece.hex], self.main.salvage[piece.hex] = piece.slot, value
        else:
            piece.put(at)
        if bound_for:
            self.habits(piece).goal = hex_at(*bound_for)
        return piece.set(initiative=-100 - piece.slot)

    def thresholds(self, *thresholds):
        for chapter, threshold in zip(self.campaign.chapters, thresholds, strict=False):
            chapter.threshold = threshold
        return self

    def _pack_deck_card(self, record, given, unit):
        clear(record)
        packing._pack_card(record, CardEntry.parse(given, "The scene"), {"stranger": unit})

    # Looking

    @property
    def legal(self):
        return {game.action_names[action] for action in np.flatnonzero(self.b.choices.legal)}

    @property
    def strangers(self):
        """Those on the main map, derelicts included."""
        pieces = [Piece(self, slot) for slot in range(FIRST_STRANGER, FIRST_SITE)]
        return [
            piece
            for piece in pieces
            if piece.state == "fielded" or (piece.state == "wrecked" and self.conduct(piece) == "derelict")
        ]

    @property
    def in_sidebar(self):
        return self.state.depth == SIDEBAR

    @property
    def battle(self):
        """Counted from 1."""
        return self.state.chapter + 1

    @property
    def totals(self):
        return [self.legacy(seat).total for seat in range(len(self.factions))]

    @property
    def branches(self):
        return [Branch(self.legacy(seat).branch).label for seat in range(len(self.factions))]

    @property
    def places(self):
        """0 for a seat that is still in."""
        return list(self.state.lost_in_place[: len(self.factions)])

    def legacy(self, seat=0):
        return self.state.legacies[seat]

    def habits(self, stranger):
        return self.state.strangers[stranger.slot - FIRST_STRANGER]

    def conduct(self, stranger):
        return Conduct(self.habits(stranger).conduct).label

    def party(self, side):
        """The side's units on the map in hand."""
        slots = range(side * BERTHS, (side + 1) * BERTHS)
        return [Piece(self, slot) for slot in slots if self.b.units[slot].status == Status.FIELDED]

    def hexes(self, terrain):
        return set(np.flatnonzero(self.main.terrain == Terrain.number(terrain)))

    def draws(self, deck):
        return int(self.state.piles[Deck.number(deck)].drawn.sum())

    def reached(self, milestone):
        return self.state.milestones[Milestone.number(milestone)]

    def name(self, piece):
        if FIRST_STRANGER <= piece.slot < FIRST_SITE:
            return f"stranger-{piece.slot - FIRST_STRANGER + 1}"
        return super().name(piece)

    # Playing

    def play(self, *actions):
        for action in actions:
            name = action if isinstance(action, str) else self.name(action)
            assert name in self.legal, f"{name} is not among {sorted(self.legal)} for {self.asks}."
            self._apply(game.action_names.index(name))
        return self

    def end_battle(self, *percents):
        """Make this round the last, and pass until the next battle, a VIP's trial, a restart or the end."""
        for seat, percent in enumerate(percents):
            self.fleet(seat).percent = percent
        last = self.main.round_limit = self.refresh().round
        while not (self.state.over or self.in_sidebar or self.main.round_limit != last or self.asks[0] == "restart"):
            self._pass()
        return self

    def battles(self, count):
        """Yields after each of that many battles."""
        for _ in range(count):
            yield self.end_battle()

    def end_sidebar(self, winner, loser):
        for trooper in self.party(loser):
            self.destroy(trooper, by=winner)
        return self.pass_sidebar()

    def pass_sidebar(self):
        while self.in_sidebar and not self.state.over:
            self._pass()
        return self

    def forfeit(self):
        """The seat to act."""
        with mock.patch.object(questions, "only_answer", _only_answer):
            flow.forfeit(self.state, self.campaign, self.state.to_act)
        return self

    def _pass(self):
        legal = self.legal
        choices = ("pay-upkeep" if self.pays_upkeep else None, "deploy-all", "done", min(legal))
        self.play(next(name for name in choices if name in legal))

    def _apply(self, action):
        with mock.patch.object(questions, "only_answer", _only_answer):
            flow.apply(self.state, self.campaign, action)
        assert self.state.over or top(self.b).seat == self.state.to_act
        return self
