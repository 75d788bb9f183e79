"""How a game ended, and where each Champion's VP came from."""

from collections.abc import Sequence

from ...core import Event, ScoreSheet, Variant, is_in
from ...render import finishing_order, listed
from ..rules.scoring import score, standing
from ..state import Player, Thunderstone
from .card_text import counted


def ending(s: Thunderstone, variant: Variant) -> str:
    points = [int(score(variant.kit, player)) for player in s.players[: s.seats]]
    order = finishing_order(s, points)
    scores = ", ".join(f"{points[seat]} VP for player_{seat}" for seat in order)
    if s.truncated:
        return f"The limit of {counted(variant.options.turns, 'turn')} is reached: {scores}."
    if not s.players[order[0]].had_last_turn:
        return f"The others have forfeited: {scores}."
    return f"The last round is over: {scores}."


def score_sheet(s: Thunderstone, variant: Variant, _events: Sequence[Event]) -> ScoreSheet:
    players = s.players[: s.seats]
    points = [_points(variant, player) for player in players]
    rows = [(cause, [own[cause] for own in points]) for cause in points[0]]
    return ScoreSheet(rows, ("VP", [int(score(variant.kit, player)) for player in players]), _tie(s, variant))


def _points(variant: Variant, player: Player) -> dict[str, int]:
    index, rank = variant.components.index, variant.kit.ranks[player.rank]
    cards = {kind: int(player.owned.of[kind]) * int(rank.card_vp[kind]) for kind in index.faces}
    heroes = sum(vp for kind, vp in cards.items() if "hero" in index.keywords[kind].split())
    points = {"Unspent XP": int(player.xp), "Heroes": heroes, "Other cards": sum(cards.values()) - heroes}
    if variant.options.side_quests:
        points["Side Quest"] = index.quests[player.quest].vp if player.quest_revealed else 0
    if variant.options.prestige:
        points["Savant Ranks"] = int(rank.vp)
    return points


def _tie(s: Thunderstone, variant: Variant) -> str:
    standings = [tuple(map(int, standing(variant.kit, player))) for player in s.players[: s.seats]]
    winners = [seat for seat in range(s.seats) if is_in(s, seat)]
    best = standings[winners[0]]
    level = [seat for seat, one in enumerate(standings) if seat in winners or best[:1] < one < best]
    if s.truncated or len(level) == 1 or not s.players[winners[0]].had_last_turn:
        return ""
    tie = f"There is a tie on {best[0]} VP between {listed(f'player_{seat}' for seat in level)}."
    for place, measure in ((1, "Wounds"), (2, "Treasures and Legendary cards")):
        counts = ", ".join(f"{standings[seat][place]} for player_{seat}" for seat in level)
        level = [seat for seat in level if standings[seat][place] == best[place]]
        tie += f" {'It goes' if place == 1 else 'Then it goes'} to the most {measure}: {counts}."
        if len(level) == 1:
            return tie
    return f"{tie} So the win is shared."
