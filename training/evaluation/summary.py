"""An evaluation as tables of text."""

from ...envs.core import Game, features_of
from ..reports import Summary, TextTable, percent, percent_range
from .evaluator import Evaluation
from .scores import Result, agent_label


def summarise_evaluation(evaluation: Evaluation, game: Game) -> Summary:
    results = [*evaluation.results, *evaluation.baselines]
    tables = [_win_rates(results)]
    if not game.pays_by_result:
        tables.append(TextTable("Returns", ["Agent", "Mean return", "95% interval"], list(map(_return_row, results))))
    if figures := features_of(game.figures):
        rows = [
            [figure.meaning or name, *(f"{result.figures[name]:.3f}" for result in results)]
            for name, figure in figures.items()
        ]
        tables.append(TextTable("Figures", ["Mean per game", *(result.agent for result in results)], rows))
    against = f" against {evaluation.against}," if evaluation.against else ""
    headline = f"{game.title}: {evaluation.games:,} games each{against} on the same deals, seed {evaluation.seed}"
    return Summary(headline, tables)


def _win_rates(results: list[Result]) -> TextTable:
    baseline = next(result.agent for result in results if result.difference is None)
    rows = [
        [agent_label(one), percent(one.win_rate), percent_range(one.ci95), _difference(one), f"{one.forfeits:,}"]
        for one in results
    ]
    return TextTable("Win rates", ["Agent", "Wins", "95% interval", f"Points over {baseline}", "Forfeits"], rows)


def _return_row(result: Result) -> list[str]:
    return [result.agent, f"{result.mean_return:+.4f}", " to ".join(f"{end:+.4f}" for end in result.return_ci95 or ())]


def _difference(result: Result) -> str:
    gap = result.difference
    return "" if gap is None else f"{100 * gap.mean:+.1f} ({percent_range(gap.ci95)})"
