"""The list of commands."""

import warnings
from collections.abc import Iterator
from contextlib import contextmanager
from typing import Any

import typer
from typer.core import TyperGroup

from .command import Command
from .commands import (
    balance,
    bench,
    check,
    compare,
    components,
    evaluate,
    exploit,
    export,
    games,
    personalities,
    play,
    replay,
    review,
    serve,
    solve,
    sweep,
    tournament,
    train,
)
from .terminal import printable, tell

JOBS = {
    "Look around": (games.games, play.play, serve.serve),
    "Train": (train.train, sweep.sweep, compare.compare, export.export),
    "Measure agents": (evaluate.evaluate, tournament.tournament, exploit.exploit),
    "Study games that were played": (replay.replay, review.review),
    "Change or write a game": (components.components, balance.balance, check.check, bench.bench),
    "Clockworks": (personalities.personalities, solve.solve),
}


@contextmanager
def _usage_errors_escaped() -> Iterator[None]:
    """Typer prints these itself, with an unknown flag or a spare argument as it was typed."""
    try:
        yield
    except Exception as error:
        if hasattr(error, "format_message") and type(error).__name__ != "NoArgsIsHelpError":
            vars(error)["message"] = printable(vars(error)["message"])
        raise


class ByJob(TyperGroup):
    def parse_args(self, ctx: Any, args: list[str]) -> list[str]:
        with _usage_errors_escaped():
            return super().parse_args(ctx, args)

    def invoke(self, ctx: Any) -> Any:
        with _usage_errors_escaped():
            return super().invoke(ctx)

    def format_commands(self, ctx: Any, formatter: Any) -> None:
        width = max(map(len, self.commands))
        for job, commands in JOBS.items():
            with formatter.section(job):
                summaries = {command.__name__: (command.__doc__ or "").partition("\n")[0] for command in commands}
                formatter.write_dl([(name.ljust(width), summary) for name, summary in summaries.items()])


app = typer.Typer(
    cls=ByJob,
    help="Train and evaluate agents on tabletop games. Each command has its own --help.",
    no_args_is_help=True,
    add_completion=False,
    pretty_exceptions_enable=False,
    rich_markup_mode=None,
    context_settings={"help_option_names": ["-h", "--help"]},
)
for _command in (command for commands in JOBS.values() for command in commands):
    app.command(cls=Command)(_command)


def run() -> None:
    warnings.showwarning = lambda message, *_where, **_how: tell(f"Warning: {message}")
    app(prog_name="clockwork")
