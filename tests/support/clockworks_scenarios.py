"""Setting scenes in Clockworks. Cards are written as in the view: `0`, `1`, `S`, or `.` for a removed seat."""

import json
from pathlib import Path

import numpy as np

from clockwork_rl.agents.loading import resolve
from clockwork_rl.envs.catalog import find_variant
from clockwork_rl.envs.core.deals import new_deals
from clockwork_rl.envs.core.positions import Positions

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
    path = Path(__file__).parents[1] / "clockworks/module-games.jsonl"
    return [json.loads(line) for line in path.read_text().splitlines()]


def deal_of(game):
    """The reset options that deal a recorded game, or a view, again."""
    return {key: game[key] for key in ("serial", "colors", "arrow")}


def deal(game, size, seed=0, compiled=True, fixed=None, **options):
    positions = Positions(find_variant(game, options), size, compiled=compiled)
    positions.start(positions.all, new_deals(np.random.default_rng(seed), size), fixed)
    return positions


def play_all(positions, sign):
    positions.move(positions.all, np.full(len(positions), SIGNS.index(sign)))


def play_out(positions, agent):
    """Let the built-in `agent` finish every game."""
    agent, rng = resolve(agent, positions.variant), np.random.default_rng(0)
    while (live := np.flatnonzero(~positions.over)).size:
        positions.move(live, agent.choose(positions, live, rng))
    return positions


class Scene:
    """One game in plain Python. Unless told otherwise, the seats have `COLORS` in order."""

    def __init__(self, game, options=None, **fixed):
        self.positions = deal(game, 1, compiled=False, fixed={"colors": COLORS} | fixed, **(options or {}))
        self.state = self.positions.states[0]

    def __getitem__(self, key):
        return self.view[key]

    @property
    def view(self):
        return self.positions.view(0, 0)

    @property
    def payoffs(self):
        return self.positions.payoffs[0].tolist()

    def shows(self, **expected):
        """Assert these entries of the view."""
        shown = {key: self[key] for key in expected}
        assert shown == expected, f"The view shows {shown}, not {expected}."

    def play(self, cards):
        """Your cards in the module; at the table, a card for each seat in turn."""
        for sign in cards.replace(".", "").replace(" ", ""):
            play_all(self.positions, sign)
        return self

    def forfeit(self):
        self.positions.forfeit(self.positions.all)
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
    scene.positions.refresh(scene.positions.all)
    return scene


def cards_by_arrow(seating, seat=2, removed=(), spent=False):
    """What the character at `seat` plays with the arrow on each seat. In `seating`, `-` has no character."""
    characters = [None if who == "-" else who for who in seating]
    scene = table(seat, removed, [seat] * spent, characters)
    positions, cards = scene.positions, ""
    agent = resolve(f"character:{seating[seat]}", positions.variant)
    for arrow in range(6):
        scene.state.board.arrow, scene.state.to_act = arrow, seat
        positions.refresh(positions.all)
        cards += "." if arrow in removed else SIGNS[agent.choose(positions, positions.all, np.random.default_rng(0))[0]]
    return cards
