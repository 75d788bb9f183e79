"""`clockwork components`."""

import tomllib
from pathlib import Path
from typing import Annotated

import typer

from ..arguments import AsJson, GameName
from ..terminal import print_json, tell


def components(
    game: GameName,
    file: Annotated[Path | None, typer.Argument(metavar="[FILE]", help="A new file to write them to.")] = None,
    as_json: AsJson = False,
) -> None:
    """Print a game's default cards and values, or write them to a file to edit."""
    from ... import envs

    text = envs.default_components(game, file)
    if as_json:
        print_json(tomllib.loads(text))
    elif file:
        tell(f"Wrote {file}. To play with it, add -o components={file}")
    else:
        print(text, end="")
