"""What every command does around its own work: check its flags, guard its output, and end without a traceback."""

import errno
import sys
from collections import Counter
from contextlib import ExitStack
from typing import Any, NoReturn

import typer
from typer.core import TyperCommand

from .signals import exit_stopped, was_signalled
from .terminal import printable, stdout_for_json_only, tell

USER_ERROR, SYSTEM_ERROR = 2, 1
SOME_FAILED = 1  # the command ran to its end, and a job or a check failed
SYSTEM_FAULTS = (errno.ENOSPC, errno.EDQUOT, errno.EFBIG, errno.EIO)
OUT_OF_MEMORY = "out of memory. Use fewer slots, a smaller batch or a smaller network."


class Command(TyperCommand):
    # Typer would add brackets and Python's types to the arguments' metavars, as in `[[FILE]...]... <list[Path]>`.
    def collect_usage_pieces(self, ctx: Any) -> list[str]:
        return [*(one.metavar for one in self.params_of("argument", ctx)), "[OPTIONS]"]

    def format_options(self, ctx: Any, formatter: Any) -> None:
        if arguments := self.params_of("argument", ctx):
            with formatter.section("Arguments"):
                formatter.write_dl([(one.metavar, one.help) for one in arguments])
        with formatter.section("Options"):
            formatter.write_dl([one.get_help_record(ctx) for one in self.params_of("option", ctx)])

    def params_of(self, kind: str, ctx: Any) -> list[Any]:
        return [one for one in self.get_params(ctx) if one.param_type_name == kind]

    def parse_args(self, ctx: Any, args: list[str]) -> list[str]:
        _, _, given = self.make_parser(ctx).parse_args(list(args))
        for flag, times in Counter[Any](given).items():
            if times > 1 and not flag.multiple and not flag.is_flag:
                _fail(f"{flag.opts[0]} is given {times} times, and takes one value. Keep one.", None, USER_ERROR)
        return super().parse_args(ctx, args)

    def invoke(self, ctx: Any) -> None:
        try:
            from ..envs.support import collect_garbage_rarely

            collect_garbage_rarely()
            with ExitStack() as stack:
                if ctx.params.get("as_json"):
                    stack.enter_context(stdout_for_json_only())
                if ctx.params.get("trust"):
                    from ..agents import trusting

                    stack.enter_context(trusting(True))
                super().invoke(ctx)
        except (typer.Exit, BrokenPipeError):
            raise
        except (Exception, KeyboardInterrupt) as error:
            if isinstance(error, KeyboardInterrupt) or was_signalled():
                error.__notes__ = [printable(note) for note in getattr(error, "__notes__", [])]
                exit_stopped(error, printable(user_traceback_location(error) or ""))
            _explain(error)
            raise


def user_traceback_location(stop: BaseException) -> str | None:
    # Not imported here: the stop may have come in the middle of that very import.
    support = sys.modules.get(f"{__name__.partition('.')[0]}.envs.support")
    return support.place_in_loaded_file(stop) if support else None


def _explain(error: Exception) -> None:
    """Exit with one message, unless the error is a bug of ours."""
    from ..envs.support import InputError, describe_error, is_out_of_memory, place_in_loaded_file

    if isinstance(error, InputError):
        _fail(str(error), error, USER_ERROR)
    if is_out_of_memory(error):
        _fail(OUT_OF_MEMORY, error, SYSTEM_ERROR)
    if isinstance(error, ChildProcessError):
        _fail(str(error), error, SYSTEM_ERROR)
    if isinstance(error, OSError):
        status = SYSTEM_ERROR if error.errno in SYSTEM_FAULTS else USER_ERROR
        _fail(f"cannot write {error.filename or 'the output'}: {error.strerror}.", error, status)
    if place_in_loaded_file(error):
        _fail(describe_error(error), error, USER_ERROR)


def _fail(message: str, cause: BaseException | None, status: int) -> NoReturn:
    tell(" ".join([f"Error: {message}", *getattr(cause, "__notes__", [])]))
    raise typer.Exit(status)
