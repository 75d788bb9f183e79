"""A match in words."""

from collections.abc import Sequence

from ...envs.core import Variant, named
from ...envs.core.runtime import FORFEIT, StateBatch, events_of, known_to
from ...envs.render import shown_view
from .match import Match


def legal_moves(variant: Variant, batch: StateBatch, names: Sequence[str] = ()) -> dict[str, str]:
    """Map each legal action's name to a description of what it would do."""
    view = shown_view(batch, max(batch.to_act[0], 0), names)
    return {name: variant.describe(view, name) for name in batch.legal_names(0)}


def narrate(match: Match, batch: StateBatch, number: int, viewer: int | None) -> str:
    """Describe move `number`, made in the position `batch`, as the seat `viewer` saw it. None sees secret moves too."""
    names = match.seat_names
    return f"{names[batch.to_act[0]]}: {move_in_words(batch, match.actions[number], viewer, names)}"


def move_in_words(batch: StateBatch, action: int, viewer: int | None, names: Sequence[str] = ()) -> str:
    variant, seat = batch.variant, int(batch.to_act[0])
    if action == FORFEIT:
        return "Forfeits"
    if viewer in (seat, None) or variant.game.is_open(action):
        view = shown_view(batch, seat if viewer is None else viewer, names)
        return variant.describe(view, variant.game.action_names[action])
    return "Chooses in secret"


def outcomes(match: Match, batch: StateBatch, number: int, viewer: int | None) -> list[str]:
    """Return what came of move `number`, made in the position `batch`, as far as `viewer` may know."""
    return known_to(viewer, events_of(batch, match.actions[number : number + 1])) if number < len(match.actions) else []


def numbered_caption(match: Match, batch: StateBatch, number: int, viewer: int | None) -> str:
    """Narrate move `number` with its number in front, or give the result if the match has no such move."""
    if number == len(match.actions):
        return result_in_words(match)
    return f"{number + 1}. {narrate(match, batch, number, viewer)}"


def result_in_words(match: Match) -> str:
    count = match.taken_back
    taken_back = " A move was taken back." if count == 1 else f" {count} moves were taken back."
    return _outcome(match) + taken_back * bool(count)


def _outcome(match: Match) -> str:
    if not match.over:
        return "The game is unfinished."
    payoffs, cut_short = match.batch.payoffs[0].tolist(), " The game was cut short." * bool(match.batch.truncated[0])
    winners = [f"player_{seat}" for seat, payoff in enumerate(payoffs) if payoff > 0]
    stakes = "" if match.variant.game.pays_by_result else f" Payoffs: {', '.join(f'{x:+g}' for x in payoffs)}."
    if match.variant.game.cooperative and len(payoffs) > 1 and payoffs[0]:
        return f"The whole team {'won' if winners else 'lost'}.{stakes}"
    if winners:
        result = f"{' and '.join(winners)} won."
    else:
        result = "player_0 lost." if len(payoffs) == 1 and payoffs[0] else "A draw."
    return named(result, match.seat_names) + stakes + cut_short
