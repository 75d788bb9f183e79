"""A small game that uses what Cabal does not: several seats, secret simultaneous bids, and knock-outs."""

from enum import IntEnum
from typing import Annotated

from clockwork_rl.envs import core
from clockwork_rl.envs.core import rule

LAST_ROUND = 4


class Bid(IntEnum):
    LOW = 0
    HIGH = 1
    NEVER = 2


class Seat(core.Record):
    bid: int
    die: core.Stream


class Auction(core.State):
    rounds: int
    players: Annotated[list[Seat], 4]
    guesses: core.Stream


class Seen(core.Features):
    rounds: float
    standing: Annotated[list[bool], 4]


class Players(core.Options):
    players: int = 3

    @property
    def seats(self):
        return self.players


@rule
def setup(s, kit):
    s.to_act = 0


@rule
def legal(s, kit, seat, mask):
    mask[Bid.LOW] = mask[Bid.HIGH] = True


@rule
def apply(s, kit, action):
    """Once all have bid, the sole lowest of bid plus d4 is out."""
    bidder = s.to_act
    s.players[bidder].bid = action
    s.to_act = core.next_in(s, bidder)
    if s.to_act > bidder:
        return
    lowest, loser = 99, core.NOBODY
    for seat in range(s.seats):
        total = s.players[seat].bid + core.roll(s.players[seat].die, 4)
        s.players[seat].bid = 0
        if core.is_in(s, seat) and total <= lowest:
            lowest, loser = total, seat if total < lowest else core.NOBODY
    s.rounds += 1
    s.to_act = core.NOBODY
    if loser != core.NOBODY:
        core.knock_out(s, loser)
    if not s.over:
        s.to_act = core.next_in(s, s.seats - 1)
        if s.rounds == LAST_ROUND:
            core.truncate(s)


@rule
def observe(s, kit, seat, o):
    o.rounds = s.rounds / LAST_ROUND
    for step in range(s.seats):
        o.standing[step] = core.is_in(s, (seat + step) % s.seats)


@rule
def redraw(s, kit, seat):
    for other in range(s.to_act):
        if other != seat:
            s.players[other].bid = core.below(s.guesses, 2)


def view(s, variant, seat):
    return {"rounds": int(s.rounds), "bid": int(s.players[seat].bid)}


game = core.Game(
    name="auction", title="Auction", state=Auction, actions=Bid, observation=Seen, options=Players,
    setup=setup, legal=legal, apply=apply, observe=observe, redraw=redraw, view=view,
)  # fmt: skip
