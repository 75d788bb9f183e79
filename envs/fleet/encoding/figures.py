"""The figures that evaluations report, and that shaping can reward."""

from typing import Annotated

from ...core import Features, rule
from ..components.kit import Kit
from ..rules.scoring import best_rival_score, is_open_objective, score
from ..rules.units import card_of, fielded, full_vitae, vitae
from ..state import Arena, Battle
from ..vocabulary import berths_of


class Figures(Features):
    percent: Annotated[float, "Victory Percentage"]
    lead: Annotated[float, "Lead over the best rival"]
    advantage: Annotated[float, "Lead, with wounds and objectives in progress"]
    luck: Annotated[float, "Lead that is owed to Strike Chance rolls"]
    kills: Annotated[float, "Ships destroyed, banished or captured"]
    kept_command: Annotated[float, "Kept its Command unit"]
    rounds: Annotated[float, "Rounds played"]


@rule
def prospects(b: Battle, kit: Kit, side: int) -> float:
    """Return the side's Percentage, plus its progress on objectives, less the prizes that its wounds put at risk."""
    worth = float(score(b.fleets[side]))
    if b.over:
        return worth
    for index in range(b.site_count):
        if is_open_objective(b.sites[index]):
            worth += (
                b.sites[index].value
                * int(b.sites[index].progress[side])
                / (kit.scenarios[b.scenario].rounds_to_hold + 1)
            )
    for slot in berths_of(side):
        if fielded(b, slot):
            worth -= card_of(b, kit, slot).prize * max(1 - vitae(b.units[slot]) / full_vitae(kit, b.units[slot]), 0.0)
    return worth


@rule
def measure(s: Arena, kit: Kit, seat: int, figures: Figures) -> None:
    b, fleet, best = s.battle, s.battle.fleets[seat], -100.0
    for side in range(b.seats):
        if side != seat:
            best = max(best, prospects(b, kit, side))
    figures.percent, figures.lead = score(fleet), score(fleet) - best_rival_score(b, seat)
    figures.advantage, figures.luck = prospects(b, kit, seat) - best, fleet.luck
    figures.kills, figures.kept_command, figures.rounds = fleet.kills, not fleet.story_lost, b.rounds
