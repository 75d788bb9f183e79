"""A Thunderstone position as plain data."""

import numpy as np

from ...core import Variant, View, blank, is_in, top
from ...render import seat_or_none, winners_of
from ...support import canonical
from ..actions import ROOM_NAMES, Act
from ..components.index import Index, dungeon_of
from ..components.kit import DEPTHS, GUARDIAN, KEY, NONE, Kit
from ..rules.conditions import is_card
from ..rules.dungeon import is_savant, light_in_hand, shown_monster, size_up, unseen_monsters
from ..rules.scoring import hit_points, score
from ..rules.tally import gold
from ..rules.village import STACKS, on_sale
from ..state import Pile, Player, Sums, Thunderstone
from ..vocabulary import Timing, Verb, is_question
from .card_text import defences_text, face_text, foe_text, room_text

GEAR_NAMES = ("rations", "lanterns", "potions")
FOE_VALUES = (Verb.HEALTH, Verb.ARMOR, Verb.MAGIC_RESISTANCE, Verb.DAMAGE)


def view(s: Thunderstone, variant: Variant, seat: int) -> View:
    kit, index, player, t = variant.kit, variant.components.index, s.players[seat], s.table
    monsters = dungeon_of(variant).monsters
    guardian, names = monsters[GUARDIAN], {number: one.name for number, one in monsters.items()} | {KEY: "key"}
    quest, dealt = index.quests.get(player.quest), np.flatnonzero(player.dealt_quests).tolist()
    totals = {
        "physical": t.totals[Verb.PHYSICAL],
        "magic": t.totals[Verb.MAGIC],
        "gold": gold(t),
        "light": light_in_hand(t),
    }
    return {
        "seat": seat,
        "to_act": seat_or_none(s.to_act),
        "turn_of": None if s.over else int(t.seat),
        "place": canonical(Act(t.place).name) if t.place and not s.over else None,
        "question": None if s.over else _question(s, index),
        "keys": int(s.keys),
        "last_round": bool(s.last_round),
        "winners": winners_of(s),
        "truncated": bool(s.truncated),
        "hand": listed(player.hand, index),
        "deck": _counted(player.deck, index),
        "deck_top": [index.names[kind] for kind in reversed(player.tops[: player.top_count])],
        "quest": quest and quest.name,
        "quests_dealt": [index.quests[number].name for number in dealt],
        "in_play": _in_play(s, index),
        "totals": {name: int(total) for name, total in totals.items()} if t.revealed and not s.over else None,
        "champions": [_champion(kit, s.players[other], index, is_in(s, other)) for other in range(s.seats)],
        "rooms": [_room(s, variant, room) for room in range(len(ROOM_NAMES))],
        "stacks": [_stack(s, kit, index, stack) for stack in range(STACKS)],
        "monster_decks": [int(deck.count) for deck in s.monsters],
        "treasures_left": int(s.treasures.count),
        "destroyed": _counted(s.destroyed, index),
        "guardian": {"name": guardian.name, "text": f"{defences_text(guardian)}. {foe_text(guardian)}"},
        "monsters_left": [_monsters_left(s, deck, names) for deck in range(DEPTHS)],
        "hero_piles": [listed(pile, index) for pile in s.hero_piles],
    }


def _monsters_left(s: Thunderstone, deck: int, names: dict[int, str]) -> dict[str, int]:
    unseen_monsters(s, deck, unseen := blank(Pile))
    return {names[number]: int(unseen.of[number]) for number in np.flatnonzero(unseen.of).tolist()}


def _counted(pile: Pile, index: Index) -> dict[str, int]:
    return {index.names[kind]: copies for kind, copies in enumerate(np.asarray(pile.of).tolist()) if copies}


def listed(pile: Pile, index: Index) -> list[str]:
    return [name for name, copies in _counted(pile, index).items() for _ in range(copies)]


def _question(s: Thunderstone, index: Index) -> View:
    task = top(s)
    has_timing = task.verb in (Verb.ABILITIES, Verb.ORDER, Verb.PICK_ABILITY)
    return {
        "asks": canonical(Verb(task.verb).name) if is_question(task.verb) else None,
        "timing": canonical(Timing(task.amount).name) if has_timing else None,
        "left": 1 if has_timing else int(task.amount),
        "card": index.names[s.table.cards[task.source].kind] if is_card(task.source) else None,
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
        }
        for card in (s.table.cards[place] for place in places)
    ]


def _champion(kit: Kit, player: Player, index: Index, playing: bool) -> View:
    return {
        "playing": bool(playing),
        "score": int(score(kit, player)),
        **{name: int(getattr(player, name)) for name in ("xp", "wounds", "rank", "turns")},
        "hp": int(hit_points(kit, player, 0)),
        "gear": dict(zip(GEAR_NAMES, map(int, player.gear), strict=True)),
        "room": ROOM_NAMES[player.room],
        "guild": index.guilds[player.guild].name if player.guild != NONE else None,
        "quest": index.quests[player.quest].name if player.quest_revealed else None,
        "hand_size": int(player.hand.count),
        "deck_size": int(player.deck.count + player.top_count),
        "static": listed(player.kept, index),
        "discards": _counted(player.discards, index),
        "owned": _counted(player.owned, index),
        "savant": bool(is_savant(kit, player)),
    }


def _room(s: Thunderstone, variant: Variant, room: int) -> View:
    """The Monster's values are against the cards now in play."""
    dungeon, monster, foe = dungeon_of(variant), shown_monster(s, room), blank(Sums)
    entry = dungeon.rooms[room - 1] if room else None
    shown = {"name": entry.name if entry else "wilderness", "light": entry.light if entry else 0, "monster": None}
    if monster != NONE:
        size_up(s, variant.kit, s.table, room, foe)
        card = dungeon.monsters[monster]
        shown["monster"] = {
            "name": card.name,
            **{verb.name.lower(): int(foe.values[verb]) for verb in FOE_VALUES},
            "xp": card.xp + (entry.xp if entry else 0),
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
