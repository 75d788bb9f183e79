"""A comparison's jobs. Each is one run in a process of its own, and its result is one file, so they resume by job."""

import dataclasses
import functools
import io
import re
import traceback
from collections.abc import Generator, Sequence
from contextlib import ExitStack, closing, redirect_stderr, redirect_stdout, suppress
from pathlib import Path
from typing import Any, NamedTuple

from ...envs import find_game
from ...envs.core import InputError
from ...envs.support import absolute_reference, choose_name, is_reference, read_json, write_file
from ...evaluation.parallel import FileBundle, Pool, Task, TaskFailed, digest_of
from ...evaluation.reports import MAX_REPORT_BYTES, hardware, versions, write_json
from ..runs.algorithm_source import algorithm_digest, check_unchanged
from .runs import FORMAT_VERSION, TaskRun
from .tasks import EVALUATION_SEED, VERSION, benchmark_tasks

MOST_PRINTED = 1 << 22  # characters that a run's log keeps, from its end


class Algorithm(NamedTuple):
    name: str  # as it was typed
    source: str  # a built-in name, or `file.py:name` with the file's whole path
    digest: str

    @classmethod
    def named(cls, name: Any) -> "Algorithm":
        """Load it once here, so that a mistake shows before any job starts."""
        from .algorithms.loading import BUILT_IN, load_trainer

        if not isinstance(name, str):
            raise InputError(f"Each job loads its algorithm from a file. Give {name!r:.60} as text: file.py:name.")
        if is_reference(name):
            load_trainer(name)
            return cls(name, absolute_reference(name), algorithm_digest(absolute_reference(name)))
        if name.count(":") or "." in name:
            raise InputError(f"Give an algorithm as file.py:name, or as one of {', '.join(BUILT_IN)}, not {name!r}.")
        name, files = choose_name("algorithm", name, BUILT_IN), Path(__file__).with_name("algorithms").glob("*.py")
        release = versions().get("clockwork-rl", "").encode()
        return cls(name, name, digest_of([release, *(file.read_bytes() for file in sorted(files))]))

    @property
    def folder_name(self) -> str:
        inner = self.source.rpartition(":")[2]
        plain = re.sub(r"[^\w-]", "_", inner)[:40]
        return f"{plain}-{digest_of([inner.encode(), self.digest.encode(), bytes([VERSION])])[:8]}"


class Job(NamedTuple):
    algorithm: Algorithm
    task: str
    seed: int
    budget: int
    deals: int

    def file(self, folder: Path) -> Path:
        deals = f"-deals-{self.deals}" * (self.deals != EVALUATION_SEED)
        name = f"{self.task}-{self.budget}-steps-seed-{self.seed}{deals}.json"
        return folder / "jobs" / self.algorithm.folder_name / name

    def run(self, **outcome: Any) -> TaskRun:
        return TaskRun(self.algorithm.name, self.algorithm.digest, *self[1:], **outcome)

    def stored(self, folder: Path) -> TaskRun | None:
        """Return its run, if `folder` has that whole. A damaged file only means that the job runs again."""
        with suppress(InputError, LookupError, TypeError):
            stored = read_json(self.file(folder), "job", MAX_REPORT_BYTES)
            if stored["format"] == FORMAT_VERSION and (run := TaskRun.from_dict(stored["run"])).curve:
                return dataclasses.replace(run, algorithm=self.algorithm.name)
        return None


def run_on(pool: Pool, jobs: Sequence[Job], folder: Path) -> Generator[tuple[Job, TaskRun]]:
    """Run the jobs. Write each one's result, and whatever it printed, and yield it with its run."""
    files = {job.algorithm.source for job in jobs if is_reference(job.algorithm.source)}
    bundle = None if pool.shares_files else FileBundle(find_game("cabal"), files)  # a built-in game adds no files
    with closing(pool.run(Task(functools.partial(_run, job, bundle)) for job in jobs)) as results:
        for index, result in results:
            job, file = jobs[index], jobs[index].file(folder)
            run, printed = (job.run(error=str(result)), "") if isinstance(result, TaskFailed) else result
            file.with_suffix(".log").unlink(missing_ok=True)
            if printed:
                write_file(file.with_suffix(".log"), printed.encode(errors="replace"))
            if run.curve:
                write_json(file, {"format": FORMAT_VERSION, "run": run.to_dict()})
            yield job, run


def _run(job: Job, bundle: FileBundle | None) -> tuple[TaskRun, str]:
    source, printed = job.algorithm.source, io.StringIO()
    with ExitStack() as stack, redirect_stdout(printed), redirect_stderr(printed):
        if bundle:
            source = stack.enter_context(bundle.unpacked())[1].get(source, source)
        elif is_reference(source):
            check_unchanged(source, job.algorithm.digest)
        try:
            run = _train(job, source)
        except (Exception, SystemExit) as error:
            traceback.print_exc()
            run = job.run(error=str(TaskFailed.of(error)))
    return run, printed.getvalue()[-MOST_PRINTED:]


def _train(job: Job, source: str) -> TaskRun:
    from .algorithms.loading import load_trainer
    from .referee import Referee

    referee = Referee(benchmark_tasks()[job.task], job.budget, job.deals)
    referee.run(load_trainer(source), job.seed)
    conduct = {"illegal_actions": referee.illegal_actions, "stopped": referee.stopped}
    return job.run(curve=tuple(referee.curve), hardware=hardware(), **conduct)
