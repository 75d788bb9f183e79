"""The list of commands, and how every one of them ends on an error or a signal."""

import errno
import functools
import signal
import sys
import warnings
from collections.abc import Callable
from typing import Any

import typer

from .commands import (
    bench,
    evaluate,
    exploit,
    games,
    personalities,
    play,
    replay,
    serve,
    solve,
    sweep,
    tournament,
    train,
)
from .terminal import tell

USER_ERROR, SYSTEM_ERROR = 2, 1
SYSTEM_FAULTS = (errno.ENOSPC, errno.EDQUOT, errno.EFBIG, errno.EIO)

app = typer.Typer(
    help="Train and evaluate agents on tabletop games.",
    no_args_is_help=True,
    add_completion=False,
    pretty_exceptions_enable=False,
    rich_markup_mode=None,
    context_settings={"help_option_names": ["-h", "--help"]},
)


class Terminated(KeyboardInterrupt):
    """SIGTERM, which stops a command the way Ctrl-C does."""


def _terminate(_signal: int, _frame: object) -> None:
    raise Terminated


def _without_tracebacks(command: Callable[..., None]) -> Callable[..., None]:
    @functools.wraps(command)
    def guarded(**arguments: Any) -> None:
        from ..envs.core import InputError
        from ..envs.support import came_from_loaded_file, describe_error

        try:
            command(**arguments)
        except InputError as error:
            _end(f"Error: {error}", error, USER_ERROR)
        except BrokenPipeError:
            raise
        except OSError as error:
            status = SYSTEM_ERROR if error.errno in SYSTEM_FAULTS else USER_ERROR
            _end(f"Error: cannot write {error.filename or 'the output'}: {error.strerror}.", error, status)
        except MemoryError as error:
            _end("Error: out of memory. Use fewer slots or a smaller network.", error, SYSTEM_ERROR)
        except KeyboardInterrupt as stop:
            _end("Stopped.", stop, 128 + (signal.SIGTERM if isinstance(stop, Terminated) else signal.SIGINT))
        except Exception as error:
            if not came_from_loaded_file(error):
                raise
            _end(f"Error: {describe_error(error)}", error, USER_ERROR)

    return guarded


def _end(message: str, cause: BaseException, status: int) -> None:
    tell(" ".join([message, *getattr(cause, "__notes__", [])]))
    raise typer.Exit(status)


for _command in (
    games.games,
    train.train,
    evaluate.evaluate,
    tournament.tournament,
    exploit.exploit,
    personalities.personalities,
    solve.solve,
    play.play,
    replay.replay,
    serve.serve,
    bench.bench,
    sweep.sweep,
):
    app.command()(_without_tracebacks(_command))


def main() -> None:
    signal.signal(signal.SIGTERM, _terminate)
    warnings.showwarning = lambda message, *_where, **_how: print(f"Warning: {message}", file=sys.stderr)
    app(prog_name="clockwork")
