"""The MEMS Collective: upkeep, ammunition, ejected Daedalusts and their shells."""

from ....core import EVERYONE, report, rule
from ...components.kit import DAEDALUST, SHELL, Card, Kit
from ...state import Battle, Fleet
from ...vocabulary import FIRST_SITE, NONE, Faction, Feat, Landmark, Status, berths_of
from ..agenda import note
from ..board import apart, deploy, take_off
from ..scoring import holder, report_withdrawal
from ..units import card_of, fielded, make_whole, reload

SHUT_DOWN_AFTER = (10, 12, 14)  # R65, by hull
WITHDRAW_AFTER = 14
BONUS_AFTER = (5, 7, 10)  # R66, by hull
SUPPLY_REACH = 4  # R67
ROUNDS_TO_FLEE = ROUNDS_TO_BUILD = 6  # R70


@rule
def upkeep(b: Battle, kit: Kit, side: int) -> int:
    """Return what the fleet owes each round: twice the deployment cost of its fielded units (R63)."""
    cost = 0
    for slot in berths_of(side):
        if fielded(b, slot):
            cost += card_of(b, kit, slot).deployment_cost
    return 2 * cost


@rule
def pay_upkeep(b: Battle, kit: Kit, side: int) -> None:
    fleet = b.fleets[side]
    fleet.omnium -= upkeep(b, kit, side)
    fleet.paid, fleet.unpaid, b.stale = fleet.paid + 1, 0, True
    note(b, Feat.UPKEEP_PAID)
    report(EVERYONE, "{:side} pays its upkeep, and has {} Omnium.", side, fleet.omnium)
    if fleet.paid in BONUS_AFTER:
        note(b, Feat.UPKEEP_BONUS)
        report(
            EVERYONE,
            "After {} payments in a row, {:side}'s {:hulls} have +1 to every stat.",
            fleet.paid,
            side,
            (BONUS_AFTER, fleet.paid),
        )


@rule
def miss_upkeep(b: Battle, side: int) -> None:
    fleet = b.fleets[side]
    fleet.paid, fleet.unpaid, b.stale = 0, fleet.unpaid + 1, True
    note(b, Feat.UPKEEP_MISSED)
    report(
        EVERYONE, "{0:side} has missed its upkeep for {1:rounds}: -{1} to every stat and to damage.", side, fleet.unpaid
    )
    if fleet.unpaid in SHUT_DOWN_AFTER:
        note(b, Feat.SHUT_DOWN)
        report(EVERYONE, "{:side}'s {:hulls} shut down.", side, (SHUT_DOWN_AFTER, fleet.unpaid))
    if fleet.unpaid == WITHDRAW_AFTER:
        note(b, Feat.WITHDRAWAL)
        report(EVERYONE, "{:side} must withdraw from the battle.", side)
        report_withdrawal(b, side)
        fleet.withdrawn = True
        for slot in berths_of(side):
            if fielded(b, slot):
                take_off(b, slot, Status.RETREATED)


@rule
def condition(fleet: Fleet, card: Card) -> int:
    """Return the upkeep modifier: -1 for each round unpaid (R64), or +1 after a run of payments (R66).

    It is added to the unit's stats, its damage and the DCs that it imposes, and taken off the damage that it suffers.
    """
    return 1 if fleet.paid >= BONUS_AFTER[card.hull] else -fleet.unpaid


@rule
def is_shut_down(fleet: Fleet, card: Card) -> bool:
    return fleet.unpaid >= SHUT_DOWN_AFTER[card.hull]


@rule
def make_ammunition(b: Battle, kit: Kit, slot: int) -> None:
    """Reload the unit. Doing so twice in a round also reloads nearby allies (R67), unless stranded (R36)."""
    unit = b.units[slot]
    shares = unit.made_ammunition and not b.fleets[unit.owner].stranded
    note(b, Feat.AMMUNITION_SHARED if shares else Feat.AMMUNITION_MADE)
    for ally in berths_of(unit.owner):
        if fielded(b, ally) and (ally == slot or (shares and apart(b, slot, ally) <= SUPPLY_REACH)):
            reload(kit, b.units[ally])
            report(EVERYONE, "{:piece} is reloaded.", ally)
    unit.made_ammunition = True


@rule
def has_daedalust(kit: Kit, card: int) -> bool:
    return kit.cards[card].family == Faction.MEMS and not kit.cards[card].tags.maven


@rule
def eject(b: Battle, kit: Kit, slot: int) -> None:
    """Turn a destroyed MEMS into its Daedalust, in the same slot. Its Maven ejects too (R69)."""
    unit = b.units[slot]
    wreck, maven = unit.hex, unit.passenger
    unit.card, unit.timer, unit.passenger = DAEDALUST, ROUNDS_TO_FLEE + 1, NONE  # this round's end does not count
    make_whole(kit, unit)
    report(
        EVERYONE,
        "Its pilot ejects, and will die unless within {:rounds} after this one it retreats or reaches a foundry.",
        ROUNDS_TO_FLEE,
    )
    deploy(b, kit, slot, wreck)
    if maven != NONE:
        deploy(b, kit, maven, wreck)
    note(b, Feat.DAEDALUST_EJECTED)


@rule
def is_at_foundry(b: Battle, kit: Kit, slot: int) -> bool:
    """Whether the unit is beside a foundry that no enemy holds."""
    for index in range(b.site_count):
        if b.sites[index].kind == Landmark.FOUNDRY and apart(b, slot, FIRST_SITE + index) <= 1:
            side = holder(b, kit, b.sites[index])
            return side == NONE or side == b.units[slot].owner
    return False


@rule
def tend_daedalust(b: Battle, kit: Kit, slot: int) -> None:
    """Run an ejected Daedalust's timer: it dies unless it flees in time, or builds a shell (R70 to R72)."""
    unit, safe = b.units[slot], is_at_foundry(b, kit, slot)
    if safe and not unit.at_foundry:
        unit.at_foundry, unit.timer = True, ROUNDS_TO_BUILD
        report(
            EVERYONE, "{:unit} starts on a shell, and must stay by the foundry for {:rounds}.", (b, slot), unit.timer
        )
        return
    unit.timer -= 1
    if safe and unit.timer == 0:
        own_hp, unit.card, b.stale = unit.hp, SHELL, True
        make_whole(kit, unit)
        unit.hp = own_hp
        note(b, Feat.SHELL_BUILT)
        report(EVERYONE, "{:piece} has built itself a shell.", slot)
    elif not safe and (unit.at_foundry or unit.timer == 0):
        report(EVERYONE, "The pilot {:piece} dies: {:doom}.", slot, unit.at_foundry)
        take_off(b, slot, Status.DEAD)
        note(b, Feat.DAEDALUST_KILLED)
