"""`clockwork review`: many records, and their report."""

from collections import Counter
from collections.abc import Callable, Sequence
from dataclasses import asdict, dataclass
from pathlib import Path
from typing import Any

import numpy as np

from ...agents import unfamiliar_options
from ...envs.core import Game, InputError, Variant
from ...envs.core.runtime import check_seed
from ...envs.render import plural
from ...envs.support import whole_number
from ..matches.arena import Entrant, results_of
from ..play import default_adviser
from ..records import read_record, record_files
from ..reports.summary import Summary
from ..reports.tables import TextTable
from ..reports.wording import percent, percent_range, unfamiliar_notice
from .judging import cause_of, judge
from .playouts import Playouts
from .verdict import EVENTS_SHOWN

FORMAT_VERSION = 1
MAX_PLAYOUTS = 100_000
VERDICTS = {
    "choices": "mostly bad choices",
    "others": "mostly the others' moves",
    "luck": "mostly bad luck",
    "unclear": "no clear cause",
}


@dataclass(frozen=True)
class Review:
    game: str
    adviser: str
    seed: int
    playouts: int
    results: dict[str, int]
    causes: dict[str, int]
    games: list[dict[str, Any]]
    unfamiliar_options: list[str]  # those of the judged games that their adviser was not trained with

    def to_dict(self) -> dict[str, Any]:
        return {"format": FORMAT_VERSION, **asdict(self)}

    def summarise(self) -> Summary:
        records, lost = sum(self.results.values()), self.results.get("loss", 0)
        headline = f"{self.game}: lost {lost:,} of {plural(records, 'record')}."
        if not lost:
            return Summary(headline, [])
        causes = [[cause, f"{count:,}", percent(count / lost)] for cause, count in self.causes.items()]
        verdicts = Counter(one["verdict"] for one in self.games)
        found = [[words.capitalize(), str(verdicts[verdict])] for verdict, words in VERDICTS.items()]
        tables = [TextTable("Causes", ["Cause", "Games", "Share"], causes)]
        tables += [TextTable("Verdicts", ["Lost by", "Games"], found)] * bool(self.games)
        how = f"Chances are from {self.playouts:,} playouts by {self.adviser}, seed {self.seed}, with 95% intervals."
        if self.unfamiliar_options:
            strangers = dict.fromkeys(one["adviser"] for one in self.games if one["unfamiliar_options"])
            how += f" {unfamiliar_notice(', '.join(strangers), self.unfamiliar_options)}"
        return Summary(f"{headline} {how}", tables, [line for one in self.games for line in _lines(one)])


def _lines(game: dict[str, Any]) -> list[str]:
    chance = "" if game["chance"] is None else f" The chance at the first decision was {percent(game['chance'])}."
    lines = [f"{game['record']}: {game['cause']}. Verdict: {VERDICTS[game['verdict']]}.{chance}"]
    for one in game["costly_moves"]:
        gain = f"{100 * one['gain']:+.1f} points ({percent_range(one['ci95'])})"
        lines.append(f"  Move {one['move']}: {one['played']}. Better by {gain}: {one['better']}.")
    for key, what in ("others_moves", "The others' play"), ("bad_luck", "Luck"):
        for one in game[key]:
            loss, events = (
                f"{100 * one['loss']:.1f} points ({percent_range(one['ci95'])})",
                one["events"][-EVENTS_SHOWN:],
            )
            lines.append(" ".join([f"  {what} after move {one['move']} cost {loss}.", *events]))
    return lines


def review(
    paths: Sequence[Path], adviser: str | None, own_game: Game | None, *, games: Any, playouts: Any, seed: Any,
    on_progress: Callable[[int, int], None],
) -> Review:  # fmt: skip
    """Count the causes of every lost game, and judge the first `games` of them. Each is seen from its own seat."""
    games, seed = whole_number("The number of games", games, 0, 10**6), check_seed(seed)
    playouts, files = whole_number("The number of playouts", playouts, 16, MAX_PLAYOUTS), record_files(paths)
    results, causes, lost, name = Counter[str](), Counter[str](), [], None
    label = ""
    for file in files:
        record = read_record(file, own_game)
        if (name := name or record.game) != record.game:
            raise InputError(f"These records are of different games: {name} and {record.game}.")
        if not results:
            label = _adviser_at(record.match.variant, adviser).label  # so that a slip shows even if no game was lost
        result = str(results_of(record.match.batch.payoffs)[0, record.seat]) if record.match.over else "unfinished"
        results[result] += 1
        if result == "loss":
            causes[cause_of(record.match)] += 1
            lost += [(file, record)] * (len(lost) < games)
    judged = []
    for file, record in lost:
        on_progress(len(judged), len(lost))
        match, rng = record.match, np.random.default_rng([seed, record.match.deal])
        table = Playouts(match.variant, match.names, record.seat, _adviser_at(match.variant, adviser))
        by = {
            "adviser": table.adviser.label,
            "unfamiliar_options": unfamiliar_options(table.adviser.agent, match.variant),
        }
        judged.append({"record": file.name, "seat": record.seat, **by, **judge(match, table, playouts, rng)})
    label = ", ".join(dict.fromkeys(one["adviser"] for one in judged)) or label
    unfamiliar = list(dict.fromkeys(option for one in judged for option in one["unfamiliar_options"]))
    return Review(str(name), label, seed, playouts, dict(results), dict(causes.most_common()), judged, unfamiliar)


def _adviser_at(variant: Variant, adviser: str | None) -> Entrant:
    return Entrant.of(adviser or default_adviser(variant), variant)
