"""What release 7b31451 stored for the games that have since lost a version or gained a revision."""

import gzip
import json
import pickle
import shutil
import warnings
from pathlib import Path

import numpy as np
import pytest
import torch
from fastapi.testclient import TestClient
from sb3_contrib import RecurrentPPO

from clockwork_rl import agents, envs, training
from clockwork_rl.agents import Architecture, read_tensors, write_agent
from clockwork_rl.agents.neural import build_network
from clockwork_rl.agents.neural.warm_start import input_labels
from clockwork_rl.cli.web.catalog import Catalog
from clockwork_rl.cli.web.server import make_app
from clockwork_rl.envs.migrations import released_game
from clockwork_rl.training.recipes.request import RunRequest
from clockwork_rl.training.runs.learner import Learner
from helpers import big_game_marks, clockwork, refusal
from stored_environments import play_on

STORED = Path(__file__).with_name("stored") / "7b31451"
SHORT = {"thunderstone": {"turns": 6}, "fleet": {"rounds": 4}, "fleet-campaign": {"rounds": 3, "battles": 2}}
OLD_VERSION = "not trained with this version of the game"
pytestmark = pytest.mark.filterwarnings("ignore::UserWarning")


def games(*names):
    return [pytest.param(name, marks=big_game_marks(name.removesuffix("-v1"))) for name in names]


def copied(name, tmp_path):
    return shutil.copytree(STORED / name, tmp_path / Path(name).name)


def both_views(name):
    """The same position as version 0 and today's version observe it, with today's mask."""
    old, batch = released_game(name), envs.make_batch(name, 8, seed=1)
    places = {label: place for place, label in enumerate(input_labels(envs.find_game(name)))}
    observations, masks = batch.observe(), batch.action_masks()
    return observations[:, [places[label] for label in input_labels(old)]], observations, masks


@pytest.mark.parametrize("name", games(*SHORT))
def test_a_record_of_version_0_is_shown_and_reviewed(name):
    path = STORED / f"records/{name}-random.json"
    record, arrays = training.read_record(path), training.record_arrays(path)
    assert arrays["observations"].shape == (len(record.actions), *released_game(name).observation_space().shape)
    assert clockwork("replay", path).exit_code == 0
    assert (
        json.loads(clockwork("review", path, "--playouts", 16, "--adviser", "scripted", "--json").stdout)["game"]
        == name
    )
    client = TestClient(make_app(Catalog([name], [], [path], None, None), seed=1), "http://127.0.0.1:8000")
    [listed] = client.get("/api/offers").json()["records"]
    table = client.post("/api/replays", json={"record": listed["id"]}).json()["id"]
    assert client.get(f"/api/tables/{table}/frames/{len(record.actions)}").json()["parts"]
    with pytest.raises(envs.InputError, match="two versions"):
        training.record_arrays([path, STORED / f"records/{name}-v1-random.json"])


@pytest.mark.parametrize("command", ["train", "evaluate", "exploit"])
def test_version_0_is_not_offered_by_name(command):
    assert "Version 0 of fleet is not offered" in refusal(command, "fleet-v0", *["random"] * (command != "train"))


@pytest.mark.parametrize("name", games(*SHORT))
def test_an_agent_of_version_0_plays_today_s_game_with_the_policy_that_it_learned(name):
    before = agents.load_agent(STORED / "runs" / name, released_game(name), **SHORT[name])
    with pytest.warns(agents.UnfamiliarWarning, match=OLD_VERSION):
        now = agents.load_agent(STORED / "runs" / name, name, **SHORT[name])
    old, new, masks = both_views(name)
    count = len(released_game(name).actions)
    expected, found = before.policy(old, masks[:, :count]), now.policy(new, masks)
    assert found[0][:, :count] == pytest.approx(expected[0], abs=1e-5)
    assert found[1] == pytest.approx(expected[1], abs=1e-5)


@pytest.mark.parametrize("name", games("thunderstone"))
@pytest.mark.parametrize("agent", ["runs/thunderstone", "models/thunderstone.zip"])
def test_a_report_names_an_agent_of_version_0_as_unfamiliar(name, agent):
    evaluation = training.evaluate(name, STORED / agent, games=2, trust=True, **SHORT[name])
    assert (evaluation.results[0].unfamiliar, evaluation.results[0].forfeits) == (["version"], 0)
    assert OLD_VERSION in str(evaluation)


NET = """
import torch
class Net(torch.nn.Linear):
    def __init__(self, inputs, actions):
        super().__init__(inputs, actions + 1)
    def forward(self, x):
        y = super().forward(x)
        return y[:, 1:], y[:, 0]
"""


@pytest.mark.parametrize("name", games("thunderstone"))
@pytest.mark.parametrize("kind", ["custom", "per_item", "forecast"])
def test_any_network_of_version_0_picks_what_it_did(name, kind, tmp_path):
    (tmp_path / "net.py").write_text(NET)
    layers = {
        "custom": {"custom": f"{tmp_path}/net.py:Net"},
        "per_item": {"per_item": {"field": "rooms", "layers": [4]}, "shared": [4]},
        "forecast": {"forecast": ["last_round"], "shared": [4]},
    }
    game, path = released_game(name), tmp_path / "old.safetensors"
    torch.manual_seed(0)
    write_agent(path, game.configure(), build_network(game, Architecture.parse(layers[kind], "")), greedy=True)
    (old, new, masks), rng = both_views(name), np.random.default_rng(0)
    masks = np.ones_like(masks)
    expected = agents.load_agent(path, game, trust=True).act(old, masks[:, : len(game.actions)], rng)
    agent = pickle.loads(pickle.dumps(agents.load_agent(path, name, trust=True)))
    assert agent.act(new, masks, rng).tolist() == expected.tolist()
    masks[:, :-1] = 0  # only an action that it never learned
    assert agent.act(new, masks, rng).tolist() == [masks.shape[1] - 1] * len(masks)


@pytest.mark.parametrize("name", games("thunderstone"))
def test_a_pickled_search_keeps_its_beliefs(name):
    env = pickle.loads(gzip.decompress((STORED / f"objects/search-{name}.pickle.gz").read_bytes()))
    expected = json.loads((STORED / f"objects/search-{name}.json").read_text())
    assert play_on("gymnasium", env, 25) == pytest.approx(expected, abs=0.01)


@pytest.mark.parametrize("name", games("thunderstone"))
def test_a_recurrent_model_of_version_0_plays_today_s_game(name):
    env = training.make_vec_env(released_game(name), 1)
    model = RecurrentPPO("MlpLstmPolicy", env, policy_kwargs={"lstm_hidden_size": 2, "net_arch": []}, seed=0)
    result = training.evaluate(name, model, games=2, turns=2).results[0]
    assert (result.unfamiliar, result.forfeits) == (["version"], 0)


@pytest.mark.parametrize(("agent", "name"), [(STORED / "runs/fleet-v1", "fleet"), ("pretrained", "fleet-v1")])
def test_an_agent_of_version_1_meets_nothing_new(agent, name):
    with warnings.catch_warnings(action="error", category=agents.UnfamiliarWarning):
        agents.load_agent(agent, name, **({} if agent == "pretrained" else SHORT["fleet"]))


@pytest.mark.parametrize("name", games(*SHORT, "fleet-v1"))
def test_a_stopped_run_goes_on_with_its_own_rules_and_games(name, tmp_path, monkeypatch):
    folder, plain, restored = copied(f"runs/{name}", tmp_path), name.removesuffix("-v1"), []
    begin, before = Learner.begin, (folder / "metrics.csv").read_text()
    monkeypatch.setattr(
        Learner,
        "begin",
        lambda self, *rest: restored.append(self.env.snapshot()["deals"].tolist()) or begin(self, *rest),
    )
    deals = read_tensors(folder / "checkpoint.safetensors", "checkpoint", 1, 1 << 30)[0]["games/deals"].tolist()
    assert training.Run(folder).summary()["game"] == plain
    run = training.train(name, out=folder, resume=True)
    assert any(note.startswith("Earlier rules") for note in run.evaluation.notes)
    assert restored == [deals]
    assert run.metrics.read_text().startswith(before)
    revision = int(name != plain)
    assert [run.facts[key] for key in ("format", "game", "version", "revision")] == [2, plain, revision, revision]
    assert (run.evaluation.revision, run.facts["steps"]) == (revision, 256)
    assert any("today's in its place" in note for note in run.evaluation.notes) == (name == "thunderstone")
    assert training.train(plain, out=folder, resume=True).evaluation == run.evaluation


@pytest.mark.slow
@pytest.mark.parametrize("name", games("thunderstone"))
def test_a_run_of_version_0_goes_on_with_two_workers(name, tmp_path):
    run = training.train(name, out=copied("runs/thunderstone", tmp_path), resume=True, settings={"workers": 2})
    assert (run.facts["workers"], run.facts["steps"], run.evaluation.revision) == (2, 256, 0)


@pytest.mark.parametrize("name", games("thunderstone"))
def test_a_new_run_starts_from_an_agent_of_version_0(name):
    recipe = RunRequest.of(name, {"start.agent": str(STORED / "runs" / name)}).load()
    network = build_network(recipe.variant().game, recipe.network)
    recipe.warm_start(network)
    assert (recipe.variant().game.version, recipe.network.shared) == (1, (4,))
    assert not network.policy[0].bias[len(released_game(name).actions) :].any()


@pytest.mark.parametrize("name", games("thunderstone"))
def test_a_start_from_pretrained_does_not_warn_of_the_generation_before(name):
    with warnings.catch_warnings(action="error", category=agents.UnfamiliarWarning):
        recipe = RunRequest.of(name, {"start.agent": "pretrained"}).load()
        recipe.warm_start(build_network(recipe.variant().game, recipe.network))
    assert recipe.network == agents.load_agent("pretrained", name).network.trunk.architecture


@pytest.mark.parametrize("name", games("thunderstone"))
@pytest.mark.parametrize("recipe", ["r.toml", "thunderstone"])
def test_a_sweep_keeps_its_finished_jobs(name, recipe, tmp_path):
    folder, file, messages = copied("sweep", tmp_path), tmp_path / "sweep.toml", []
    shutil.copy(STORED / "r.toml", tmp_path)
    file.write_text((STORED / "sweep.toml").read_text().replace("r.toml", recipe))
    with pytest.warns(UserWarning, match="Earlier rules"):
        result = training.sweep(file, out=folder, cores=1, on_progress=lambda *progress: messages.append(progress[2]))
    assert messages[0].startswith("Running 0 of 1 jobs")
    assert (result.game, [job.run for job in result.jobs]) == (name, ["runs/default-7fa4e82c/seed-1"])


@pytest.mark.slow
@pytest.mark.parametrize("name", games("thunderstone"))
def test_a_sweep_gains_a_seed_under_its_own_rules(name, tmp_path, run_jobs_in_process):
    run_jobs_in_process()
    folder, file = copied("sweep", tmp_path), tmp_path / "sweep.toml"
    shutil.copy(STORED / "r.toml", tmp_path)
    file.write_text((STORED / "sweep.toml").read_text().replace("seeds = [1]", "seeds = [1, 2]"))
    result = training.sweep(file, out=folder, cores=1)
    assert [training.Run(folder / job.run).evaluation.revision for job in result.jobs] == [0, 0]
    assert result.jobs[1].run == "runs/default-7fa4e82c/seed-2"


@pytest.mark.parametrize("name", games("thunderstone", "fleet", "fleet-v1"))
def test_a_tournament_is_extended_under_its_own_rules(name, tmp_path):
    folder = copied(f"tournaments/{name}", tmp_path)
    before = (folder / "games.csv").read_text().splitlines()
    result = training.tournament(name, ["pretrained"], out=folder, extend=True, record=tmp_path / "records")
    revision = int(name.endswith("-v1"))
    assert (result.revision, result.total_games, result.results[2].forfeits) == (revision, 12, 0)
    assert ("version" in result.results[2].unfamiliar) == (not revision)
    assert (folder / "games.csv").read_text().splitlines()[: len(before)] == before
    played = [training.read_record(path).match.variant.game for path in (tmp_path / "records").iterdir()]
    assert [(game.version, game.revision) for game in played] == [(revision, revision)] * 8
    assert training.tournament(name, [], out=folder, extend=True) == result


CHANGES = {
    "thunderstone": {"ranks": {"2": {"price": 3}}},
    "fleet-v1": {"fleets": {"gnatus": {"units": {"burr": {"hp": 7}}}}},
}


@pytest.mark.parametrize("name", games(*CHANGES))
def test_a_tournament_with_changed_components_is_extended_with_the_same(name, tmp_path):
    folder = copied(f"tournaments/{name}-changed", tmp_path)
    with pytest.raises(envs.InputError, match="played with components"):
        training.tournament(name, [], out=folder, extend=True)
    before = json.loads((folder / "tournament.json").read_text())["results"]
    result = training.tournament(name, [], out=folder, extend=True, components=CHANGES[name])
    assert [one.figures for one in result.results] == [one["figures"] for one in before]
    assert training.tournament(name, [], out=folder, extend=True) == result  # it holds them now


@pytest.mark.parametrize("name", games("fleet-v1"))
def test_results_under_earlier_rules_are_not_taken_for_a_repeat(name, tmp_path):
    shutil.copy(STORED / f"results/{name}.json", tmp_path / "evaluation.json")
    with pytest.raises(envs.InputError, match="revision 1, not 2"):
        training.evaluate(name, "scripted", games=4, out=tmp_path, **SHORT["fleet"])
    with pytest.raises(envs.InputError, match="revision 1, not 2"):
        training.tournament(
            name, ["random", "scripted"], games=4, out=copied(f"tournaments/{name}", tmp_path), rounds=4
        )


@pytest.mark.parametrize("name", ["thunderstone", "fleet", "fleet-v1"])
def test_a_json_result_is_read(name):
    stored = json.loads((STORED / f"results/{name}.json").read_text())
    result = training.Evaluation.from_dict(stored)
    assert (result.game, result.revision) == (name.removesuffix("-v1"), int(name.endswith("-v1")))
    assert result.components == released_game(name).configure().components_digest
    assert result.results[0].figures == stored["results"][0]["figures"]


@pytest.mark.parametrize(
    "kind",
    [
        *["balance", "cross-play", "evaluation", "personality-report", "run", "sweep", "tournament"],
        pytest.param("record", marks=big_game_marks("thunderstone")),
    ],
)
def test_a_pickled_result_opens_and_can_be_pickled_again(kind):
    content = gzip.decompress((STORED / f"objects/{kind}.pickle.gz").read_bytes())
    thing = pickle.loads(pickle.dumps(pickle.loads(content)))
    assert type(thing) is getattr(training, "GameRecord" if kind == "record" else kind.title().replace("-", ""))
    if kind == "record":
        assert thing.text() == training.read_record(STORED / "records/thunderstone-random.json").text()
    elif kind == "run":
        assert thing.best == Path("runs/thunderstone/best.safetensors")
    else:
        assert thing.game in envs.game_names()
        assert json.loads(json.dumps(thing.to_dict()))["game"] == thing.game
        assert "%" in str(thing)
        assert "<table" in thing._repr_html_()


def test_what_a_batch_returned_opens():
    transitions, step = pickle.loads(gzip.decompress((STORED / "objects/steps.pickle.gz").read_bytes()))
    assert (type(transitions), transitions.actions.tolist()) == (envs.Transitions, [21, 21])
    assert step.rewards.tolist() == [[0], [0]]
