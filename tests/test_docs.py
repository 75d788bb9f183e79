import re
import runpy
import sys
from pathlib import Path

import pytest

from clockwork_rl import agents, envs, training
from clockwork_rl.envs import core
from clockwork_rl.envs.core.runtime import StateBatch
from clockwork_rl.training.environment.settings import ShapingTerm
from clockwork_rl.training.recipes.recipe import Recipe
from clockwork_rl.training.sweeps.plan import Plan
from clockwork_rl.training.sweeps.search import Search
from in_process import InProcessPool

ROOT = Path(__file__).parents[1]
PAGES = [ROOT / "README.md", *sorted(ROOT.glob("docs/**/*.md")), *sorted(ROOT.glob("results/**/*.md"))]


def pages_with(text):
    return [pytest.param(page, id=str(page.relative_to(ROOT))) for page in PAGES if text in page.read_text()]


@pytest.mark.parametrize("page", pages_with("```python"))
@pytest.mark.slow
def test_examples_run(page, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    for function in training.sweep, training.compare:
        monkeypatch.setattr(sys.modules[function.__module__], "LocalPool", lambda _cores: InProcessPool(True))
    for name, content in re.findall(r"```\w+\n# (\w+\.(?:py|toml))\n(.*?)```", page.read_text(), re.DOTALL):
        Path(name).write_text(content)
    exec("\n".join(re.findall(r"```python\n(.*?)```", page.read_text(), re.DOTALL)), {})
    if Path("search.toml").exists():
        assert Search(Plan(Path("search.toml"), tmp_path)).default.name == "default"


@pytest.mark.parametrize("page", pages_with("]("))
def test_links_lead_somewhere(page):
    targets = re.findall(r"\]\((?!http|#)([^)#]+)", page.read_text())
    assert [target for target in targets if not (page.parent / target).exists()] == []


@pytest.mark.parametrize("page", pages_with("<!-- observation"))
def test_observation_tables_are_current(page):
    assert runpy.run_path(ROOT / "docs/generate.py")["with_tables"](page.read_text()) == page.read_text()


@pytest.mark.parametrize("game", ["thunderstone", "fleet"])
def test_the_card_list_is_current(game):
    assert (
        runpy.run_path(ROOT / "docs/generate.py")["card_list"](game)
        == (ROOT / f"docs/games/{game}-cards.md").read_text()
    )


def test_the_public_surface_is_listed():
    reference = (ROOT / "docs/reference/formats.md").read_text()
    assert [
        name for package in (envs, agents, training) for name in package.__all__ if f"`{name}`" not in reference
    ] == []


def test_the_core_s_names_are_documented():
    manual = (ROOT / "docs/how-to/own-game.md").read_text() + (ROOT / "docs/reference/formats.md").read_text()
    assert [name for name in core.__all__ if not re.search(f"`@?{name}\\b", manual)] == []


@pytest.mark.parametrize("name", envs.game_names())
def test_the_limits_say_what_a_slot_costs(name):
    batch = StateBatch(envs.find_variant(name), 1, compiled=False)
    game = batch.variant.game
    slot = sum(array.nbytes for array in batch._arrays if array is not batch.variant.kits)
    step = 4 * core.size_of(game.observation) + len(game.actions) + 48
    assert f"| `{name}` | {slot:,} | {step:,} |" in (ROOT / "docs/reference/formats.md").read_text()


def test_every_recipe_key_is_documented():
    manual = (ROOT / "docs/how-to/training.md").read_text()
    assert [key for key in [*Recipe.dotted_keys(), *ShapingTerm.model_fields] if f"`{key}" not in manual] == []
