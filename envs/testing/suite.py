"""Running every check on a game, quietly."""

import io
import warnings
from collections.abc import Callable
from contextlib import redirect_stdout
from typing import Any, Literal, NamedTuple

from ..catalog import find_variant
from ..core import Game, HiddenInformationWarning
from ..core.runtime import StateBatch
from ..support import InputError, describe_error
from .display import check_display
from .events import check_events
from .hidden_information import check_redraw
from .libraries import check_gymnasium, check_pettingzoo
from .playing import dealt
from .repeatability import check_copies, check_interpreted, check_slots, check_threads
from .rules import check_forfeits, check_random_play
from .text import check_text

# The libraries' checks come last, because ours say more exactly what is wrong.
CHECKS = (
    check_random_play,
    check_forfeits,
    check_redraw,
    check_interpreted,
    check_events,
    check_display,
    check_text,
    check_slots,
    check_threads,
    check_copies,
    check_gymnasium,
    check_pettingzoo,
)


class CheckResult(NamedTuple):
    """How one check went. `check_game` returns one for each.

    Attributes:
        check: Its name, such as `random-play`.
        status: `ok`, `warning` or `failed`.
        message: What the check requires. After a warning or a failure, what is wrong and how to fix it.

    Example:
        >>> from clockwork_rl.envs import testing
        >>> testing.check_game("cabal", hours=5)[0][:2]
        ('random-play', 'ok')
    """

    check: str
    status: Literal["ok", "warning", "failed"]
    message: str


def check_game(
    game: str | Game, on_result: Callable[[CheckResult], None] | None = None, /, **options: Any
) -> list[CheckResult]:
    """Run all of `CHECKS` on a game, as `clockwork check` does. Nothing is printed, and a failure raises nothing.

    Args:
        game: A game's name, `file.py:name`, or a `Game`.
        on_result: Called with each result as it is found.
        **options: The game's options.

    Returns:
        A result for each check.

    Raises:
        InputError: The game cannot be loaded, compiled or dealt, or an option is wrong.

    Example:
        >>> from clockwork_rl.envs import testing
        >>> {result.status for result in testing.check_game("cabal", hours=5)}
        {'ok'}
    """
    game = find_variant(game, options).game
    _compile_rules(dealt(game, options, 1))
    results = []
    for check in CHECKS:
        results.append(_run(check, game, options))
        if on_result:
            on_result(results[-1])
    return results


def _compile_rules(batch: StateBatch) -> None:
    """Compile the rules, so that one that cannot be gives one error, and not one for each check."""
    batch.observe(batch.all)
    batch.move(batch.all, batch.masks.argmax(axis=1))


def _run(check: Callable[..., None], game: Game, options: dict[str, Any]) -> CheckResult:
    name = check.__name__.removeprefix("check_").replace("_", "-")
    with warnings.catch_warnings(record=True) as caught, redirect_stdout(io.StringIO()):
        warnings.simplefilter("ignore")
        warnings.simplefilter("always", HiddenInformationWarning)
        try:
            check(game, **options)
        except (AssertionError, InputError) as error:
            return CheckResult(name, "failed", " ".join(str(error).split()) or describe_error(error))
        except Exception as error:
            return CheckResult(name, "failed", describe_error(error))
    if caught:
        return CheckResult(name, "warning", str(caught[0].message))
    return CheckResult(name, "ok", check.__doc__ or "")
