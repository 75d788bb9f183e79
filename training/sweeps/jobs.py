"""Running jobs on a pool. Where that shares no disk, a job's run folder goes out with it, and comes back finished."""

import functools
import tempfile
from collections.abc import Generator, Sequence
from contextlib import closing
from pathlib import Path

from ...envs.core import InputError
from ...envs.support import write_file
from ...evaluation.parallel import FileBundle, Pool, Task, TaskFailed
from ..recipes.request import RunRequest
from ..runs.folder import Run
from ..runs.trainer import run_training
from .plan import Job

Files = dict[str, bytes]


def run_on(pool: Pool, jobs: Sequence[Job]) -> Generator[tuple[Job, str | None]]:
    """Train the jobs' runs, whose folders must exist. Yield each job as it ends, with its error or None."""
    with closing(pool.run(map(_task_in_place if pool.shares_files else _task_with_files, jobs))) as results:
        for index, result in results:
            job = jobs[index]
            if isinstance(result, dict):
                _write(job.run, result)
            yield job, str(result) if isinstance(result, TaskFailed) else None


def _request(job: Job, **overrides: str) -> RunRequest:
    digest = job.setting.algorithm_digest
    return RunRequest("", job.run.recipe_file, overrides, pause_at=job.pause_at, algorithm_digest=digest)


def _task_in_place(job: Job) -> Task:
    return Task(functools.partial(_train, _request(job), job.run), job.recipe.cores)


def _task_with_files(job: Job) -> Task:
    # Ray picks the card and shows the worker no other, so there `cuda:1` would not exist.
    device = job.recipe.device.partition(":")[0]
    call = functools.partial(_train_copy, _read(job.run), job.setting.bundle, _request(job, device=device))
    return Task(call, job.recipe.cores, gpus=int(device != "cpu"))


def _train(request: RunRequest, run: Run) -> None:
    run_training(request, run.folder, resume=True, on_progress=None)


def _train_copy(files: Files, bundle: FileBundle, request: RunRequest) -> Files:
    with tempfile.TemporaryDirectory() as scratch, bundle.unpacked() as (game, stand_ins):
        _write(run := Run(Path(scratch)), files)
        _train(
            request._replace(path=run.recipe_file, overrides=request.overrides | {"game": game}, stand_ins=stand_ins),
            run,
        )
        run.recipe_file.unlink()  # it now names the game by its path on this machine
        return _read(run)


def _read(run: Run) -> Files:
    paths = (path for path in run.folder.rglob("*") if path.is_file() and not path.name.startswith("."))
    return {path.relative_to(run.folder).as_posix(): path.read_bytes() for path in paths}


def _write(run: Run, files: Files) -> None:
    """Write a run's files. The metrics and the evaluation go last, because they mark a job as done."""
    for name in sorted(files, key=lambda name: (name == run.evaluation_file.name, name == run.metrics.name)):
        if not (run.folder / name).resolve().is_relative_to(run.folder.resolve()):
            raise InputError(f"A worker sent {name!r}, which lies outside its run.")
        write_file(run.folder / name, files[name])
