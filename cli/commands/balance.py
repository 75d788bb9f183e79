"""`clockwork balance`."""

from pathlib import Path
from typing import Annotated, Any

import typer

from ..arguments import (
    AsJson,
    GameCount,
    GameName,
    GameOptions,
    OutFolder,
    Overwrite,
    RayAddress,
    Seed,
    Trust,
    game_options,
    optional_value,
    value_of,
)
from ..terminal import print_result, progress_bar, report_line, tell


def balance(
    game: GameName,
    files: Annotated[
        list[Path] | None, typer.Argument(metavar="[FILE]...", help="Components files to try, each as one variant.")
    ] = None,
    vary: Annotated[
        list[str] | None,
        typer.Option(
            metavar="KEY=A,B,...",
            help="Try each value for a game option, or for a dotted path into the components. Repeatable.",
        ),
    ] = None,
    ablate: Annotated[
        bool, typer.Option("--ablate", help="Try the game without each card, section or unit in turn.")
    ] = False,
    agent: Annotated[
        str | None,
        typer.Option(
            "--agent",
            metavar="AGENT",
            help="The agent that plays every seat. [default: `scripted`, or `pretrained` with --adapt]",
        ),
    ] = None,
    adapt: Annotated[
        str | None,
        typer.Option(
            metavar="STEPS",
            help="First fine-tune the agent on each variant for this many steps, in five separate runs.",
        ),
    ] = None,
    games: GameCount = "10000",
    seed: Seed = "0",
    options: GameOptions = None,
    out: OutFolder = None,
    overwrite: Overwrite = False,
    ray: RayAddress = None,
    trust: Trust = False,
    as_json: AsJson = False,
) -> None:
    """Measure how changes to a game affect its win rates.

    Each change makes one variant of the game. All variants are played with the same seeds as the default.

    Example: clockwork balance cabal --vary hours=50,70
    """
    from ... import training

    with progress_bar("Playing") as show:
        report = training.balance(
            game, files or [], vary=_lists(vary or []), ablate=ablate, agent=agent, adapt=optional_value(adapt),
            games=value_of(games), seed=value_of(seed), out=out, overwrite=overwrite, ray=ray, on_progress=show,
            options=game_options(game, options),
        )  # fmt: skip
    if as_json:
        for line in report.warnings:
            tell(f"Warning: {line}")
    print_result(report, as_json, *report_line(out))


def _lists(pairs: list[str]) -> dict[str, list[Any]]:
    from ...envs import InputError

    lists: dict[str, list[Any]] = {}
    for pair in pairs:
        key, equals, text = map(str.strip, pair.partition("="))
        if not (key and equals):
            raise InputError(f"Expected KEY=A,B,..., not {pair!r}.")
        values = value_of(f"[{text}]")  # so that a value may be a list or a table itself
        lists.setdefault(key, []).extend(
            values if isinstance(values, list) else [value_of(part.strip()) for part in text.split(",") if part.strip()]
        )
    return lists
