"""A co-operative game in which two seats must name the same side of a coin, without seeing each other's."""

from enum import IntEnum

from clockwork_rl.envs.core import Features, Game, State, Stream, below, finish, lose_together, rule

Side = IntEnum("Side", ["HEADS", "TAILS"], start=0)


class Calls(State):
    first: int
    guesses: Stream


class Observation(Features):
    second: bool


@rule
def setup(s, _kit):
    s.to_act = 0


@rule
def legal(_s, _kit, _seat, mask):
    mask[0] = mask[1] = True


@rule
def apply(s, _kit, side):
    if s.to_act == 0:
        s.first, s.to_act = side, 1
    elif side == s.first:
        finish(s)
    else:
        lose_together(s)


@rule
def observe(_s, _kit, seat, o):
    o.second = seat == 1


@rule
def redraw(s, _kit, seat):
    if seat == 1 and s.to_act == 1:
        s.first = below(s.guesses, 2)


def heads(view, legal):
    return "heads"


def tails(view, legal):
    return "tails"


game = Game(
    name="same-side", title="Same Side", seats=2, cooperative=True, state=Calls, actions=Side, observation=Observation,
    setup=setup, legal=legal, apply=apply, observe=observe, redraw=redraw,
    view=lambda s, _variant, seat: {"seat": seat},
)  # fmt: skip
