import numpy as np
import pytest

from clockwork_rl import envs
from clockwork_rl.envs.core.runtime import CALLER, NOT_FORCED, RandomAgent, ask_movers, forced_actions
from clockwork_rl.envs.core.runtime.players.turns import FORCED


def test_a_move_is_forced_when_one_action_is_legal():
    masks = np.zeros((4, 300), bool)
    masks[0, 0] = masks[1, 299] = masks[2, [0, 257]] = True
    assert forced_actions(masks).tolist() == [0, 299, NOT_FORCED, 0]


@pytest.mark.parametrize("skip_forced", [False, True])
def test_agents_are_asked_in_rising_order_until_the_caller_is_to_move(skip_forced):
    batch, rng = envs.make_batch("air-pirates", 64, seed=0, players=3)._batch, np.random.default_rng(0)
    seating = rng.choice([CALLER, 0, 0, 1, 4], (64, 3))

    def due():
        live = np.flatnonzero(~batch.over)
        movers = seating[live, batch.to_act[live]]
        if skip_forced:
            movers[batch.masks[live].sum(axis=1) == 1] = FORCED
        return [(mover, live[movers == mover].tolist()) for mover in sorted(set(movers) - {CALLER})]

    def decide(_mover, slots):
        return RandomAgent().choose(batch, slots, rng)

    waiting, asked = [], set()
    for mover, slots, actions in ask_movers(batch, batch.all, seating, decide, skip_forced=skip_forced):
        waiting = waiting or due()
        assert (mover, slots.tolist()) == waiting.pop(0)
        assert batch.masks[slots, actions].all()
        batch.move(slots, actions)
        asked.add(mover)
        waiting = [] if mover == FORCED else waiting  # forced moves come first, for as long as there are any
    assert not due()
    assert asked == {0, 1, 4} | ({FORCED} if skip_forced else set())
