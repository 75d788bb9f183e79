"""Runs that learn several variants at once, and networks that read part of the observation."""

import numpy as np
import pytest

from clockwork_rl import agents, envs, training
from clockwork_rl.agents.agent_file import read_tensors
from clockwork_rl.envs import InputError
from clockwork_rl.training.runs.learner import Learner
from clockwork_rl.training.runs.machine import fit_to_machine
from clockwork_rl.training.runs.request import RunRequest
from helpers import TINY

MIX = TINY | {"mix": [{}, {"Players": 3}, {}], "teacher.agent": "scripted", "workers": 1}


def test_the_slots_are_shared_among_the_tables():
    learner = Learner(fit_to_machine(RunRequest.of("air-pirates", MIX).load()))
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


@pytest.mark.slow
def test_a_mixed_run_resumes_exactly_and_its_agent_plays_each_variant(tmp_path):
    def stop(progress):
        if progress.steps > 2048:
            raise KeyboardInterrupt

    whole = training.train("air-pirates", out=tmp_path / "whole", settings=MIX)
    with pytest.raises(KeyboardInterrupt):
        training.train("air-pirates", out=tmp_path / "broken", settings=MIX, on_progress=stop)
    resumed = training.train("air-pirates", out=tmp_path / "broken", resume=True)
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
        ({"mix": [{}], "league.every_seat": True}, "every_seat"),
        ({"network.up_to": "shps"}, "Did you mean 'ships'"),
    ],
)
def test_mistakes_are_refused(settings, message):
    with pytest.raises(InputError, match=message):
        RunRequest.of("air-pirates", settings).load()


def test_a_network_reads_nothing_from_its_last_field_on():
    fields, env = envs.observation_fields("clockworks"), training.make_vec_env("clockworks", 4, seed=0)
    last = list(fields)[-1].partition(".")[0]
    first = min(int(positions.min()) for name, positions in fields.items() if name.partition(".")[0] == last)
    model = training.PPO("MlpPolicy", env, network={"shared": [8], "up_to": last}, n_steps=4, batch_size=16).learn(16)
    agent, observations, masks = agents.load_agent(model, "clockworks"), env.reset(), env.action_masks()

    def values(changed):
        return agent.policy(observations + (np.arange(observations.shape[1]) == changed), masks)[1].tolist()

    assert values(first) == values(-1) != values(first - 1)
