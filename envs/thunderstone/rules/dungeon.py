"""The map, and battles."""

from ...core import EVERYONE, blank, copy_into, report, report_points, roll, rule
from ...core.jit import int64
from ..actions import RANKS, ROOMS
from ..components.kit import DEPTHS, GUARDIAN, KEY, NONE, Clause, Kit
from ..state import MONSTER, ROOM, WILDERNESS, Pile, PlayArea, Player, Sums, Thunderstone
from ..vocabulary import VALUES, Tag, Timing, Verb
from .agenda import push, push_optional, push_steps, push_text
from .conditions import amount_of, fits, has_tag, has_timing, holds, is_active, nth_source, source_count, text_of
from .piles import add, take_any
from .tally import add_traits, raise_value

D6 = 6


@rule
def depth_of(room: int) -> int:
    return (room + 1) // 2


@rule
def column_of(room: int) -> int:
    """1 for the A rooms and 0 for the B rooms. It means nothing for the Wilderness."""
    return room % 2


@rule
def room_above(room: int, depth: int) -> int:
    """The room at `depth` in the column of `room`."""
    return WILDERNESS if depth <= 0 else 2 * depth - column_of(room)


@rule
def adjoins(room: int, other: int) -> bool:
    """Whether one move joins them. The map is two columns under the Wilderness, joined at every depth."""
    apart = abs(depth_of(room) - depth_of(other))
    if room == WILDERNESS or other == WILDERNESS:
        return apart == 1
    return room != other and apart == (1 if column_of(room) == column_of(other) else 0)


@rule
def light_to_reach(kit: Kit, start: int, goal: int) -> int:
    """The least Light that takes a figure from `start` to `goal` without turning back."""
    # `here` and `across` are the costs so far to this depth's room in the starting column, and in the other.
    here, across = 0, 0 if start == WILDERNESS else kit.rooms[_beside(start)].light
    side, depth = 1 if start == WILDERNESS else 2 - start % 2, depth_of(start)
    while depth != depth_of(goal):
        depth += 1 if depth < depth_of(goal) else -1
        if depth == 0:
            return min(here, across) + kit.rooms[WILDERNESS].light
        ours, theirs = kit.rooms[2 * depth - 2 + side].light, kit.rooms[2 * depth + 1 - side].light
        here, across = min(here + ours, across + theirs + ours), min(across + theirs, here + ours + theirs)
    return here if goal == WILDERNESS or column_of(goal) == column_of(side) else across


@rule
def _beside(room: int) -> int:
    return room + 1 if column_of(room) == 1 else room - 1


@rule
def shown_monster(s: Thunderstone, room: int) -> int:
    return NONE if s.lairs[room].face_down else s.lairs[room].monster


@rule
def unseen_monsters(s: Thunderstone, deck: int, unseen: Pile) -> None:
    """Fill `unseen` with the cards that are in a Monster deck, or face down from it."""
    copy_into(unseen, s.monsters[deck])
    for room in range(ROOMS):
        if s.lairs[room].face_down and s.lairs[room].deck == deck:
            add(unseen, s.lairs[room].monster, 1)


@rule
def light_in_hand(t: PlayArea) -> int:
    """Light is totalled once, before the first move."""
    return t.light_left if t.moving else t.totals[Verb.LIGHT]


@rule
def go(s: Thunderstone, kit: Kit, goal: int) -> None:
    t, player = s.table, s.players[s.table.seat]
    leaving = Timing.LEAVE.value | (Timing.THROUGH.value if t.moving else 0)
    t.light_left = light_in_hand(t) - kit.rooms[goal].light
    t.moving = t.visited[player.room] = True
    for room, timings in ((goal, Timing.ENTER.value), (player.room, leaving)):
        if shown_monster(s, room) != NONE:
            push_text(s, kit, kit.monsters[s.lairs[room].monster].text, timings, MONSTER)
        push_text(s, kit, kit.rooms[room].text, timings, ROOM)
    report(EVERYONE, "#step {0:seat} enters {2:room}, with {3} Light left.", t.seat, player.room, goal, t.light_left)
    player.room = goal


@rule
def has_aura(s: Thunderstone, kit: Kit) -> bool:
    for room in range(ROOMS):
        if _gives_aura(s, kit, room):
            return True
    return False


@rule
def _gives_aura(s: Thunderstone, kit: Kit, room: int) -> bool:
    monster = shown_monster(s, room)
    return monster != NONE and has_timing(kit.monsters[monster].text, Timing.AURA)


@rule
def size_up(s: Thunderstone, kit: Kit, t: PlayArea, room: int, foe: Sums) -> None:
    """Write to `foe` the values of the Monster in `room` against `t`. If it is face down, only the room's part."""
    size_up_among(s, kit, t, room, has_aura(s, kit), foe)


@rule
def size_up_among(s: Thunderstone, kit: Kit, t: PlayArea, room: int, auras: bool, foe: Sums) -> None:
    """`size_up` for a caller that sizes up many rooms, and has asked `has_aura` once for them all."""
    monster = shown_monster(s, room)
    values, boosts = foe.values, kit.rooms[room].values
    printed = kit.monsters[monster].values if monster != NONE else kit.rooms[WILDERNESS].values
    for verb in range(Verb.HEALTH.value, VALUES):
        values[verb] = boosts[verb] + printed[verb]
    if monster == NONE:
        return
    for text in (kit.monsters[monster].text, kit.rooms[room].text):
        if has_timing(text, Timing.ALWAYS):
            add_traits(s, kit, t, text, MONSTER, NONE, foe.values)
    if auras:
        for other in range(ROOMS):
            if other != room and _gives_aura(s, kit, other):
                _add_aura(s, kit, t, s.lairs[other].monster, kit.monsters[monster].tags, foe)
    if t.foe != NONE and t.battle_room == room:
        for verb in range(Verb.HEALTH.value, VALUES):
            foe.values[verb] += t.extra[verb]
    _apply_immunity(kit, t, kit.monsters[monster].immunity, foe)
    _apply_requirement(kit, t, kit.monsters[monster].requirement, foe)


@rule
def _apply_immunity(kit: Kit, t: PlayArea, clause: Clause, foe: Sums) -> None:
    """Attack of that kind, or from those cards, counts as 0."""
    if clause.applies and clause.attack != NONE:
        foe.blocked[clause.attack] = t.totals[clause.attack]
    elif clause.applies:
        for index in range(t.count):
            card = t.cards[index]
            is_void = foe.values[Verb.STARTER_PROOF] > 0 and has_tag(card, Tag.STARTER)  # counted out already
            if is_active(kit, t, index) and fits(clause.cards, card.kind, card.tags) and not is_void:
                foe.blocked[0] += card.values[Verb.PHYSICAL]
                foe.blocked[1] += card.values[Verb.MAGIC]


@rule
def _apply_requirement(kit: Kit, t: PlayArea, clause: Clause, foe: Sums) -> None:
    """Some Attack of that kind must get past the defences, or one of those cards must be in use."""
    if clause.applies and clause.attack != NONE:
        foe.unbeatable = _attacks_on(t, foe)[clause.attack] == 0
    elif clause.applies:
        foe.unbeatable = True
        for index in range(t.count):
            if is_active(kit, t, index) and fits(clause.cards, t.cards[index].kind, t.cards[index].tags):
                foe.unbeatable = False


@rule
def _add_aura(s: Thunderstone, kit: Kit, t: PlayArea, giver: int, tags: int, foe: Sums) -> None:
    text = kit.monsters[giver].text
    for number in range(text.first, text.first + text.count):
        ability = kit.abilities[number]
        if has_timing(ability, Timing.AURA) and holds(s, kit, t, ability, MONSTER, NONE):
            for index in range(ability.first_step, ability.first_step + ability.steps):
                step = kit.steps[index]
                if fits(step.cards, NONE, tags):
                    raise_value(foe.values, step.verb, amount_of(s, kit, t, step, MONSTER, NONE))


@rule
def _attacks_on(t: PlayArea, foe: Sums) -> tuple[int, int]:
    physical, magic = t.totals[Verb.PHYSICAL] - foe.blocked[0], t.totals[Verb.MAGIC] - foe.blocked[1]
    if foe.values[Verb.STARTER_PROOF] > 0:
        physical, magic = physical - t.starter_physical, magic - t.starter_magic
    armor, resistance = max(foe.values[Verb.ARMOR], 0), max(foe.values[Verb.MAGIC_RESISTANCE], 0)
    return max(physical - armor, 0), max(magic - resistance, 0)


@rule
def attack_on(t: PlayArea, foe: Sums) -> int:
    physical, magic = _attacks_on(t, foe)
    return 0 if foe.unbeatable else physical + magic


@rule
def fight_sum(t: PlayArea, foe: Sums, dealt: int, health: int) -> tuple[int, ...]:
    """The terms of `attack_on`, for `display.fights.Fight`. `dealt` is what others have dealt the Monster before."""
    starters = int64(foe.values[Verb.STARTER_PROOF] > 0)
    return (
        t.totals[Verb.PHYSICAL],
        t.totals[Verb.MAGIC],
        foe.blocked[0] + starters * t.starter_physical,
        foe.blocked[1] + starters * t.starter_magic,
        int64(foe.blocked[0] + foe.blocked[1] > 0),
        int64(max(foe.values[Verb.ARMOR], 0)),
        int64(max(foe.values[Verb.MAGIC_RESISTANCE], 0)),
        int64(foe.unbeatable),
        dealt,
        attack_on(t, foe) + dealt,
        int64(health),
    )


@rule
def wounds_from(t: PlayArea, foe: Sums) -> int:
    return 0 if t.totals[Verb.IMMUNITY] > 0 else max(foe.values[Verb.DAMAGE] - t.totals[Verb.WARD], 0)


@rule
def begin_battle(s: Thunderstone, kit: Kit) -> None:
    t, room = s.table, s.players[s.table.seat].room
    lair = s.lairs[room]
    if lair.face_down and lair.monster == KEY:
        report(EVERYONE, "The face-down card is a Key. It goes back, and a Monster is drawn in its place.")
        t.keys_aside[lair.deck] += 1
        lair.monster = _draw_monster(s, room, False)
    lair.face_down = False
    t.foe, t.battle_room, t.delayed = lair.monster, room, t.totals[Verb.DELAY] > 0
    if t.foe != NONE:
        report(EVERYONE, "{:seat} fights {:monster}.", t.seat, t.foe)
        push(s, Verb.JUDGE, 1)
        push(s, Verb.ORDER, Timing.BEFORE.value)
        push_text(s, kit, kit.monsters[t.foe].text, Timing.BATTLE.value, MONSTER)


@rule
def roll_dice(s: Thunderstone, dice: int) -> None:
    t = s.table
    t.roll = 0
    for _ in range(dice):
        t.roll += roll(s.players[t.seat].dice, D6)


@rule
def roll_for(s: Thunderstone, kit: Kit, verb: int, dice: int) -> None:
    t = s.table
    roll_dice(s, dice)
    raise_value(t.extra, verb, t.roll)
    report(EVERYONE, "The Monster rolls {} on {}d6, which adds to its {:value}.", t.roll, dice, verb)
    if verb == Verb.HEALTH and t.foe != NONE:
        # Which results apply is settled now, because one of them may roll again.
        text = kit.monsters[t.foe].text
        for number in range(text.first + text.count - 1, text.first - 1, -1):
            ability = kit.abilities[number]
            if has_timing(ability, Timing.ON_ROLL) and holds(s, kit, t, ability, MONSTER, NONE):
                push_steps(s, kit, number, MONSTER)


@rule
def monster_timings(t: PlayArea, window: int) -> int:
    """A delayed Before Battle ability happens After Battle instead, and so at most once."""
    if not t.delayed:
        return window
    return 0 if window == Timing.BEFORE else Timing.BEFORE.value | Timing.AFTER.value


@rule
def strikes(s: Thunderstone, kit: Kit, source: int, timings: int) -> bool:
    """Whether the Monster or the room has an ability that would resolve at one of `timings`."""
    text = text_of(s, kit, s.table, source)
    if not text.timings & timings:
        return False
    for number in range(text.first, text.first + text.count):
        if kit.abilities[number].timings & timings and holds(s, kit, s.table, kit.abilities[number], source, NONE):
            return True
    return False


@rule
def open_window(s: Thunderstone, kit: Kit, window: int, room_first: bool) -> None:
    """The player's own abilities resolve first, then the Monster's and the room's in the order chosen."""
    t = s.table
    for source in (MONSTER, ROOM) if room_first else (ROOM, MONSTER):
        timings = monster_timings(t, window) if source == MONSTER else window
        push_text(s, kit, text_of(s, kit, t, source), timings, source)
    for number in range(source_count(s, t) - 1, -1, -1):
        source = nth_source(t, number)
        if source != MONSTER and source != ROOM:
            push_text(s, kit, text_of(s, kit, t, source), window, source)


@rule
def judge(s: Thunderstone, kit: Kit) -> None:
    """Decide the battle. Win or lose, the Wounds and After Battle abilities follow; then a win's reward."""
    t, foe = s.table, blank(Sums)
    size_up(s, kit, t, t.battle_room, foe)
    attack, t.fought = attack_on(t, foe), True
    report_battle(t, foe, 0, foe.values[Verb.HEALTH])
    if attack >= foe.values[Verb.HEALTH] and not foe.unbeatable:
        earn_ranks(s, kit)
        xp = kit.monsters[t.foe].xp + kit.rooms[t.battle_room].xp
        if t.foe == GUARDIAN:
            xp += (attack + 1) // 2
            s.players[t.seat].guardian_xp += xp
        push(s, Verb.REWARD, xp)
    push_aftermath(s, foe)


@rule
def report_battle(t: PlayArea, foe: Sums, dealt: int, health: int) -> None:
    terms = fight_sum(t, foe, dealt, health)
    report(EVERYONE, "#battle {0:sum}: {1:monster} {0:fate}.", terms, t.foe, t.seat, t.battle_room)


@rule
def push_aftermath(s: Thunderstone, foe: Sums) -> None:
    spared = foe.values[Verb.DAMAGE] - wounds_from(s.table, foe)
    if spared > 0:
        report(EVERYONE, "{:seat} is spared {:wounds} by its cards.", s.table.seat, spared)
    push(s, Verb.ORDER, Timing.AFTER.value)
    push(s, Verb.WOUND, wounds_from(s.table, foe))


@rule
def is_savant(kit: Kit, player: Player) -> bool:
    return player.classes[0] != 0 if kit.revision >= 1 else kit.prestige != 0  # before, every Champion was one


@rule
def earn_ranks(s: Thunderstone, kit: Kit) -> None:
    """A Savant's win earns a Rank for each Thunderstone card in play, up to two."""
    t, player = s.table, s.players[s.table.seat]
    for index in range(t.count):
        if t.cards[index].present and has_tag(t.cards[index], Tag.THUNDERSTONE) and is_savant(kit, player):
            t.ranks_earned = min(t.ranks_earned + 1, 2, RANKS - player.rank)
    if t.ranks_earned > 0:
        report(EVERYONE, "{:seat} earns {:training}.", t.seat, (player.rank, t.ranks_earned))


@rule
def reward(s: Thunderstone, kit: Kit, xp: int) -> None:
    pay_reward(s, kit, xp)
    if s.table.battle_room != WILDERNESS:
        refill(s, kit, s.table.battle_room)


@rule
def pay_reward(s: Thunderstone, kit: Kit, xp: int) -> None:
    t, player = s.table, s.players[s.table.seat]
    player.xp += xp
    if xp > 0:
        parts = t.foe, t.battle_room, xp
        report_points(t.seat, xp, "{:seat} gains {} XP{:parts}, and has {}.", t.seat, xp, parts, player.xp)
    push_optional(s, Verb.ABILITIES, Timing.SPOILS.value)
    if kit.revision < 1:  # training came before the Spoils, and not among them
        push_optional(s, Verb.TRAIN, 1)
    push_text(s, kit, kit.rooms[t.battle_room].text, Timing.REWARD.value, ROOM)
    push_text(s, kit, kit.monsters[t.foe].text, Timing.REWARD.value, MONSTER)
    if t.battle_room != WILDERNESS:
        player.kills += 1
        add(s.slain, t.foe, 1)


@rule
def refill(s: Thunderstone, kit: Kit, room: int) -> None:
    lair = s.lairs[room]
    lair.from_setup, lair.deck = False, _next_deck(s, room)
    lair.face_down = kit.rooms[room].face_down and lair.deck != NONE
    if lair.face_down:
        lair.monster = take_any(s.monsters[lair.deck], s.monster_luck[lair.deck])
        report(EVERYONE, "A card is laid face down in {:room}.", room)
    else:
        lair.monster = _draw_monster(s, room, True)
        if lair.monster != NONE:
            report(EVERYONE, "{:monster} appears in {:room}.", lair.monster, room)


@rule
def _next_deck(s: Thunderstone, room: int) -> int:
    """The deck that refills `room`: its own, or the next deeper one with cards, or else the deepest with any."""
    found = NONE
    for deck in range(DEPTHS):
        if s.monsters[deck].count > 0:
            found = deck
            if deck + 1 >= depth_of(room):
                break
    return found


@rule
def _draw_monster(s: Thunderstone, room: int, may_keep_key: bool) -> int:
    """Draw past any Keys. One a turn can be kept; the rest go back when the turn ends."""
    t = s.table
    while _next_deck(s, room) != NONE:
        deck = _next_deck(s, room)
        card = take_any(s.monsters[deck], s.monster_luck[deck])
        if card != KEY:
            return card
        if may_keep_key and not t.found_key:
            t.found_key = True
            s.keys += 1
            s.players[t.seat].keys += 1
            report(EVERYONE, "A Key is found, which makes {:keys}.", s.keys)
        else:
            report(EVERYONE, "Another Key turns up, and goes back to its deck.")
            t.keys_aside[deck] += 1
    return NONE
