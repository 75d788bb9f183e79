"""`clockwork tournament`."""

from ..arguments import (
    AgentNames,
    AsJson,
    GameCount,
    GameName,
    GameOptions,
    OnlyLosses,
    OutFolder,
    RayAddress,
    RecordFolder,
    Seed,
    Trust,
    game_options,
    value_of,
)
from ..terminal import print_json, print_summary, progress_bar, warn_of_forfeits


def tournament(
    game: GameName,
    agents: AgentNames,
    games: GameCount = "1000",
    seed: Seed = "0",
    options: GameOptions = None,
    out: OutFolder = None,
    record: RecordFolder = None,
    only_losses: OnlyLosses = False,
    ray: RayAddress = None,
    trust: Trust = False,
    as_json: AsJson = False,
) -> None:
    """Play agents against each other, N games at each table, and rate them."""
    from ... import training

    with progress_bar("Playing") as show:
        result = training.tournament(
            game, agents, games=value_of(games), seed=value_of(seed), out=out, on_progress=show,
            ray=ray, record=record, only_losses=only_losses, **game_options(game, options),
        )  # fmt: skip
    if as_json:
        for standing in result.results:
            warn_of_forfeits(standing.agent, standing.forfeits, standing.error, standing.illegal_move)
        return print_json(result.to_dict())
    print_summary(result.summarise())
    if out:
        print(f"The report is {out / 'report.html'}")
