"""`clockwork bench`."""

from typing import Annotated, Any

import typer

from ..arguments import AsJson
from ..terminal import print_json, print_prose, print_table, progress_bar


def bench(
    game: Annotated[
        str | None, typer.Argument(metavar="[GAME]", help="The game to time. [default: the Connect Four example]")
    ] = None,
    peers: Annotated[
        bool, typer.Option("--peers", help="Time other libraries too. Requires the `bench` extra.")
    ] = False,
    as_json: AsJson = False,
) -> None:
    """Measure steps per second and memory use.

    It times batches, single environments and PPO. Run it on an idle machine.

    Example: clockwork bench cabal
    """
    from ... import training

    with progress_bar("Timing") as show:
        report = training.bench(game, peers=peers, on_progress=lambda part: show(0, None, part))
    if as_json:
        return print_json(report)
    print_prose("{game} on {hardware}: random legal play, seed {seed}".format(**report))
    _print_rates(report["batched"], {"slots": "Slots", "threads": "Threads"})
    _print_rates(report["single"], {"interface": "One environment"})
    ppo = report["ppo"]
    shares = ", ".join(f"{part} {share:.0%}" for part, share in ppo["shares"].items())
    _print_rates(ppo["by_cores"], {"cores": f"PPO in {ppo['precision']}: cores", "workers": "Workers"})
    print_prose("", f"On one core: {shares}")
    print_prose("Peak memory: {stepping} MiB, or {with_ppo} with PPO".format(**report["peak_memory_mib"]))
    if found := report.get("peers"):
        _print_rates(found["batched"], {"name": f"Connect Four, {found['slots']:,} slots"})
        _print_rates(found["single"], {"name": "Connect Four, one AEC environment"})
        _print_rates(found["ppo"], {"name": f"PPO on {report['game']}", "precision": "Precision", "threads": "Threads"})


def _print_rates(rows: list[dict[str, Any]], columns: dict[str, str]) -> None:
    from ...evaluation.reports import TextTable

    cells = [
        [*(str(row[key]) for key in columns), f"{row['steps_per_second']:,}", "{:,} to {:,}".format(*row["range"])]
        for row in rows
    ]
    print_table(TextTable("Rates", [*columns.values(), "Steps/s", "Range"], cells, len(columns)))
