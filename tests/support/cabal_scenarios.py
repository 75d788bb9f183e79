"""Setting scenes in Cabal, and playing it at random."""

import itertools

import numpy as np

from clockwork_rl.envs import find_variant
from clockwork_rl.envs.cabal import city
from clockwork_rl.envs.cabal.state import Place, Prize
from clockwork_rl.envs.core import features_of, roll
from clockwork_rl.envs.core.runtime import StateBatch, check_actions, new_deals
from scene import BaseScene

MOVES = ["north", "east", "south", "west"]

# Sectors of the default deck, by icon and exits.
GEAR_NESW, GEAR_NES, GEAR_EW = 1, 3, 12
KEY_NESW = 13
PLAIN_NESW, PLAIN_NS, PLAIN_EW = 18, 19, 20


def deal(size, seed=0, compiled=True, **options):
    batch = StateBatch(find_variant("cabal", options), size, compiled=compiled)
    batch.start(batch.all, new_deals(np.random.default_rng(seed), size))
    return batch


def play_all(batch, name, slots=None):
    """Play the same legal action in `slots`, by default all of them."""
    slots = batch.all if slots is None else slots
    actions = np.full(len(slots), batch.variant.game.action_names.index(name))
    batch.move(slots, check_actions(batch, slots, actions, strict=True))


def play_at_random(batch, rng):
    """One uniformly chosen legal action in every unfinished game."""
    batch.move(batch.all, (rng.random(batch.masks.shape) * batch.masks).argmax(axis=1))


def views(batch):
    return [batch.view(slot, 0) for slot in batch.all]


def location_number(variant, name):
    """Places come first, then the events in the order of the components file."""
    events = [event.name for event in variant.components.events]
    return len(Place) + events.index(name) if name in events else int(Place[_constant(name)])


def _constant(name):
    return name.upper().replace("-", "_")


class Scene(BaseScene):
    """One game, by default at the Hall on the first turn with 6 strength and 6 knowledge."""

    def __init__(self, options=None, seed=0, set_up=True, **tracks):
        self.batch = deal(1, seed, compiled=False, **(options or {}))
        self.state, self.kit = self.batch.states[0], self.batch.variant.kit
        if set_up:
            self.play("roll-to-strength").set(**{"strength": 6, "knowledge": 6} | tracks)

    @property
    def view(self):
        return self.batch.view(0, 0)

    @property
    def sewers(self):
        return [name for name in self.legal if name.startswith("sewer")]

    @property
    def card(self):
        """The card under the pawn."""
        view = self.view
        return next(card for card in view["city"] if card["at"] == view["pawn"])

    @property
    def payoff(self):
        return self.batch.payoffs[0, 0]

    def observed(self, name):
        feature = features_of(self.batch.variant.game.observation)[name]
        return self.batch.observe(self.batch.all)[0][feature.positions].tolist()

    def play(self, *names):
        for name in names:
            play_all(self.batch, name)
        return self

    def set(self, owns=(), **tracks):
        for name, value in tracks.items():
            self.state[name] = value
        for name in owns:
            self.state.owned[Prize[_constant(name)]] = True
        return self._refresh()

    def lay(self, sector, x, y):
        """Take `sector` from the deck, lay it and stand on it, without resolving it."""
        deck = self.state.sectors
        self.sector_deck(*(card for card in deck.cards[: deck.count] if card != sector))
        city.lay(self.state, self.kit, sector, x, y)
        return self._refresh()

    def stand(self, x, y):
        return self.set(pawn=city.card_at(self.state, x, y))

    def sector_deck(self, *sectors):
        return self._stack(self.state.sectors, sectors)

    def location_deck(self, *names):
        cards = [location_number(self.batch.variant, name) for name in names]
        return self._stack(self.state.locations, cards)

    def meet(self, name):
        """Spend an hour walking north onto a new gear, where the location card `name` is drawn."""
        x, y = self["pawn"]
        self.lay(GEAR_NESW + y, x, y + 1).stand(x, y)
        return self.location_deck(name).play("north")

    def load_die(self, die, face):
        """Make `face` the next roll of the stream called `die`."""
        stream = getattr(self.state, die)
        for counter in itertools.count():
            stream.counter = counter
            if roll(stream, 12) == face:
                stream.counter = counter
                return self

    def _stack(self, deck, cards):
        deck.count = len(cards)
        deck.cards[: len(cards)] = cards
        return self._refresh()
