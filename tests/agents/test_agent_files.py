import json
import pickle

import numpy as np
import pytest
import safetensors
import safetensors.numpy
import torch
from sb3_contrib import MaskablePPO
from stable_baselines3 import DQN
from stable_baselines3.common.env_util import make_vec_env
from stable_baselines3.common.vec_env import VecMonitor, VecNormalize

from clockwork_rl import agents, envs, training
from clockwork_rl.agents.loading import WEIGHTS
from clockwork_rl.agents.neural.sampling import sample
from clockwork_rl.envs import find_game
from helpers import refusal


def unfamiliar(agent, game, **options):
    return agents.unfamiliar_options(agent, envs.find_variant(game, options))


def rewritten(source, target, **changes):
    with safetensors.safe_open(source, "np") as file:
        safetensors.numpy.save_file(safetensors.numpy.load_file(source), target, file.metadata() | changes)
    return target


@pytest.mark.parametrize(
    ("changes", "message"),
    [
        ({"game": "fleet"}, "plays fleet, not cabal"),
        ({"encoding": "v1-abc"}, "another version of cabal"),
        ({"format_version": "3"}, "has format 3"),
        ({"format": "pt"}, "is not a clockwork-rl agent file"),
        ({"network": '{"shared": [4096, 4096]}'}, "no usable network"),
        ({"network": "{"}, "no usable network"),
    ],
)
def test_a_file_that_does_not_fit_is_refused(tiny_run, tmp_path, changes, message):
    assert message in refusal("evaluate", "cabal", rewritten(tiny_run.best, tmp_path / "a.safetensors", **changes))


@pytest.mark.parametrize("damage", [lambda b: b"", lambda b: b[:20], lambda b: b[:-1], lambda b: b[:-4] + b"abcd"])
def test_a_damaged_file_is_refused(tiny_run, tmp_path, damage):
    (tmp_path / "a.safetensors").write_bytes(damage(tiny_run.best.read_bytes()))
    assert "truncated, damaged" in refusal("evaluate", "cabal", tmp_path / "a.safetensors")


def test_other_components_get_a_warning_but_other_comments_do_not(tiny_run, tmp_path, recwarn):
    default, mine = find_game("cabal").default_components.read_text(), tmp_path / "mine.toml"
    mine.write_text(default.replace('"house"', '"fan"') + "# mine\n")
    agents.load_agent(tiny_run, "cabal", components=mine)
    assert not recwarn
    mine.write_text(default.replace("copies = 3", "copies = 4"))
    with pytest.warns(agents.ComponentsWarning):
        agents.load_agent(tiny_run, "cabal", components=mine)


def test_an_agent_that_saw_the_personalities_warns_when_they_are_hidden():
    with pytest.warns(UserWarning, match="not trained with reveal=false"):
        agents.load_agent(WEIGHTS / "clockworks.safetensors", "clockworks", reveal=False)


def test_every_option_that_differs_is_named_once_also_for_a_search_and_after_pickling():
    options = {"ruleset": "module", "strikes": 2}
    for name in ("pretrained-2", "search:guide=pretrained-2"):
        with pytest.warns(agents.UnfamiliarWarning, match="not trained with ruleset=module or strikes=2") as caught:
            agent = pickle.loads(pickle.dumps(agents.load_agent(name, "clockworks", **options)))
        assert len(caught) == 1
        assert unfamiliar(agent, "clockworks", **options) == ["ruleset=module", "strikes=2"]
        assert unfamiliar(agent, "clockworks") == []


@pytest.mark.parametrize(
    ("changes", "familiar", "others"),
    [
        ({"options": "{}"}, [60], [50]),
        ({"mix": json.dumps([{"seats": 1, "options": {"hours": hours}} for hours in (40, 50)])}, [40, 50], [45, 60]),
    ],
)
def test_a_missing_option_is_its_default_and_a_mix_is_all_that_was_learned(tmp_path, changes, familiar, others):
    file = rewritten(WEIGHTS / "cabal.safetensors", tmp_path / "a.safetensors", **changes)
    agent = agents.load_agent(file, "cabal", hours=familiar[0])
    found = [unfamiliar(agent, "cabal", hours=hours) for hours in familiar + others]
    assert found == [[]] * len(familiar) + [[f"hours={hours}"] for hours in others]


@pytest.mark.filterwarnings("ignore::clockwork_rl.agents.UnfamiliarWarning")
def test_shipped_agents_know_what_they_never_met():
    def named(game, **options):
        return unfamiliar(agents.load_agent("pretrained", game, **options), game, **options)

    assert {game: found for game in envs.game_names() if (found := named(game))} == {}
    assert named("thunderstone", keys=6) == ["keys=6"]
    assert named("barricades", players=1, turns=30) == ["turns=30"]


def test_our_model_knows_its_options_in_every_form(tmp_path):
    model = training.PPO("MlpPolicy", training.make_vec_env("cabal", 4, hours=40), n_steps=4, batch_size=16).learn(16)
    model.save(zipped := tmp_path / "a.zip")
    file = agents.save_agent(model, tmp_path / "a.safetensors", "cabal")
    for form in (model, zipped, training.PPO.load(zipped), file):
        agent = agents.load_agent(form, "cabal", trust=True, hours=40)
        assert [unfamiliar(agent, "cabal", hours=hours) for hours in (40, 60)] == [[], ["hours=60"]]
    tuned = agent.to_sb3(training.make_vec_env("cabal", 4, hours=50), n_steps=4, batch_size=16).learn(16)
    assert [unfamiliar(tuned, "cabal", hours=hours) for hours in (40, 50, 60)] == [[], [], ["hours=60"]]


@pytest.mark.parametrize("norm_obs", [True, False])
@pytest.mark.parametrize("algorithm", [training.PPO, MaskablePPO])
def test_only_a_model_that_needs_normalised_observations_is_refused(tmp_path, algorithm, norm_obs):
    env = VecNormalize(training.make_vec_env("cabal", 4, seed=0), norm_obs=norm_obs)
    model = algorithm("MlpPolicy", env, n_steps=8, batch_size=32, n_epochs=1, seed=0).learn(32)
    model.save(zipped := tmp_path / "a.zip")
    with_plain_env = algorithm.load(zipped, training.make_vec_env("cabal", 4))
    for form in (model, zipped, algorithm.load(zipped), algorithm.load(zipped, env), with_plain_env):
        if norm_obs or (form is with_plain_env and algorithm is MaskablePPO):  # that load drops the only evidence
            with pytest.raises(envs.InputError, match="VecNormalize"):
                agents.load_agent(form, "cabal", trust=True)
        else:
            assert agents.load_agent(form, "cabal", trust=True).greedy


def test_an_off_policy_model_is_not_taken_for_a_normalised_one(tmp_path):
    env = make_vec_env("clockwork_rl/Cabal-v0", 2, seed=0)
    DQN("MlpPolicy", env, buffer_size=32, seed=0).learn(16).save(zipped := tmp_path / "a.zip")
    for form in (zipped, DQN.load(zipped, env)):
        assert agents.load_agent(form, "cabal", trust=True).greedy


def test_loading_leaves_the_global_generator_alone(tiny_run):
    before = torch.get_rng_state()
    agents.load_agent(tiny_run.best, "cabal")
    assert torch.equal(before, torch.get_rng_state())


@pytest.mark.parametrize(
    ("make_env", "policy"),
    [
        (lambda: make_vec_env("clockwork_rl/Cabal-v0", 2), {}),
        (
            lambda: VecMonitor(training.make_vec_env("cabal", 8)),
            {"net_arch": {"pi": [16, 8], "vf": []}, "activation_fn": torch.nn.ReLU},
        ),
    ],
)
def test_a_stock_model_learns_and_becomes_an_agent_that_plays_alike(tmp_path, make_env, policy):
    model = MaskablePPO("MlpPolicy", make_env(), n_steps=64, n_epochs=1, seed=0, policy_kwargs=policy).learn(128)
    agent = agents.load_agent(agents.save_agent(model, tmp_path / "mine.safetensors", "cabal"), "cabal")
    batch = envs.make_batch("cabal", 64, seed=0)
    for _ in range(20):
        actions = agent.act(batch.observe(), batch.action_masks(), np.random.default_rng(0))
        expected, _ = model.predict(batch.observe(), action_masks=batch.action_masks(), deterministic=True)
        assert np.array_equal(actions, expected)
        batch.step(actions)


def test_models_that_a_file_cannot_hold_are_refused(tmp_path):
    normalised = MaskablePPO("MlpPolicy", VecNormalize(training.make_vec_env("cabal", 2)))
    with pytest.raises(envs.InputError, match="VecNormalize"):
        agents.save_agent(normalised, tmp_path / "a", "cabal")
    with pytest.raises(envs.InputError, match="not those of cabal"):
        agents.save_agent(MaskablePPO("MlpPolicy", "CartPole-v1"), tmp_path / "a", "cabal")


def test_sampling_follows_the_policy_and_never_picks_an_illegal_action():
    logits, masks = (
        np.tile(np.log([9, 1, 9, 3, 9], dtype=np.float32), (1000, 1)),
        np.tile(np.int8([0, 1, 0, 1, 0]), (1000, 1)),
    )
    actions, log_chances = sample(logits, masks, np.arange(1000, dtype=np.float32) / 1000)
    assert np.exp(log_chances) == pytest.approx(actions / 4)
    assert np.bincount(actions, minlength=5) == pytest.approx([0, 250, 0, 750, 0], abs=1)
    assert set(actions.tolist()) == {1, 3}
