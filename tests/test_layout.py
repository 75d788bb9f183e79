import ast
import functools
import graphlib
from pathlib import Path

import pytest

from helpers import python

ROOT = Path(__file__).parents[1]
LAYERS = ["envs", "agents", "evaluation", "training", "cli"]
BELOW = {
    "support": (),
    "core": ("support",),
    "render": ("support", "core"),
    "adapters": ("support", "core", "render", "catalog"),
    "testing": ("support", "core", "render", "catalog", "adapters"),
    "migrations": ("support", "core", "catalog", "thunderstone", "fleet"),
}
ORDER = {
    "evaluation": [
        "statistics", "reports", "parallel", "records", "matches", "tournaments", "play", "review", "personalities"
    ],
    "training": [
        "environment", "ppo", "recipes", "runs", "best_responses", "sweeps", "speed", "balance", "benchmark"
    ],
}  # fmt: skip
GAMES = {"cabal", "air_pirates", "clockworks", "thunderstone", "fleet"}


@functools.cache
def imports_of(path):
    return list(find_imports(path))


def find_imports(path):
    """Each import as the parts of its module's name, and the name taken from it. Ours count from the checkout.

    A module that is named in a call of `importlib` counts too.
    """
    for node in ast.walk(ast.parse(path.read_text())):
        if isinstance(node, ast.Import):
            yield from (tuple(alias.name.split(".")) for alias in node.names)
        elif isinstance(node, ast.ImportFrom):
            base = path.relative_to(ROOT).parts[: -node.level] if node.level else ()
            yield from ((*base, *filter(None, (node.module or "").split(".")), alias.name) for alias in node.names)
        elif isinstance(node, ast.Call) and ast.unparse(node.func).endswith(("import_module", "lazy_names")):
            for text in texts_in(node):
                if dots := len(text) - len(text.lstrip(".")):
                    yield (*path.relative_to(ROOT).parts[:-dots], *filter(None, text.split(".")), "*")
                elif text.startswith("clockwork_rl."):
                    yield (*text.split(".")[1:], "*")


def texts_in(node):
    return [one.value for one in ast.walk(node) if isinstance(one, ast.Constant) and isinstance(one.value, str)]


def imports_in(folder):
    return [(path.relative_to(ROOT), name) for path in (ROOT / folder).rglob("*.py") for name in imports_of(path)]


def packages_in(folder):
    return sorted(path.parent.name for path in (ROOT / folder).glob("*/__init__.py"))


def layer_of(parts):
    """A top-level folder; but within envs, each folder is a layer of its own."""
    return parts[:2] if parts[0] == "envs" else parts[:1]


def module_file(name):
    """The file that an import reaches into, or None if it takes a name from a package."""
    files = (ROOT.joinpath(*name[:length]).with_suffix(".py") for length in range(1, len(name) + 1))
    exported = ROOT.joinpath(*name[:-1], "__init__.py")
    if exported.exists() and any(other[-1] == name[-1] for other in imports_of(exported)):
        return None
    return next((path for path in files if path.exists()), None)


@pytest.mark.parametrize("layer", LAYERS)
def test_imports_point_one_way(layer):
    banned = {*LAYERS[LAYERS.index(layer) + 1 :], "clockwork_rl"}
    if layer == "envs":
        banned |= {"torch", "stable_baselines3", "sb3_contrib"}
    assert [(path, name) for path, name in imports_in(layer) if name[0] in banned] == []


@pytest.mark.parametrize("folder", packages_in("envs"))
def test_imports_point_one_way_within_envs(folder):
    allowed = {folder, *BELOW.get(folder, ("support", "core", "render"))}
    assert {name[1] for _, name in imports_in(f"envs/{folder}") if name[0] == "envs"} <= allowed


@pytest.mark.parametrize(("layer", "folder"), [(layer, folder) for layer in ORDER for folder in packages_in(layer)])
def test_imports_point_one_way_within_a_layer(layer, folder):
    order = [*ORDER[layer], "migrations"]  # which any reader may call
    allowed = {*order[: order.index(folder) + 1], "migrations"}
    assert {name[1] for _, name in imports_in(f"{layer}/{folder}") if name[0] == layer} <= allowed


@pytest.mark.parametrize("layer", LAYERS)
def test_a_layer_imports_another_through_its_packages(layer):
    def serves(path, name):
        """A game's own scripted agents, studies and migrations are written against that game's modules."""
        return path.parts[1] in ("scripted", "personalities", "migrations") and bool(GAMES & set(name))

    reaching_in = [
        f"{path}: {'.'.join(name)}"
        for path, name in imports_in(layer)
        if name[0] in LAYERS and layer_of(name) != layer_of(path.parts) and not serves(path, name)
        if (file := module_file(name)) and not (layer == "envs" and file.parent.name == "envs")
    ]
    assert reaching_in == []


def source_of(name):
    """The file that an import runs: a module, or a package's `__init__.py`."""
    if file := module_file(name):
        return file
    package = ROOT.joinpath(*name, "__init__.py")
    return package if package.exists() else ROOT.joinpath(*name[:-1], "__init__.py")


def test_no_files_import_each_other_in_a_circle():
    files = [path for layer in LAYERS for path in (ROOT / layer).rglob("*.py")]
    needs = {path: {source_of(name) for name in imports_of(path) if name[0] in LAYERS} - {path} for path in files}
    assert len(list(graphlib.TopologicalSorter(needs).static_order())) >= len(files)  # a circle raises, and is named


def test_an_import_through_importlib_is_seen(tmp_path, monkeypatch):
    monkeypatch.setitem(globals(), "ROOT", tmp_path)
    (file := tmp_path / "agents/neural/agent.py").parent.mkdir(parents=True)
    file.write_text('importlib.import_module("...training.ppo", __package__)')
    assert imports_of(file) == [("training", "ppo", "*")]


@pytest.mark.slow
def test_importing_the_package_loads_no_torch_and_compiles_nothing(tmp_path):
    done = python(
        f"import os; os.environ['NUMBA_CACHE_DIR'] = {str(tmp_path)!r}\n"
        "import sys; from clockwork_rl import agents, envs, training; print('torch' in sys.modules)"
    )
    assert (done.stdout, done.stderr) == ("False\n", "")


def test_help_imports_nothing_heavy():
    done = python("import sys, clockwork_rl.cli; print({'numpy', 'numba', 'pydantic', 'torch'} & set(sys.modules))")
    assert done.stdout == "set()\n"


@pytest.mark.slow
def test_one_id_imports_and_makes_in_a_fresh_process():
    done = python("import gymnasium; print(gymnasium.make('clockwork_rl.envs:clockwork_rl/Cabal-v0').action_space)")
    assert done.stdout == "Discrete(23)\n"
