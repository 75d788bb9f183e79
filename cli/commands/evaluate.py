"""`clockwork evaluate`."""

from typing import TYPE_CHECKING, Annotated

import typer

from ..arguments import (
    AgentNames,
    AsJson,
    GameCount,
    GameName,
    GameOptions,
    OnlyLosses,
    OutFolder,
    RecordFolder,
    Seed,
    game_options,
    value_of,
)
from ..terminal import print_json, print_table, progress_bar, warn_of_forfeits

if TYPE_CHECKING:
    from ...training import Evaluation, Result


def evaluate(
    game: GameName,
    agents: AgentNames,
    against: Annotated[
        str | None, typer.Option(metavar="AGENT", help="Plays every other seat. [default: the game's usual opponent]")
    ] = None,
    baseline: Annotated[
        str | None, typer.Option(metavar="AGENT", help="Compare with it. [default: the better of random and scripted]")
    ] = None,
    games: GameCount = "10000",
    seed: Seed = "0",
    options: GameOptions = None,
    out: OutFolder = None,
    record: RecordFolder = None,
    only_losses: OnlyLosses = False,
    as_json: AsJson = False,
) -> None:
    """Play agents and the baselines on the same deals, and compare them."""
    from ... import training

    with progress_bar("Evaluating") as show:
        evaluation = training.evaluate(
            game,
            agents,
            against=against,
            baseline=baseline,
            games=value_of(games),
            seed=value_of(seed),
            out=out,
            record=record,
            only_losses=only_losses,
            on_progress=show,
            **game_options(game, options),
        )
    print_evaluation(evaluation, game, as_json)


def print_evaluation(evaluation: "Evaluation", game: str, as_json: bool) -> None:
    for result in evaluation.results:
        warn_of_forfeits(result.agent, result.forfeits, result.error)
    warn_of_forfeits(str(evaluation.against), evaluation.against_forfeits, evaluation.against_error)
    if as_json:
        print_json(evaluation.to_dict())
    else:
        _print_tables(evaluation, game)


def _print_tables(evaluation: "Evaluation", game_name: str) -> None:
    from ...envs import find_game
    from ...envs.core import features_of
    from ...training.evaluation import agent_label
    from ...training.reports import percent, percent_range

    game, results = find_game(game_name), [*evaluation.results, *evaluation.baselines]
    baseline = next(result.agent for result in results if result.difference is None)
    against = f" against {evaluation.against}," if evaluation.against else ""
    print(f"{game.title}: {evaluation.games:,} games each{against} on the same deals, seed {evaluation.seed}")
    print_table(
        ["Agent", "Wins", "95% interval", f"Points over {baseline}", "Forfeits"],
        [
            [
                agent_label(result),
                percent(result.win_rate),
                percent_range(result.ci95),
                _gap(result),
                f"{result.forfeits:,}",
            ]
            for result in results
        ],
    )
    if not game.pays_by_result:
        print_table(["Agent", "Mean return", "95% interval"], map(_return_row, results))
    if figures := features_of(game.figures):
        print_table(
            ["Mean per game", *(result.agent for result in results)],
            [
                [figure.meaning or name, *(f"{result.figures[name]:.3f}" for result in results)]
                for name, figure in figures.items()
            ],
        )


def _return_row(result: "Result") -> list[str]:
    return [result.agent, f"{result.mean_return:+.4f}", " to ".join(f"{end:+.4f}" for end in result.return_ci95 or ())]


def _gap(result: "Result") -> str:
    from ...training.reports import percent_range

    gap = result.difference
    return "" if gap is None else f"{100 * gap.mean:+.1f} ({percent_range(gap.ci95)})"
