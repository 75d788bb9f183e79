"""A scripted Champion in the Dungeon: who wields what, and which Monster to go for."""

from ....envs.core import Record, blank, is_in, rule
from ....envs.thunderstone.actions import MOVE, ROOMS, WIELD, Act
from ....envs.thunderstone.components.kit import GUARDIAN, KEY, LANTERNS, NONE, RATION_SKILL, RATIONS, Kit
from ....envs.thunderstone.rules.conditions import has_tag, has_timing, holds
from ....envs.thunderstone.rules.dungeon import (
    attack_on,
    column_of,
    depth_of,
    light_in_hand,
    light_to_reach,
    size_up,
    unseen_monsters,
    wounds_from,
)
from ....envs.thunderstone.rules.scoring import score
from ....envs.thunderstone.rules.tally import has_free_hand, is_loose, raise_value, skill_needed, tally
from ....envs.thunderstone.state import MONSTER, WILDERNESS, Pile, PlayArea, Sums, Thunderstone
from ....envs.thunderstone.vocabulary import VALUES, Tag, Timing, Verb, is_attack
from .appraisal import DeckAppraisal, Style, rise

UNREACHABLE = -99.0


class Handover(Record):
    card: int  # NONE for Iron Rations
    hero: int


@rule
def next_handover(s: Thunderstone, kit: Kit, t: PlayArea, rations: int, handover: Handover) -> bool:
    """Plan the strongest Weapon that can be carried, or the boost that brings it within reach. False if none."""
    boost, boosts, best = NONE, 0, -99.0
    for index in range(t.count):
        if is_loose(kit, t, index) and not kit.cards[t.cards[index].kind].is_wielded:
            boost, boosts = index, boosts + t.cards[index].spare_skill
    for item in range(t.count):
        card = t.cards[item]
        if not is_loose(kit, t, item) or not kit.cards[card.kind].is_wielded:
            continue
        attack = card.values[Verb.PHYSICAL] + card.values[Verb.MAGIC]
        for hero in range(t.count):
            if has_free_hand(kit, t, item, hero):
                short = skill_needed(s, kit, t, item, hero) - t.cards[hero].spare_skill
                merit = attack - 0.05 * abs(short) - (0.3 if short > 0 else 0.0)
                if short <= boosts + (RATION_SKILL * min(rations, 1) if attack > 1 else 0) and merit > best:
                    best, handover.hero, handover.card = merit, hero, item if short <= 0 else boost
    return best > -99.0


@rule
def arm(s: Thunderstone, kit: Kit, t: PlayArea) -> None:
    """Hand out every Weapon and boost that helps. `t` must be a scratch copy, not the state's own."""
    handover, rations = blank(Handover), s.players[t.seat].gear[RATIONS]
    while next_handover(s, kit, t, rations, handover):
        if handover.card == NONE:
            rations -= 1
            raise_value(t.cards[handover.hero].bonus, Verb.SKILL.value, RATION_SKILL)
        else:
            t.cards[handover.card].holder = handover.hero
        tally(s, kit, t)


@rule
def expected_from_abilities(s: Thunderstone, kit: Kit, t: PlayArea, style: Style) -> float:
    """The Attack that unused Dungeon abilities should add."""
    attack = 0.0
    for source in range(t.count):
        text = kit.cards[t.cards[source].kind].text
        if not has_timing(text, Timing.DUNGEON):
            continue
        for number in range(text.first, text.first + text.count):
            ability = kit.abilities[number]
            if has_timing(ability, Timing.DUNGEON) and holds(s, kit, t, ability, source, t.cards[source].holder):
                for index in range(ability.first_step, ability.first_step + ability.steps):
                    verb, amount = kit.steps[index].verb, kit.steps[index].amount
                    if is_attack(verb) or verb == Verb.BOOST_ATTACK:
                        attack += amount
                    elif verb == Verb.DRAW or verb == Verb.BORROW or verb == Verb.RECOVER:
                        attack += amount * style.hope
    return attack


@rule
def _fight(
    s: Thunderstone, kit: Kit, t: PlayArea, style: Style, monster: int, foe: Sums, room_xp: float, hoped: float
) -> float:
    card, player = kit.monsters[monster], s.players[t.seat]
    attack, prize = attack_on(t, foe) + hoped, room_xp
    spread = 1.0 + 1.5 * hoped + 5.0 * min(card.dice, 1)
    if card.dice > 1:
        spread += 2.0
    for number in range(card.text.first, card.text.first + card.text.count):
        ability = kit.abilities[number]
        if ability.steps and holds(s, kit, t, ability, MONSTER, NONE):
            verb = kit.steps[ability.first_step].verb
            if has_timing(ability, Timing.BEFORE) and verb == Verb.DISCARD and t.totals[Verb.DELAY] == 0:
                attack, spread = attack - style.caution, spread + style.caution
            if has_timing(ability, Timing.REWARD):
                prize += style.treasure if verb == Verb.TREASURE else style.gear
    chance = min(max(0.5 + (attack + 0.5 - foe.values[Verb.HEALTH] - 3.5 * card.dice) / spread, 0.0), 1.0)
    prize += card.xp + (attack / 2 if monster == GUARDIAN else 0.0)
    wounds = min(wounds_from(t, foe), kit.most_wounds - player.wounds)
    return chance * prize - (0.0 if s.last_round else style.wound * wounds)


@rule
def _bonus_for(s: Thunderstone, kit: Kit, t: PlayArea, style: Style, appraisal: DeckAppraisal, room: int) -> float:
    if room == WILDERNESS:
        if s.last_round:
            return 0.0
        for index in range(t.count):
            if t.cards[index].present and has_tag(t.cards[index], Tag.LEVEL_0):
                return rise(s, kit, style, appraisal, t.cards[index].kind)
        return 0.0
    best = -999
    for seat in range(s.seats):
        if seat != t.seat and is_in(s, seat):
            best = max(best, score(kit, s.players[seat]))
    lead = min(max(score(kit, s.players[t.seat]) - best, -10), 10)
    return kit.rooms[room].xp + (0.0 if s.last_round else max(style.kill + style.haste * lead, -1.0))


@rule
def prospect(
    s: Thunderstone, kit: Kit, t: PlayArea, style: Style, appraisal: DeckAppraisal, room: int, hoped: float
) -> float:
    """What a battle in `room` is worth. A face-down Monster is any of its deck's, itself included."""
    lair, foe, bonus = s.lairs[room], blank(Sums), _bonus_for(s, kit, t, style, appraisal, room)
    size_up(s, kit, t, room, foe)
    if not lair.face_down:
        return _fight(s, kit, t, style, lair.monster, foe, bonus, hoped) if lair.monster != NONE else 0.0
    deck, guess, total, cards = blank(Pile), blank(Sums), 0.0, 0
    unseen_monsters(s, lair.deck, deck)
    for monster in range(len(kit.monsters)):
        if deck.of[monster] > 0 and monster != KEY:
            for verb in range(VALUES):
                guess.values[verb] = foe.values[verb] + kit.monsters[monster].values[verb]
            total += deck.of[monster] * _fight(s, kit, t, style, monster, guess, bonus, hoped)
            cards += deck.of[monster]
    return total / max(cards, 1)


class Target(Record):
    room: int
    worth: float
    lanterns: int


@rule
def pick_target(
    s: Thunderstone, kit: Kit, t: PlayArea, style: Style, appraisal: DeckAppraisal, hoped: float, target: Target
) -> None:
    player = s.players[t.seat]
    target.room, target.worth = player.room, UNREACHABLE
    for room in range(WILDERNESS + 1 if t.raiding else ROOMS):
        lanterns = max(light_to_reach(kit, player.room, room) - light_in_hand(t), 0)
        if not t.visited[room] and lanterns <= (0 if t.moving else player.gear[LANTERNS]):
            value = prospect(s, kit, t, style, appraisal, room, hoped) - style.gear * lanterns
            value += 0.1 * depth_of(room) + (0.01 if room == player.room else 0.0)
            if value > target.worth:
                target.room, target.worth, target.lanterns = room, value, lanterns


@rule
def _steps_between(room: int, other: int) -> int:
    across = room != WILDERNESS and other != WILDERNESS and column_of(room) != column_of(other)
    return abs(depth_of(room) - depth_of(other)) + (1 if across else 0)


@rule
def delve(s: Thunderstone, kit: Kit, style: Style, appraisal: DeckAppraisal, mask: list[bool]) -> int:
    """Once the abilities are used: arm, then head for the best Monster in reach."""
    t, handover, target = s.table, blank(Handover), blank(Target)
    if not t.moving and next_handover(s, kit, t, s.players[t.seat].gear[RATIONS], handover):
        return Act.RATIONS_FOR_SKILL.value if handover.card == NONE else WIELD[t.cards[handover.card].kind]
    pick_target(s, kit, t, style, appraisal, 0.0, target)
    if target.lanterns > 0:
        return Act.SPEND_LANTERN_TOKEN.value
    here, action, least = s.players[t.seat].room, Act.FIGHT.value, 9999
    for room in range(ROOMS):
        if mask[MOVE + room] and _steps_between(room, target.room) < _steps_between(here, target.room):
            light = kit.rooms[room].light + light_to_reach(kit, room, target.room)
            if light < least:
                action, least = MOVE + room, light
    return action
