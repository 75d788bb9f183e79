"""Running jobs in local processes."""

import os
import subprocess
import sys
import tempfile
import time
from collections import deque
from collections.abc import Generator, Sequence

from ...agents import is_trusted
from ...envs.support import user_path
from ...evaluation.parallel import RETRIES, last_line
from . import worker
from .plan import Job

POLL_SECONDS = 0.1


class Attempt:
    """One worker process for a job. `crashes` counts the job's earlier workers that were lost."""

    def __init__(self, job: Job, crashes: int) -> None:
        self.job, self.crashes, self._log = job, crashes, tempfile.TemporaryFile()  # noqa: SIM115
        call = f"w.main(sys.argv[1], pause_at={job.pause_at}, trust={is_trusted()})"
        self.process = subprocess.Popen(
            [sys.executable, "-P", "-c", f"import sys, {worker.__name__} as w; sys.exit({call})", job.run],
            cwd=user_path("."),
            stdin=subprocess.PIPE,
            stdout=subprocess.DEVNULL,
            stderr=self._log,
            env=os.environ | {"OMP_NUM_THREADS": str(job.recipe.threads)},
            start_new_session=True,  # Ctrl-C is for the driver, which then ends its workers
        )

    def close(self) -> str:
        """End the process, and return the last line that it wrote."""
        with self.process, self._log:
            self.process.kill()
            return last_line(self._log)


def run_locally(jobs: Sequence[Job], cores: int) -> Generator[tuple[Job, str | None]]:
    """Run the jobs, and yield each as it ends, with its error or None. Each takes its recipe's `cores`."""
    waiting, running = deque((job, 0) for job in jobs), []
    try:
        while waiting or running:
            free = cores - sum(attempt.job.recipe.cores for attempt in running)
            if waiting and (not running or waiting[0][0].recipe.cores <= free):
                running.append(Attempt(*waiting.popleft()))
            elif ended := next((attempt for attempt in running if attempt.process.poll() is not None), None):
                running.remove(ended)
                message, status = ended.close(), ended.process.returncode
                if ended.job.done or status == worker.FAILED:
                    yield ended.job, None if ended.job.done else message
                elif ended.crashes < RETRIES:
                    waiting.appendleft((ended.job, ended.crashes + 1))  # it goes on from its last checkpoint
                else:
                    yield ended.job, f"Its process was lost {RETRIES + 1} times, last with status {status}. {message}"
            else:
                time.sleep(POLL_SECONDS)
    finally:
        for attempt in running:
            attempt.close()
