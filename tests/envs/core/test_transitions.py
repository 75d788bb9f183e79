"""`Batch.collect`, and the rest of what self-play with an algorithm of your own needs."""

import pickle

import numpy as np
import pytest

from clockwork_rl import agents, envs
from helpers import KUHN_POKER, LEDUC_POKER


def one_by_one(position, actions):
    """Each seat's transitions, from the plain interface."""
    done, waiting = [], {}
    for action in actions:
        if position.over:
            break
        seat = position.to_act
        waiting[seat] = position.observe().tolist(), action, position.payoffs[seat]
        position.apply(action)
        for seat in sorted(waiting):
            is_out = position.over or position.payoffs[seat] < 0
            if is_out or seat == position.to_act:
                observation, chosen, paid = waiting.pop(seat)
                reward = pytest.approx(position.payoffs[seat] - paid)
                done.append((seat, observation, chosen, reward, position.observe(seat).tolist(), is_out))
    return done


@pytest.mark.parametrize(
    ("game", "options"), [(LEDUC_POKER, {}), ("air-pirates", {"players": 3}), ("clockworks-table", {}), ("cabal", {})]
)
def test_every_decision_becomes_one_transition_of_its_seat(game, options):
    batch, rng = envs.make_batch(game, 5, seed=1, autoreset=False, **options), np.random.default_rng(0)
    starts, actions, found = [batch.position(slot) for slot in range(5)], [], []
    while (batch.to_act >= 0).any():
        actions.append(batch.ask(agents.load_agent("random", game, **options), rng))
        found.append(batch.collect(actions[-1]))
    all_ = envs.Transitions(*map(np.concatenate, zip(*found, strict=True)))
    ended = all_.terminated | all_.truncated
    assert all_.masks[np.arange(len(ended)), all_.actions].all()
    assert np.array_equal(all_.next_masks.any(axis=1), ~ended)
    columns = all_.seats, all_.observations, all_.actions, all_.rewards, all_.next_observations, ended
    for slot, start in enumerate(starts):
        rows = zip(*(column[all_.slots == slot].tolist() for column in columns), strict=True)
        assert list(rows) == one_by_one(start, [int(step[slot]) for step in actions])


def test_it_plays_the_games_that_step_does_and_survives_pickling():
    stepped, collected = (envs.make_batch(KUHN_POKER, 16, seed=2) for _ in range(2))
    paid = np.zeros((2, 16, 2))
    for actions in np.random.default_rng(0).integers(2, size=(20, 16)):
        collected = pickle.loads(pickle.dumps(collected))
        paid[0] += stepped.step(actions).rewards
        transitions = collected.collect(actions)
        paid[1, transitions.slots, transitions.seats] += transitions.rewards
        assert np.array_equal(stepped.observe(), collected.observe())
    assert paid.any()
    assert np.array_equal(*paid)


def test_a_reset_drops_the_transitions_under_way():
    batch = envs.make_batch(KUHN_POKER, 1, seed=0)
    batch.collect([0])
    batch.collect([1])
    batch.reset()
    assert batch.collect([0]).seats.size == 0


def test_any_seat_can_be_observed_within_the_spaces():
    batch = envs.make_batch("air-pirates", 3, seed=0, players=3)
    for seat in range(3):
        assert np.array_equal(batch.observe(seat)[1], batch.position(1).observe(seat))
        assert batch.observe(seat)[0] in batch.observation_space
    assert batch.action_space.n == len(batch.action_names)
    with pytest.raises(envs.InputError, match="seat"):
        batch.observe(3)
    with pytest.raises(envs.InputError, match="load_agent"):
        batch.ask("scripted")
