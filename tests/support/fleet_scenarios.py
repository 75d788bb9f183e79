"""Setting scenes in Fleet, with cards of the test's own. The rules run interpreted, because compiling is slow."""

import functools
from types import SimpleNamespace
from unittest import mock

import numpy as np

from clockwork_rl.envs import find_variant
from clockwork_rl.envs.core import blank, blanks, clear, roll, top
from clockwork_rl.envs.core.runtime import StateBatch, stream_seeder
from clockwork_rl.envs.fleet import game
from clockwork_rl.envs.fleet.actions import FLEET_NAMES
from clockwork_rl.envs.fleet.components import packing
from clockwork_rl.envs.fleet.components.cards import UnitEntry
from clockwork_rl.envs.fleet.components.kit import ARMS, STANDARD_CARDS, SitePlan
from clockwork_rl.envs.fleet.components.schema import family_of
from clockwork_rl.envs.fleet.hexes import distance, hex_at, q_of, r_of
from clockwork_rl.envs.fleet.rules import arena, board, layout
from clockwork_rl.envs.fleet.rules.agenda import push
from clockwork_rl.envs.fleet.rules.questions import only_answer
from clockwork_rl.envs.fleet.rules.scoring import score
from clockwork_rl.envs.fleet.vocabulary import (
    BERTHS,
    FIRST_SITE,
    NONE,
    VERB_NAMES,
    Aspect,
    Faction,
    Feat,
    Landmark,
    Stat,
    Status,
    Verb,
)

HOMES = [(-7, 0), (7, 0), (0, -7), (0, 7)]
HOUSE = {
    "repair_price": 250,
    "repair_percent": 30,
    "repair_pips": 2,
    "wreck_percent": 50,
    "fleet_salvage_reach": 3,
    "station_income": 100,
    "vip_strike": 1,
    "capture_cooldown": 1,
    "capture_charges": 3,
    "jam_rounds": 1,
    "salvager_income": 25,
    "upgrade_price": 400,
    "upgrade_mercenaries": 2,
    "upgrade_rounds": 2,
    "upgrade_damage": 15,
    "most_upgrades": 2,
}
TERMS = {"income": 0, "rounds_to_hold": 3, "station_value": 2, "capture_value": 0}
ALWAYS_ASKED = (Verb.ORDERS, Verb.ORDER, Verb.MOVE, Verb.ACT, Verb.DEED, Verb.ASSIGN)


@functools.cache
def variant_of(**options):
    return find_variant("fleet", options)


def default_file():
    """The shipped components as plain data, to be changed and given to `deal` or `game.with_components`."""
    return variant_of().components.model_dump(mode="json", exclude_defaults=True)


def deal(components=None, number=1, **options):
    """A real game, as dealt."""
    variant = game.with_components(options, components) if components else variant_of(**options)
    batch = StateBatch(variant, 1, compiled=False)
    batch.start(batch.all, np.array([number]))
    return batch


def gun(damage=100, **fields):
    """A weapon. A number for `damage` rolls no dice."""
    return {"name": "gun", "damage": damage, "type": "modicus", "range": 3} | fields


def sequence(damage=200, **fields):
    plain = {"pips": 1, "area": 0, "countdown": 0, "save": "ant", "dc": 60}
    tables = {"planning": [{"lowest": 1}], "permutations": [{"lowest": 1}]}
    return {"name": "sequence", "damage": damage} | plain | tables | fields


@functools.cache
def counter_for(sides, rolls):
    """A stream's counter from which these dice give these rolls."""
    for start in range(0, 2**26, 2**14):
        counters = np.arange(start, start + 2**14)
        stream = SimpleNamespace(counter=counters)
        fits = np.all([roll(stream, die) == wanted for die, wanted in zip(sides, rolls, strict=True)], axis=0)
        if fits.any():
            return int(counters[fits][0])
    raise AssertionError(f"No counter rolls {rolls}.")


@functools.cache
def _empty_map(seats):
    kits, states = variant_of().kits.copy(), blanks(game.state, 1)
    kit, state = kits[0], states[0]
    clear(kit.scenarios[0])
    kit.scenarios[0].radius, kit.scenarios[0].rounds = 7, 60
    for field, value in HOUSE.items():
        setattr(kit.house, field, value)
    state.seats = state.seats_in = seats
    stream_seeder(game)(state, 0)
    layout.lay_out(state.battle, kit, 0, seats)
    return kits, states


def _only_answer(b):
    """A scene stops at every order, move and action, even one with a single answer."""
    return NONE if top(b).verb in ALWAYS_ASKED and b.choices.count else only_answer(b)


def _with_dice(entry):
    return entry | {"damage": f"1d3+{entry['damage']}"} if isinstance(entry["damage"], int) else entry


class Piece:
    """A unit or a site. The fields of its record can be read from it, and written with `set`."""

    def __init__(self, scene, slot):
        self.scene, self.slot, self.record = scene, slot, scene.b.units[slot]

    def __getattr__(self, field):
        return getattr(self.record, field)

    def set(self, **fields):
        for field, value in fields.items():
            setattr(self.record, field, value)
        return self

    def put(self, at):
        board.lift(self.scene.b, self.slot)
        board.set_down(self.scene.b, self.slot, hex_at(*at))
        if top(self.scene.b).verb == Verb.MOVE and top(self.scene.b).unit == self.slot:
            board.lift(self.scene.b, self.slot)  # as every unit is while it moves
        return self

    def stat(self, name):
        self.scene.refresh()
        return self.stats[Stat.number(name)]

    def apart(self, other):
        return distance(self.hex, other.hex)

    @property
    def at(self):
        return q_of(self.hex), r_of(self.hex)

    @property
    def state(self):
        return Status(self.status).label

    @property
    def printed(self):
        return self.scene.kit.cards[self.card]

    @property
    def site(self):
        return self.scene.b.sites[self.slot - FIRST_SITE]

    @property
    def vitae(self):
        return self.shields, self.armor, self.hp

    @property
    def taken(self):
        return self.printed.hp + self.printed.armor + self.printed.shields - sum(self.vitae)


class Scene:
    """An empty map of radius 7 before round 1, with an unarmed Command unit that cannot move at each of HOMES.

    Units take their turns in the order in which they are added, and those Command units last.
    """

    verb_names = VERB_NAMES

    def __init__(self, *factions, treasury=0, rounds=60, revision=game.revision, **terms):
        self.factions = [*factions, "dracovirum", "dracovirum"][: max(len(factions), 2)]
        kits, states = _empty_map(len(self.factions))
        self._states = states.copy()
        self.kit, self.state = kits.copy()[0], self._states[0]
        self.b, self.kit.revision = self.state.battle, revision
        self.b.round_limit, self._cards, self._sequences = rounds, len(STANDARD_CARDS), 0
        for field, value in (TERMS | terms).items():
            setattr(self.kit.scenarios[0], field, value)
        self.flagships = [None] * len(self.factions)
        for seat, faction in enumerate(self.factions):
            fleet = self.b.fleets[seat]
            fleet.faction, fleet.family, fleet.contends = Faction.number(faction), family_of(faction), True
            fleet.command, fleet.home, fleet.omnium = seat * BERTHS, hex_at(*HOMES[seat]), treasury
            tags = "command narghile" if fleet.family == Faction.GLIMMELSCHLAGER else "command"
            self.unit(seat, HOMES[seat], "colossus", tags, speed=0, weapons=[]).set(initiative=-seat)

    # Setting the scene

    def unit(self, seat, at, hull="skein", tags="", **fields):
        """Stats are 10 unless given. `at` may be a status, such as "waiting". The tag `command` takes berth 1."""
        free = (slot for slot in range(seat * BERTHS, (seat + 1) * BERTHS) if not self.b.units[slot].status)
        slot = seat * BERTHS if "command" in tags else next(free)
        board.lift(self.b, slot)
        board.commission(self.b, self.kit, slot, self._card(self.factions[seat], hull, tags, fields), seat)
        piece = Piece(self, slot).set(initiative=1000 - self._cards)
        if "command" in tags:
            self.flagships[seat] = piece
        return piece.set(status=Status.number(at)) if isinstance(at, str) else piece.set(status=Status.FIELDED).put(at)

    def maven(self, ship, tags="", **fields):
        """Aboard `ship`."""
        maven = self.unit(ship.owner, "aboard", tags=f"maven {tags}", **fields)
        ship.set(passenger=maven.slot)
        return maven

    def site(self, kind, at, value=0, aspect="giant", suitable=False):
        plan = blank(SitePlan)
        plan.kind, plan.hex, plan.extent, plan.value = Landmark.number(kind), hex_at(*at), 1, value
        plan.aspect, plan.suitable = Aspect.number(aspect), suitable
        layout.add_site(self.b, plan)
        return Piece(self, FIRST_SITE + int(self.b.site_count) - 1)

    def dice(self, side, stream, *rolls, sides=20):
        """The next rolls of one of a side's streams. `sides` is one die for all, or one for each."""
        dice = (sides,) * len(rolls) if isinstance(sides, int) else sides
        getattr(self.b.fortune.sides[side], stream).counter = counter_for(dice, rolls)
        return self

    def _card(self, faction, hull, tags, fields):
        fields = {"hp": 1000, "speed": 3, "price": 200, "weapons": [gun()], "sequences": []} | fields
        stats = {name: fields.pop(name) for name in Stat.names() if name in fields}
        arms = {kind: [_with_dice(entry) for entry in fields[kind]] for kind in ("weapons", "sequences")}
        given = {"name": "unit", "source": "house", "hull": hull, "tags": tags.split(), "stats": stats}
        entry, number = UnitEntry.parse(given | fields | arms, "The scene"), self._cards
        card, self._cards = self.kit.cards[number], number + 1
        clear(card)
        packing._pack_card(card, faction, entry)
        card.weapons[:] = card.sequences[:] = NONE
        for arm, weapon in enumerate(entry.weapons):
            card.weapons[arm] = ARMS * number + arm
            self._pack(packing._pack_weapon, self.kit.weapons[card.weapons[arm]], weapon, fields["weapons"][arm])
        for arm, one in enumerate(entry.sequences):
            card.sequences[arm], self._sequences = self._sequences, self._sequences + 1
            self._pack(packing._pack_sequence, self.kit.sequences[card.sequences[arm]], one, fields["sequences"][arm])
        return number

    def _pack(self, pack, record, entry, given):
        clear(record)
        pack(record, entry)
        if isinstance(given["damage"], int):
            record.dice.count = 0

    # Looking

    @property
    def legal(self):
        return {game.action_names[action] for action in np.flatnonzero(self.b.choices.legal)}

    @property
    def asks(self):
        """The question, and the seat that must answer it."""
        return self.verb_names[top(self.b).verb], self.state.to_act

    @property
    def round(self):
        return self.b.rounds

    @property
    def winners(self):
        """None until the battle is over."""
        seats = range(len(self.factions))
        return [seat for seat in seats if not self.state.lost_in_place[seat]] if self.state.over else None

    def fleet(self, seat=0):
        return self.b.fleets[seat]

    def omnium(self, seat=0):
        return self.fleet(seat).omnium

    def percent(self, seat=0):
        return score(self.fleet(seat))

    def pool(self, seat=0):
        return list(self.b.pools[seat].members[: self.fleet(seat).mercenary_count])

    def count(self, feat):
        return self.b.feats[Feat.number(feat)]

    def wreck_at(self, at):
        """Its salvage value, or None."""
        return None if self.b.wreck_of[hex_at(*at)] == NONE else self.b.salvage[hex_at(*at)]

    def name(self, piece):
        """The action by which the seat to act names it."""
        if piece.slot >= FIRST_SITE:
            return f"site-{piece.slot - FIRST_SITE + 1}"
        fleet = FLEET_NAMES[(piece.slot // BERTHS - self.state.to_act) % len(self.factions)]
        return f"{fleet}-{piece.slot % BERTHS + 1}"

    def offers(self, piece):
        return self.name(piece) in self.legal

    def unit_actions(self, unit, target):
        """What the unit could do to a piece with its next action."""
        return self.acting(unit)._after_naming(target)

    def orders_for(self, unit):
        """What the unit could be ordered to do in its side's next fleet phase."""
        return self.ordering(unit.owner)._after_naming(unit)

    def _after_naming(self, piece):
        if not self.offers(piece):
            return set()
        before = self._states.copy()
        legal = self.play(piece).legal
        self._states[:] = before
        return legal

    # Playing

    def refresh(self):
        """Take in changes made to the state. The first call begins round 1."""
        self.b.stale = True
        return self._apply(NONE)

    def play(self, *actions):
        """Each is an action's name, or a Piece."""
        for action in actions:
            name = action if isinstance(action, str) else self.name(action)
            assert name in self.legal, f"{name} is not among {sorted(self.legal)} for {self.asks}."
            self._apply(game.action_names.index(name))
        return self

    def until(self, asks, unit=None, seat=None):
        """Pass until this question comes, which may be at once. It must come by the end of the next round."""
        last = self.refresh().round + 1
        while True:
            task = top(self.b)
            assert not self.state.over, f"The battle ended before {asks} was asked."
            assert self.round <= last, f"{asks} was not asked."
            if self.asks[0] == asks and (unit is None or task.unit == unit.slot) and seat in (None, task.seat):
                return self
            self._pass()

    def ordering(self, seat=0):
        return self.until("orders", seat=seat)

    def moving(self, unit):
        return self.until("move", unit)

    def acting(self, unit):
        return self.until("act", unit)

    def next_round(self, rounds=1):
        """Pass until that many more rounds have begun, or the battle is over."""
        return self.to_round(self.refresh().round + rounds)

    def rounds(self, count):
        """Yields after each of that many rounds."""
        for _ in range(count):
            yield self.next_round()

    def to_round(self, number):
        self.refresh()
        while self.round < number and not self.state.over:
            self._pass()
        return self

    def turns(self, unit):
        """Which of "move" and "act" the unit is asked for, passing to the end of this round."""
        asked, now = [], self.refresh().round
        while self.round == now and not self.state.over:
            if top(self.b).unit == unit.slot and self.asks[0] in ("move", "act"):
                asked.append(self.asks[0])
            self._pass()
        return asked

    def do(self, unit, *actions):
        return self.acting(unit).play(*actions)

    def salvage(self, unit):
        """The richest wreck beside it."""
        return self.do(unit, "salvage", "salvage")

    def fire(self, unit, target, *perks, d20=12, arm="fire-1"):
        """`d20` is the Strike Chance roll, or one for each attack. Equal units hit on 10."""
        self.acting(unit).dice(unit.owner, "strikes", *(d20 if isinstance(d20, tuple) else [d20]))
        return self.play(target, *perks, arm)

    def damage(self, unit, target, *perks, **how):
        """The Vitae that one attack takes."""
        before = sum(target.vitae)
        self.fire(unit, target, *perks, **how)
        return before - sum(target.vitae)

    def destroy(self, unit, by):
        """At once, as if by a hit from the seat `by`."""
        return self._now(Verb.WOUND, by, unit, 10**6)

    def seize(self, unit, by=0):
        """In the action phase, as if the capture rolls had passed. The captor is asked where each captive goes."""
        if self.refresh().b.phase != Verb.ACTIONS:
            self.until("act")
        return self._now(Verb.SEIZE, by, unit, 0)

    def _now(self, verb, seat, target, amount):
        self.refresh()
        push(self.b, verb, seat, NONE, target.slot, amount)
        return self._apply(NONE)

    def _pass(self):
        """Upkeep is paid if it can be."""
        legal = self.legal
        self._apply(
            game.action_names.index(next(name for name in ("pay-upkeep", "done", *sorted(legal)) if name in legal))
        )

    def _apply(self, action):
        if not self.state.over:
            with mock.patch.object(arena, "only_answer", _only_answer):
                arena.apply(self.state, self.kit, action)
        return self


def duel(*factions, attacker=None, **target):
    """A scene, seat 0's unit at the centre, and seat 1's beside it."""
    scene = Scene(*factions)
    return scene, scene.unit(0, (0, 0), **attacker or {}), scene.unit(1, (1, 0), **target)
