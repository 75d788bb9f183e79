"""What the personality benchmark found."""

import dataclasses
from dataclasses import dataclass
from typing import Any

from ..reports import Report, Summary, unfamiliar_notice
from .comparisons import compare_pairs, rank_together
from .tables import Row, character_table, company_table, ranking_table, ruleset_table, seat_table, standings

FORMAT_VERSION = 1
TABLES = (
    "characters", "agents", "personalities", "tempers", "colors", "comparisons", "company", "character_company",
    "seats", "rulesets",
)  # fmt: skip
DERIVED_TABLES = ("ranking", "ranking_comparisons")  # properties, so that any stored report has them too
AGENTS_NOTE = (
    "An agent may use more than a personality does. It sees every seat's character and colour and all past cards, so "
    "it can predict the others. A personality uses only the arrow, who is standing, and its own special card. "
    "Copycats and seers copy a neighbouring personality, but not a function, script or network. "
    "That can move an agent's win rate by about a point."
)


@dataclass(frozen=True)
class PersonalityReport(Report):
    """What `benchmark_personalities` found, as tables. Each table is a list of dicts.

    Standings have `games`, `wins`, `win_rate`, `ci95`, `mean_place` and `place_ci95`, best win rate first. Tests have
    `p_value`, `p_holm` (after Holm's correction) and `real` (whether that is under 0.05).

    Attributes:
        game: The game's name.
        options: Its options, with the defaults filled in.
        seed: The seed of the deals.
        games: The games that each character and further agent played.
        hardware: The CPU and system that they were played on.
        characters: Standings by `character`, with its `personality` and `temper`.
        agents: Standings of the further agents, with their `forfeits`, first `error` and first `illegal_move`,
            and the options that they were not trained with, as `unfamiliar`.
        personalities: Standings by `personality`, pooled over its characters.
        tempers: Standings by `temper`, likewise.
        colors: Standings by `color`, likewise.
        comparisons: A test for each pair of one `kind`: `better`, `worse` and the `difference` in win rate.
        company: A test for each `personality` at a table `with` another: the `lift` in its win rate. A further
            agent is there as `agent:NAME`.
        character_company: The same by `character`.
        seats: For a chosen table, in place of all but `comparisons`: standings by `seat`, in their order, with its
            `agent`, the personality that it `acts_as`, and its faults.
        rulesets: If both were played, a test for each `name` of each `kind`: its win rate under `manual` and `module`,
            and the paired `difference` with its `ci95`. The other tables are then the manual's.
        module: If both were played, the report for the module's ruleset. Otherwise None.
        components: A digest of the components that were played with.
        pretrained: The generation that `pretrained` meant, such as `pretrained-3`, if that name was given.

    Example:
        >>> from clockwork_rl import training
        >>> report = training.benchmark_personalities(games=12)
        >>> sorted(row["temper"] for row in report.tempers)
        ['active', 'passive']
    """

    game: str
    options: dict[str, Any]
    seed: int
    games: int
    hardware: str
    characters: list[Row]
    agents: list[Row]
    personalities: list[Row]
    tempers: list[Row]
    colors: list[Row]
    comparisons: list[Row]
    company: list[Row]
    character_company: list[Row]
    seats: list[Row] = dataclasses.field(default_factory=list)
    rulesets: list[Row] = dataclasses.field(default_factory=list)
    module: "PersonalityReport | None" = None
    components: str = ""
    pretrained: str | None = None

    @property
    def ranking(self) -> list[Row]:
        """The headline table: standings of the personalities and the further agents together, with their `forfeits`.

        A row's `kind` is `personality` or `agent`, and its `name` is the personality or `agent:NAME`. A personality
        pools its characters' games, while an agent has as many games as one character.
        """
        return rank_together(self.personalities, self.agents)

    @property
    def ranking_comparisons(self) -> list[Row]:
        """A test for each pair in `ranking`, with the columns of `comparisons`. Holm's correction covers them all."""
        return compare_pairs("ranking", {row["name"]: row for row in self.ranking})

    def to_dict(self) -> dict[str, Any]:
        """Return the object that `--json` prints and personalities.json holds."""
        return {
            "format": FORMAT_VERSION,
            **{field.name: getattr(self, field.name) for field in dataclasses.fields(self)},
            **{table: getattr(self, table) for table in DERIVED_TABLES},
            "module": self.module and self.module.to_dict(),
        }

    def summarise(self) -> Summary:
        if self.seats:
            tables, findings = [seat_table(self.seats, self.comparisons)], []
        else:
            tables = [
                ranking_table(self.ranking, self.ranking_comparisons),
                standings("Temper", "temper", self.tempers, self.comparisons),
                standings("Colour", "color", self.colors, self.comparisons),
                character_table(self.characters, self.agents, self.comparisons),
                company_table(self.company),
            ]
            real = sum(row["real"] for row in self.company)
            findings = [
                f"In {real} of {len(self.company)} pairings, having one personality at the table significantly changes "
                "another's win rate. The largest changes are shown."
            ]
            findings += [AGENTS_NOTE] * bool(self.agents)
        if self.rulesets:
            tables.append(ruleset_table(self.rulesets))
            findings.append(
                "The other tables are for the manual's rules. Of the characters, only real differences are shown."
            )
        findings.append("'Real' and 'clearly' mean p < 0.05 after Holm's correction within that table.")
        players = [row for one in (self, self.module) if one for row in one.agents + one.seats if row["unfamiliar"]]
        findings += dict.fromkeys(unfamiliar_notice(row["agent"], row["unfamiliar"]) for row in players)
        rules = "both" if self.rulesets else self.options["ruleset"]
        return Summary(f"{self.games:,} games {self._played_by}, {rules} rules, seed {self.seed}", tables, findings)

    @property
    def _played_by(self) -> str:
        return "at one table" if self.seats else "for each character" + " and agent" * bool(self.agents)

    def plots(self) -> dict[str, bytes]:
        from .plots import plot_characters, plot_company, plot_groups, plot_rulesets, plot_seats

        games = f"{self.games:,} games {self._played_by}"
        played = f"{self.options['ruleset']} rules, {games}"
        if self.seats:
            plots = {"Seat": plot_seats(self.seats, played)}
        else:
            plots = {
                "Character": plot_characters(self.characters, self.agents, played),
                "Personality": plot_groups(self.ranking, self.tempers, self.colors, played),
                "Company": plot_company(self.company, self.personalities, self.agents, played),
            }
        return plots | ({"Rulesets": plot_rulesets(self.rulesets, f"both rules, {games}")} if self.rulesets else {})
