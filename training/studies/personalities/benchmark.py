"""Running the personality benchmark."""

from collections.abc import Callable, Sequence
from os import PathLike
from typing import Any

from ....agents import trusting
from ....envs import find_variant
from ....envs.clockworks.components import CHARACTERS
from ....envs.core.runtime import check_seed
from ....envs.support import paths_from_here
from ...evaluation.arena import Entrant, check_games, make_entrants
from ...reports.folder import report_folder
from ...reports.provenance import hardware
from .analysis import analyse
from .report import PersonalityReport
from .tallies import play_and_tally

BENCHMARK_GAME = "clockworks-table"


@paths_from_here()
def benchmark_personalities(
    agents: Sequence[Any] = (),
    *,
    games: int = 10_000,
    seed: int = 0,
    out: str | PathLike[str] | None = None,
    on_progress: Callable[[int, int], None] | None = None,
    trust: bool | None = None,
    **options: Any,
) -> PersonalityReport:
    """Rank the 34 Clockworks characters, and test which differences between them are significant.

    Each character, and each of `agents`, plays its own deals of `clockworks-table` against five random characters.

    Args:
        agents: Further agents to rank among the characters. Each is anything that `load_agent` takes.
        games: The games that each character and agent plays.
        seed: Fixes the deals, and the agents' random choices.
        out: A folder for personalities.json, a CSV file for each table, and plots.
        on_progress: Called with the characters and agents done, and their total.
        trust: Let agent files run code, as in `load_agent`.
        **options: The options of `clockworks-table`, such as `ruleset="module"`.

    Returns:
        A `PersonalityReport`.

    Raises:
        InputError: An agent, option or number cannot be used, or `out` is a run or sweep folder.

    Example:
        >>> from clockwork_rl import training
        >>> report = training.benchmark_personalities(["random"], games=12)
        >>> len(report.characters), len(report.personalities), report.agents[0]["games"]
        (34, 12, 12)
    """
    variant = find_variant(BENCHMARK_GAME, options)
    games, seed = check_games(games), check_seed(seed)
    with trusting(trust):
        extra_agents = make_entrants(agents, variant, least=0)
    entrants = [*(Entrant.of(f"character:{character}", variant) for character in CHARACTERS), *extra_agents]
    with report_folder(out, "personalities.json") as stage:
        tallies = []
        for series, entrant in enumerate(entrants, 1):
            tallies.append(play_and_tally(variant, entrant, games, seed, series))
            if on_progress:
                on_progress(series, len(entrants))
        report = PersonalityReport(
            variant.game.name,
            variant.options.model_dump(mode="json"),
            seed,
            games,
            hardware(),
            **analyse(variant, dict(zip(CHARACTERS, tallies, strict=False)), extra_agents, tallies[len(CHARACTERS) :]),
        )
        if stage:
            from .files import write_report

            write_report(stage, report)
    return report
