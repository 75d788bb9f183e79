"""`clockwork evaluate`."""

import warnings
from typing import TYPE_CHECKING, Annotated

import typer

from ..arguments import (
    AgentNames,
    AsJson,
    GameName,
    GameOptions,
    OnlyLosses,
    OutFolder,
    Overwrite,
    RecordFolder,
    Seed,
    Trust,
    game_options,
    optional_value,
    value_of,
)
from ..terminal import print_result, progress_bar, warn_of_forfeits

if TYPE_CHECKING:
    from ...training import Evaluation


def evaluate(
    game: GameName,
    agents: AgentNames,
    against: Annotated[
        list[str] | None,
        typer.Option(
            metavar="AGENT",
            help="The opponent in every other seat. Repeat it to name one for each seat, clockwise. "
            "[default: the game's usual opponent]",
        ),
    ] = None,
    partners: Annotated[
        list[str] | None,
        typer.Option(
            "--with",
            metavar="AGENT",
            help="Like --against, for the partners in a co-operative game. [default: the agent itself]",
        ),
    ] = None,
    baseline: Annotated[
        str | None,
        typer.Option(
            metavar="AGENT",
            help="The agent that differences are measured from. [default: the better of `random` and `scripted`]",
        ),
    ] = None,
    games: Annotated[
        str | None,
        typer.Option(
            metavar="N",
            help="The number of games that each agent plays. [default: 10000, or 100 with a language model]",
        ),
    ] = None,
    seed: Seed = "0",
    options: GameOptions = None,
    out: OutFolder = None,
    overwrite: Overwrite = False,
    record: RecordFolder = None,
    only_losses: OnlyLosses = False,
    trust: Trust = False,
    as_json: AsJson = False,
) -> None:
    """Measure agents' win rates, with 95% confidence intervals.

    The agents and the built-in baselines all play games with the same seeds, so their differences are paired.

    Example: clockwork evaluate cabal pretrained scripted
    """
    from ... import training
    from ...agents import UnfamiliarWarning

    chosen = game_options(game, options)
    with progress_bar("Evaluating") as show, warnings.catch_warnings():
        if not as_json:
            warnings.simplefilter("ignore", UnfamiliarWarning)  # it is said under the tables
        evaluation = training.evaluate(
            game,
            agents,
            against=against or None,
            partners=partners or None,
            baseline=baseline,
            games=optional_value(games),
            seed=value_of(seed),
            out=out,
            overwrite=overwrite,
            record=record,
            only_losses=only_losses,
            on_progress=show,
            **chosen,
        )
    print_evaluation(evaluation, game, as_json)


def print_evaluation(evaluation: "Evaluation", game: str, as_json: bool) -> None:
    from ...envs import find_game

    for result in evaluation.results:
        warn_of_forfeits(result.agent, result.forfeits, result.error, result.illegal_move)
    warn_of_forfeits(
        str(evaluation.against), evaluation.against_forfeits, evaluation.against_error, evaluation.against_illegal_move
    )
    print_result(evaluation if as_json else evaluation.labelled(find_game(game)), as_json)
