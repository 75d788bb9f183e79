"""Runs that learn several variants at once, and networks that read part of the observation."""

import numpy as np
import pytest

from clockwork_rl import agents, envs, training
from clockwork_rl.agents.agent_file import read_tensors
from clockwork_rl.envs import InputError
from clockwork_rl.training.recipes.machine import fit_to_machine
from clockwork_rl.training.recipes.request import RunRequest
from clockwork_rl.training.runs.learner import Learner
from helpers import TINY

MIX = TINY | {"mix": [{}, {"Players": 3}, {}], "teacher.agent": "scripted", "workers": 1}


def test_the_slots_are_shared_among_the_tables():
    learner = Learner(fit_to_machine(RunRequest.of("air-pirates-league", MIX).load()))
    assert [(games.variant.seats, len(games.batch)) for games in learner.env.agent_batches] == [(2, 21), (3, 11)]


@pytest.mark.big_game("thunderstone")
@pytest.mark.parametrize(
    ("settings", "callback", "width"),
    [
        ({}, None, 924),
        ({"network.up_to": None}, None, 3060),
        ({"shaping": {"details.over": 0.1}}, None, 3060),
        ({"league.opponents": ["search:simulations=1"]}, None, 3060),
        ({}, lambda *_: True, 3060),
    ],
)
def test_a_run_observes_only_the_overview_if_nothing_reads_more(settings, callback, width):
    learner = Learner(fit_to_machine(RunRequest.of("thunderstone", TINY | settings).load()))
    learner.begin(callback)
    assert learner.env.observe().shape[1] == width


def test_in_a_mix_every_seat_s_decisions_lead_to_its_own_next_one_or_its_result():
    settings = MIX | {"league": {"every_seat": True, "latest_share": 1, "opponents": []}, "ppo.n_steps": 128}
    learner = Learner(fit_to_machine(RunRequest.of("air-pirates-league", settings).load()))
    row, buffer = learner.update(), learner.model.rollout_buffer
    assert row["games"] > 32
    assert (buffer.successors > np.arange(128)[:, None]).all()
    assert (buffer.action_masks.sum(axis=2) > 0).all()
    assert not buffer.rewards[buffer.continues == 1].any()
    results = np.where(buffer.continues == 0, buffer.rewards, np.nan)
    assert (np.nanmax(results, axis=0) == 1).all()
    assert [np.nanmin(results[:, :21]), np.nanmin(results[:, 21:])] == [-1, -0.5]


@pytest.mark.big_game("barricades")
def test_a_mix_may_hold_a_solo_table():
    league = {"every_seat": True, "latest_share": 1, "past_selves": 0, "opponents": []}
    settings = TINY | {"mix": [{"players": 1}, {"players": 2}], "league": league, "options.players": 2}
    learner = Learner(fit_to_machine(RunRequest.of("barricades", settings).load()))
    learner.update()
    successors = learner.model.rollout_buffer.successors - np.arange(16)[:, None]
    assert (successors[:, :16] == 1).all()
    assert (successors[:, 16:] > 1).any()
    with pytest.raises(InputError, match="Put the solo game in mix"):
        RunRequest.of("barricades", settings | {"options.players": 1}).load()


@pytest.mark.slow
@pytest.mark.parametrize("more", [{}, {"league.every_seat": True, "ppo.kept_share": 0.5}], ids=["one seat", "every"])
def test_a_mixed_run_resumes_exactly_and_its_agent_plays_each_variant(more, tmp_path):
    def stop(progress):
        if progress.steps > 2048:
            raise KeyboardInterrupt

    whole = training.train("air-pirates-league", out=tmp_path / "whole", settings=MIX | more)
    with pytest.raises(KeyboardInterrupt):
        training.train("air-pirates-league", out=tmp_path / "broken", settings=MIX | more, on_progress=stop)
    resumed = training.train("air-pirates-league", out=tmp_path / "broken", resume=True)
    first, second = (read_tensors(run.last, "agent file", 2, 2**30)[0] for run in (whole, resumed))
    assert all(np.array_equal(first[name], second[name]) for name in first)
    assert training.evaluate("air-pirates", whole.last, games=6, players=3).results[0].forfeits == 0
    with pytest.raises(InputError, match="for 2 or 3 players, not 4"):
        agents.load_agent(whole.last, "air-pirates", players=4)


@pytest.mark.parametrize(
    ("settings", "message"),
    [
        ({"mix": [{"playrs": 3}]}, "Did you mean 'players'"),
        ({"mix": [{"components": "mine.toml"}]}, "same components"),
        ({"network.up_to": "shps"}, "Did you mean 'ships'"),
    ],
)
def test_mistakes_are_refused(settings, message):
    with pytest.raises(InputError, match=message):
        RunRequest.of("air-pirates-league", settings).load()


def test_a_network_reads_nothing_from_its_last_field_on():
    fields, env = envs.observation_fields("clockworks"), training.make_vec_env("clockworks", 4, seed=0)
    last = list(fields)[-1].partition(".")[0]
    first = min(int(positions.min()) for name, positions in fields.items() if name.partition(".")[0] == last)
    model = training.PPO("MlpPolicy", env, network={"shared": [8], "up_to": last}, n_steps=4, batch_size=16).learn(16)
    agent, observations, masks = agents.load_agent(model, "clockworks"), env.reset(), env.action_masks()

    def values(changed):
        return agent.policy(observations + (np.arange(observations.shape[1]) == changed), masks)[1].tolist()

    assert values(first) == values(-1) != values(first - 1)
