"""A match in words."""

from ...envs.core import Variant
from ...envs.core.runtime import FORFEIT, StateBatch
from .match import Match


def player(match: Match, seat: int) -> str:
    return match.names[seat] if match.variant.seats == 1 else f"player_{seat} ({match.names[seat]})"


def legal_moves(variant: Variant, game: StateBatch) -> dict[str, str]:
    """Each legal action's name, and what it would do."""
    view = game.view(0, max(game.to_act[0], 0))
    return {name: variant.describe(view, name) for name in game.legal_names(0)}


def narrate(match: Match, game: StateBatch, number: int, viewer: int | None) -> str:
    """Move `number`, which was made in `game`, as `viewer` learned of it. None sees every move."""
    variant, seat, action = match.variant, int(game.to_act[0]), match.actions[number]
    if action == FORFEIT:
        words = "Forfeits"
    elif viewer in (seat, None) or variant.game.is_open(action):
        words = variant.describe(game.view(0, seat if viewer is None else viewer), variant.game.action_names[action])
    else:
        words = "Chooses in secret"
    return f"{player(match, seat)}: {words}"


def result_in_words(match: Match) -> str:
    if not match.over:
        return "The game is unfinished."
    payoffs, cut_short = match.batch.payoffs[0].tolist(), " The game was cut short." * bool(match.batch.truncated[0])
    winners = [player(match, seat) for seat, payoff in enumerate(payoffs) if payoff > 0]
    stakes = "" if match.variant.game.pays_by_result else f" Payoffs: {', '.join(f'{x:+g}' for x in payoffs)}."
    if winners:
        return f"Won by {' and '.join(winners)}.{stakes}{cut_short}"
    return (f"Lost by {player(match, 0)}." if len(payoffs) == 1 and payoffs[0] else "A draw.") + stakes + cut_short
