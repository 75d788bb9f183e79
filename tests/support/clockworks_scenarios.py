"""Setting scenes in Clockworks. Cards are written as in the view: `0`, `1`, `S`, or `.` for a removed seat."""

import json
from pathlib import Path

import numpy as np

from clockwork_rl.agents.loading import resolve
from clockwork_rl.envs import find_variant
from clockwork_rl.envs.core.runtime import StateBatch, new_deals
from scene import BaseScene

SIGNS = "01S"
SYMBOLS = "0123456789ABCDEFGHIJKLMNOPQRSTUVWXYZ"
COLORS = ["red", "orange", "yellow", "green", "cyan", "blue"]
PERSONALITIES = {
    "toxic": "1FN",
    "half-dead": "0HZ",
    "calculating": "9AX",
    "empathetic": "3BT",
    "apprehensive": "QIW",
    "time-traveller": "7CP",
    "traumatised": "6GM",
    "copycat": "RSU",
    "seer": "2LV",
    "strange": "48E",
    "occultist": "5DK",
    "paranoiac": "J",
}
CHARACTERS = sorted("".join(PERSONALITIES.values()))


def module_games():
    path = Path(__file__).parents[1] / "envs/clockworks/module-games.jsonl"
    return [json.loads(line) for line in path.read_text().splitlines()]


def deal_of(game):
    """The reset options that deal a recorded game, or a view, again."""
    return {key: game[key] for key in ("serial", "colors", "arrow")}


def deal(game, size, seed=0, compiled=True, fixed=None, **options):
    batch = StateBatch(find_variant(game, options), size, compiled=compiled)
    batch.start(batch.all, new_deals(np.random.default_rng(seed), size), fixed)
    return batch


def play_all(batch, sign):
    batch.move(batch.all, np.full(len(batch), SIGNS.index(sign)))


def play_out(batch, agent):
    """Let the built-in `agent` finish every game."""
    agent, rng = resolve(agent, batch.variant), np.random.default_rng(0)
    while (live := np.flatnonzero(~batch.over)).size:
        batch.move(live, agent.choose(batch, live, rng))
    return batch


class Scene(BaseScene):
    """One game in plain Python. Unless told otherwise, the seats have `COLORS` in order."""

    def __init__(self, game, options=None, **fixed):
        self.batch = deal(game, 1, compiled=False, fixed={"colors": COLORS} | fixed, **(options or {}))
        self.state = self.batch.states[0]

    @property
    def view(self):
        return self.batch.view(0, 0)

    def play(self, cards):
        """Your cards in the module; at the table, a card for each seat in turn."""
        for sign in cards.replace(".", "").replace(" ", ""):
            play_all(self.batch, sign)
        return self


def module(serial, arrow, colors=COLORS, **options):
    return Scene("clockworks", options, serial=serial, arrow=arrow, colors=colors)


def table(arrow, removed=(), spent=(), characters=None, **options):
    scene = Scene("clockworks-table", options, arrow=arrow, characters=characters)
    state = scene.state
    for seat in removed:
        state.board.standing[seat], state.lost_in_place[seat] = False, state.seats_in
        state.seats_in = state.board.players_left = state.seats_in - 1
    for seat in spent:
        state.board.specials[seat] = False
    state.to_act = min(set(range(6)) - set(removed))
    scene.batch.refresh(scene.batch.all)
    return scene


def cards_by_arrow(seating, seat=2, removed=(), spent=False):
    """What the character at `seat` plays with the arrow on each seat. In `seating`, `-` has no character."""
    characters = [None if who == "-" else who for who in seating]
    scene = table(seat, removed, [seat] * spent, characters)
    batch, cards = scene.batch, ""
    agent = resolve(f"character:{seating[seat]}", batch.variant)
    for arrow in range(6):
        scene.state.board.arrow, scene.state.to_act = arrow, seat
        batch.refresh(batch.all)
        cards += "." if arrow in removed else SIGNS[agent.choose(batch, batch.all, np.random.default_rng(0))[0]]
    return cards
