"""The list of commands."""

import warnings

import typer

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

app = typer.Typer(
    help="Train and evaluate agents on tabletop games.",
    no_args_is_help=True,
    add_completion=False,
    pretty_exceptions_enable=False,
    rich_markup_mode=None,
    context_settings={"help_option_names": ["-h", "--help"]},
)


for _command in (
    games.games,
    check.check,
    train.train,
    evaluate.evaluate,
    tournament.tournament,
    exploit.exploit,
    export.export,
    components.components,
    balance.balance,
    personalities.personalities,
    solve.solve,
    play.play,
    replay.replay,
    review.review,
    serve.serve,
    bench.bench,
    sweep.sweep,
):
    app.command(cls=Command)(_command)


def run() -> None:
    warnings.showwarning = lambda message, *_where, **_how: tell(f"Warning: {message}")
    app(prog_name="clockwork")
