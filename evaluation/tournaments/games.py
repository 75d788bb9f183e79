"""A tournament's finished games, as an array with a record for each."""

from collections.abc import Sequence

import numpy as np

from ..matches.arena import Outcomes, deal_names, wins_of
from ..matches.scores import Played


def games_of(outcomes: Outcomes) -> np.ndarray:
    batch, seats = outcomes.batch, range(outcomes.returns.shape[1])
    figures = np.stack([batch.measure(batch.all, np.full(len(batch), seat)) for seat in seats], axis=1)
    columns = {name: getattr(outcomes, name) for name in ("returns", "places", "forfeited", "truncated")}
    columns["figures"] = figures
    games = np.empty(len(batch), [(name, column.dtype, column.shape[1:]) for name, column in columns.items()])
    for name, column in columns.items():
        games[name] = column
    return games


def played_by(games: np.ndarray, taken: np.ndarray) -> Played:
    """How the agent fared that had the seats `taken[game, seat]`."""
    returns, truncated = games["returns"], games["truncated"][taken.nonzero()[0]]
    return Played(
        wins_of(returns)[taken],
        games["forfeited"][taken],
        truncated,
        returns[taken],
        games["figures"][taken],
        returns,
    )


def csv_columns(seats: int) -> list[str]:
    by_seat = [f"{column}_{seat}" for column in ("agent", "return", "place", "forfeited") for seat in range(seats)]
    return ["game", "deal", "truncated", *by_seat]


def csv_rows_of(games: np.ndarray, deals: np.ndarray, labels: np.ndarray, first_game: int) -> zip:
    columns: Sequence[np.ndarray] = [
        first_game + np.arange(len(labels)),
        deal_names(deals),
        games["truncated"].astype(int),
        *labels.T,
        *games["returns"].T,
        *games["places"].T,
        *games["forfeited"].astype(int).T,
    ]
    return zip(*(column.tolist() for column in columns), strict=True)
