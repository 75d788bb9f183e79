"""Running jobs on a cluster. A job's run folder goes out with it, and comes back finished."""

import functools
import itertools
import tempfile
from collections.abc import Generator, Sequence
from pathlib import Path

from ...agents import is_trusted, trusting
from ...envs.core import InputError
from ...envs.support import write_file
from ...evaluation.parallel import Cluster, FileBundle, TaskFailed
from ..runs.folder import Run
from ..runs.request import RunRequest
from ..runs.trainer import run_training
from .plan import Job

MOST_IN_FLIGHT = 256

Files = dict[str, bytes]


def run_remotely(jobs: Sequence[Job], cluster: Cluster) -> Generator[tuple[Job, str | None]]:
    """Run the jobs on the cluster, and yield each as it ends, with its error or None."""

    def send(job: Job) -> object:
        # Ray picks the card and shows the worker no other, so there `cuda:1` would not exist.
        device = job.recipe.device.partition(":")[0]
        task = functools.partial(_train, _read(job.run), job.setting.bundle, device, job.pause_at, is_trusted())
        return cluster.submit(task, job.recipe.cores, gpus=int(device != "cpu"))

    sent = ((send(job), job) for job in jobs)
    waiting = dict(itertools.islice(sent, MOST_IN_FLIGHT))
    try:
        while waiting:
            job = waiting.pop(ticket := cluster.first_done(waiting))
            try:
                _write(job.run, cluster.result(ticket))
            except TaskFailed as error:
                yield job, str(error)
            else:
                yield job, None
            waiting.update(itertools.islice(sent, 1))
    finally:
        cluster.cancel(waiting)


def _train(files: Files, bundle: FileBundle, device: str, pause_at: int | None, trust: bool) -> Files:
    with tempfile.TemporaryDirectory() as scratch, trusting(trust), bundle.unpacked() as (game, stand_ins):
        _write(run := Run(Path(scratch)), files)
        request = RunRequest("", run.recipe_file, {"game": game, "device": device}, stand_ins, pause_at=pause_at)
        run_training(request, run.folder, resume=True, on_progress=None)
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
