import ast
from pathlib import Path

import pytest

from helpers import python

ROOT = Path(__file__).parents[1]
LAYERS = ["envs", "agents", "training", "cli"]


def imports_of(path):
    """Each import as a tuple of names; ours count from the checkout's root."""
    for node in ast.walk(ast.parse(path.read_text())):
        if isinstance(node, ast.Import):
            yield from (tuple(alias.name.split(".")) for alias in node.names)
        elif isinstance(node, ast.ImportFrom):
            base = path.relative_to(ROOT).parts[: -node.level] if node.level else ()
            yield from ((*base, *(node.module or "").split("."), alias.name) for alias in node.names)


def modules(folder):
    return [(path, tuple(filter(None, name))) for path in (ROOT / folder).rglob("*.py") for name in imports_of(path)]


@pytest.mark.parametrize("layer", LAYERS)
def test_imports_point_one_way(layer):
    banned = {*LAYERS[LAYERS.index(layer) + 1 :], "clockwork_rl"}
    if layer == "envs":
        banned |= {"torch", "stable_baselines3", "sb3_contrib"}
    assert [(path, name) for path, name in modules(layer) if name[0] in banned] == []


@pytest.mark.parametrize("folder", sorted(path.parent.name for path in ROOT.glob("envs/*/__init__.py")))
def test_games_and_adapters_depend_only_on_the_core(folder):
    allowed = {folder, "core", *(["catalog"] if folder == "adapters" else [])}
    assert {name[1] for _, name in modules(f"envs/{folder}") if name[0] == "envs"} <= allowed


def test_importing_the_package_loads_no_torch_and_compiles_nothing(tmp_path):
    done = python(
        f"import os; os.environ['NUMBA_CACHE_DIR'] = {str(tmp_path)!r}\n"
        "import sys; from clockwork_rl import agents, envs, training; print('torch' in sys.modules)"
    )
    assert (done.stdout, done.stderr) == ("False\n", "")


def test_help_imports_nothing_heavy():
    done = python("import sys, clockwork_rl.cli; print({'numpy', 'numba', 'pydantic', 'torch'} & set(sys.modules))")
    assert done.stdout == "set()\n"


def test_one_id_imports_and_makes_in_a_fresh_process():
    done = python("import gymnasium; print(gymnasium.make('clockwork_rl.envs:clockwork_rl/Cabal-v0').action_space)")
    assert done.stdout == "Discrete(23)\n"
