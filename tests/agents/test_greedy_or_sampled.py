import shutil

import numpy as np
import pytest
from sb3_contrib import QRDQN, MaskablePPO

from clockwork_rl import agents, envs, training
from clockwork_rl.cli.web.catalog.files import RunCatalog
from clockwork_rl.cli.web.catalog.games import GameCatalog
from clockwork_rl.envs import InputError
from clockwork_rl.evaluation.parallel import FileBundle
from clockwork_rl.training.recipes import RunRequest
from clockwork_rl.training.runs.folder.stored import begin, stored_agents
from helpers import TINY

MINE = """
from clockwork_rl import agents

network = agents.load_agent("pretrained", "cabal")

def greedy(view, legal):
    return legal[0]
"""


@pytest.fixture(autouse=True)
def _in_a_folder_with_agents(tiny_run, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    shutil.copy(tiny_run.best, "a.safetensors")
    (tmp_path / "mine.py").write_text(MINE)


def load(name):
    return agents.load_agent(name, "cabal", trust=True)


def test_the_suffix_chooses_how_any_network_plays(tiny_run):
    env = training.make_vec_env("cabal", 1, seed=0)
    MaskablePPO("MlpPolicy", env, seed=0).save("ppo.zip")
    observations, masks = env.reset().repeat(2000, 0), env.action_masks().repeat(2000, 0)
    for name in ("Pretrained", str(tiny_run), "a.safetensors", "ppo.zip", "mine.py:network"):
        sampled, greedy = load(f"{name}:sampled"), load(f"{name}:Greedy")
        chances = greedy.policy(observations[0], masks[0])[0]
        assert set(greedy.act(observations, masks, np.random.default_rng(0))) == {chances.argmax()}
        counts = np.bincount(sampled.act(observations, masks, np.random.default_rng(0)), minlength=len(chances))
        assert (sampled.greedy, counts / 2000) == (False, pytest.approx(chances, abs=0.04))
    assert load("mine.py:network").greedy


def test_a_guide_takes_it_in_any_place():
    names = ["guide=pretrained", "guide=pretrained:sampled,depth=1", "depth=1,guide=a.safetensors:sampled"]
    assert [load(f"search:{name}")._guide.samples for name in names] == [False, True, True]


@pytest.mark.parametrize("name", ["random", "scripted", "mine.py:greedy", "search", "search:simulations=5"])
def test_any_other_agent_refuses_it(name):
    with pytest.raises(InputError, match="is not a network"):
        load(f"{name}:greedy")


def test_q_values_cannot_be_sampled():
    QRDQN("MlpPolicy", training.make_vec_env("cabal", 1), buffer_size=1, policy_kwargs={"n_quantiles": 2}).save("q.zip")
    assert training.evaluate("cabal", "q.zip:greedy", games=2, trust=True).results[0].forfeits == 0
    with pytest.raises(InputError, match="has Q-values"):
        load("q.zip:sampled")


def test_a_users_own_name_may_end_in_the_same_word():
    shutil.copy("a.safetensors", "b.c:sampled")
    assert isinstance(load("mine.py:greedy"), agents.FunctionAgent)
    assert load("b.c:sampled").greedy
    assert agents.split_name("character:greedy", envs.find_game("clockworks-table")).suffix == ""


def test_they_are_different_entrants_and_come_back_as_they_were(tmp_path):
    names = ["a.safetensors:greedy", "a.safetensors:sampled", "pretrained:sampled"]
    agents.save_agent(agents.load_agent("pretrained", "air-pirates").to_sb3(), "a.safetensors", "air-pirates")
    training.tournament("air-pirates", names, games=8, out="out")
    (tmp_path / "a.safetensors").unlink()  # so that the tournament's copy plays
    again = training.tournament("air-pirates", ["random"], out="out", extend=True)
    policies = {standing.agent: standing.policy for standing in again.results}
    assert policies == dict(zip([*names, "random"], ["greedy", "sampled", "sampled", None], strict=True))


def test_it_travels_in_a_bundle():
    names = ["a.safetensors:sampled", "mine.py:network:sampled", "pretrained:sampled"]
    with FileBundle(envs.find_game("cabal"), names).unpacked() as (_, stand_ins):
        assert [load(stand_ins[name]).greedy for name in names] == [False] * 3
        assert [stand_ins[name] == name for name in names] == [False, False, True]


def test_stored_code_is_known_by_its_file():
    agents.check_stored_code(["mine.py:network:greedy"], ["mine.py:network:sampled"], "It")
    with pytest.raises(InputError, match="--trust"):
        agents.check_stored_code(["search:guide=mine.py:network:greedy"], ["other.py:network:greedy"], "It")


def test_the_browser_offers_it():
    catalog = GameCatalog(["cabal"], ["a.safetensors:sampled", "pretrained:sampled"], None, RunCatalog(None))
    for name in "a.safetensors:sampled", "pretrained:sampled":
        assert catalog.entrant(name, envs.find_variant("cabal"), []).policy == "sampled"


def test_a_run_keeps_it_with_its_copy_of_the_agent(tmp_path):
    names = {"start.agent": "a.safetensors:sampled", "teacher.agent": "a.safetensors:sampled"}
    recipe = RunRequest.of("cabal", TINY | names).load()
    recipe.try_out()
    begin(run := training.Run(tmp_path / "run"), recipe)
    (tmp_path / "a.safetensors").unlink()
    assert not stored_agents(run, recipe, {})["a.safetensors:sampled"].greedy
