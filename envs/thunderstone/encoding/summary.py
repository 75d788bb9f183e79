"""The first part of an observation: your cards, the Champions and the rooms. Every value is a count, cut off at 127."""

from typing import Annotated

from ...core import Bounds, ByteFeatures, blank, is_in, prefetch, rule, top
from ...core.jit import int64
from ..actions import GUILDS, KINDS, QUESTS, ROOMS, Act
from ..components.kit import CLASSES, DEPTHS, GEAR, KEY, LANTERNS, MARKET, MAX_PLAYERS, NONE, RATIONS, Kit
from ..rules.conditions import has_tag, has_timing
from ..rules.dungeon import (
    attack_on,
    has_aura,
    light_in_hand,
    light_to_reach,
    shown_monster,
    size_up_among,
    wounds_from,
)
from ..rules.scoring import score
from ..rules.tally import is_loose, preview
from ..state import WILDERNESS, PlayArea, Sums, Thunderstone
from ..vocabulary import ALERTS, FIRST_QUESTION, OPTIONAL, QUESTIONS, Tag, Timing, Verb, is_question

COUNT, GAP = Bounds(0, 127), Bounds(-127, 127)
PLACES = Act.MARKETPLACE - Act.DUNGEON + 1
WINDOW_TIMINGS = tuple(timing.value for timing in Timing if timing & OPTIONAL)  # when a player may use abilities
WINDOWS = len(WINDOW_TIMINGS)


class Champion(ByteFeatures):
    playing: Annotated[bool, "The seat is in the game"]
    score: Annotated[int, COUNT, "VP if the game ended now"]
    xp: Annotated[int, COUNT, "XP"]
    wounds: Annotated[int, COUNT, "Wound tokens"]
    rank: Annotated[int, COUNT, "Savant Rank"]
    gear: Annotated[list[int], GEAR, COUNT, "Iron Rations, Lanterns, Potions"]
    cards: Annotated[int, COUNT, "Cards owned"]
    depth: Annotated[int, COUNT, "Its room, from 0 for the Wilderness to 6 for 3B"]
    guild: Annotated[int, COUNT, "Its Guild's 1-based number"]
    quest: Annotated[int, COUNT, "Its revealed Side Quest's 1-based number"]


class Place(ByteFeatures):
    here: Annotated[bool, "You are here"]
    monster: Annotated[int, COUNT, "The face-up Monster's 1-based number"]
    health: Annotated[int, GAP, "Its Health against your cards, before any dice"]
    armor: Annotated[int, GAP, "Its Armor against your cards"]
    magic_resistance: Annotated[int, GAP, "Its Magic Resistance against your cards"]
    dice: Annotated[int, COUNT, "Dice that it adds to its Health"]
    wounds: Annotated[int, COUNT, "Wounds that it would deal you"]
    xp: Annotated[int, COUNT, "XP from it and the room"]
    alert: Annotated[bool, "It has an Alert ability, which triggers as you enter or leave"]
    before: Annotated[bool, "It has a Before Battle ability"]
    light_spare: Annotated[int, GAP, "Your Light minus the cost of getting there, clipped to -2 and 1"]
    margin: Annotated[int, GAP, "Your Attack on it minus its Health, clipped to -8 and 4"]
    beaten: Annotated[bool, "That margin is at least 0, and you have the Light to get there"]
    in_prospect: Annotated[bool, "The same, counting `arms` and your Lantern tokens"]


class Summary(ByteFeatures):
    question: Annotated[list[bool], QUESTIONS, "The current question, one-hot"]
    window: Annotated[
        list[bool], WINDOWS, "Which abilities it offers: village, dungeon, spoils, on-buy or after-village"
    ]
    amount: Annotated[int, COUNT, "Picks left in that question"]
    place: Annotated[
        list[bool],
        PLACES,
        "Where you went this turn: Dungeon, Guardian, Temple, Bazaar, Shop, Guilds' Quarter, Marketplace",
    ]
    raiding: Annotated[bool, "You are in a Dungeon Phase after the Village"]
    moving: Annotated[bool, "You have begun to move"]
    bought: Annotated[list[bool], 2, "You have bought a card; you have bought Gear or a Treasure"]
    values: Annotated[list[int], 4, GAP, "Physical Attack, magic Attack, gold and Light that you have left"]
    arms: Annotated[int, COUNT, "Extra Attack from unwielded cards that your Heroes' total Skill could carry"]
    skill: Annotated[
        list[int], 3, COUNT, "Spare Skill: of your best Hero, of all your Heroes, and in unassigned boosts"
    ]
    handing: Annotated[int, COUNT, "Skill needed by the card being handed out"]
    heroes: Annotated[int, COUNT, "Heroes in hand or in play"]
    thunderstones: Annotated[int, COUNT, "Thunderstone cards in hand or in play"]
    turn: Annotated[int, COUNT, "Turns that you have finished"]
    keys_found: Annotated[list[bool], 6, "Keys found: at least 1, 2, ..., 6"]
    last_round: Annotated[bool, "The Guardian is out"]
    lead: Annotated[int, GAP, "Your score minus the best rival's"]
    monsters_left: Annotated[list[int], DEPTHS, COUNT, "Cards in each Monster deck"]
    keys_left: Annotated[list[int], DEPTHS, COUNT, "Keys in each deck, including any dealt face down"]
    treasures_left: Annotated[int, COUNT, "Cards in the Treasure deck"]
    guild: Annotated[list[bool], GUILDS, "Your Guild, one-hot"]
    quest: Annotated[list[bool], QUESTS, "Your Side Quest, one-hot, until it is revealed"]
    stacks: Annotated[list[int], CLASSES + MARKET, COUNT, "Cards left in each level 1 Hero stack and Marketplace stack"]
    in_hand: Annotated[list[int], KINDS, COUNT, "By card: in your hand or in play"]
    in_deck: Annotated[list[int], KINDS, COUNT, "By card: in your deck"]
    owned: Annotated[list[int], KINDS, COUNT, "By card: yours, anywhere"]
    supply: Annotated[list[int], KINDS, COUNT, "By card: in the Village's stacks and the supply"]
    champions: Annotated[list[Champion], MAX_PLAYERS, "You, then clockwise"]
    rooms: Annotated[list[Place], ROOMS, "The Wilderness, then 1A to 3B"]


@rule
def clamp(value: int, low: int, high: int) -> int:
    return max(min(value, high), low)


@rule
def counted(value: int) -> int:
    return clamp(value, 0, 127)


@rule
def show_summary(s: Thunderstone, kit: Kit, seat: int, o: Summary) -> None:
    # These lie beyond the part of the state that a batch loads ahead.
    for other in range(s.seats):
        prefetch(s.players[other])
    prefetch(top(s))
    prefetch(s.treasures)
    t = s.table
    if t.seat != seat or not t.revealed:
        t = blank(PlayArea)
        preview(s, kit, t, seat)
    _show_cards(s, kit, t, o)
    _show_champions(s, kit, seat, o)
    auras = has_aura(s, kit)
    for room in range(ROOMS):
        _show_room(s, kit, t, room, auras, o.arms, o.rooms[room])
    for keys in range(len(o.keys_found)):
        o.keys_found[keys] = s.keys > keys
    for deck in range(DEPTHS):
        o.monsters_left[deck], o.keys_left[deck] = s.monsters[deck].count, s.monsters[deck].of[KEY]
    for room in range(ROOMS):
        if s.lairs[room].face_down and s.lairs[room].monster == KEY:
            o.keys_left[s.lairs[room].deck] += 1
    for stack in range(CLASSES + MARKET):
        kind = s.heroes[stack] if stack < CLASSES else s.market[stack - CLASSES]
        o.stacks[stack] = s.supply.of[kind] if kind != NONE else 0
    o.last_round, o.treasures_left = s.last_round, counted(s.treasures.count)


@rule
def show_question(s: Thunderstone, kit: Kit, o: Summary) -> None:
    t, task = s.table, top(s)
    if is_question(task.verb):  # and not one of another mode's own
        o.question[task.verb - FIRST_QUESTION] = True
    if task.verb == Verb.ABILITIES or task.verb == Verb.PICK_ABILITY:
        for window in range(WINDOWS):
            o.window[window] = task.amount == WINDOW_TIMINGS[window]
    o.amount = 0 if task.verb == Verb.ABILITIES or task.verb == Verb.ORDER else counted(task.amount)
    if t.place != 0:
        o.place[t.place - Act.DUNGEON] = True
    o.raiding, o.moving, o.bought[0], o.bought[1] = t.raiding, t.moving, t.bought, t.bought_extra
    if task.verb == Verb.HAND_TO:
        o.handing = kit.cards[t.cards[task.source].kind].values[Verb.SKILL_NEEDED]


@rule
def _show_cards(s: Thunderstone, kit: Kit, t: PlayArea, o: Summary) -> None:
    player = s.players[t.seat]
    for kind in range(len(o.owned)):
        o.in_deck[kind], o.owned[kind], o.supply[kind] = player.deck.of[kind], player.owned.of[kind], s.supply.of[kind]
    for place in range(player.top_count):
        o.in_deck[player.tops[place]] += 1
    best = spare = boosts = 0
    for index in range(t.count):
        card = t.cards[index]
        if card.present:
            o.in_hand[card.kind] += 1
            if has_tag(card, Tag.THUNDERSTONE):
                o.thunderstones += 1
            if has_tag(card, Tag.HERO):
                o.heroes, best, spare = o.heroes + 1, max(best, card.spare_skill), spare + card.spare_skill
            elif is_loose(kit, t, index):
                boosts += card.spare_skill
    o.skill[0], o.skill[1], o.skill[2] = counted(best), counted(spare), counted(boosts)
    o.values[0], o.values[1] = clamp(t.totals[Verb.PHYSICAL], -127, 127), clamp(t.totals[Verb.MAGIC], -127, 127)
    o.values[2], o.values[3] = clamp(t.totals[Verb.GOLD] - t.spent, -127, 127), clamp(light_in_hand(t), -127, 127)
    boosts, arms = boosts + 2 * player.gear[RATIONS], 0
    for index in range(t.count - 1, -1, -1):
        card = t.cards[index]
        needed = card.values[Verb.SKILL_NEEDED]
        if is_loose(kit, t, index) and o.heroes > 0 and not t.moving and needed <= min(best, spare) + boosts:
            spare, arms = spare - needed, arms + int64(card.values[Verb.PHYSICAL]) + card.values[Verb.MAGIC]
    o.arms = counted(arms)


@rule
def _show_champions(s: Thunderstone, kit: Kit, seat: int, o: Summary) -> None:
    ours, best = 0, -999
    for step in range(s.seats):
        player, shown = s.players[(seat + step) % s.seats], o.champions[step]
        points = score(kit, player)
        shown.playing, shown.score, shown.xp = is_in(s, (seat + step) % s.seats), counted(points), counted(player.xp)
        shown.wounds, shown.rank = player.wounds, player.rank
        shown.cards, shown.depth = counted(player.owned.count), player.room
        shown.guild, shown.quest = player.guild + 1, player.quest + 1 if player.quest_revealed else 0
        for gear in range(GEAR):
            shown.gear[gear] = counted(player.gear[gear])
        if step == 0:
            ours = points
        elif shown.playing:
            best = max(best, points)
    player = s.players[seat]
    o.lead, o.turn = clamp(ours - best, -127, 127), player.turns
    if player.guild != NONE:
        o.guild[player.guild] = True
    if player.quest != NONE:
        o.quest[player.quest] = not player.quest_revealed


@rule
def _show_room(s: Thunderstone, kit: Kit, t: PlayArea, room: int, auras: bool, arms: int, shown: Place) -> None:
    player, monster, foe = s.players[t.seat], shown_monster(s, room), blank(Sums)
    size_up_among(s, kit, t, room, auras, foe)
    spare = light_in_hand(t) - light_to_reach(kit, player.room, room)
    spare = -2 if t.raiding and room != WILDERNESS else spare
    shown.here, shown.light_spare, shown.monster = player.room == room, clamp(spare, -2, 1), monster + 1
    shown.health, shown.armor = foe.values[Verb.HEALTH], foe.values[Verb.ARMOR]
    shown.magic_resistance, shown.wounds = foe.values[Verb.MAGIC_RESISTANCE], counted(wounds_from(t, foe))
    if monster != NONE:
        printed, margin = kit.monsters[monster], attack_on(t, foe) - foe.values[Verb.HEALTH]
        shown.dice, shown.xp = counted(printed.dice), printed.xp + kit.rooms[room].xp
        shown.margin = clamp(margin, -8, 4)
        shown.alert, shown.before = printed.text.timings & ALERTS != 0, has_timing(printed.text, Timing.BEFORE)
        shown.beaten = margin >= 0 and spare >= 0
        shown.in_prospect = margin + arms >= 0 and spare + (0 if t.moving or t.raiding else player.gear[LANTERNS]) >= 0
