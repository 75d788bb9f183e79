"""The course of a game. Thunderstone's rules play each turn, and stop at the tasks that are taken here."""

from typing import Any

from ...core import EVERYONE, NOBODY, below, pop_task, report, report_round, rule, top, truncate
from ..actions import LEVELS, ROOMS, Act, is_village_place
from ..components.kit import CLASSES, GIANT_RAT, GUARDIAN, MARKET, NONE, RATIONS
from ..rules import flow, hidden
from ..rules.agenda import push, push_verb
from ..rules.conditions import has_tag
from ..rules.dungeon import refill
from ..rules.piles import add, pour
from ..rules.setup import lay_out, offer_boards
from ..rules.tally import clear_table
from ..rules.turns import prepare, tidy_up
from ..rules.village import push_arrival, push_errands
from ..state import WILDERNESS, Player
from ..vocabulary import FIRST_EXTRA_VERB, Tag, Verb, is_hook
from . import siege
from .state import BUILD_BARRICADE, LAIR, LOCATIONS, Barricades, SiegeKit, Step

SWAPPED_HEROES = 2


@rule
def _push(s: Barricades, step: Step, seat: int) -> None:
    push_verb(s, step.value, 1).seat = seat


@rule
def setup(s: Barricades, kit: SiegeKit) -> None:
    lay_out(s, kit)
    if s.seats == 1:
        _shrink_village(s)
    s.barricades_left = kit.barricades
    _push(s, Step.BEGIN_ROUND, NOBODY)
    _push(s, Step.MUSTER, NOBODY)
    for seat in range(s.seats - 1, -1, -1):
        s.players[seat].xp, s.players[seat].gear[RATIONS], s.members[seat].party = s.seats, 0, NONE
        _push(s, Step.ENLIST, seat)
    apply(s, kit, NONE)


@rule
def _shrink_village(s: Barricades) -> None:
    """A lone Champion has two Hero stacks, drawn at random, and every other Marketplace stack."""
    first = below(s.setup_luck, CLASSES)
    second = (first + 1 + below(s.setup_luck, CLASSES - 1)) % CLASSES
    for stack in (first, second):
        for kind in range(s.heroes[stack], s.heroes[stack] + LEVELS):
            add(s.supply, kind, -s.supply.of[kind])
    for slot in range(1, MARKET, 2):
        if s.market[slot] != NONE:
            add(s.supply, s.market[slot], -s.supply.of[s.market[slot]])
        s.market[slot] = NONE


@rule
def _enlist(s: Barricades, kit: SiegeKit, player: Player) -> None:
    """Swap two Adventurers for level 1 Heroes of the player's choice."""
    swapped = 0
    for kind in range(len(kit.cards)):
        while has_tag(kit.cards[kind], Tag.LEVEL_0) and player.deck.of[kind] > 0 and swapped < SWAPPED_HEROES:
            add(player.deck, kind, -1)
            add(player.owned, kind, -1)
            swapped += 1
    push(s, Verb.PROMOTE, swapped)


@rule
def _begin_round(s: Barricades, kit: SiegeKit) -> None:
    s.rounds += 1
    report_round("Round {}, at Threat Level {:threat}.", s.rounds, siege.threat_level(s, kit))
    _push(s, Step.END_ROUND, NOBODY)
    _push(s, Step.TAKE_TURNS, NOBODY)
    for seat in range(s.seats):
        siege.roll_guardian_dice(s, kit, seat)
        _push(s, Step.CHOOSE_PLACE, s.seats - 1 - seat)


@rule
def _take_turns(s: Barricades) -> None:
    """Those in the Village act first, and each group in the order of its seats."""
    for in_village in (False, True):
        for seat in range(s.seats - 1, -1, -1):
            if is_village_place(s.members[seat].place) == in_village:
                _push(s, Step.TURN, seat)


@rule
def _begin_turn(s: Barricades, seat: int) -> None:
    t, place = s.table, s.members[seat].place
    push(s, Verb.END_TURN, 1)
    if is_village_place(place):
        t.place = place
        push_errands(s, place)
        _push(s, Step.BUILD, seat)
        push_arrival(s, place)
        return
    prepare(s, place)
    if place == Act.GUARDIAN and not s.guardian_fled:  # those who come too late go on from the Wilderness
        s.lairs[WILDERNESS].monster, t.raiding = GUARDIAN, True
        report(EVERYONE, "{:seat} enters the Guardian's Lair.", seat)
    elif place == Act.GUARDIAN:
        report(EVERYONE, "The Guardian has fled, so {:seat} goes on from the Wilderness.", seat)


@rule
def _end_turn(s: Barricades, kit: SiegeKit, seat: int) -> None:
    tidy_up(s, kit)
    s.players[seat].turns += 1
    s.members[seat].has_acted, s.lairs[WILDERNESS].monster = True, GIANT_RAT


@rule
def _end_round(s: Barricades, kit: SiegeKit) -> None:
    for room in range(WILDERNESS + 1, ROOMS):
        if s.lairs[room].monster == NONE:
            refill(s, kit, room)
            tidy_up(s, kit)  # so that each room may turn up a Key
    for target in range(LAIR + 1):
        s.chits[target] = 0
    for seat in range(s.seats):
        s.members[seat].place, s.members[seat].has_acted, s.members[seat].party = 0, False, NONE
    s.guardian_fled = False
    siege.land_attacks(s, kit)
    _push(s, Step.BEGIN_ROUND, NOBODY)
    if s.rounds >= kit.turns and not s.over:
        truncate(s)


@rule
def _perform(s: Barricades, kit: SiegeKit) -> None:
    task = pop_task(s)
    verb, seat, amount = task.verb, task.seat, task.amount
    if verb == Step.ENLIST or verb == Step.TURN:
        clear_table(s.table, seat)
    if verb == Verb.JUDGE:
        siege.judge(s, kit)
    elif verb == Step.VICTORY:
        siege.celebrate(s, kit, amount)
    elif verb == Step.TURN:
        _begin_turn(s, seat)
    elif verb == Verb.END_TURN:
        _end_turn(s, kit, seat)
    elif verb == Step.TAKE_TURNS:
        _take_turns(s)
    elif verb == Step.END_ROUND:
        _end_round(s, kit)
    elif verb == Step.BEGIN_ROUND:
        _begin_round(s, kit)
    elif verb == Step.ENLIST:
        _enlist(s, kit, s.players[seat])
    elif verb == Step.MUSTER:
        for other in range(s.seats):
            pour(s.players[other].discards, s.players[other].deck)
        clear_table(s.table, 0)
        offer_boards(s, kit)


@rule
def legal(s: Barricades, kit: SiegeKit, seat: int, mask: Any) -> None:
    if top(s).verb == Step.BUILD:
        mask[BUILD_BARRICADE] = mask[Act.DONE.value] = True
    elif top(s).verb == Step.CHOOSE_PLACE:
        mask[Act.DUNGEON.value] = mask[Act.GUARDIAN.value] = True
        for location in range(LOCATIONS):
            mask[Act.TEMPLE.value + location] = not siege.is_ruined(s, kit, location)
    else:
        flow.legal(s, kit, seat, mask)


@rule
def apply(s: Barricades, kit: SiegeKit, action: int) -> None:
    """Answer the question on top, unless `action` is NONE, and play on until somebody has a choice."""
    if action != NONE and top(s).verb >= FIRST_EXTRA_VERB:
        if action == BUILD_BARRICADE:
            siege.build(s, kit, s.table.place - Act.TEMPLE.value)
        elif pop_task(s).verb == Step.CHOOSE_PLACE:
            s.members[s.to_act].place = action
        action = NONE
    while not s.over:
        flow.advance(s, kit, action, True)
        task, action = top(s), NONE
        if not is_hook(task.verb):
            return
        if task.verb == Step.CHOOSE_PLACE or (task.verb == Step.BUILD and siege.can_build(s, kit)):
            s.to_act = s.table.seat = task.seat
            return
        _perform(s, kit)


@rule
def redraw(s: Barricades, _kit: SiegeKit, _seat: int) -> None:
    """The team shares all that it knows."""
    hidden.redraw_monsters(s)
