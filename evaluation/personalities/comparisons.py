"""Significance tests between win rates, with Holm's correction within each family of tests."""

import itertools
from collections.abc import Mapping, Sequence

from ..statistics import holm, two_rates_p_value
from .tables import Row

SIGNIFICANCE = 0.05


def holm_corrected(rows: list[Row]) -> list[Row]:
    """Add Holm's correction for multiple comparisons to one family of tests."""
    corrected = holm([row["p_value"] for row in rows])
    return [row | {"p_holm": p, "real": p < SIGNIFICANCE} for row, p in zip(rows, corrected, strict=True)]


def compare_pairs(kind: str, standings: Mapping[str, Row]) -> list[Row]:
    """Test every pair of `standings`, each with its own number of games, as one family."""
    ranked = sorted(standings.items(), key=lambda entry: -entry[1]["win_rate"])
    return holm_corrected(
        [
            {
                "kind": kind,
                "better": better,
                "worse": worse,
                "difference": first["win_rate"] - second["win_rate"],
                "p_value": two_rates_p_value(first["wins"], first["games"], second["wins"], second["games"]),
            }
            for (better, first), (worse, second) in itertools.combinations(ranked, 2)
        ]
    )


def rank_together(personalities: Sequence[Row], agents: Sequence[Row]) -> list[Row]:
    """Return the standings of both under one `name` column, best first."""
    named = [(row["personality"], "personality", row) for row in personalities]
    named += [(f"agent:{row['agent']}", "agent", row) for row in agents]
    columns = ("games", "wins", "win_rate", "ci95", "mean_place", "place_ci95")
    rows = [
        {"name": name, "kind": kind, **{key: row[key] for key in columns}, "forfeits": row.get("forfeits", 0)}
        for name, kind, row in named
    ]
    return sorted(rows, key=lambda row: -row["win_rate"])
