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
from ..terminal import print_json, print_summary, printable, progress_bar, tell


def balance(
    game: GameName,
    files: Annotated[list[Path] | None, typer.Argument(metavar="[FILE]...", help="Components files to try.")] = None,
    vary: Annotated[
        list[str] | None,
        typer.Option(metavar="KEY=A,B,...", help="An option or a dotted path into the components; may be repeated."),
    ] = None,
    ablate: Annotated[bool, typer.Option("--ablate", help="Take out or blank each card, section or unit.")] = False,
    agent: Annotated[
        str | None, typer.Option("--agent", metavar="AGENT", help="Plays every seat. [default: scripted]")
    ] = None,
    adapt: Annotated[
        str | None,
        typer.Option(metavar="STEPS", help="First fine-tune a neural agent on each variant, five times."),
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
    """Play variants of a game on the same deals, and say what each change does."""
    from ... import training

    with progress_bar("Playing") as show:
        report = training.balance(
            game, files or [], vary=_lists(vary or []), ablate=ablate, agent=agent, adapt=optional_value(adapt),
            games=value_of(games), seed=value_of(seed), out=out, overwrite=overwrite, ray=ray, on_progress=show,
            options=game_options(game, options),
        )  # fmt: skip
    if as_json:
        for line in report.warnings:
            tell(printable(f"Warning: {line}"))
        return print_json(report.to_dict())
    print_summary(report.summarise())
    if out:
        print(f"The report is {out / 'report.html'}")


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
