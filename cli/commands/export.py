"""`clockwork export`."""

from pathlib import Path
from typing import Annotated

import typer

from ..arguments import GameName, GameOptions, Trust, game_options


def export(
    game: GameName,
    agent: Annotated[str, typer.Argument(metavar="AGENT", help="pretrained, a run folder or an agent file.")],
    file: Annotated[Path, typer.Argument(metavar="FILE.onnx")],
    options: GameOptions = None,
    overwrite: Annotated[bool, typer.Option("--overwrite", help="Replace a different file of that name.")] = False,
    trust: Trust = False,
) -> None:
    """Write a neural agent as ONNX: observations and masks in, probabilities and values out."""
    from ...agents import export_onnx

    export_onnx(game, agent, file, overwrite=overwrite, **game_options(game, options))
    print(f"Wrote {file}")
