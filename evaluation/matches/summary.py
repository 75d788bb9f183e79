"""An evaluation as tables of text."""

from collections.abc import Sequence
from typing import TYPE_CHECKING

from ..reports import Summary, TextTable, forfeit_notice, percent, percent_range, unfamiliar_notice
from .scores import Result, agent_label

if TYPE_CHECKING:
    from .evaluator import Evaluation

WIN_RATES, RETURNS = "Win rates", "Returns"

Columns = dict[str, list[str]]  # each title, with a cell for each agent


def summarise_evaluation(evaluation: "Evaluation") -> Summary:
    results, game = [*evaluation.results, *evaluation.baselines], evaluation.labels
    tables = _by_return(results) if _has_stakes(evaluation) else _by_wins(results)
    if figures := results[0].figures:
        rows = [[game.meanings.get(name, name), *(f"{one.figures[name]:.3f}" for one in results)] for name in figures]
        tables.append(TextTable("Figures", ["Mean per game", *(result.agent for result in results)], rows))
    against = f" {'with' if game.cooperative else 'against'} {evaluation.against}," if evaluation.against else ""
    headline = f"{game.title}: {evaluation.games:,} games each{against} on the same deals, seed {evaluation.seed}"
    return Summary(headline, tables, _findings(evaluation))


def plot_evaluation(evaluation: "Evaluation") -> dict[str, bytes]:
    from matplotlib.ticker import PercentFormatter

    from ...envs.render import BLUE, FADED
    from ..reports.plots import interval_plot, png, shortened

    stakes = _has_stakes(evaluation)

    def estimate(one: Result) -> tuple[float, Sequence[float]]:
        return (one.mean_return, one.return_ci95 or [one.mean_return] * 2) if stakes else (one.win_rate, one.ci95)

    groups = (evaluation.results, BLUE), (evaluation.baselines, FADED)
    rows = [(shortened(one.agent, 28), *estimate(one), colour) for group, colour in groups for one in group]
    figure, axes = interval_plot(f"{'Mean returns' if stakes else 'Win rates'}, with 95% intervals", rows)
    if not stakes:
        axes.xaxis.set_major_formatter(PercentFormatter(1))
    return {RETURNS if stakes else WIN_RATES: png(figure)}


def _has_stakes(evaluation: "Evaluation") -> bool:
    return evaluation.measure == "mean_return" if evaluation.measure else not evaluation.labels.pays_by_result


def _findings(evaluation: "Evaluation") -> list[str]:
    unfamiliar = {one.agent: one.unfamiliar for one in evaluation.results if one.unfamiliar}
    findings = [unfamiliar_notice(*item) for item in (unfamiliar | evaluation.against_unfamiliar).items()]
    if forfeits := evaluation.against_forfeits:
        causes = evaluation.against_error, evaluation.against_illegal_move
        findings.append(forfeit_notice(str(evaluation.against), forfeits, *causes))
    return findings + evaluation.notes


def _by_wins(results: list[Result]) -> list[TextTable]:
    gaps = [one.difference for one in results]
    points = [f"{100 * gap.mean:+.1f} ({percent_range(gap.ci95 or ())})" if gap else "" for gap in gaps]
    over = {f"Points over {_baseline(results).agent}": points}
    return [_table(WIN_RATES, results, _win_columns(results) | over | _forfeits(results))]


def _by_return(results: list[Result]) -> list[TextTable]:
    baseline = _baseline(results)

    def gain(one: Result) -> str:
        interval = _return_range(one.return_difference and one.return_difference.ci95)
        return f"{one.mean_return - baseline.mean_return:+.4f}" + f" ({interval})" * bool(interval)

    columns = {
        "Mean return": [f"{one.mean_return:+.4f}" for one in results],
        "95% interval": [_return_range(one.return_ci95) for one in results],
        f"Return over {baseline.agent}": ["" if one is baseline else gain(one) for one in results],
    }
    return [_table(RETURNS, results, columns | _forfeits(results)), _table(WIN_RATES, results, _win_columns(results))]


def _baseline(results: list[Result]) -> Result:
    return next(one for one in results if one.difference is None)


def _win_columns(results: list[Result]) -> Columns:
    columns = {
        "Wins": [percent(one.win_rate) for one in results],
        "95% interval": [percent_range(one.ci95) for one in results],
    }
    if any(one.draws for one in results):
        columns["Draws"] = [percent(one.draws / (one.wins + one.draws + one.losses)) for one in results]
    return columns


def _forfeits(results: list[Result]) -> Columns:
    return {"Forfeits": [f"{one.forfeits:,}" for one in results]}


def _return_range(interval: Sequence[float] | None) -> str:
    return " to ".join(f"{end:+.4f}" for end in interval or ())


def _table(title: str, results: list[Result], columns: Columns) -> TextTable:
    rows = zip(map(agent_label, results), *columns.values(), strict=True)
    return TextTable(title, ["Agent", *columns], list(map(list, rows)))
