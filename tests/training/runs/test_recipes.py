import pytest

from clockwork_rl.envs import InputError
from clockwork_rl.training.recipes.request import RunRequest, find_recipe, load_recipe, shipped_recipes
from helpers import refusal


@pytest.mark.parametrize("name", shipped_recipes())
def test_shipped_recipes_load(name):
    assert name.startswith(load_recipe(find_recipe(name.upper().replace("-", "_"))).variant().game.name)


@pytest.mark.parametrize("steps", ["1e6", "1_000_000", "1000000.0", '"1000000"'])
def test_recipes_as_people_save_them(tmp_path, steps):
    text = f'\ufeffGame = "CABAL"\r\nsteps = {steps}\r\n[PPO]\r\nLearning-Rate = 1\r\n[options]\r\nHours = 30\r\n'
    (tmp_path / "r.toml").write_bytes(text.encode())
    recipe = load_recipe(tmp_path / "r.toml", {"ppo.Gamma": 0.5, "network": {"Activation": "Tanh"}})
    assert (recipe.game, recipe.steps, recipe.variant().options.hours) == ("cabal", 10**6, 30)
    assert (recipe.ppo.learning_rate, recipe.ppo.gamma, recipe.network.activation) == (1, 0.5, "tanh")


@pytest.mark.parametrize(
    ("setting", "message"),
    [
        ("stpes=5", "Did you mean 'steps'?"),
        ("learning_rate=0.1", "Did you mean 'ppo.learning_rate'?"),
        ("ppo.gama=0.9", "Did you mean 'gamma'?"),
        ("ppo.gamma=2", "ppo.gamma: Input should be less than or equal to 1, not 2."),
        ("ppo.gamma=nan", "finite"),
        ("ppo.slots=1e9", "less than or equal to 262144"),
        ("ppo={slots=262144,n_steps=65536}", "A rollout would take over 8 GiB"),
        ("steps=1.5", "steps: Input should be a valid integer"),
        ("steps=true", "steps must be a number"),
        ("seed=-1", "seed: Input should be greater than or equal to 0"),
        ("options.hour=3", "Did you mean 'hours'?"),
        ("shaping.parts=1", "Unknown shaping figure 'parts'"),
        ("network.shared=[0]", "network.shared[1]"),
        ("format=2", "has format 2"),
        ("device=cuda:99", "no cuda:99 device"),
        ("steps", "Expected KEY=VALUE"),
    ],
)
def test_bad_settings_are_refused_before_a_folder_is_made(tmp_path, setting, message):
    assert message in refusal("train", "cabal", "--set", setting, "--out", tmp_path / "run")
    assert not (tmp_path / "run").exists()


@pytest.mark.parametrize(
    ("content", "message"),
    [
        (b"", "game: This key is required"),
        (b"game = cabal", "not valid TOML"),
        (b'game = "cabal"\nsteps = 1\nSteps = 2', "given twice"),
        ('game = "cabal"'.encode("utf-16"), "Save it as UTF-8"),
        (b"#" * 2**21, "over the limit of 1 MiB"),
        (b"a = " + b"[" * 5000, "not valid TOML"),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_bad_files_are_refused(tmp_path, content, message):
    (tmp_path / "r.toml").write_bytes(content)
    assert message in refusal("train", tmp_path / "r.toml")


def test_a_run_with_too_few_updates_is_told_what_to_set():
    short = load_recipe(find_recipe("air-pirates-league"), {"steps": 800_000})
    with pytest.warns(UserWarning, match="only 13 PPO update.*steps to at least 3,276,800, or ppo.slots to 1000"):
        short.warn_of_likely_mistakes()


def test_opponents_that_would_never_play_get_a_warning():
    with pytest.warns(UserWarning, match="will never play"):
        load_recipe(find_recipe("kuhn-poker"), {"league.opponents": ["random"]}).warn_of_likely_mistakes()


@pytest.mark.parametrize("name", shipped_recipes())
def test_no_shipped_recipe_gets_a_warning(name, recwarn):
    load_recipe(find_recipe(name)).warn_of_likely_mistakes()
    assert not recwarn


def test_naming_another_list_replaces_the_whole_per_item_table():
    settings = {"network.per_item.field": "places", "Network.Per-Item.layers": [8]}
    per_item = load_recipe(find_recipe("cabal"), settings).network.per_item
    assert per_item.model_dump(exclude_defaults=True) == {"field": "places", "layers": (8,)}
    assert load_recipe(
        find_recipe("cabal"), settings | {"network.per_item.field": "Streets"}
    ).network.per_item.symmetric


def test_n_envs_is_another_name_for_slots(tmp_path):
    (file := tmp_path / "r.toml").write_text('game = "cabal"\nppo.n_envs = 48')
    requests = RunRequest.of(file), RunRequest.of("cabal", {"ppo.n_envs": 48}), RunRequest.of(file, {"ppo.slots": 16})
    assert [request.load().ppo.slots for request in requests] == [48, 48, 16]
    with pytest.raises(InputError, match="same setting"):
        RunRequest.of("cabal", {"ppo.n_envs": 48, "ppo.slots": 48}).load()
