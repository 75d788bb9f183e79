"""A Thunderstone position as plain data."""

import numpy as np

from ...core import Variant, View, blank, copy_into, is_in, top
from ...render import seat_or_none, winners_of
from ...support import canonical
from ..actions import ROOM_NAMES, Act
from ..components.index import Index, dungeon_of
from ..components.kit import DEPTHS, GUARDIAN, KEY, NONE, Kit
from ..rules.conditions import is_card, text_of
from ..rules.dungeon import (
    fight_sum,
    has_aura,
    is_savant,
    light_in_hand,
    shown_monster,
    size_up_among,
    unseen_monsters,
    wounds_from,
)
from ..rules.scoring import hit_points, score
from ..rules.tally import gold, preview, tally
from ..rules.village import STACKS, on_sale
from ..state import Pile, PlayArea, Player, Sums, Thunderstone
from ..vocabulary import Timing, Verb, is_question
from .card_text import defences_text, face_text, foe_text, power_text, room_text, title
from .fights import Fight
from .sources import ability_sources, monster_minded, step_sources

GEAR_KEYS = ("rations", "lanterns", "potions")
CARD_VALUES = (Verb.PHYSICAL, Verb.MAGIC, Verb.GOLD, Verb.LIGHT, Verb.SKILL)
FOE_VALUES = (Verb.HEALTH, Verb.ARMOR, Verb.MAGIC_RESISTANCE, Verb.DAMAGE)


def view(s: Thunderstone, variant: Variant, seat: int) -> View:
    kit, index, player, t = variant.kit, variant.components.index, s.players[seat], s.table
    monsters = dungeon_of(variant).monsters
    guardian, names = monsters[GUARDIAN], {number: one.name for number, one in monsters.items()} | {KEY: "key"}
    quest, dealt = index.quests.get(player.quest), np.flatnonzero(player.dealt_quests).tolist()
    playing, fights = bool(t.revealed) and not s.over, t.foe != NONE and not s.over
    return {
        "seat": seat,
        "to_act": seat_or_none(s.to_act),
        "turn_of": None if s.over else int(t.seat),
        "place": canonical(Act(t.place).name) if t.place and not s.over else None,
        "question": None if s.over else _question(s, variant),
        "moving": playing and bool(t.moving),
        "raiding": playing and bool(t.raiding),
        "battle": {"monster": names[t.foe], "room": ROOM_NAMES[t.battle_room]} if fights else None,
        "keys": int(s.keys),
        "last_round": bool(s.last_round),
        "winners": winners_of(s),
        "truncated": bool(s.truncated),
        "hand": cards_in(player.hand, index),
        "deck": _counted(player.deck, index),
        "deck_top": [index.names[kind] for kind in reversed(player.tops[: player.top_count])],
        "quest": quest and quest.name,
        "quests_dealt": [index.quests[number].name for number in dealt],
        "in_play": _in_play(s, index),
        "totals": _totals(t) if playing else None,
        "hand_totals": None if playing else hand_totals(s, kit, seat),
        "champions": [_champion(kit, s.players[other], index, is_in(s, other)) for other in range(s.seats)],
        "rooms": _rooms(s, variant),
        "stacks": [_stack(s, kit, index, stack) for stack in range(STACKS)],
        "monster_decks": [int(deck.count) for deck in s.monsters],
        "treasures_left": int(s.treasures.count),
        "destroyed": _counted(s.destroyed, index),
        "guardian": {
            "name": guardian.name,
            "text": ". ".join(filter(None, [defences_text(guardian), foe_text(guardian)])),
        },
        "monsters_left": [_monsters_left(s, deck, names) for deck in range(DEPTHS)],
        "hero_piles": [cards_in(pile, index) for pile in s.hero_piles],
    }


def _totals(t: PlayArea) -> dict[str, int]:
    values = t.totals[Verb.PHYSICAL], t.totals[Verb.MAGIC], gold(t), light_in_hand(t)
    return dict(zip(("physical", "magic", "gold", "light"), map(int, values), strict=True))


def hand_totals(s: Thunderstone, kit: Kit, seat: int) -> dict[str, int] | None:
    """What a hand adds up to as it is revealed, before any Weapon is handed out."""
    if s.over or not s.players[seat].hand.count:
        return None
    preview(s, kit, table := blank(PlayArea), seat)
    return _totals(table)


def _monsters_left(s: Thunderstone, deck: int, names: dict[int, str]) -> dict[str, int]:
    unseen_monsters(s, deck, unseen := blank(Pile))
    return {names[number]: int(unseen.of[number]) for number in np.flatnonzero(unseen.of).tolist()}


def _counted(pile: Pile, index: Index) -> dict[str, int]:
    return {index.names[kind]: copies for kind, copies in enumerate(np.asarray(pile.of).tolist()) if copies}


def cards_in(pile: Pile, index: Index) -> list[str]:
    return [name for name, copies in _counted(pile, index).items() for _ in range(copies)]


def _question(s: Thunderstone, variant: Variant) -> View:
    task, index, abilities = top(s), variant.components.index, []
    if task.verb == Verb.PICK_ABILITY:
        text, sources = text_of(s, variant.kit, s.table, task.source), ability_sources(variant)
        abilities = [power_text(sources[text.first + offset].power) for offset in range(text.count)]
    has_timing = task.verb in (Verb.ABILITIES, Verb.ORDER, Verb.PICK_ABILITY)
    return {
        "asks": canonical(Verb(task.verb).name) if is_question(task.verb) else None,
        "timing": canonical(Timing(task.amount).name) if has_timing else None,
        "left": 1 if has_timing else int(task.amount),
        "card": index.names[s.table.cards[task.source].kind] if is_card(task.source) else None,
        "optional": bool(task.optional),
        "cause": step_sources(variant).get(task.step),
        "abilities": abilities,
    }


def _in_play(s: Thunderstone, index: Index) -> list[View]:
    if s.over:
        return []
    places = [place for place in range(s.table.count) if s.table.cards[place].present]
    return [
        {
            "card": index.names[card.kind],
            "held_by": None if card.holder == NONE else places.index(card.holder),
            "spare_skill": int(card.spare_skill),
            "borrowed": bool(card.borrowed),
            "values": {verb.name.lower(): int(card.values[verb]) for verb in CARD_VALUES},
        }
        for card in (s.table.cards[place] for place in places)
    ]


def _champion(kit: Kit, player: Player, index: Index, playing: bool) -> View:
    return {
        "playing": bool(playing),
        "score": int(score(kit, player)),
        **{name: int(getattr(player, name)) for name in ("xp", "wounds", "rank", "turns")},
        "hp": int(hit_points(kit, player, 0)),
        "gear": dict(zip(GEAR_KEYS, map(int, player.gear), strict=True)),
        "room": ROOM_NAMES[player.room],
        "guild": index.guilds[player.guild].name if player.guild != NONE else None,
        "quest": index.quests[player.quest].name if player.quest_revealed else None,
        "hand_size": int(player.hand.count),
        "deck_size": int(player.deck.count + player.top_count),
        "static": cards_in(player.kept, index),
        "discards": _counted(player.discards, index),
        "owned": _counted(player.owned, index),
        "savant": bool(is_savant(kit, player)),
    }


def _rooms(s: Thunderstone, variant: Variant) -> list[View]:
    """Each Monster's values are against the cards now in play. On the way to a fight, so is its `fight`."""
    t, kit, auras = s.table, variant.kit, has_aura(s, variant.kit)
    waiting = {task.verb for task in s.agenda[: s.tasks]} if t.revealed and not s.over else set()
    exploring = Verb.EXPLORE in waiting or Verb.BATTLE in waiting
    minds_monster = exploring and _minds_monster(s, variant)
    table = t
    if minds_monster or t.fought:
        copy_into(table := blank(PlayArea), t)
        table.foe = NONE  # the dice of a finished fight are not its successor's
    rooms = []
    for room in range(len(ROOM_NAMES)):
        if minds_monster:
            table.foe, table.battle_room = shown_monster(s, room), room
            tally(s, kit, table)
        in_reach = exploring and not (t.raiding and room)
        fighting = Verb.JUDGE in waiting and room == t.battle_room
        rooms.append(_room(s, variant, t if fighting else table, room, auras, in_reach or fighting))
    return rooms


def _minds_monster(s: Thunderstone, variant: Variant) -> bool:
    """Whether the totals may change once the Monster is known. Adding them up again for each room is slow."""
    index = variant.components.index
    cards = {title(name) for name in index.kinds}
    played = {title(index.names[card.kind]) for card in s.table.cards[: s.table.count]}
    return any(name in played or name not in cards for name in monster_minded(variant))


def _room(s: Thunderstone, variant: Variant, t: PlayArea, room: int, auras: bool, has_fight: bool) -> View:
    dungeon, monster, foe = dungeon_of(variant), shown_monster(s, room), blank(Sums)
    entry = dungeon.rooms[room - 1] if room else None
    shown = {"name": entry.name if entry else "wilderness", "light": entry.light if entry else 0, "monster": None}
    shown |= {"fight": None, "fight_wounds": 0}
    if monster != NONE:
        size_up_among(s, variant.kit, t, room, auras, foe)
        has_rolled = s.table.foe != NONE and not s.table.fought and s.table.battle_room == room
        dice = 0 if has_rolled else int(variant.kit.monsters[monster].dice)
        if has_fight:
            fight = Fight(*map(int, (*fight_sum(t, foe, 0, foe.values[Verb.HEALTH]), dice)))
            shown |= {"fight": fight._asdict(), "fight_wounds": int(wounds_from(t, foe))}
        card = dungeon.monsters[monster]
        shown["monster"] = {
            "name": card.name,
            **{verb.name.lower(): int(foe.values[verb]) for verb in FOE_VALUES},
            "xp": card.xp + (entry.xp if entry else 0),
            "dice": dice,
            "text": foe_text(card),
        }
    return shown | {"face_down": bool(s.lairs[room].face_down), "text": room_text(entry) if entry else ""}


def _stack(s: Thunderstone, kit: Kit, index: Index, stack: int) -> View | None:
    if (kind := on_sale(s, kit, stack)) == NONE:
        return None
    face = index.faces[kind]
    return {"card": index.names[kind], "cost": face.cost, "left": int(s.supply.of[kind]), "text": face_text(face)}


def guild_of(s: Thunderstone, variant: Variant, seat: int) -> str | None:
    guild = s.players[seat].guild
    return None if guild == NONE else variant.components.index.guilds[guild].name
