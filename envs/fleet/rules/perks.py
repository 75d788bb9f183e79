"""What a stat of 20 allows once a battle (R12 to R19)."""

from ...core import EVERYONE, report, rule
from ..components.kit import Kit
from ..state import Battle
from ..vocabulary import NONE, Revision, Stat, Status, Verb, berths_of
from .agenda import push, push_for
from .board import deploy, take_off
from .units import fielded, is_player

PERK_STAT = 20
SHELL_VITAE = 500  # R12
RHEXIS_DAMAGE, BURN_DICE = 50, 5  # R14
APPOINTMENT_REACH = 2  # R17


@rule
def has_perk(b: Battle, slot: int, stat: Stat) -> bool:
    return b.units[slot].perks[stat] != 0


@rule
def spend_perk(b: Battle, slot: int, stat: Stat) -> None:
    b.units[slot].perks_spent[stat], b.units[slot].perks[stat] = True, False
    report(EVERYONE, "{:piece} uses its perk {:perk}.", slot, stat)


@rule
def raise_shell(b: Battle, slot: int) -> None:
    spend_perk(b, slot, Stat.ANT)
    b.units[slot].bulwark += SHELL_VITAE
    b.units[slot].hp += SHELL_VITAE


@rule
def invite_defence(b: Battle, attacker: int, target: int) -> None:
    """Before the dice, let the target raise its shell (R12) or dodge (R13). Push the attack first."""
    if is_player(b.units[target].owner) and (has_perk(b, target, Stat.ANT) or has_perk(b, target, Stat.YAR)):
        push_for(b, Verb.DEFEND, target, attacker, 0)


@rule
def push_harm(b: Battle, verb: Verb, source: int, target: int, amount: int) -> None:
    """Push a harmful task, and above it the target's chance to shrug it off (R19)."""
    push(b, verb, NONE if source == NONE else b.units[source].owner, source, target, amount)
    if is_player(b.units[target].owner) and has_perk(b, target, Stat.VET):
        push_for(b, Verb.SHRUG, target, source, amount)


@rule
def may_retry(b: Battle, kit: Kit, slot: int) -> bool:
    """Whether the unit may cancel a roll that it has failed, and make it again (R19)."""
    return is_player(b.units[slot].owner) and has_perk(b, slot, Stat.VET) and kit.revision >= Revision.REBALANCED


@rule
def waiting_vip(b: Battle, side: int) -> int:
    for slot in berths_of(side):
        if b.units[slot].status == Status.RESERVED:
            return slot
    return NONE


@rule
def lodge_vip(b: Battle, kit: Kit, ally: int, aboard: bool) -> None:
    """Bring the first reserved VIP in beside an ally, or aboard it in place of any passenger (R17)."""
    host = b.units[ally]
    vip = waiting_vip(b, host.owner)
    if not aboard:
        deploy(b, kit, vip, host.hex)
        return
    if host.passenger != NONE:
        b.units[host.passenger].status = Status.RESERVED
    host.passenger, b.units[vip].status = vip, Status.ABOARD
    report(EVERYONE, "{:unit} goes aboard {:piece}.", (b, vip), ally)


@rule
def leave_with_passenger(b: Battle, slot: int, status: Status) -> None:
    if fielded(b, slot) and b.units[slot].passenger != NONE:
        b.units[b.units[slot].passenger].status = status
    take_off(b, slot, status)
