"""A sweep's folder, and whether another sweep may write its report there."""

from collections.abc import Mapping, Sequence
from contextlib import suppress
from pathlib import Path, PurePosixPath
from typing import Any

from ...envs.core import InputError
from ...envs.support import check_format, read_json
from ...evaluation.reports import ADVICE, MAX_REPORT_BYTES
from ..runs.folder import Run, find_runs, is_empty
from .plan import Plan, Setting
from .search import Search
from .summary import BEST_RECIPE, FORMAT_VERSION, SUMMARY


def earlier_report(folder: Path) -> dict[str, Any]:
    """Return what the folder's sweep.json holds, if it has one. Refuse a folder that is not a sweep's."""
    if folder.exists() and not (folder.is_dir() and (is_empty(folder) or (folder / SUMMARY).exists())):
        raise InputError(f"{folder} is not empty and holds no sweep. Choose a new or empty folder for --out.")
    if not (folder / SUMMARY).exists():
        return {}
    report = read_json(folder / SUMMARY, "sweep", MAX_REPORT_BYTES)
    check_format(f"The sweep {folder}", report.get("format"), FORMAT_VERSION)
    return report


def earlier_run(folder: Path, report: Mapping[str, Any]) -> Run | None:
    """Return a run of the sweep that `folder` holds, whose rules all the others share."""
    with suppress(LookupError, TypeError, InputError):
        if "game" in (run := Run(folder / report["jobs"][0]["run"])).facts:
            return run
    for run in find_runs(folder):
        with suppress(InputError):
            if "game" in run.facts:
                return run
    return None


def check_goes_on(report: Mapping[str, Any], plan: Plan, search: Search | None, grid: Sequence[Setting]) -> None:
    """Refuse a sweep whose report would lack results that the earlier `report` has."""
    try:
        lost = _first_loss(report, plan, search, grid)
    except (LookupError, TypeError):
        raise InputError(f"{plan.folder / SUMMARY} is not a report that this command can read. {ADVICE}") from None
    if lost:
        raise InputError(f"{plan.folder} holds another sweep's report, with {lost} that this sweep lacks. {ADVICE}")


def _first_loss(report: Mapping[str, Any], plan: Plan, search: Search | None, grid: Sequence[Setting]) -> str | None:
    jobs, digests = report.get("jobs", []), {setting.digest for setting in ([search.default] if search else grid)}
    if trials := report.get("trials"):
        same_recipe = not digests.isdisjoint(map(_digest, jobs))
        if not (search and same_recipe and search.extends([trial["setting"] for trial in trials])):
            return "trials"
        digests |= set(map(_digest, jobs))  # more trials may find another winner
    for job in jobs:
        if not job["error"] and (_digest(job) not in digests or job["seed"] not in plan.file.seeds):
            return f"a job of {report['game']} ({job['setting']}, seed {job['seed']})"
    return None


def _digest(job: Mapping[str, Any]) -> str:
    """Return the digest of a reported job's setting, which ends the name of its folder."""
    return PurePosixPath(job["run"]).parent.name.rpartition("-")[2]


def remove_search_results(plan: Plan) -> None:
    """Delete what an earlier search left beside a grid's report, unless the grid reads it."""
    for path in plan.folder / "trials.csv", plan.folder / BEST_RECIPE:
        if path.resolve() != plan.recipe_file.resolve():
            path.unlink(missing_ok=True)
