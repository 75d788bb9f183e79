"""The Syndicate's mercenaries: their hosts, what they lend, and the Ragoût Gras."""

from ....core import EVERYONE, clear, copy_into, report, rule
from ...actions import Act
from ...components.kit import ARMS, ASSAULT, BOARDER, SUPPORT, Card, Kit
from ...state import BORROWED, MERCENARIES, Battle, Mercenary, Unit
from ...vocabulary import (
    FIRST_SITE,
    NONE,
    STATS,
    Cause,
    Faction,
    Feat,
    Hull,
    Landmark,
    Revision,
    Service,
    Status,
    Verb,
    berths_of,
)
from ..agenda import allow_number, note, push_for
from ..board import apart
from ..scoring import earn
from ..units import card_of, fielded, topped_up
from .funds import bank_salvage

DREADNOUGHTS_HOSTED = (0, 1, 3)  # R114, by the host's grade
ROUNDS_WITH_A_HOST, ROUNDS_WITHOUT = 1, 4  # R117
SUPPORT_REACH, SUPPORT_PIPS, SUPPORT_VITAE = 3, 2, 25  # R120
GIVE_SHIELDS, GIVE_ARMOR, GIVE_PIPS = Act.ASSIST.value, Act.REPAIR.value, Act.RELOAD.value  # Support's answers
RANSOM_TIMES = 5  # R104


@rule
def member(b: Battle, side: int, index: int) -> Mercenary:
    return b.pools[side].members[index]


@rule
def grade(card: Card) -> int:
    """Return the unit's class for hosting: its hull, or Colossus for a Command unit (G26)."""
    return Hull.COLOSSUS.value if card.tags.command else card.hull


@rule
def is_generic(card: int) -> bool:
    return card in (ASSAULT, BOARDER, SUPPORT)


@rule
def share_of(mercenary: Mercenary, amount: int) -> int:
    """Return what a mercenary lends of `amount`: a third for a captive (R110), and a ninth for a facsimile."""
    if mercenary.service == Service.HIRED:
        return 0
    return amount // 3 if mercenary.service == Service.CAPTIVE else amount // 9


@rule
def left_of(mercenary: Mercenary, amount: int, share: int) -> int:
    """Return `amount`, or less if what the mercenary lends of it would be over `share`."""
    return min(amount, 3 * share + 2 if mercenary.service == Service.CAPTIVE else 9 * share + 8)


@rule
def is_aboard(mercenary: Mercenary) -> bool:
    return mercenary.host != NONE and mercenary.travel == 0


@rule
def enlist(b: Battle, side: int, card: int, service: Service) -> Mercenary:
    """Add a mercenary to the Ragoût Gras, which must have room, and return it."""
    mercenary = member(b, side, b.fleets[side].mercenary_count)
    b.fleets[side].mercenary_count += 1
    clear(mercenary)
    mercenary.card, mercenary.service = card, service
    mercenary.slot = mercenary.host = mercenary.last_host = mercenary.post = NONE
    return mercenary


@rule
def board_host(b: Battle, mercenary: Mercenary, slot: int) -> None:
    host = b.units[slot]
    mercenary.host, mercenary.last_host, mercenary.travel, b.stale = slot, slot, 0, True
    host.hp += share_of(mercenary, mercenary.hp)
    host.armor += share_of(mercenary, mercenary.armor)
    host.shields += share_of(mercenary, mercenary.shields)
    report(EVERYONE, "The mercenary {:card} goes aboard {:piece}.", mercenary.card, slot)
    if mercenary.service != Service.HIRED:
        note(b, Feat.MERCENARY_HOSTED)


@rule
def leave_host(b: Battle, kit: Kit, mercenary: Mercenary) -> None:
    if is_aboard(mercenary):
        host = b.units[mercenary.host]
        # It can take away only what the host has left, and brings no more than that to the next.
        if kit.revision >= Revision.REBALANCED:
            mercenary.hp = left_of(mercenary, mercenary.hp, max(host.hp - 1, 0))
            mercenary.armor = left_of(mercenary, mercenary.armor, host.armor)
            mercenary.shields = left_of(mercenary, mercenary.shields, host.shields)
        host.hp = max(host.hp - share_of(mercenary, mercenary.hp), min(host.hp, 1))
        host.armor = max(host.armor - share_of(mercenary, mercenary.armor), 0)
        host.shields = max(host.shields - share_of(mercenary, mercenary.shields), 0)
    mercenary.host, mercenary.travel, b.stale = NONE, 0, True


@rule
def discharge(b: Battle, kit: Kit, side: int, index: int) -> None:
    """Remove a mercenary from the pool. The last one takes its index."""
    mercenary = member(b, side, index)
    leave_host(b, kit, mercenary)
    if mercenary.slot != NONE:
        unique = kit.cards[mercenary.card].family == Faction.MEMS
        b.units[mercenary.slot].status = Status.DEAD if unique else Status.LOST
    b.fleets[side].mercenary_count -= 1
    copy_into(mercenary, member(b, side, b.fleets[side].mercenary_count))


@rule
def lose_host(b: Battle, kit: Kit, slot: int) -> None:
    """Lose the mercenaries aboard a ship (G66). Those on their way to it turn back."""
    side = b.units[slot].owner
    for index in range(b.fleets[side].mercenary_count - 1, -1, -1):
        mercenary = member(b, side, index)
        if mercenary.host == slot and mercenary.travel == 0:
            report(EVERYONE, "The mercenary {:card} is lost with {:piece}.", mercenary.card, slot)
            discharge(b, kit, side, index)
        elif mercenary.host == slot:
            mercenary.host, mercenary.travel = NONE, 0


@rule
def has_room(b: Battle, kit: Kit, slot: int, card: int) -> bool:
    """Whether the unit can host one more of `card`. Its class sets limits (R114), and generics get half (R120)."""
    side, host, wanted = b.units[slot].owner, card_of(b, kit, slot), grade(kit.cards[card])
    if not fielded(b, slot) or host.mercenary_slots == 0:
        return False
    generic, taken, alike = is_generic(card), 0, 0
    for index in range(b.fleets[side].mercenary_count):
        other = member(b, side, index)
        if other.host == slot:
            taken += 1
            same_limit = other.service == Service.HIRED if generic else grade(kit.cards[other.card]) == wanted
            if same_limit:
                alike += 1
    if generic:
        most = host.mercenary_slots // 2
    elif wanted == Hull.SKEIN:
        most = host.mercenary_slots
    elif grade(host) == Hull.SKEIN:
        most = 0 if b.units[slot].passenger == NONE else 1
    elif wanted == Hull.DREADNOUGHT:
        most = DREADNOUGHTS_HOSTED[grade(host)]
    else:
        most = 1 if grade(host) == Hull.COLOSSUS else 0
    return taken < host.mercenary_slots and alike < most


@rule
def may_hire(b: Battle, kit: Kit, slot: int, card: int) -> bool:
    unit = b.units[slot]
    affordable = unit.fund >= kit.cards[card].price and b.fleets[unit.owner].mercenary_count < MERCENARIES
    return affordable and has_room(b, kit, slot, card)


@rule
def hire(b: Battle, kit: Kit, slot: int, card: int) -> None:
    b.units[slot].fund -= kit.cards[card].price
    board_host(b, enlist(b, b.units[slot].owner, card, Service.HIRED), slot)
    note(b, Feat.GENERIC_HIRED)


@rule
def send(b: Battle, kit: Kit, mercenary: Mercenary, slot: int) -> None:
    """Shuttle a mercenary to a host (R117). With NONE it joins the first unit that has room when it arrives."""
    leave_host(b, kit, mercenary)
    mercenary.host, mercenary.travel = slot, ROUNDS_WITHOUT if slot == NONE else ROUNDS_WITH_A_HOST
    note(b, Feat.RAGOUT_TRANSFER)


@rule
def may_post(b: Battle, kit: Kit, side: int, mercenary: Mercenary, index: int) -> bool:
    """Whether it is a Scientific captive, and the site a Rhexis or foundry without one of this fleet's (R105)."""
    if mercenary.service != Service.CAPTIVE or not kit.cards[mercenary.card].tags.science:
        return False
    for other in range(b.fleets[side].mercenary_count):
        if member(b, side, other).post == FIRST_SITE + index:
            return False
    return b.sites[index].kind == Landmark.RHEXIS or b.sites[index].kind == Landmark.FOUNDRY


@rule
def post(b: Battle, kit: Kit, side: int, mercenary: Mercenary, place: int) -> None:
    leave_host(b, kit, mercenary)
    mercenary.post = place
    earn(b, side, kit.scenarios[b.scenario].station_value // 2, Cause.SCIENTIST, place)
    note(b, Feat.SCIENTIST_POSTED)


@rule
def sell(b: Battle, kit: Kit, side: int, index: int, ransom: bool) -> None:
    """Ransom a captive for five times its price (R104), or destroy it for its plain salvage (R108)."""
    price = kit.cards[member(b, side, index).card].price
    b.fleets[side].omnium += RANSOM_TIMES * price if ransom else price * kit.house.wreck_percent // 100
    note(b, Feat.RANSOM if ransom else Feat.CAPTIVE_DESTROYED)
    discharge(b, kit, side, index)


@rule
def is_working(b: Battle, side: int, mercenary: Mercenary) -> bool:
    """Whether it gives its bonuses: aboard a host (R116), not upgrading (R115), and with a Narghile (R122)."""
    on_the_map = is_aboard(mercenary) and fielded(b, mercenary.host)
    return on_the_map and mercenary.busy == 0 and b.fleets[side].narghile_works != 0


@rule
def has_salvager(b: Battle, kit: Kit, side: int) -> bool:
    """Whether a Salvage captive is at work, which adds to all the fleet's salvage (R106)."""
    for index in range(b.fleets[side].mercenary_count):
        if is_working(b, side, member(b, side, index)) and kit.cards[member(b, side, index).card].tags.salvage:
            return True
    return False


@rule
def lend_weapon(kit: Kit, card: Card, host: Unit) -> None:
    """Give the host a mercenary's weapon, if that beats the one that it has borrowed so far (R110)."""
    for arm in range(ARMS):
        if card.weapons[arm] != NONE:
            weapon, held = kit.weapons[card.weapons[arm]], kit.weapons[max(host.weapons[BORROWED], 0)]
            better = host.weapons[BORROWED] == NONE or weapon.average * weapon.attacks > held.average * held.attacks
            if better and not weapon.sochair and not weapon.special:
                host.weapons[BORROWED] = card.weapons[arm]


@rule
def lend(b: Battle, kit: Kit, side: int) -> None:
    """Add the mercenaries' bonuses to their hosts, whose stats have just been reset."""
    for index in range(b.fleets[side].mercenary_count):
        mercenary = member(b, side, index)
        host, card = b.units[max(mercenary.host, 0)], kit.cards[mercenary.card]
        if is_aboard(mercenary):
            host.hosting += 1
            host.lent_vitae += share_of(mercenary, mercenary.hp + mercenary.armor + mercenary.shields)
        if not is_working(b, side, mercenary):
            continue
        if mercenary.service != Service.HIRED:
            for stat in range(STATS):
                host.stats[stat] += share_of(mercenary, card.stats[stat])
            lend_weapon(kit, card, host)
        elif mercenary.card == ASSAULT:
            host.assault += 1
        elif mercenary.card == BOARDER:
            host.boarders += 1
        elif mercenary.card == SUPPORT:
            host.support += 1


@rule
def need_of_support(b: Battle, kit: Kit, host: int, ally: int) -> int:
    """Return how much an ally in reach lacks: Shields and Armor first, and then Pips."""
    unit, card = b.units[ally], card_of(b, kit, ally)
    if not fielded(b, ally) or apart(b, host, ally) > SUPPORT_REACH:
        return 0
    return 100 * (max(card.shields - unit.shields, 0) + max(card.armor - unit.armor, 0)) + card.pips - unit.pips


@rule
def neediest(b: Battle, kit: Kit, host: int) -> int:
    found, most = host, 0
    for ally in berths_of(b.units[host].owner):
        if need_of_support(b, kit, host, ally) > most:
            found, most = ally, need_of_support(b, kit, host, ally)
    return found


@rule
def ask_for_support(b: Battle, side: int, first: int) -> None:
    """Ask whom the next Support mercenary, from the index `first` on, is to help."""
    for index in range(first, b.fleets[side].mercenary_count):
        mercenary = member(b, side, index)
        if mercenary.card == SUPPORT and is_working(b, side, mercenary):
            push_for(b, Verb.SUPPORT, mercenary.host, NONE, index)
            return


@rule
def first_need(b: Battle, kit: Kit, ally: int) -> int:
    """Return the action that gives the first of Shields, Armor and Pips that the ally lacks."""
    unit, card = b.units[ally], card_of(b, kit, ally)
    if unit.shields < card.shields:
        return GIVE_SHIELDS
    return GIVE_ARMOR if unit.armor < card.armor else GIVE_PIPS


@rule
def offer_support(b: Battle, kit: Kit, ally: int) -> None:
    """Offer each of Shields, Armor and Pips that the ally lacks (R120)."""
    unit, card = b.units[ally], card_of(b, kit, ally)
    if kit.revision < Revision.CORRECTED:
        allow_number(b.choices, first_need(b, kit, ally))
        return
    for action, lacks in (
        (GIVE_SHIELDS, unit.shields < card.shields),
        (GIVE_ARMOR, unit.armor < card.armor),
        (GIVE_PIPS, unit.pips < card.pips),
    ):
        if lacks:
            allow_number(b.choices, action)


@rule
def give_support(b: Battle, kit: Kit, ally: int, action: int) -> None:
    unit, card = b.units[ally], card_of(b, kit, ally)
    if action == GIVE_SHIELDS:
        unit.shields = topped_up(unit.shields, SUPPORT_VITAE, card.shields)
    elif action == GIVE_ARMOR:
        unit.armor = topped_up(unit.armor, SUPPORT_VITAE, card.armor)
    else:
        unit.pips = topped_up(unit.pips, SUPPORT_PIPS, card.pips)
    report(EVERYONE, "A Support mercenary tops up {:piece}'s {:support}.", ally, (action, unit))


@rule
def arrive(b: Battle, kit: Kit, side: int, mercenary: Mercenary) -> None:
    for slot in berths_of(side):
        if mercenary.host == slot or (mercenary.host == NONE and has_room(b, kit, slot, mercenary.card)):
            board_host(b, mercenary, slot)
            return


@rule
def tend_pool(b: Battle, kit: Kit, side: int) -> None:
    """End the round for a fleet's mercenaries: their support, income, travel and timers."""
    for index in range(b.fleets[side].mercenary_count):
        mercenary = member(b, side, index)
        working = is_working(b, side, mercenary)
        if working and mercenary.card == SUPPORT and kit.revision < Revision.REBALANCED:
            ally = neediest(b, kit, mercenary.host)
            give_support(b, kit, ally, first_need(b, kit, ally))
        if working and kit.cards[mercenary.card].tags.salvage:
            finder = NONE if grade(card_of(b, kit, mercenary.host)) == Hull.SKEIN else mercenary.host
            bank_salvage(b, kit, side, finder, kit.house.salvager_income)
            note(b, Feat.SALVAGER_INCOME)
            report(EVERYONE, "The mercenary {:card} salvages {} Omnium.", mercenary.card, kit.house.salvager_income)
        if mercenary.post != NONE:
            b.fleets[side].omnium += kit.house.station_income // 2
        if mercenary.travel == 1:
            arrive(b, kit, side, mercenary)
        mercenary.held += 1
        mercenary.travel, mercenary.busy = max(mercenary.travel - 1, 0), max(mercenary.busy - 1, 0)
    if kit.revision >= Revision.REBALANCED:
        ask_for_support(b, side, 0)
