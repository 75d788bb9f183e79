"""One job, in a process of its own."""

import os
import sys
import threading
from pathlib import Path

from ...envs.core import InputError
from ...envs.support import describe_error
from ..runs.folder import Run
from ..runs.trainer import train

FAILED = 3  # any other status but 0 means that the process was lost


def _exit_with_the_driver() -> None:
    """The driver holds the other end of stdin, so it closes however the driver ends."""
    os.read(sys.stdin.fileno(), 1)
    os._exit(1)


def main(folder: str) -> int:
    threading.Thread(target=_exit_with_the_driver, daemon=True).start()
    try:
        train(Run(Path(folder)).recipe_file, out=folder, resume=True)
    except Exception as error:
        message = str(error) if isinstance(error, InputError) else describe_error(error)
        print("\n" + " ".join(message.split()), file=sys.stderr)
        return FAILED
    return 0
