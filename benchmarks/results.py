"""Rebuilds results/ from benchmarks/manifest.toml, or checks the shipped agents against it.

python benchmarks/results.py rebuild|check|pages [PREFIX]...
"""

import csv
import json
import shlex
import shutil
import socket
import subprocess
import sys
import tomllib
from collections.abc import Iterator
from pathlib import Path
from typing import Any

import jinja2

from clockwork_rl import training
from clockwork_rl.envs.support import write_file
from clockwork_rl.evaluation.reports.wording import percent, percent_range

ROOT = Path(__file__).parents[1]
RESULTS, PAGES, WORK = ROOT / "results", ROOT / "benchmarks/pages", Path("runs/results")
KEPT, WEIGHTS = ROOT / "runs/published", ROOT / "agents/weights"
PROGRAMS = {"clockwork": [sys.executable, "-m", "clockwork_rl.cli"], "python": [sys.executable]}


def entries(prefixes: list[str]) -> dict[str, dict[str, Any]]:
    manifest = tomllib.loads((ROOT / "benchmarks/manifest.toml").read_text())
    chosen = {name: one for name, one in manifest.items() if "/" in name and name.startswith(tuple(prefixes) or "")}
    if not chosen:
        raise SystemExit(f"No result in the manifest starts with {' or '.join(prefixes)}.")
    return chosen


def rebuild(prefixes: list[str]) -> None:
    """An interrupted rebuild goes on from its work. A complete one moves that aside, so the next starts afresh."""
    for name, entry in entries(prefixes).items():
        work, ships = ROOT / WORK / name, entry.get("ships")
        if ships and (WEIGHTS / f"{ships[1]}.safetensors").exists():
            print(f"{name}: skipped, since a shipped agent never changes", file=sys.stderr)
            continue
        if entry.get("needs_gpu") and not _has_gpu():
            print(f"{name}: skipped, since there is no GPU", file=sys.stderr)
            continue
        if (port := entry.get("needs_port")) and not _is_served(port):
            print(f"{name}: skipped, since nothing listens on port {port}", file=sys.stderr)
            continue
        if not (work / "stdout").exists():
            program, *arguments = shlex.split(entry["run"].format(work=WORK / name))
            print(name, file=sys.stderr)
            resume = ["--resume"] * (work / "run.json").exists()
            done = subprocess.run(
                [*PROGRAMS[program], *arguments, *resume], cwd=ROOT, stdout=subprocess.PIPE, check=True
            )
            write_file(work / "stdout", done.stdout)
        for pattern, target in entry.get("keep", {}).items():
            for source in work.glob(pattern):
                write_file(RESULTS / target / source.name if "*" in pattern else RESULTS / target, source.read_bytes())
        if ships:
            write_file(WEIGHTS / f"{ships[1]}.safetensors", (work / ships[0]).read_bytes())
    write_pages()
    for name in entries(prefixes):
        if (work := ROOT / WORK / name).exists():
            shutil.rmtree(KEPT / name, ignore_errors=True)
            (KEPT / name).parent.mkdir(parents=True, exist_ok=True)
            work.rename(KEPT / name)


def _has_gpu() -> bool:
    import torch

    return torch.cuda.is_available()


def _is_served(port: int) -> bool:
    with socket.socket() as probe:
        return probe.connect_ex(("127.0.0.1", port)) == 0


def check(prefixes: list[str], results: Path = RESULTS) -> None:
    """On the published deals, so that chance alone fails no figure."""
    outside = 0
    for file, label, agent in (entry["checks"] for entry in entries(prefixes).values() if "checks" in entry):
        stored = json.loads((results / file).read_text())
        published = next(result["win_rate"] for result in stored["results"] if result["agent"] == label)
        how = {key: stored[key] for key in ("against", "games", "seed")} | stored["options"]
        low, high = training.evaluate(stored["game"], agent, **how).results[0].ci95
        outside += not low <= published <= high
        verdict = "inside" if low <= published <= high else "OUTSIDE"
        print(f"{file}: {percent(published)} is {verdict} {percent_range((low, high))}", flush=True)
    if outside:
        raise SystemExit(f"{outside} published figure(s) no longer hold.")


def pages() -> Iterator[tuple[Path, str]]:
    """Each page of results/, with its figures filled in from the files there."""

    def load(file: str) -> Any:
        text = (RESULTS / file).read_text()
        if file.endswith(".csv"):  # its rows, by their first column
            return {next(iter(row.values())): row for row in csv.DictReader(text.splitlines())}
        return json.loads(text) if file.endswith(".json") else text.strip()

    def result(file: str, agent: str | int = 0) -> dict[str, Any]:
        everyone = [*load(file)["results"], *load(file).get("baselines", [])]
        return everyone[agent] if isinstance(agent, int) else next(one for one in everyone if one["agent"] == agent)

    templates = jinja2.Environment(
        loader=jinja2.FileSystemLoader(PAGES),
        undefined=jinja2.StrictUndefined,
        trim_blocks=True,
        keep_trailing_newline=True,
    )
    templates.globals |= {"load": load, "result": result}
    templates.filters |= {
        "percent": percent,
        "zip": zip,
        "rate": lambda one, key="win_rate": f"{percent(one[key])} ({percent_range(one['ci95'])})",
        "gap": lambda one: f"{100 * one['difference']['mean']:+.1f} ({percent_range(one['difference']['ci95'])})",
        "count": lambda number: f"{number:,.0f}",
        "rounded": lambda number: f"{float(f'{number:.3g}'):,.0f}",
        "digits": lambda number: f"{number:,.0f}" if number >= 100 else f"{number:.3g}",
        "minutes": lambda run_file: f"{load(run_file)['training_seconds'] / 60:.0f} minutes",
    }
    templates.tests["in_group"] = lambda row, group: row.startswith(f"{group}/")
    for page in sorted(PAGES.rglob("*.md")):
        yield RESULTS / page.relative_to(PAGES), templates.get_template(page.relative_to(PAGES).as_posix()).render()


def write_pages() -> None:
    for path, text in pages():
        write_file(path, text)


if __name__ == "__main__":
    commands = {"rebuild": rebuild, "check": check, "pages": lambda _prefixes: write_pages()}
    if sys.argv[1:2] not in ([name] for name in commands):
        raise SystemExit(__doc__)
    commands[sys.argv[1]](sys.argv[2:])
