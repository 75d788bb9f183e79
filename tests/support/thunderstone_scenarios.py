"""Setting scenes in Thunderstone Quest. The rules run interpreted, because compiling them is slow."""

import dataclasses
import functools
import itertools
from collections import Counter

import numpy as np

from clockwork_rl.envs import find_variant
from clockwork_rl.envs.core import clear, roll
from clockwork_rl.envs.core.runtime import StateBatch, new_deals
from clockwork_rl.envs.thunderstone.actions import GUILD_NAMES, QUEST_NAMES, ROOM_NAMES
from clockwork_rl.envs.thunderstone.components.kit import KEY
from clockwork_rl.envs.thunderstone.rules import piles
from clockwork_rl.envs.thunderstone.vocabulary import Tag, Verb
from scene import BaseScene

GEAR = ["rations", "lanterns", "potions"]
NO_BOARDS = {"prestige": False, "side_quests": False, "guilds": False}
DUMMY = "karthos-the-sorcerer"


@functools.cache
def variant_of(game="thunderstone", **options):
    return find_variant(game, options)


COMPONENTS = variant_of().components
INDEX = COMPONENTS.index
MONSTERS = {monster.name: number for number, monster in enumerate(COMPONENTS.monsters)} | {"key": KEY}


def counts(cards):
    """`"maul dagger*2"` as counts."""
    words = (word.partition("*") for word in cards.split())
    return Counter(name for name, _, copies in words for _ in range(int(copies or 1)))


def face(card):
    return INDEX.faces[INDEX.kinds[card]]


def entry(kind, name):
    return next(one for one in getattr(COMPONENTS, kind) if one.name == name)


def amount(powers, do):
    """A house amount, from the last effect of that kind."""
    return [effect.amount for power in powers for effect in power.effects if effect.do == do][-1]


def with_card(*abilities, **values):
    """Changes that add a Treasure, whose action is `new-card-1`."""
    card = {"source": "printed", "keywords": "item treasure", "copies": 1, "abilities": list(abilities)}
    return {"cards": {"charm": card | values}}


def with_foe(**values):
    return {"groups": {"ancient-adventurers": {"monsters": {"llib-the-fighter": values}}}}


class Game(BaseScene):
    """One game as it was dealt. Views are seat 0's unless a seat is named."""

    def __init__(self, seed=0, variant=None, **options):
        variant = variant or variant_of(**options)
        self.index = variant.components.index
        self.batch = StateBatch(dataclasses.replace(variant, kits=variant.kits.copy()), 1, compiled=False)
        self.batch.start(self.batch.all, new_deals(np.random.default_rng(seed), 1))
        self.state, self.kit = self.batch.states[0], self.batch.variant.kit

    def view(self, seat=0):
        return self.batch.view(0, seat)

    def champion(self, seat=0):
        """With the Gear beside the other entries."""
        shown = self["champions"][seat]
        return shown | shown["gear"]

    def monster(self, room):
        return self["rooms"][ROOM_NAMES.index(room)]["monster"]

    def owns(self, card, seat=0):
        return self.champion(seat)["owned"].get(card, 0)

    def supply(self, card):
        return int(self.state.supply.of[INDEX.kinds[card]])

    def monster_deck(self, level):
        counts = self.state.monsters[level - 1].of
        return {name: int(counts[number]) for name, number in MONSTERS.items() if counts[number]}

    @property
    def legal(self):
        return set(self.batch.legal_names(0))

    @property
    def asks(self):
        return self["question"]["asks"]

    @property
    def in_play(self):
        return Counter(card["card"] for card in self["in_play"])

    def has(self, seat=0, /, **expected):
        return self._check(self.champion(seat), expected)

    def totals(self, **expected):
        return self._check(self["totals"], expected)

    def play(self, *names):
        for name in names:
            self.batch.single.move(self.batch.variant.game.action_names.index(name), strict=True)
        return self

    def wield(self, card, hero=None):
        """The Hero need be named only where several could take it."""
        self.play(f"wield-{card}")
        return self.play(hero) if self.asks == "hand-to" else self

    def skip_to(self, asks):
        while self.asks != asks:
            self.play("done")
        return self

    def finish(self):
        """Decline the rest of the turn."""
        while "done" in self.legal:
            self.play("done")
        return self

    def idle(self, turns=1):
        for _ in range(turns):
            self.play("shop").finish()
        return self


class Scene(Game):
    """Seat 0's first turn, with no boards, no Keys, and bare rooms that need 0, 1 and 2 Light by level."""

    def __init__(self, hand="adventurer", *, options=None, changes=None, **champion):
        options = NO_BOARDS | (options or {})
        super().__init__(
            **({"variant": find_variant("thunderstone", options | {"components": changes})} if changes else options)
        )
        for room, name in enumerate(ROOM_NAMES[1:], 1):
            clear(self.kit.rooms[room])
            self.kit.rooms[room].light = (room - 1) // 2
            self.lair(name, DUMMY)
        self.monster_decks(*[f"{DUMMY}*5"] * 3).next_treasures("gilded-compass*5")
        for seat in range(1, self.batch.variant.seats):
            self.give(seat, hand="adventurer*6", deck="adventurer*18")
        self.give(0, **{"hand": hand, "deck": "adventurer*18"} | champion)

    def give(self, seat=0, /, **champion):
        player = self.state.players[seat]
        for field, value in champion.items():
            if field in ("hand", "deck", "discards"):
                self._fill(getattr(player, field), value, self.index.kinds)
            elif field == "savant":
                player.classes[0] = value
            elif field in GEAR:
                player.gear[GEAR.index(field)] = value
            else:
                names = {"room": ROOM_NAMES, "guild": GUILD_NAMES, "quest": QUEST_NAMES}.get(field)
                setattr(player, field, names.index(value) if names else value)
        held = (player.hand, player.deck, player.discards, player.kept)
        player.owned.of, player.owned.count = sum(pile.of for pile in held), sum(pile.count for pile in held)
        return self._refresh()

    def card(self, name, keyword=None, **values):
        """Fix a card's house values, or add a keyword."""
        card = self.kit.cards[INDEX.kinds[name]]
        card.tags |= Tag[keyword.upper()].value if keyword else 0
        return self._override(card, values)

    def lair(self, room, monster, face_down=False, **values):
        lair = self.state.lairs[ROOM_NAMES.index(room)]
        lair.monster, lair.face_down, lair.from_setup = MONSTERS[monster], face_down, False
        return self._override(self.kit.monsters[lair.monster], values) if values else self

    def foe(self, monster, **values):
        """Stand in room 1A with this Monster."""
        return self.lair("1a", monster, **values).give(room="1a")

    def prey(self, **values):
        """Stand with a Monster that has no text, and only these values."""
        clear(self.kit.monsters[MONSTERS["llib-the-fighter"]].text)
        return self.foe("llib-the-fighter", **{"health": 0, "armor": 0, "damage": 0, "xp": 0} | values)

    def room(self, name, printed=False, **values):
        number = ROOM_NAMES.index(name)
        if printed:
            self.kit.rooms[number] = variant_of().kit.rooms[number]
        return self._override(self.kit.rooms[number], values)

    def monster_decks(self, *decks):
        for level, cards in enumerate(decks):
            self._fill(self.state.monsters[level], cards, MONSTERS)
        return self

    def next_treasures(self, cards):
        return self._fill(self.state.treasures, cards, INDEX.kinds)

    def destroyed(self, cards):
        return self._fill(self.state.destroyed, cards, INDEX.kinds)

    def stock(self, card, copies):
        piles.add(self.state.supply, INDEX.kinds[card], copies - self.supply(card))
        return self

    def dice(self, *pips):
        """Seat 0's next rolls."""
        stream = self.state.players[0].dice
        for counter in itertools.count():
            stream.counter = counter
            if all(roll(stream, 6) == pip for pip in pips):
                stream.counter = counter
                return self

    def fight(self):
        """Fight where the figure stands. With nothing else to do, the rules do not ask."""
        self.play("dungeon")
        return self.play("fight") if "fight" in self.legal else self

    def _fill(self, pile, cards, numbers):
        clear(pile)
        for name, copies in counts(cards).items():
            piles.add(pile, numbers[name], copies)
        return self

    def _override(self, record, values):
        for field, value in values.items():
            if field in record.dtype.names:
                setattr(record, field, value)
            else:
                record.values[Verb[field.upper()]] = value
        return self
