"""`clockwork check`."""

from typing import Any

import typer

from ..arguments import AsJson, GameName, GameOptions, game_options
from ..command import SOME_FAILED
from ..terminal import print_json, printable

FORMAT_VERSION = 1


def check(game: GameName, options: GameOptions = None, as_json: AsJson = False) -> None:
    """Run the conformance checks on a game.

    It prints one line for each check, with the fix for any failure. The exit status is 1 if a check fails.

    Example: clockwork check pig.py:game
    """
    from ...envs import testing

    def print_line(result: Any) -> None:
        print(printable(f"{result.status:<8} {result.check:<12} {result.message}"), flush=True)

    results = testing.check_game(game, None if as_json else print_line, **game_options(game, options))
    passed = all(result.status != "failed" for result in results)
    if as_json:
        checks = [result._asdict() for result in results]
        print_json({"format": FORMAT_VERSION, "game": game, "passed": passed, "checks": checks})
    if not passed:
        raise typer.Exit(SOME_FAILED)
