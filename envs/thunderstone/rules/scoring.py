"""Hit points, victory points, and who has won."""

from ...core import crown, rule
from ...core.jit import int64
from ..components.kit import Kit
from ..state import Player, Thunderstone
from ..vocabulary import Tag
from .conditions import has_tag
from .piles import total_worth

FULL_HP = 6
LARGEST_HAND = 12


@rule
def hit_points(kit: Kit, player: Player, extra: int) -> int:
    return max(min(FULL_HP - player.wounds // kit.wounds_a_card + extra, LARGEST_HAND), 0)


@rule
def worth(kit: Kit, player: Player, kind: int) -> int:
    """The VP that a card of `kind` is worth to `player`."""
    return int64(kit.ranks[player.rank].card_vp[kind])


@rule
def starting_score(kit: Kit) -> int:
    total = 0
    for kind in range(len(kit.cards)):
        total += kit.cards[kind].starter_copies * int64(kit.ranks[0].card_vp[kind])
    return total


@rule
def score(kit: Kit, player: Player) -> int:
    rank = kit.ranks[player.rank]
    total = player.xp + rank.vp + (kit.quests[player.quest].vp if player.quest_revealed else 0)
    return total + total_worth(player.owned, rank.card_vp)


@rule
def standing(kit: Kit, player: Player) -> tuple[int, int, int]:
    """The score and its tie-breaks: the most Wounds, and then the most Treasures and Legendaries."""
    wounds, prizes = player.wounds, 0
    for kind in range(len(kit.cards)):
        if has_tag(kit.cards[kind], Tag.WOUND):
            wounds += player.owned.of[kind]
        if has_tag(kit.cards[kind], Tag.TREASURE) or has_tag(kit.cards[kind], Tag.LEGENDARY):
            prizes += int64(player.owned.of[kind])
    return score(kit, player), wounds, prizes


@rule
def end_game(s: Thunderstone, kit: Kit) -> None:
    a, b, c, d = s.players[0], s.players[1], s.players[2], s.players[3]
    crown(s, (standing(kit, a), standing(kit, b), standing(kit, c), standing(kit, d)))
