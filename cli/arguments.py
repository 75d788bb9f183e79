"""Arguments that several commands share, and reading values as people type them."""

import re
import tomllib
from pathlib import Path
from typing import Annotated, Any

import typer

GameName = Annotated[str, typer.Argument(metavar="GAME", help="See `clockwork games`; or file.py:name for your own.")]
AgentNames = Annotated[
    list[str],
    typer.Argument(
        metavar="AGENT...",
        help="Built-in names, search:KEY=VALUE,..., chat:model=NAME,url=URL, run folders, agent files or file.py:name. "
        "A network's name may end in :greedy or :sampled.",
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
Cores = Annotated[str | None, typer.Option("--cores", metavar="N", help="To share among local jobs. [default: all]")]
# `Command` acts on it, so a command only has to declare it.
Trust = Annotated[bool, typer.Option("--trust", help="Let stored files run the code that they name, or an SB3 .zip.")]
Overwrite = Annotated[bool, typer.Option("--overwrite", help="Replace other results in --out.")]
AsJson = Annotated[bool, typer.Option("--json", help="Print one JSON object and nothing else.")]


_TIME = r"\d\d:\d\d(?::\d\d(?:\.\d+)?)?"
_STRING_OR_DATE = re.compile(
    r'"""(?:\\.|[^\\])*?"{3,5}|"(?:\\.|[^"\\])*"|'
    r"'{3}.*?'{3,5}|'[^']*'|"
    rf"(?<![\w-])(\d{{4}}-\d\d-\d\d(?:[T ]{_TIME}(?:Z|[+-]\d\d:\d\d)?)?|{_TIME})(?![\w-])",
    re.DOTALL | re.IGNORECASE,
)


def value_of(text: str) -> Any:
    """Read a TOML value such as `1e6`, `true` or `[64, 64]`. Anything else is text, and so is a date or time in it."""
    if text.strip().isdecimal() and len(text) < 100:
        return int(text)  # TOML refuses leading zeros
    quoted = _STRING_OR_DATE.sub(lambda found: f'"{found[1]}"' if found[1] else found[0], text)
    try:
        [value] = tomllib.loads(f"value = {quoted}").values()
    except (ValueError, RecursionError):
        return text.strip()
    return value


def optional_value(text: str | None) -> Any:
    return None if text is None else value_of(text)


def assignments(pairs: list[str] | None) -> dict[str, Any]:
    """Read `KEY=VALUE` pairs. A key that is given twice, in any spelling, is refused."""
    from ..envs.support import InputError, key_name

    given: dict[str, tuple[str, str]] = {}
    for pair in pairs or []:
        key, equals, text = map(str.strip, pair.partition("="))
        if not equals or not key:
            raise InputError(f"Expected KEY=VALUE, not {pair!r}.")
        if earlier := given.get(key_name(key)):
            raise InputError(f"{key} is given twice, as {earlier[1]} and as {text}. Keep one.")
        given[key_name(key)] = key, text
    return {key: value_of(text) for key, text in given.values()}


def game_options(game: str, pairs: list[str] | None) -> dict[str, Any]:
    """Read the `-o` pairs, and check them here so that `-o seed=1` is an unknown option, not a second seed."""
    from ..envs import find_variant

    options = assignments(pairs)
    find_variant(game, options)
    return options
