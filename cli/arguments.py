"""Arguments that several commands share, and reading values as people type them."""

import re
import tomllib
from pathlib import Path
from typing import Annotated, Any

import typer

AGENT_FORMS = (
    "Each is a built-in name from `clockwork games`, a run folder, an agent file, file.py:name, search:KEY=VALUE or "
    "chat:model=NAME,url=URL. A neural agent's name may end in :greedy or :sampled."
)

GameName = Annotated[
    str, typer.Argument(metavar="GAME", help="A name from `clockwork games`, or file.py:name for your own game.")
]
AgentNames = Annotated[list[str], typer.Argument(metavar="AGENT...", help=f"The agents to evaluate. {AGENT_FORMS}")]
GameCount = Annotated[str, typer.Option("--games", metavar="N", help="The number of games for each agent or variant.")]
Seed = Annotated[str, typer.Option("--seed", metavar="N", help="The random seed.")]
GameOptions = Annotated[
    list[str] | None,
    typer.Option("--option", "-o", metavar="OPTION=VALUE", help="Set a game option, such as players=3. Repeatable."),
]
OutFolder = Annotated[Path | None, typer.Option("--out", metavar="DIR", help="Also write the results to this folder.")]
RecordFolder = Annotated[
    Path | None, typer.Option("--record", metavar="DIR", help="Save each game in this folder, to replay or review.")
]
OnlyLosses = Annotated[
    bool,
    typer.Option("--only-losses", help="Record only lost games. In a tournament, those that the first agent lost."),
]
RayAddress = Annotated[
    str | None, typer.Option("--ray", metavar="ADDRESS", help="Run on a Ray cluster: HOST:PORT, `auto` or `local`.")
]
Cores = Annotated[
    str | None, typer.Option("--cores", metavar="N", help="The number of CPU cores that the jobs share. [default: all]")
]
# `Command` acts on it, so a command only has to declare it.
Trust = Annotated[
    bool, typer.Option("--trust", help="Allow stored files to run code. A Stable-Baselines3 .zip always needs this.")
]
Overwrite = Annotated[bool, typer.Option("--overwrite", help="Replace different results that are already in --out.")]
AsJson = Annotated[bool, typer.Option("--json", help="Print the result as one JSON object, and nothing else.")]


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
