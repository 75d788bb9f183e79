"""Arguments that several commands share, and reading values as people type them."""

import tomllib
from pathlib import Path
from typing import Annotated, Any

import typer

from .terminal import warn_of_repeat

GameName = Annotated[str, typer.Argument(metavar="GAME", help="See `clockwork games`; or file.py:name for your own.")]
AgentNames = Annotated[
    list[str],
    typer.Argument(
        metavar="AGENT...", help="Built-in names, search:KEY=VALUE,..., run folders, agent files or file.py:name."
    ),
]
GameCount = Annotated[str, typer.Option("--games", metavar="N", help="Games to play.")]
Seed = Annotated[str, typer.Option("--seed", metavar="N", help="Fixes the deals.")]
GameOptions = Annotated[
    list[str] | None,
    typer.Option("--option", "-o", metavar="OPTION=VALUE", help="A game option; may be repeated."),
]
OutFolder = Annotated[Path | None, typer.Option("--out", metavar="DIR", help="Write the results here too.")]
RecordFolder = Annotated[Path | None, typer.Option("--record", metavar="DIR", help="Save a record of each game here.")]
OnlyLosses = Annotated[
    bool, typer.Option("--only-losses", help="Record only lost games; in a tournament, the first agent's.")
]
RayAddress = Annotated[
    str | None, typer.Option("--ray", metavar="ADDRESS", help="Run on a Ray cluster: HOST:PORT, auto or local.")
]
# `Command` acts on it, so a command only has to declare it.
Trust = Annotated[bool, typer.Option("--trust", help="Let stored files run the code that they name, or an SB3 .zip.")]
Overwrite = Annotated[bool, typer.Option("--overwrite", help="Replace other results in --out.")]
AsJson = Annotated[bool, typer.Option("--json", help="Print one JSON object and nothing else.")]


def value_of(text: str) -> Any:
    """Read a TOML value such as `1e6`, `true` or `[64, 64]`; anything else is text."""
    if text.strip().isdecimal() and len(text) < 100:
        return int(text)  # TOML refuses leading zeros
    try:
        return tomllib.loads(f"value = {text}")["value"]
    except (ValueError, RecursionError):
        return text.strip()


def optional_value(text: str | None) -> Any:
    return None if text is None else value_of(text)


def assignments(pairs: list[str] | None) -> dict[str, Any]:
    """Read `KEY=VALUE` pairs. Of a key that is given twice, in any spelling, the last is kept with a warning."""
    from ..envs.support import InputError, key_name

    given: dict[str, list[tuple[str, str]]] = {}
    for pair in pairs or []:
        key, equals, text = map(str.strip, pair.partition("="))
        if not equals or not key:
            raise InputError(f"Expected KEY=VALUE, not {pair!r}.")
        given[key_name(key)] = [*given.pop(key_name(key), []), (key, text)]
    values = {}
    for *earlier, (key, text) in given.values():
        if earlier:
            warn_of_repeat(key, len(earlier) + 1, text)
        values[key] = value_of(text)
    return values


def game_options(game: str, pairs: list[str] | None) -> dict[str, Any]:
    """Read the `-o` pairs, and check them here so that `-o seed=1` is an unknown option, not a second seed."""
    from ..envs import find_variant

    options = assignments(pairs)
    find_variant(game, options)
    return options
