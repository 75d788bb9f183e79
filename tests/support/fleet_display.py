"""Real Fleet games, interpreted, for the tests of what is told and drawn."""

import functools
import re
from contextlib import contextmanager

import numpy as np

from clockwork_rl import agents
from clockwork_rl.envs import find_variant
from clockwork_rl.envs.core import top
from clockwork_rl.envs.core.events import listening
from clockwork_rl.envs.core.runtime import StateBatch, ask, events_of, new_deals
from clockwork_rl.envs.fleet.hexes import hex_at
from clockwork_rl.envs.fleet.rules.agenda import push_for
from clockwork_rl.envs.fleet.rules.board import lift, nearest_free, set_down
from clockwork_rl.envs.fleet.rules.questions import offer
from clockwork_rl.envs.fleet.rules.refit import refit
from clockwork_rl.envs.fleet.vocabulary import NONE, Verb

MACHINE_TEXT = re.compile(
    r"(?<![\d,.+-])\b1 (?:hexes|rounds|Pips|Shields|mercenaries|captives|perks|shots|scars)|None|\w_\w|\(s\)|[{}]"
    r"|\b[Aa] [AEIO]|\[-?\d|\d x |\.\.| [.,]|\bYou [a-z]+[^s]s\b"
)


def started(options, game="fleet"):
    batch = StateBatch(find_variant(game, options), 1, compiled=False)
    batch.start(batch.all, new_deals(np.random.default_rng(0), 1))
    return batch


def play(batch, *actions):
    for action in actions:
        batch.single.move(batch.variant.game.action_numbers[action], strict=True)


@functools.cache
def _opening(factions, scenario):
    batch = started({"factions": factions, "scenario": scenario})
    while batch.states[0].battle.phase != Verb.MOVEMENT:
        play(batch, next(name for name in ("deploy-all", "pay-upkeep", "done") if name in batch.legal_names(0)))
    return batch


def deployed(factions, scenario="skirmish"):
    """A battle with every unit on the map."""
    batch = _opening(factions, scenario).copy(np.arange(1))
    b = batch.states[0].battle
    set_down(b, top(b).unit, b.units[top(b).unit].hex)  # it was lifted, to move
    return batch, b, batch.variant.kit


def place(b, slot, q, r):
    lift(b, slot)
    set_down(b, slot, nearest_free(b, hex_at(q, r)))


def pose(batch, verb, slot, target=NONE, amount=0):
    """Put that question on top of the agenda or, with no `verb`, offer the one that is there."""
    s, kit = batch.states[0], batch.variant.kit
    if verb is not None:
        push_for(s.battle, verb, slot, target, amount)
    if verb == Verb.MOVE:
        lift(s.battle, slot)
    refit(s.battle, kit)
    offer(s.battle, kit)
    s.to_act = top(s.battle).seat
    batch.refresh(batch.all)


@contextmanager
def hearing(batch):
    with listening(functools.partial(batch.variant.game.words, batch.variant)) as events:
        yield events


def told(events):
    return [event.text for event in events if event.text]


def points_of(events, seats):
    return [
        sum(event.points[1] for event in events if event.points and event.points[0] == seat) for seat in range(seats)
    ]


def scripted_game(game, deal, **options):
    """Yield the batch after each move of `scripted`, with all the events so far."""
    batch, rng, events = StateBatch(find_variant(game, options), 1), np.random.default_rng(0), []
    batch.start(batch.all, np.array([deal]))
    script = agents.load_agent("scripted", game)
    while not batch.over[0]:
        action = ask(script, batch, batch.all, rng)
        events += events_of(batch, action.tolist())
        batch.move(batch.all, action)
        yield batch, events
