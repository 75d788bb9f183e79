"""`clockwork components`."""

import tomllib
from pathlib import Path
from typing import Annotated

import typer

from ..arguments import AsJson, GameName
from ..terminal import print_json, tell


def components(
    game: GameName,
    file: Annotated[Path | None, typer.Argument(metavar="[FILE]", help="Write them to this new file instead.")] = None,
    as_json: AsJson = False,
) -> None:
    """Print a game's cards, dice and units as TOML.

    To play with an edited copy, give `-o components=FILE` to another command.

    Example: clockwork components cabal mine.toml
    """
    from ... import envs

    text = envs.default_components(game, file)
    if as_json:
        print_json(tomllib.loads(text))
    elif file:
        tell(f"Wrote {file}. To play with it, add -o components={file}")
    else:
        print(text, end="")
