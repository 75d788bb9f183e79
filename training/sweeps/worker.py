"""One job, in a process of its own."""

import os
import sys
import threading
from pathlib import Path

from ...agents import trusting
from ...envs.core import InputError
from ...envs.support import collect_garbage_rarely, describe_error
from ...evaluation.parallel import take_stream
from ..runs.folder import Run
from ..runs.request import RunRequest
from ..runs.trainer import run_training

FAILED = 3  # any other status but 0 means that the process was lost


def _exit_with_the_driver() -> None:
    """End this process when stdin closes. The driver holds its other end, so it closes however the driver ends."""
    pipe = take_stream(0)

    def wait() -> None:
        os.read(pipe, 1)
        os._exit(1)

    threading.Thread(target=wait, daemon=True).start()


def main(folder: str, pause_at: int | None = None, trust: bool = False) -> int:
    """Train the run in `folder` to its end or to `pause_at`, and return the exit status."""
    _exit_with_the_driver()
    collect_garbage_rarely()
    try:
        with trusting(trust):
            request = RunRequest("", Run(Path(folder)).recipe_file, {}, pause_at=pause_at)
            run_training(request, folder, resume=True, on_progress=None)
    except Exception as error:
        message = str(error) if isinstance(error, InputError) else describe_error(error)
        print("\n" + " ".join(message.split()), file=sys.stderr)
        return FAILED
    return 0
