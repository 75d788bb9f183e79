"""The scripted team. Each Champion plays its turns as in Thunderstone; together they time their attacks."""

from typing import Any

from ...envs.core import Stream, blank, rule, top
from ...envs.thunderstone.actions import Act
from ...envs.thunderstone.barricades import siege
from ...envs.thunderstone.barricades.encoding import attack_on_guardian
from ...envs.thunderstone.barricades.state import BUILD_BARRICADE, DEFEATS, Barricades, SiegeKit, Step
from ...envs.thunderstone.components.kit import RATIONS
from ...envs.thunderstone.rules.tally import gold, preview
from ...envs.thunderstone.state import PlayArea
from ..loading import shipped, shipped_for_two
from .script import Script
from .thunderstone import DIVER, by_card
from .thunderstone.appraisal import DeckAppraisal, Style, best_buy, take_stock
from .thunderstone.champion import choose_place, play_champion
from .thunderstone.delving import arm, expected_from_abilities


class Tactics(Style):
    margin: float  # Attack to spare, for each player, before it attacks the Guardian
    readiness: float  # the share of the finale's Health that the hands must reach before it raises the Threat Level
    urgency: float  # or else the attacks, for each player and defeat to come, that the Village can still take
    barricade: float  # the worth of one


@rule
def should_attack(s: Barricades, kit: SiegeKit, style: Tactics) -> bool:
    """Whether the whole team should go to the Guardian. Every Champion works it out alike, from the open hands."""
    attack = best = 0.0
    for seat in range(s.seats):
        t = blank(PlayArea)
        preview(s, kit, t, seat)
        arm(s, kit, t)
        own = attack_on_guardian(kit, t, s.players[seat].gear[RATIONS]) + expected_from_abilities(s, kit, t, style)
        best = max(best, own)
        if s.members[seat].place == 0 or s.members[seat].place == Act.GUARDIAN:
            attack += own - style.margin
    attack = attack if kit.parties else best - style.margin
    is_ready = attack >= style.readiness * siege.guardian_health(s, kit, DEFEATS - 1)
    is_pressed = siege.strength_left(s, kit) <= style.urgency * s.seats * DEFEATS
    return attack >= siege.guardian_health(s, kit, s.defeats) and (is_ready or is_pressed or s.defeats > 0)


@rule
def play_defender(s: Barricades, kit: SiegeKit, style: Tactics, mask: Any, agent_rng: Stream) -> int:
    verb, appraisal = top(s).verb, blank(DeckAppraisal)
    if verb != Step.CHOOSE_PLACE and verb != Step.BUILD:
        return play_champion(s, kit, style, mask, agent_rng)
    take_stock(s, kit, style, appraisal)
    if verb == Step.BUILD:
        purse = gold(s.table)
        forgone = best_buy(s, kit, style, appraisal, purse) - best_buy(
            s, kit, style, appraisal, purse - kit.barricade_price
        )
        return BUILD_BARRICADE if forgone <= style.barricade else Act.DONE.value
    if should_attack(s, kit, style):
        return Act.GUARDIAN.value
    place = choose_place(s, kit, style, appraisal, mask)
    return Act.DUNGEON.value if place == Act.GUARDIAN else place  # which it weighs as the Giant Rat


# Tuned by the cross-entropy method on training deals for two at Threat Level V, with the components of release 0.1.0.
DEFENDER = DIVER | {
    "margin": -0.17,
    "readiness": 1.14,
    "urgency": 1.92,
    "barricade": 0.85,
    "last_share": 0.85,
    "attack": 1.76,
    "gold": -0.15,
    "thunderstone": 0.43,
    "dilution": 3.95,
    "arming": 1.66,
    "wound": 3.15,
    "kill": 2.6,
    "village_early": 1.04,
    "village_late": 1.16,
}
# Likewise with the default components, for one to three players at Threat Level IV and for two at VI.
WARDEN = DIVER | {
    "attack": 3.53,
    "light": -0.06,
    "gold": -0.46,
    "skill": 0.96,
    "card_drawn": 1.74,
    "xp_a_use": 0.04,
    "thunderstone": 0.51,
    "dilution": 6.53,
    "arming": 0.54,
    "last_share": 1.13,
    "wound": 5.96,
    "gear": 2.72,
    "treasure": -0.42,
    "kill": 4.88,
    "village_early": 0.33,
    "village_late": 0.91,
    "gold_spent": 0.68,
    "hope": 1.12,
    "caution": -0.4,
    "margin": -1.59,
    "readiness": 1.45,
    "urgency": 1.85,
    "barricade": 1.88,
    "ranks": (14.76, 5.93, 12.92, 3.03, 9.95, 8.95, 1.97, 3.05, -0.44),
    "favour": by_card(
        {
            "dagger": 1.07,
            "lantern": 1.91,
            "thunderstone-shard": 3.6,
            "adventurer": 0.03,
            "crystal-light": 1.39,
            "plate-armor": -1.49,
            "tome-of-knowledge": 2.67,
            "construct-protector": -1.52,
            "thunderstone-ritual": 1.68,
            "thunderstone-hammer": 3.96,
            "thunderstone-rod": 2.47,
            "battle-axe": -1.53,
            "thunderstone-protector": -0.26,
            "hamrulir-oakenborn-1": -1.61,
            "hamrulir-oakenborn-2": -0.65,
            "liss-1": -2.7,
            "liss-2": -2.91,
            "tilka-the-sculptor-1": -0.37,
            "tilka-the-sculptor-2": 2.11,
            "silverhelm-1": -1.83,
            "silverhelm-2": 1.5,
        }
    ),
}

AGENTS = {
    "scripted": lambda _variant: Script(play_defender, Tactics, **DEFENDER),
    "warden": lambda _variant: Script(play_defender, Tactics, **WARDEN),
}
PRETRAINED = [shipped_for_two("barricades", "champions", "standings", "team"), shipped("barricades-gen2")]
