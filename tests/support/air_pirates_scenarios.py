"""Setting scenes in Air Pirates, and playing it at random."""

import itertools

import numpy as np

from clockwork_rl.envs import find_variant
from clockwork_rl.envs.air_pirates import battle
from clockwork_rl.envs.core import roll
from clockwork_rl.envs.core.runtime import StateBatch, check_actions, new_deals
from scene import BaseScene

PLAYERS = [2, 3, 4]
COLORS = ["red", "green", "blue", "black"]
FACES = ["red", "red", "green", "green", "blue", "black"]
RESOURCES = ["ammunition", "crew", "engine", "orders"]
REROLLS = ["keep", "reroll-1", "reroll-2", "reroll-3", "reroll-12", "reroll-13", "reroll-23", "reroll-123"]
HIDES = ["hide-low", "hide-middle", "hide-high"]

# Section: the colours it needs, its resource, and the units that a claim stocks.
CHART = {
    "fore-guns": (["red", "red"], "ammunition", 3),
    "broadside": (["red", "red", "red"], "ammunition", 6),
    "crew-quarters": (["green", "green"], "crew", 2),
    "boarding-deck": (["green", "green", "green"], "crew", 4),
    "engine-room": (["blue", "blue"], "engine", 1),
    "boilers": (["blue", "blue", "blue"], "engine", 3),
    "bridge": (["red", "green", "blue"], "orders", 1),
}
ARSENAL = {"fore-guns": 3, "crew-quarters": 3, "engine-room": 3, "bridge": 3}


def makes(dice, section):
    """Whether each colour that the section needs can be given a die of its own."""
    needs = CHART[section][0]
    return any(
        all(die in (need, "black") for die, need in zip(chosen, needs, strict=True))
        for chosen in itertools.permutations(dice, len(needs))
    )


def rerolled(action):
    """The places, from 0, of the dice that a reroll action names."""
    return [int(digit) - 1 for digit in action if digit.isdigit()]


def deal(size, players=2, seed=0, compiled=True, **options):
    batch = StateBatch(find_variant("air-pirates", {"players": players, **options}), size, compiled=compiled)
    batch.start(batch.all, new_deals(np.random.default_rng(seed), size))
    return batch


def play_all(batch, *names):
    """Play the same legal actions in every game."""
    for name in names:
        actions = np.full(len(batch), batch.variant.game.action_names.index(name))
        batch.move(batch.all, check_actions(batch, batch.all, actions, strict=True))
    return batch


def play_at_random(batch, rng):
    """One uniformly chosen legal action in every unfinished game."""
    batch.move(batch.all, (rng.random(batch.masks.shape) * batch.masks).argmax(axis=1))


def views(batch, seat=0):
    return [batch.view(slot, seat) for slot in batch.all]


def load(stream, sides, *faces):
    """Make `faces` the next rolls of `stream`."""
    for counter in itertools.count():
        stream.counter = counter
        if all(roll(stream, sides) == face for face in faces):
            stream.counter = counter
            return


class Scene(BaseScene):
    """One game, at seat 0's first throw. Views are seat 0's unless a seat is named."""

    def __init__(self, players=2, seed=0, **options):
        self.batch = deal(1, players, seed, compiled=False, **options)
        self.state, self.seats = self.batch.states[0], range(players)

    def view(self, seat=0):
        return self.batch.view(0, seat)

    def knowledge(self, seat):
        """Everything that `seat` is shown."""
        observation = self.batch.observe(self.batch.all, np.array([seat]))[0]
        return self.view(seat), observation.tolist(), self.legal if self["to_act"] == seat else []

    def sections(self, seat=0):
        return self["ships"][seat]["sections"]

    @property
    def ratings(self):
        return [ship["damage_rating"] for ship in self["ships"]]

    @property
    def playing(self):
        return np.flatnonzero(self.batch.playing[0]).tolist()

    def play(self, *names):
        play_all(self.batch, *names)
        return self

    def idle(self, throws):
        return self.play(*["keep", "pass"] * throws)

    def holding(self, *colors):
        """Give the thrower these dice."""
        self.state.build_dice[:] = sorted(map(COLORS.index, colors))
        return self._refresh()

    def throw(self, *colors):
        """Keep these dice, ready to claim."""
        return self.holding(*colors).play("keep")

    def fit(self, seat, sections):
        """Activate and stock these sections, leaving the damage rating alone."""
        ship = self.state.ships[seat]
        for name, stock in sections.items():
            index = list(CHART).index(name)
            ship.active[index], ship.stock[index] = True, stock
            ship.log.stocked[RESOURCES.index(CHART[name][1])] += stock
        return self._refresh()

    def end_build(self, *ratings):
        """Finish the build with these damage ratings."""
        for seat, rating in zip(self.seats, ratings, strict=True):
            self.state.ships[seat].damage_rating, self.state.ships[seat].throws = rating, 9
        return self._refresh().idle(len(self.playing))

    def battle(self, *ratings, attacker=0):
        self.end_build(*ratings)
        battle.start_attack(self.state, attacker)
        return self._refresh()

    def roll(self, attacker_dice, defender_dice):
        self.state.ships[self["attacker"]].hand.rolled[:] = sorted(attacker_dice)
        self.state.ships[self["defender"]].hand.rolled[:] = sorted(defender_dice)
        return self._refresh()

    def face_off(self, attacker_dice, defender_dice):
        """Both fighters hide the highest of these dice."""
        return self.roll(attacker_dice, defender_dice).play("hide-high", "hide-high")

    def skirmish(self, loser):
        """Play out a skirmish that the "attacker", the "defender" or None loses."""
        dice = [(1, 2, 3) if side == loser else (4, 5, 6) for side in ("attacker", "defender")]
        return self.face_off(*dice).play("pass", "pass")
