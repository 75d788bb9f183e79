"""Cards on the move: drawing, discarding, destroying and gaining."""

from ...core import EVERYONE, blank, copy_into, next_in, report, report_points, rule
from ..components.kit import NONE, Filter, Kit
from ..state import MAX_TOPS, NOWHERE, Pile, Player, Thunderstone
from ..vocabulary import Tag, Timing, Verb
from .agenda import push_text
from .conditions import fits, has_tag, nth_source, source_count, text_of
from .piles import add, pour, take, take_any
from .scoring import worth
from .tally import end_boosts, has_room, lay

MOST_KEPT = 8  # so that the largest hand still fits on the table beside them


@rule
def trigger(s: Thunderstone, kit: Kit, timing: Timing) -> None:
    """Push the active player's abilities that an event sets off."""
    for number in range(source_count(s, s.table) - 1, -1, -1):
        source = nth_source(s.table, number)
        push_text(s, kit, text_of(s, kit, s.table, source), timing.value, source)


@rule
def take_top(s: Thunderstone, player: Player) -> int:
    """The deck's top card, or NONE. The discards are shuffled only at the moment that a card is needed."""
    if player.top_count > 0:
        player.top_count -= 1
        return player.tops[player.top_count]
    if player.deck.count == 0:
        if player.discards.count > 0:
            report(EVERYONE, "The deck has run out, so the discards are shuffled into a new one.")
        pour(player.discards, player.deck)
        copy_into(player.known, player.hand)  # whatever is not in the discards must be in the hand
        s.table.reshuffled = True
    return take_any(player.deck, player.shuffle) if player.deck.count > 0 else NONE


@rule
def draw_to_hand(s: Thunderstone, player: Player, cards: int) -> None:
    for _ in range(cards):
        was_shown = player.top_count > 0 and not player.top_is_secret[player.top_count - 1]
        kind = take_top(s, player)
        if kind != NONE:
            add(player.hand, kind, 1)
            if was_shown:
                add(player.known, kind, 1)


@rule
def bring_into_play(s: Thunderstone, kit: Kit, kind: int) -> None:
    t = s.table
    index = lay(kit, t, kind)
    report(EVERYONE, "#draw {:card} is drawn into play.", kind)
    if t.reshuffled and t.risen[kind] > 0:  # it may be the one levelled this turn, which cannot rise again
        t.cards[index].has_risen = True
        t.risen[kind] -= 1


@rule
def draw_into_play(s: Thunderstone, kit: Kit, cards: int) -> None:
    for _ in range(cards):
        kind = take_top(s, s.players[s.table.seat]) if has_room(s.table) else NONE
        if kind != NONE:
            bring_into_play(s, kit, kind)


@rule
def mill(s: Thunderstone, kit: Kit, cards: int, wanted: Filter) -> None:
    """Discard from the deck, then draw the `wanted` ones. Those turned over stay out of any shuffle meanwhile."""
    player, aside = s.players[s.table.seat], blank(Pile)
    for _ in range(cards):
        kind = take_top(s, player)
        if kind == NONE:
            break
        push_text(s, kit, kit.cards[kind].text, Timing.DISCARDED.value, NOWHERE)
        if wanted.first != 0 and fits(wanted, kind, kit.cards[kind].tags) and has_room(s.table):
            bring_into_play(s, kit, kind)
        else:
            add(aside, kind, 1)
            report(EVERYONE, "{:card} is discarded from the deck.", kind)
    pour(aside, player.discards)


@rule
def put_on_deck(player: Player, kind: int, secret: bool) -> None:
    if player.top_count == MAX_TOPS:
        add(player.deck, kind, 1)
        return
    player.tops[player.top_count], player.top_is_secret[player.top_count] = kind, secret
    player.top_count += 1


@rule
def destroy(s: Thunderstone, kit: Kit, kind: int) -> None:
    add(s.supply if has_tag(kit.cards[kind], Tag.WOUND) else s.destroyed, kind, 1)


@rule
def neighbour(s: Thunderstone, seat: int, left: bool) -> int:
    """The next seat still in, to the left or the right. Play runs clockwise, which is to the left."""
    other = next_in(s, seat)
    while not left and next_in(s, other) != seat:
        other = next_in(s, other)
    return other


@rule
def leave_play(s: Thunderstone, kit: Kit, index: int, verb: int) -> None:
    """Take a card out of play as `verb` says. A borrowed card always goes back to the destroyed pile."""
    t, card = s.table, s.table.cards[index]
    player, kind = s.players[t.seat], card.kind
    card.present, card.holder = False, NONE
    is_lost = not card.borrowed and (verb == Verb.DESTROY or verb == Verb.DISCARD_LEFT or verb == Verb.DISCARD_RIGHT)
    vp = -worth(kit, player, kind) if is_lost else 0
    report_points(t.seat, vp, "{:card} is {:leaving}{:vp}.", kind, verb, vp)
    if kit.revision >= 1:  # before, a boost outlasted its giver
        end_boosts(t, index)
    bought = t.bought or (t.bought_extra and kit.revision >= 1)  # before, Gear and Treasure did not count
    if bought:  # the gold was totalled before the purchase
        t.spent -= card.values[Verb.GOLD]
    for other in range(t.count):
        if t.cards[other].holder == index:
            t.cards[other].holder, t.cards[other].stripped = NONE, True
    if card.borrowed:
        add(s.destroyed, kind, 1)
    elif verb == Verb.DESTROY:
        take(player.owned, kind)
        destroy(s, kit, kind)
    elif verb == Verb.TOP_DECK:
        put_on_deck(player, kind, False)
    elif verb == Verb.SHUFFLE_IN:
        add(player.deck, kind, 1)
        while player.top_count > 0:
            add(player.deck, take_top(s, player), 1)
    else:
        seat = t.seat if verb == Verb.DISCARD else neighbour(s, t.seat, verb == Verb.DISCARD_LEFT)
        owner = s.players[seat]
        if is_lost:
            vp = worth(kit, owner, kind)
            report_points(seat, vp, "It goes to {:seat}'s discards{:vp}.", seat, vp)
        take(player.owned, kind)
        add(owner.owned, kind, 1)
        add(owner.discards, kind, 1)
        push_text(s, kit, kit.cards[kind].text, Timing.DISCARDED.value, NOWHERE)


@rule
def gain(s: Thunderstone, kit: Kit, kind: int) -> None:
    """Give the active player a card that the caller has taken from its pile. A Cache is at once destroyed."""
    t, player = s.table, s.players[s.table.seat]
    vp = 0 if kit.cards[kind].is_cache else worth(kit, player, kind)
    report_points(t.seat, vp, "#gain {:seat} gains {:card}{:vp}.", t.seat, kind, vp)
    trigger(s, kit, Timing.ON_GAIN)
    if has_tag(kit.cards[kind], Tag.WOUND):
        t.wounds_taken += 1
        trigger(s, kit, Timing.ON_WOUND)
    push_text(s, kit, kit.cards[kind].text, Timing.GAINED.value, NOWHERE)
    if kit.cards[kind].is_cache:
        destroy(s, kit, kind)
        if t.foe != NONE:
            t.caches_won += 1
    else:
        add(player.owned, kind, 1)
        add(player.discards, kind, 1)
        t.gained = kind


@rule
def put_away(s: Thunderstone) -> None:
    """Discard everything in play but what is Static."""
    t, player = s.table, s.players[s.table.seat]
    for index in range(t.count):
        card = t.cards[index]
        stays = has_tag(card, Tag.STATIC) and player.kept.count < MOST_KEPT
        if card.present:
            add(s.destroyed if card.borrowed else player.kept if stays else player.discards, card.kind, 1)
    pour(t.treasures, s.treasures)
    t.count = 0
