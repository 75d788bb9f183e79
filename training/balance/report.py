"""What a balance study found, and its tables."""

import dataclasses
from collections.abc import Callable
from dataclasses import dataclass
from typing import Any

from ...evaluation.reports import Report, Summary, TextTable, percent, percent_range, signed_range
from .comparing import Row, is_clear
from .measuring import ADAPTING_RUNS

FORMAT_VERSION = 1
HOW_TO_READ = "A change is marked * where its interval, corrected for the number of comparisons, leaves out 0."


@dataclass(frozen=True)
class Balance(Report):
    """What `balance` found. A *measure* is a dict of `mean`, `ci95` and `difference`.

    A `difference` is from the default on the same deals: its `mean`, and a `ci95` that is corrected for the number of
    comparisons. It is None for what the default lacks, such as a third seat.

    Attributes:
        game: The game's name.
        options: Its options in the default variant.
        components: A digest of the default variant's components.
        agent: Who played.
        adapt: The steps of each of its five training runs on each variant, or None.
        seed: The seed of the deals.
        games: The games for each variant.
        hardware: The machine that ran the study.
        variants: A dict for each variant. The default comes first, and ablations last, by falling `effect`.

            - `name`, `kind`, `key` and `value` say what was changed. `kind` is `default`, `file`, `vary` or `ablate`.
            - `win_rate`, `ci95` and `difference` are the first seat's, if there are several.
            - `draws` measures the share of games that nobody won outright, except those that all players lost.
            - `length` measures the moves in a game, by all players.
            - `skill` measures the agent's win rate minus that of `random`. In a competitive game, the deals are played
              again with `random` in the other seats.
            - `mean_return` and `return_over_random` are the same as `win_rate` and `skill` for the return, in a game
              with its own `payoff`. They are measures, and the report then uses them.
            - `seats` and `factions` have a measure of the win rate of each seat, and of each Fleet faction,
              Thunderstone Guild or Clockworks colour.
            - `figures` has a measure of each of the game's statistics, over games and seats.
            - `effect` is the size of the change in win rate. In a competitive game, it is the largest change in that,
              `draws`, `skill` or relative `length`.
            - `forfeits` counts forfeited games.

        failed: The `name` of each variant that is not a playable game, and the `reason`.
        warnings: What a reader should know, in sentences.
        unfamiliar: The default variant's options that the agent was not trained with.
        revision: The revision of the game's rules, which each correction raises.
        pretrained: The generation that `pretrained` meant, such as `pretrained-3`, if that name was given.

    Example:
        >>> from clockwork_rl import training
        >>> [variant["name"] for variant in training.balance("cabal", vary={"hours": [50]}, games=20).variants]
        ['default', 'hours=50']
    """

    game: str
    options: dict[str, Any]
    components: str
    agent: str
    adapt: int | None
    seed: int
    games: int
    hardware: str
    variants: list[Row]
    failed: list[Row]
    warnings: list[str]
    unfamiliar: list[str] = dataclasses.field(default_factory=list)
    revision: int = 0
    pretrained: str | None = None

    def to_dict(self) -> dict[str, Any]:
        """Return what balance.json holds and `--json` prints."""
        return {"format": FORMAT_VERSION, **dataclasses.asdict(self)}

    @property
    def whose_wins(self) -> str:
        return "First seat wins" if self.variants[0]["seats"] else "Wins"

    @property
    def has_stakes(self) -> bool:
        return "mean_return" in self.variants[0]

    @property
    def whose_return(self) -> str:
        return "First seat's mean return" if self.variants[0]["seats"] else "Mean return"

    def summarise(self) -> Summary:
        if self.has_stakes:
            rows = [[one["name"], *_return_cells(one["mean_return"], one["kind"])] for one in self.variants]
            main = TextTable("Returns", ["Variant", self.whose_return, "95% interval", "Over the default"], rows)
            lead, leads = "Return over random", [_number(one["return_over_random"], 3) for one in self.variants]
        else:
            rows = [
                [
                    one["name"],
                    percent(one["win_rate"]),
                    percent_range(one["ci95"]),
                    _gap(one["difference"], one["kind"]),
                ]
                for one in self.variants
            ]
            main = TextTable("Win rates", ["Variant", self.whose_wins, "95% interval", "Points over the default"], rows)
            lead, leads = "Points over random", [_number(one["skill"], 1, 100) for one in self.variants]
        play = [
            [one["name"], _rate(one["draws"]), _number(one["length"], 1), cell]
            for one, cell in zip(self.variants, leads, strict=True)
        ]
        tables = [
            main,
            TextTable("Play", ["Variant", "Draws", "Moves a game", lead], play),
            *self._table("Seats", "Wins by seat", "seats", _rate),
            *self._table("Factions", "Wins by faction", "factions", _rate),
            *self._table("Figures", "Mean per game", "figures", _number),
        ]
        who = f"{self.agent}, adapted in {ADAPTING_RUNS} runs of {self.adapt:,} steps" if self.adapt else self.agent
        headline = (
            f"{self.labels.title}: {self.games:,} games of each variant on the same deals, seed {self.seed}, by {who}"
        )
        return Summary(headline, tables, [HOW_TO_READ] * (len(self.variants) > 1) + self.warnings)

    def _table(self, title: str, heading: str, family: str, cell: Callable[[Row], str]) -> list[TextTable]:
        names: list[str] = list(dict.fromkeys(name for one in self.variants for name in one[family]))
        rows = [
            [one["name"], *(cell(one[family][name]) if name in one[family] else "" for name in names)]
            for one in self.variants
        ]
        labels = [self.labels.meanings.get(name, name) if family == "figures" else name for name in names]
        return [TextTable(title, [heading, *labels], rows)] if names else []

    def plots(self) -> dict[str, bytes]:
        from .plots import plot_balance

        title = self.whose_return if self.has_stakes else self.whose_wins
        return plot_balance(self.variants, self.games, self.has_stakes, title)


def _gap(difference: Row, kind: str) -> str:
    interval = f" ({percent_range(difference['ci95'])})" if difference["ci95"] else ""
    return "" if kind == "default" else f"{100 * difference['mean']:+.1f}{interval}{'*' * is_clear(difference)}"


def _return_cells(measure: Row, kind: str) -> list[str]:
    gap = measure["difference"]
    change = f"{gap['mean']:+.3f}" + f" ({signed_range(gap['ci95'], 3)})" * bool(gap["ci95"]) + "*" * is_clear(gap)
    return [f"{measure['mean']:+.3f}", signed_range(measure["ci95"], 3), "" if kind == "default" else change]


def _change(measure: Row, decimals: int, scale: int) -> str:
    gap = measure["difference"]
    return f" ({scale * gap['mean']:+.{decimals}f}{'*' * is_clear(gap)})" if gap and gap["mean"] else ""


def _rate(measure: Row) -> str:
    return percent(measure["mean"]) + _change(measure, 1, 100)


def _number(measure: Row, decimals: int = 2, scale: int = 1) -> str:
    return f"{scale * measure['mean']:.{decimals}f}{_change(measure, decimals, scale)}"
