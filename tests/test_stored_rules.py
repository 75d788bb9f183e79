"""What is stored today keeps its rules and components, whatever happens to the game's own."""

import gzip
import json
import pickle
import shutil
import warnings
from dataclasses import replace
from pathlib import Path

import pytest

from clockwork_rl import agents, envs, training
from clockwork_rl.envs import air_pirates
from clockwork_rl.envs.core import game as game_module

STORED = Path(__file__).with_name("stored") / "0.2.0"
GAME = "air-pirates"
THEN = {"digest": "5b47aed97c38", "revision": 0}
pytestmark = pytest.mark.filterwarnings("ignore::UserWarning")


@pytest.fixture(params=["as it is", "retuned and corrected"])
def has_changed(request, tmp_path, monkeypatch):
    """Air Pirates, perhaps as a later release might have it."""
    if request.param == "as it is":
        return False
    (path := tmp_path / "later.toml").write_text(envs.default_components(GAME).replace("stocks = 1", "stocks = 2", 1))
    monkeypatch.setattr(air_pirates, "game", replace(air_pirates.game, default_components=path, revision=1))
    assert envs.find_variant(GAME).components_digest != THEN["digest"]
    return True


def terms_of(variant):
    return {"digest": variant.components_digest, "revision": variant.game.revision}


def test_a_record_and_a_pickle_keep_them(has_changed):
    assert terms_of(training.read_record(STORED / "records/air-pirates.json").match.variant) == THEN
    env = pickle.loads(gzip.decompress((STORED / "environments/gymnasium-air-pirates.pickle.gz").read_bytes()))
    assert terms_of(env.unwrapped.variant) == THEN


def test_an_agent_plays_the_current_game_and_knows_if_its_components_differ(has_changed):
    result = training.evaluate(GAME, STORED / "stopped-run", games=2)
    assert (result.revision, result.results[0].unfamiliar) == (has_changed, ["components"] * has_changed)


def test_an_agent_knows_its_components_when_their_digest_has_changed(monkeypatch):
    monkeypatch.setattr(game_module.Variant, "components_digest", property(lambda self: str(self.component_values)))
    with warnings.catch_warnings(action="error", category=agents.UnfamiliarWarning):
        agents.load_agent(STORED / "stopped-run", GAME)


def test_a_run_goes_on_under_them(has_changed, tmp_path):
    run = training.train(GAME, out=shutil.copytree(STORED / "stopped-run", tmp_path / "run"), resume=True)
    assert {"digest": run.evaluation.components, "revision": run.evaluation.revision} == THEN
    assert any(note.startswith("Earlier rules") for note in run.evaluation.notes) == has_changed


def test_a_run_s_recipe_starts_a_new_run_under_the_current_ones(has_changed, tmp_path):
    run = training.train(STORED / "stopped-run/recipe.toml", out=tmp_path / "run", steps=64)
    assert (run.evaluation.components == THEN["digest"], run.facts["revision"]) == (not has_changed, has_changed)


def test_a_run_with_memory_and_a_schedule_goes_on(tmp_path):
    folder = shutil.copytree(STORED / "stopped-run-with-memory", tmp_path / "run")
    before = (folder / "metrics.csv").read_text()
    run = training.train(GAME, out=folder, resume=True)
    after = run.metrics.read_text()
    assert after.startswith(before)
    assert (len(before.splitlines()), len(after.splitlines()), run.evaluation.results[0].forfeits) == (3, 5, 0)


def test_a_sweep_keeps_its_finished_jobs(has_changed, tmp_path):
    folder, messages = shutil.copytree(STORED / "sweep", tmp_path / "sweep"), []
    result = training.sweep(
        STORED / "sweep.toml", out=folder, cores=1, on_progress=lambda *progress: messages.append(progress[2])
    )
    assert messages[0].startswith("Running 0 of 1 jobs")
    assert training.Run(folder / result.jobs[0].run).evaluation.components == THEN["digest"]


def test_a_saved_model_knows_its_game_and_goes_on_learning():
    model = training.PPO.load(STORED / "ppo.zip", training.make_vec_env(GAME, 4, seed=0, players=3))
    assert model.learn(32, reset_num_timesteps=False).num_timesteps == 64
    result = training.evaluate(GAME, STORED / "ppo.zip", games=2, trust=True, players=4).results[0]
    assert (result.unfamiliar, result.forfeits) == (["players=4"], 0)


def test_a_tournament_is_extended_under_them(has_changed, tmp_path):
    folder = shutil.copytree(STORED / "tournament", tmp_path / "tournament")
    result = training.tournament(GAME, ["thrifty"], out=folder, extend=True)
    assert ({"digest": result.components, "revision": result.revision}, result.total_games) == (THEN, 12)
    with pytest.raises(envs.InputError, match="played with components"):
        training.tournament(GAME, [], out=folder, extend=True, components=_other(tmp_path))


def _other(tmp_path):
    (path := tmp_path / "other.toml").write_text(envs.default_components(GAME).replace("stocks = 1", "stocks = 3", 1))
    return path


def test_the_first_release_s_files_keep_the_defaults_that_migrations_holds(has_changed, tmp_path, monkeypatch):
    first = STORED.with_name("format-1")
    shutil.copy(first / f"{GAME}.toml", tmp_path / f"defaults-{GAME}.toml")
    monkeypatch.setattr("clockwork_rl.envs.migrations.games.RETUNED", tmp_path)
    assert terms_of(training.read_record(first / "records/air-pirates.json").match.variant) == THEN
    run = training.train(GAME, out=shutil.copytree(first / "stopped-run", tmp_path / "run"), resume=True)
    league = training.tournament(GAME, [], out=shutil.copytree(first / "tournament", tmp_path / "league"), extend=True)
    assert (run.evaluation.components, league.components) == (THEN["digest"],) * 2


def test_a_run_from_a_later_revision_is_refused(tmp_path):
    run = training.Run(shutil.copytree(STORED / "stopped-run", tmp_path / "run"))
    run.facts_file.write_text(json.dumps(run.facts | {"revision": 9}))
    with pytest.raises(envs.InputError, match=r"revision 9.*Upgrade"):
        training.train(GAME, out=run, resume=True)


def test_the_components_of_many_records_are_checked_once(tmp_path, monkeypatch):
    training.evaluate(GAME, "random", games=4, record=tmp_path)
    game_module._stored_variant.cache_clear()
    checked, check = [], game_module.parse_model
    monkeypatch.setattr(game_module, "parse_model", lambda *given: checked.append(given) or check(*given))
    assert (len(set(training.record_arrays(tmp_path)["episodes"])), len(checked)) == (4, 1)
