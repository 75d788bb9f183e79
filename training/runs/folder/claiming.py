"""Finding a run's folder, locking it, and clearing it for a new run."""

import itertools
from collections.abc import Collection, Iterator
from contextlib import contextmanager, suppress
from pathlib import Path

from ....agents import BEST_AGENT
from ....envs.core import InputError
from ....envs.support import PARTIAL_SUFFIX, user_path
from ....evaluation.reports import LOCK, RUN_FACTS, locked
from .run import DEFAULTS, TARGET, WARM_START, Run

RUNS = Path("runs")
# What training writes, apart from run.json and components. `NAME.new.EXT` stands in for a file that is open.
TRAINING_FILES = (
    "evaluation.json", "responses.json", "recipe.toml", "checkpoint.safetensors", BEST_AGENT, "last.safetensors",
    "metrics.csv", "metrics.new.csv", "learning-curve.png", "learning-curve.new.png",
    f"checkpoints/step-{'[0-9]' * 12}.safetensors", f"tensorboard/events.out.tfevents.{'[0-9]' * 10}",
    f"agents/{'[0-9a-f]' * 12}.safetensors", f"agents/{'[0-9a-f]' * 12}.zip",
    "logs/*/log.txt", "logs/*/progress.csv", "logs/*/progress.json", "logs/*/events.out.tfevents.*",
)  # fmt: skip


def find_runs(folder: Path, depth: int = 4) -> Iterator[Run]:
    """The runs at most `depth` folders down. Links are not followed."""
    with suppress(OSError):
        if Run(folder).facts_file.is_file():
            yield Run(folder)
        elif depth:
            for inner in sorted(path for path in folder.iterdir() if path.is_dir() and not path.is_symlink()):
                yield from find_runs(inner, depth - 1)


def new_default_folder(name: str) -> Path:
    """The first of runs/NAME-1, runs/NAME-2, ... above all that exist; created, so that no one else takes it."""
    for number in itertools.count(_last_number(name) + 1):
        folder = user_path(RUNS) / f"{name}-{number}"
        try:
            folder.mkdir(parents=True)
        except FileExistsError:
            if folder.parent.is_dir():
                continue
            break
        return folder
    raise InputError(f"{RUNS} is a file. Choose a folder with --out.")


def latest_default_folder(name: str) -> Path:
    if not (number := _last_number(name)):
        raise InputError(f"There is no {name} run in {RUNS}/ to resume. Name its folder with --out.")
    return user_path(RUNS) / f"{name}-{number}"


def _last_number(name: str) -> int:
    names = (path.name for path in user_path(RUNS).glob("*"))
    endings = (other.removeprefix(f"{name}-") for other in names if other.startswith(f"{name}-"))
    return max((int(ending) for ending in endings if ending.isdecimal()), default=0)


@contextmanager
def claim(folder: Path, resume: bool, overwrite: bool = False) -> Iterator[Run]:
    """Lock `folder` for one run, and refuse it if it holds anything else."""
    run = Run(folder)
    if resume and not folder.exists():
        raise InputError(f"There is no run to resume in {folder}. Check --out, or leave out --resume.")
    if not (folder / LOCK).exists():
        _check_contents(run, resume, overwrite)  # before adding even the lock to a folder that is not ours
    with locked(folder):
        _check_contents(run, resume, overwrite)
        for leftover in folder.rglob(f".*{PARTIAL_SUFFIX}"):
            leftover.unlink()
        yield run


def is_empty(folder: Path) -> bool:
    return all(path.name == LOCK or path.suffix == PARTIAL_SUFFIX for path in folder.glob("*"))


def _check_contents(run: Run, resume: bool, overwrite: bool) -> None:
    if not run.facts_file.exists():
        if not is_empty(run.folder):
            raise InputError(f"{run.folder} is not empty and holds no run. Choose a new or empty folder for --out.")
    elif not resume and not overwrite:
        raise InputError(
            f"{run.folder} already holds a run. Add --resume to continue it or --overwrite to replace it, "
            "or choose another --out."
        )
    elif overwrite and not {"format", "game", "versions"} <= run.facts.keys():
        raise InputError(f"{run.facts_file} is another program's file. Choose a new or empty folder for --out.")


def remove_training_files(run: Run, keep: Collection[Path]) -> None:
    """Delete what training wrote, apart from `keep` and run.json. Other files stay, and links are not followed."""
    patterns = TRAINING_FILES
    if run.is_exploit:
        patterns += (TARGET, f"{WARM_START}.toml")
        inner = (*TRAINING_FILES, "components.toml", DEFAULTS, RUN_FACTS, LOCK)
        patterns += tuple(f"{WARM_START}/{pattern}" for pattern in inner)
    for pattern in patterns:
        for path in set(run.folder.glob(pattern)) - set(keep):
            between = [run.folder / parent for parent in path.relative_to(run.folder).parents[:-1]]
            if not path.is_dir() and not any(folder.is_symlink() for folder in between):
                path.unlink()
                for folder in between:
                    with suppress(OSError):  # it is not empty
                        folder.rmdir()
