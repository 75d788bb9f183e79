"""An evaluation as tables of text."""

from typing import TYPE_CHECKING

from ..reports import Summary, TextTable, percent, percent_range, unfamiliar_notice
from .scores import Result, agent_label

if TYPE_CHECKING:
    from .evaluator import Evaluation


def summarise_evaluation(evaluation: "Evaluation") -> Summary:
    results, game = [*evaluation.results, *evaluation.baselines], evaluation.labels
    tables = [_win_rates(results)]
    if not game.pays_by_result:
        tables.append(TextTable("Returns", ["Agent", "Mean return", "95% interval"], list(map(_return_row, results))))
    if figures := results[0].figures:
        rows = [[game.meanings.get(name, name), *(f"{one.figures[name]:.3f}" for one in results)] for name in figures]
        tables.append(TextTable("Figures", ["Mean per game", *(result.agent for result in results)], rows))
    against = f" {'with' if game.cooperative else 'against'} {evaluation.against}," if evaluation.against else ""
    headline = f"{game.title}: {evaluation.games:,} games each{against} on the same deals, seed {evaluation.seed}"
    unfamiliar = {one.agent: one.unfamiliar for one in results if one.unfamiliar} | evaluation.against_unfamiliar
    return Summary(headline, tables, [*(unfamiliar_notice(*item) for item in unfamiliar.items()), *evaluation.notes])


def plot_evaluation(evaluation: "Evaluation") -> dict[str, bytes]:
    from matplotlib.ticker import PercentFormatter

    from ...envs.render import BLUE, FADED
    from ..reports.plots import interval_plot, png, shortened

    groups = (evaluation.results, BLUE), (evaluation.baselines, FADED)
    rows = [(shortened(one.agent, 28), one.win_rate, one.ci95, colour) for group, colour in groups for one in group]
    figure, axes = interval_plot("Win rates, with 95% intervals", rows)
    axes.xaxis.set_major_formatter(PercentFormatter(1))
    return {"Win rates": png(figure)}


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
