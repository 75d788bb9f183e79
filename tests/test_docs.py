import re
import shlex
from pathlib import Path

import pytest
import typer

from clockwork_rl import envs
from clockwork_rl.cli.app import app
from clockwork_rl.envs import core
from clockwork_rl.envs.core.runtime import StateBatch
from clockwork_rl.training.sweeps.plan import Plan
from clockwork_rl.training.sweeps.search import Search
from generators import recipe_keys
from generators.pages import CARD_LISTS, with_blocks

ROOT = Path(__file__).parents[1]
PAGES = [ROOT / "README.md", *sorted(ROOT.glob("docs/**/*.md")), *sorted(ROOT.glob("results/**/*.md"))]


def pages_with(text):
    return [pytest.param(page, id=str(page.relative_to(ROOT))) for page in PAGES if text in page.read_text()]


@pytest.mark.parametrize("page", pages_with("```python"))
@pytest.mark.slow
def test_examples_run(page, tmp_path, monkeypatch, run_jobs_in_process):
    monkeypatch.chdir(tmp_path)
    run_jobs_in_process()
    for name, content in re.findall(r"```\w+\n# (\w+\.(?:py|toml))\n(.*?)```", page.read_text(), re.DOTALL):
        Path(name).write_text(content)
    exec("\n".join(re.findall(r"```python\n(.*?)```", page.read_text(), re.DOTALL)), {})


def test_the_example_search_is_valid(tmp_path):
    [content] = re.findall(r"# search.toml\n(.*?)```", (ROOT / "docs/how-to/sweeps.md").read_text(), re.DOTALL)
    (file := tmp_path / "search.toml").write_text(content)
    assert Search(Plan(file, tmp_path)).default.name == "default"


@pytest.mark.parametrize("page", pages_with("<!-- /"))
def test_generated_blocks_are_current(page):
    assert with_blocks(page.read_text()) == page.read_text(), "Run: make generate ARGS=text"


@pytest.mark.parametrize("name", CARD_LISTS)
def test_the_card_list_is_current(name):
    assert CARD_LISTS[name]() == (ROOT / "docs" / name).read_text(), "Run: make generate ARGS=text"


def test_every_command_is_in_the_reference_with_an_example_that_parses():
    page, commands = (ROOT / "docs/reference/commands.md").read_text(), typer.main.get_command(app).commands
    assert re.findall(r"## clockwork (\w+)\n\n<!-- command:\1 -->", page) == list(commands)
    for name, command in commands.items():
        assert [one.name for one in command.params if not one.help] == []
        _, typed, *arguments = shlex.split(command.help.partition("Example: ")[2])
        assert (typed, command.make_context(name, arguments).args) == (name, [])


@pytest.mark.parametrize("name", envs.game_names())
def test_the_limits_say_what_a_slot_costs(name):
    batch = StateBatch(envs.find_variant(name), 1, compiled=False)
    game = batch.variant.game
    slot = sum(array.nbytes for array in batch._arrays if array is not batch.variant.kits)
    step = 4 * core.size_of(game.observation) + len(game.actions) + 48
    assert f"| `{name}` | {slot:,} | {step:,} |" in (ROOT / "docs/reference/formats.md").read_text()


def test_every_key_of_a_recipe_or_sweep_is_explained():
    page = (ROOT / "docs/reference/recipes.md").read_text()
    explained = {*re.findall(r"- \*\*`([\w.]+)`.*\n  \S", page), *re.findall(r"### ([\w.]+)\n", page)}
    keys = [key.removeprefix("schedule.") for model in recipe_keys.ROOTS.values() for key in model.dotted_keys()]
    assert [key for key in keys if key not in explained] == []
