"""A run folder: its files, claiming one, and the recipe stored in it."""

import itertools
import json
from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import filelock
import tomli_w

from ..agents.agent_file import BEST_AGENT
from ..envs.core import InputError
from ..envs.core.errors import canonical
from ..envs.core.files import PARTIAL_SUFFIX, read_toml, write_file
from ..envs.core.schema import with_plain_keys
from .evaluation import Evaluation
from .provenance import hardware, versions
from .recipe import Recipe, load_recipe
from .tables import write_json

FORMAT_VERSION = 1
RUNS = Path("runs")
LOCK = ".lock"
COMPONENTS = "components.toml"


@dataclass(frozen=True)
class Run:
    """The files of one training run."""

    folder: Path

    @property
    def recipe_file(self) -> Path:
        return self.folder / "recipe.toml"

    @property
    def facts_file(self) -> Path:
        return self.folder / "run.json"

    @property
    def checkpoint(self) -> Path:
        return self.folder / "checkpoint.safetensors"

    @property
    def best(self) -> Path:
        return self.folder / BEST_AGENT

    @property
    def last(self) -> Path:
        return self.folder / "last.safetensors"

    @property
    def metrics(self) -> Path:
        return self.folder / "metrics.csv"

    @property
    def tensorboard(self) -> Path:
        return self.folder / "tensorboard"

    @property
    def learning_curve(self) -> Path:
        return self.folder / "learning-curve.png"

    @property
    def evaluation_file(self) -> Path:
        return self.folder / "evaluation.json"

    @property
    def evaluation(self) -> Evaluation:
        """The final evaluation: the best agent, then the last."""
        try:
            return Evaluation.from_dict(json.loads(self.evaluation_file.read_text(encoding="utf-8")))
        except (OSError, ValueError, KeyError, TypeError):
            raise InputError(f"{self.folder} has no readable evaluation. Finish it with --resume.") from None

    def __fspath__(self) -> str:
        return str(self.folder)

    def __str__(self) -> str:
        return str(self.folder)


def new_default_folder(name: str) -> Path:
    """The first of runs/NAME-1, runs/NAME-2, ... above all that exist; created, so that no one else takes it."""
    for number in itertools.count(_last_number(name) + 1):
        try:
            (folder := RUNS / f"{name}-{number}").mkdir(parents=True)
        except FileExistsError:
            if RUNS.is_dir():
                continue
            break
        return folder
    raise InputError(f"{RUNS} is a file. Choose a folder with --out.")


def latest_default_folder(name: str) -> Path:
    if not (number := _last_number(name)):
        raise InputError(f"There is no {name} run in {RUNS}/ to resume. Name its folder with --out.")
    return RUNS / f"{name}-{number}"


def _last_number(name: str) -> int:
    endings = (path.name.removeprefix(f"{name}-") for path in RUNS.glob("*") if path.name.startswith(f"{name}-"))
    return max((int(ending) for ending in endings if ending.isdecimal()), default=0)


@contextmanager
def claim(folder: Path, resume: bool) -> Iterator[Run]:
    """Sole use of `folder`. The system releases the lock however the process ends."""
    run = Run(folder)
    if folder.exists() and not folder.is_dir():
        raise InputError(f"{folder} is a file. Choose a folder for --out.")
    if resume and not folder.exists():
        raise InputError(f"There is no run to resume in {folder}. Check --out, or leave out --resume.")
    if not (folder / LOCK).exists():
        _check_contents(run, resume)  # before adding even the lock to a folder that is not ours
    folder.mkdir(parents=True, exist_ok=True)
    lock = filelock.FileLock(folder / LOCK)
    try:
        lock.acquire(blocking=False)
    except filelock.Timeout:
        raise InputError(f"Another process is training in {folder}. Wait for it, or choose another --out.") from None
    try:
        _check_contents(run, resume)
        for leftover in folder.rglob(f".*{PARTIAL_SUFFIX}"):
            leftover.unlink()
        yield run
    finally:
        lock.release()


def _check_contents(run: Run, resume: bool) -> None:
    if run.recipe_file.exists():
        if not resume:
            raise InputError(f"{run.folder} already holds a run. Add --resume, or choose another --out.")
        return
    # The recipe is written after the components, so a run stopped in between has only those.
    ours = (LOCK, COMPONENTS) if resume and (run.folder / LOCK).exists() else (LOCK,)
    if any(path.name not in ours and path.suffix != PARTIAL_SUFFIX for path in run.folder.glob("*")):
        raise InputError(f"{run.folder} is not empty and holds no run. Choose a new or empty folder for --out.")


def store_recipe(run: Run, recipe: Recipe) -> None:
    """Write every setting out, with a copy of the user's components, so that the folder stands alone."""
    data = recipe.model_dump(mode="json", exclude_none=True)
    data["options"] = recipe.variant().options.model_dump(mode="json", exclude_none=True)
    if components := recipe.options.get("components"):
        write_file(run.folder / COMPONENTS, Path(components).expanduser().read_bytes())
        data["options"]["components"] = COMPONENTS
    write_file(run.recipe_file, tomli_w.dumps(data))


def stored_recipe(run: Run, asked: Path, overrides: Mapping[str, Any]) -> Recipe:
    """The recipe that `run` began with. Overrides may repeat it but not change it, bar threads and device."""
    stored = load_recipe(run.recipe_file)
    game = str(with_plain_keys(read_toml(asked, "recipe")).get("game", stored.game))
    if canonical(game) != stored.game:
        raise InputError(f"{run.folder} holds a {stored.game} run, not {game}.")
    wanted = load_recipe(run.recipe_file, overrides)
    for key in Recipe.model_fields.keys() - {"threads", "device", "precision", "options"}:
        if getattr(wanted, key) != getattr(stored, key):
            raise InputError(f"A resumed run keeps its recipe, and this would change {key}. Start a new run for that.")
    if (
        wanted.precision not in ("auto", stored.precision)
        or wanted.variant().kits.tobytes() != stored.variant().kits.tobytes()
    ):
        raise InputError("A resumed run keeps its options and precision. Start a new run to change them.")
    return stored.model_copy(update={"threads": wanted.threads, "device": wanted.device})


def store_facts(run: Run, recipe: Recipe, **outcome: Any) -> None:
    facts = {"game": recipe.game, "seed": recipe.seed, "threads": recipe.threads, "hardware": hardware()}
    write_json(run.facts_file, {"format": FORMAT_VERSION, **facts, "versions": versions(), **outcome})
