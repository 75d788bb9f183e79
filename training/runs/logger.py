"""Passing a run's metrics on to a user's Stable-Baselines3 logger or output formats. Importing it imports torch."""

import itertools
import math
import sys
from collections.abc import Callable, Iterator, Mapping
from contextlib import ExitStack, closing, contextmanager
from pathlib import Path
from typing import Any

from stable_baselines3.common.logger import HumanOutputFormat, KVWriter, Logger, make_output_format

from ...envs.core import InputError
from ...envs.support import as_list, blamed_on, choose_name
from .folder import Run

FORMAT_NAMES = ("stdout", "log", "json", "csv", "tensorboard")
LONGEST_NAME = 1000  # the text formats cut a name at 36 letters, and fail if two are then alike


def checked_outputs(logger: Any) -> list[Logger | KVWriter | str]:
    """Return `train`'s `logger` as a list."""
    outputs = [] if logger is None else as_list(logger)
    for one in outputs:
        if not isinstance(one, Logger | KVWriter | str):
            raise InputError(
                "logger takes a Logger or a KVWriter from stable_baselines3.common.logger, a format's name, "
                f"or a list of them, not {one!r:.60}."
            )
    names = {choose_name("logger format", one, FORMAT_NAMES) for one in outputs if isinstance(one, str)}
    return [*(one for one in outputs if not isinstance(one, str)), *sorted(names)]


@contextmanager
def logging_to(logger: Any, run: Run) -> Iterator[Callable[[Mapping[str, float]], None]]:
    """Yield a function that logs a row of the metrics. Only the formats that were given by name are closed."""
    with ExitStack() as stack:
        # The formats empty their files, so each start of a run has a folder of its own.
        folder = next(path for number in itertools.count(1) if not (path := run.logs / str(number)).exists())
        outputs = [
            stack.enter_context(closing(_opened(one, folder))) if isinstance(one, str) else one
            for one in checked_outputs(logger)
        ]
        loggers = [one if isinstance(one, Logger) else Logger(None, [one]) for one in outputs]

        def log(row: Mapping[str, float]) -> None:
            for one in loggers:
                with blamed_on("The logger"):
                    for name, value in row.items():
                        if not math.isnan(value):
                            one.record(name, int(value) if name in ("steps", "games") else value)
                    one.dump(int(row["steps"]))

        yield log


def _opened(name: str, folder: Path) -> KVWriter:
    output = HumanOutputFormat(sys.stdout) if name == "stdout" else make_output_format(name, str(folder))
    if isinstance(output, HumanOutputFormat):
        output.max_length = LONGEST_NAME
    return output
