"""The list of commands."""

import warnings
from typing import Any

import typer
from typer.core import TyperGroup

from .command import Command
from .commands import (
    balance,
    bench,
    check,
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
from .terminal import tell

JOBS = {
    "Look around": (games.games, play.play, serve.serve),
    "Train": (train.train, sweep.sweep, export.export),
    "Measure agents": (evaluate.evaluate, tournament.tournament, exploit.exploit),
    "Study games that were played": (replay.replay, review.review),
    "Change or write a game": (components.components, balance.balance, check.check, bench.bench),
    "Clockworks": (personalities.personalities, solve.solve),
}


class ByJob(TyperGroup):
    def format_commands(self, ctx: Any, formatter: Any) -> None:
        width = max(map(len, self.commands))
        for job, commands in JOBS.items():
            with formatter.section(job):
                names = [command.__name__ for command in commands]
                formatter.write_dl([(name.ljust(width), self.commands[name].help or "") for name in names])


app = typer.Typer(
    cls=ByJob,
    help="Train and evaluate agents on tabletop games.",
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
