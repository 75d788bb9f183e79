"""A sweep as tables of text, for the terminal and the report alike."""

from collections.abc import Iterator, Sequence
from typing import TYPE_CHECKING

from ...evaluation.reports import Summary, TextTable, percent
from .intervals import FEW_SEEDS

if TYPE_CHECKING:
    from .summary import Sweep

MOST_COMPARISONS_SHOWN = 45
MOST_TRIALS_SHOWN = 10


def summarise_sweep(sweep: "Sweep") -> Summary:
    finished = f"{len(sweep.jobs) - len(sweep.failed)} of {len(sweep.jobs)} jobs finished"
    searched = f"{len(sweep.trials)} trials, and then " if sweep.trials else ""
    return Summary(f"{sweep.game}: {searched}{finished}", _tables(sweep), list(_findings(sweep)))


def _findings(sweep: "Sweep") -> Iterator[str]:
    yield from sweep.notes
    if sweep.trials:
        states = [trial.state for trial in sweep.trials]
        yield (
            f"{states.count('pruned')} trials were pruned and {states.count('failed')} failed; all are in trials.csv. "
            "A trial's score flatters it, so judge the winner by its runs on fresh seeds and deals."
        )
    for trial in [trial for trial in sweep.trials if trial.error][:1]:
        yield f"Trial {trial.number} failed: {trial.error}"
    for job in sweep.failed:
        yield f"{job.setting}, seed {job.seed}, failed and is left out: {job.error}"
    if any(setting.seeds == 1 for setting in sweep.settings):
        yield f"A setting with one seed has no interval. Use at least {FEW_SEEDS} seeds."
    if len(sweep.comparisons) > MOST_COMPARISONS_SHOWN:
        yield f"Only the first {MOST_COMPARISONS_SHOWN} comparisons are shown. All are in comparisons.csv."


def _tables(sweep: "Sweep") -> list[TextTable]:
    def score(value: float | None) -> str:
        return "" if value is None else percent(value) if sweep.measure == "win_rate" else f"{value:+.4f}"

    def span(interval: Sequence[float] | None) -> str:
        return " to ".join(map(score, interval or ()))

    def by_seed(setting: str) -> str:
        return ", ".join(score(getattr(job, sweep.measure)) or "failed" for job in sweep.jobs if job.setting == setting)

    settings = [
        [one.setting, str(one.seeds), score(one.iqm), span(one.ci95), by_seed(one.setting)] for one in sweep.settings
    ]
    comparisons = [
        [pair.setting, pair.other, f"{pair.probability:.2f}", "{:.2f} to {:.2f}".format(*pair.ci95)]
        for pair in sweep.comparisons[:MOST_COMPARISONS_SHOWN]
    ]
    measure = f"Interquartile mean {sweep.measure.removeprefix('mean_').replace('_', ' ')}"
    ranked = sorted(sweep.trials, key=lambda trial: (trial.state != "complete", not trial.steps, -(trial.score or 0)))
    trials = [[one.setting, one.state, f"{one.steps:,}", score(one.score)] for one in ranked[:MOST_TRIALS_SHOWN]]
    made = [
        TextTable("Best trials", ["Trial", "State", "Steps", "Score on selection deals"], trials, text_columns=2),
        TextTable("Settings", ["Setting", "Seeds", measure, "95% interval", "By seed"], settings),
        TextTable("Comparisons", ["A run of", "beats a run of", "with probability", "95% interval"], comparisons),
    ]
    return [table for table in made if table.rows]
