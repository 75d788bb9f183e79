"""`clockwork export`."""

from pathlib import Path
from typing import Annotated

import typer

from ..arguments import GameName, GameOptions, Trust, game_options


def export(
    game: GameName,
    agent: Annotated[str, typer.Argument(metavar="AGENT", help="`pretrained`, a run folder or an agent file.")],
    file: Annotated[Path, typer.Argument(metavar="FILE.onnx", help="The file to write.")],
    options: GameOptions = None,
    overwrite: Annotated[bool, typer.Option("--overwrite", help="Replace a different file of that name.")] = False,
    trust: Trust = False,
) -> None:
    """Export a neural agent as an ONNX model.

    The model maps observations and action masks to action probabilities and values. Requires the `onnx` extra.

    Example: clockwork export cabal pretrained cabal.onnx
    """
    from ...agents import export_onnx

    export_onnx(game, agent, file, overwrite=overwrite, **game_options(game, options))
    print(f"Wrote {file}")
