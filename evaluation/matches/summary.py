"""An evaluation as tables of text, and as a plot."""

from collections.abc import Mapping, Sequence

from ..reports import TextTable, percent, percent_range, signed_range
from .scores import Result, agent_label

WIN_RATES, RETURNS = "Win rates", "Returns"

Columns = dict[str, list[str]]  # each title, with a cell for each agent


def result_tables(results: list[Result], stakes: bool, meanings: Mapping[str, str]) -> list[TextTable]:
    tables = _by_return(results) if stakes else _by_wins(results)
    if figures := results[0].figures:
        rows = [[meanings.get(name, name), *(f"{one.figures[name]:.3f}" for one in results)] for name in figures]
        tables.append(TextTable("Figures", ["Mean per game", *(result.agent for result in results)], rows))
    return tables


def plot_results(results: list[Result], baselines: list[Result], stakes: bool) -> dict[str, bytes]:
    from matplotlib.ticker import PercentFormatter

    from ...envs.render import BLUE, FADED
    from ..reports.plots import interval_plot, png, shortened

    def estimate(one: Result) -> tuple[float, Sequence[float]]:
        return (one.mean_return, one.return_ci95 or [one.mean_return] * 2) if stakes else (one.win_rate, one.ci95)

    groups = (results, BLUE), (baselines, FADED)
    rows = [(shortened(one.agent, 28), *estimate(one), colour) for group, colour in groups for one in group]
    figure, axes = interval_plot(f"{'Mean returns' if stakes else 'Win rates'}, with 95% intervals", rows)
    if not stakes:
        axes.xaxis.set_major_formatter(PercentFormatter(1))
    return {RETURNS if stakes else WIN_RATES: png(figure)}


def _by_wins(results: list[Result]) -> list[TextTable]:
    gaps = [one.difference for one in results]
    points = [f"{100 * gap.mean:+.1f} ({percent_range(gap.ci95 or ())})" if gap else "" for gap in gaps]
    over = {f"Points over {_baseline(results).agent}": points}
    return [_table(WIN_RATES, results, _win_columns(results) | over | forfeit_column(results))]


def _by_return(results: list[Result]) -> list[TextTable]:
    baseline = _baseline(results)

    def gain(one: Result) -> str:
        interval = signed_range(one.return_difference and one.return_difference.ci95)
        return f"{one.mean_return - baseline.mean_return:+.4f}" + f" ({interval})" * bool(interval)

    columns = {
        "Mean return": [f"{one.mean_return:+.4f}" for one in results],
        "95% interval": [signed_range(one.return_ci95) for one in results],
        f"Return over {baseline.agent}": ["" if one is baseline else gain(one) for one in results],
    }
    return [
        _table(RETURNS, results, columns | forfeit_column(results)),
        _table(WIN_RATES, results, _win_columns(results)),
    ]


def _baseline(results: list[Result]) -> Result:
    return next(one for one in results if one.difference is None)


def _win_columns(results: list[Result]) -> Columns:
    return {
        "Wins": [percent(one.win_rate) for one in results],
        "95% interval": [percent_range(one.ci95) for one in results],
        **draw_column(results),
    }


def draw_column(results: Sequence[Result]) -> Columns:
    """Left out if nobody drew."""
    cells = [percent(one.draws / (one.wins + one.draws + one.losses)) for one in results]
    return {"Draws": cells} if any(one.draws for one in results) else {}


def forfeit_column(results: Sequence[Result]) -> Columns:
    return {"Forfeits": [f"{one.forfeits:,}" for one in results]}


def _table(title: str, results: list[Result], columns: Columns) -> TextTable:
    rows = zip(map(agent_label, results), *columns.values(), strict=True)
    return TextTable(title, ["Agent", *columns], list(map(list, rows)))
