"""A sweep's files: JSON, CSV, and one self-contained HTML page."""

import dataclasses
from collections.abc import Sequence

import numpy as np
from matplotlib import colormaps
from matplotlib.ticker import EngFormatter, PercentFormatter

from ...envs.support import write_file
from ...evaluation.reports import legend_below, new_plot, png, shortened, write_json, write_page, write_records
from ..runs.folder.metrics import selection_column
from .curves import Point, curve_points
from .plan import Job
from .summary import CURVES, SUMMARY, Comparison, JobResult, SettingResult, Sweep, Trial

MOST_CURVES = 10
MARKERS = "os^Dv<>PX*"
METHOD = (
    "Each run's score is the final evaluation of its best checkpoint, on deals that training and selection never saw. "
    "The interquartile mean is that of the middle half of the seeds. Its intervals and bands are expanded percentile "
    "bootstraps over seeds, widened to Student's t interval with fewer than five. Comparisons have Newcombe's interval "
    "for the Mann-Whitney statistic. Run on {hardware}."
)


def write_report(sweep: Sweep, jobs: Sequence[Job]) -> None:
    folder, selection = sweep.folder, selection_column(sweep.measure == "win_rate")
    points = list(curve_points(jobs, selection))
    for name, kind, rows in (
        ("jobs", JobResult, sweep.jobs),
        ("settings", SettingResult, sweep.settings),
        ("comparisons", Comparison, sweep.comparisons),
        *([("trials", Trial, sweep.trials)] if sweep.trials else []),
    ):
        columns = [field.name for field in dataclasses.fields(kind) if field.name != "values"]
        write_records(folder / f"{name}.csv", [dataclasses.asdict(row) for row in rows], columns)
    write_records(folder / "curves.csv", [point._asdict() for point in points], Point._fields)
    write_file(folder / CURVES, _draw_curves(sweep, points, selection))
    hardware = "; ".join(sorted({job.hardware for job in sweep.jobs if job.hardware})) or "no machine"
    method = METHOD.format(hardware=hardware)
    write_page(folder / "report.html", f"Sweep of {sweep.game}", sweep.summarise(), sweep.plots(), method)
    write_json(folder / SUMMARY, sweep.to_dict())


def _draw_curves(sweep: Sweep, points: Sequence[Point], selection: str) -> bytes:
    ranked = sorted((one for one in sweep.settings if one.iqm is not None), key=lambda one: -(one.iqm or 0))
    best = f", the best {MOST_CURVES} settings" * (len(ranked) > MOST_CURVES)
    figure, axes = new_plot(f"{sweep.game}: interquartile mean across seeds, with 95% bands{best}")
    rates = sweep.measure == "win_rate"
    for index, setting in enumerate(ranked[:MOST_CURVES]):
        colour, label = colormaps["tab10"](index), f"{shortened(setting.setting, 60)} (n = {setting.seeds})"
        looks = {selection: {"marker": MARKERS[index], "markersize": 5, "label": label.replace("$", r"\$")}}
        looks |= {"training_win_rate": {"linewidth": 1, "linestyle": ":"}} if rates else {}
        for measure, look in looks.items():
            line = [point for point in points if (point.setting, point.measure) == (setting.setting, measure)]
            rows = np.array([(point.steps, point.iqm, *(point.ci95 or (point.iqm,) * 2)) for point in line])
            steps, middle, low, high = rows.reshape(-1, 4).T
            axes.plot(steps, middle, color=colour, **look)
            axes.fill_between(steps, low, high, color=colour, alpha=0.15, linewidth=0)
    measured = "win rate (dotted: training games)" if rates else "mean return"
    axes.set(xlabel="steps", ylabel=f"selection {measured}", xlim=(0, None))
    axes.xaxis.set_major_formatter(EngFormatter())
    if rates:
        axes.yaxis.set_major_formatter(PercentFormatter(1))
    axes.grid(axis="y", alpha=0.25)
    if ranked:
        legend_below(figure, columns=1)
    return png(figure)
