"""Running a balance study."""

from collections.abc import Callable, Mapping, Sequence
from functools import partial
from os import PathLike
from typing import Any

from ...agents import built_in_agents, label_of, resolve, trusting, unfamiliar_options
from ...envs import check_findable, find_variant
from ...envs.core import Game, InputError, Variant
from ...envs.core.runtime import check_seed, is_neural
from ...envs.support import whole_number
from ...evaluation.matches import check_games
from ...evaluation.migrations import upgraded_result, with_gained_options
from ...evaluation.reports import (
    forfeit_notice,
    game_terms,
    hardware,
    pretrained_meaning,
    report_folder,
    unfamiliar_notice,
)
from .comparing import compare_variants
from .files import write_report
from .measuring import Counts
from .plan import Change, plan
from .playing import Terms, play_here, play_remotely, unfamiliar_options_expected
from .report import Balance

NOT_ADAPTED = (
    "{agent} was not adapted to the variants, so a difference may only reflect its own weaknesses. "
    "To train a neural agent on each first, give --adapt STEPS."
)


def balance(
    game: str | Game,
    files: Sequence[str | PathLike[str] | Mapping[str, Any]] = (),
    *,
    vary: Mapping[str, Sequence[Any]] | None = None,
    ablate: bool = False,
    agent: Any = None,
    adapt: int | None = None,
    games: int = 10_000,
    seed: int = 0,
    out: str | PathLike[str] | None = None,
    overwrite: bool = False,
    ray: str | None = None,
    on_progress: Callable[[int, int], None] | None = None,
    trust: bool | None = None,
    options: Mapping[str, Any] | None = None,
    **more_options: Any,
) -> Balance:
    """Play variants of a game on the same deals as the default, and measure what each change does.

    Args:
        game: A built-in name, `file.py:name` or a `Game`.
        files: Components to try: files, or dicts of what differs from the game's own.
        vary: Values to try, each alone, for an option or a dotted path into the components: `{"hours": [50, 70]}`.
        ablate: Also remove or disable each card, section or unit in turn.
        agent: Plays every seat. It is anything that `load_agent` takes. By default `scripted`, or a small search in
            a game that has none; with `adapt`, `pretrained`.
        adapt: Train a neural `agent` for this many further steps on each variant, the default too, before measuring.
            Five such runs share the games, so the intervals include the variation between runs.
        games: The games for each variant.
        seed: Fixes the deals, the agent's random choices and its training.
        out: A folder for balance.json, variants.csv and report.html.
        overwrite: Replace other results in `out`.
        ray: Play on the Ray cluster at `HOST:PORT`, `auto` or `local`.
        on_progress: Called with the variants done and their total.
        trust: Let an agent file run code, as in `load_agent`.
        options: The game's options, which set the default that the variants are compared with.
        **more_options: The same, as keywords.

    Returns:
        A `Balance`. A variant that is not a playable game is listed in its `failed`.

    Raises:
        InputError: A key or name is unknown, a value is of the wrong type, a file cannot be read, there are more than
            256 variants, or `out` holds other results.

    Example:
        >>> from clockwork_rl import training
        >>> report = training.balance("cabal", vary={"events.steam-burst.copies": [0, 2]}, games=500)
        >>> default, without, same = report.variants
        >>> without["difference"]["mean"] > 0, same["difference"]["mean"]
        (True, 0.0)
    """
    default = find_variant(game, {**(options or {}), **more_options})
    adapt = None if adapt is None else whole_number("The steps to adapt for", adapt, 1, 10**11)
    terms = Terms(_usual_agent(default, adapt) if agent is None else agent, adapt, check_games(games), check_seed(seed))
    changes = plan(default, files, vary or {}, ablate)
    with trusting(trust), unfamiliar_options_expected():
        if not is_neural(loaded := resolve(terms.agent, default)) and adapt:
            raise InputError(f"--adapt trains a network, and {label_of(terms.agent)} is not one. Give one as --agent.")
        if adapt:
            check_findable(default.game, "Training requires the path of the game's file.")
        asked, unfamiliar = _asked(default, terms), [] if adapt else unfamiliar_options(loaded, default)
        asked["variants"] = sorted(change.name for change in changes)
        with report_folder(out, "balance.json", asked, partial(_stored_terms, default.game), overwrite) as stage:
            report = _report(default, terms, unfamiliar, _play_all(changes, terms, ray, on_progress))
            if stage:
                write_report(stage, report)
    return report


def _asked(default: Variant, terms: Terms) -> dict[str, Any]:
    return {
        **game_terms(default),
        "agent": label_of(terms.agent),
        "adapt": terms.adapt,
        "seed": terms.seed,
        "games": terms.games,
        "pretrained": pretrained_meaning([label_of(terms.agent)], default.game),
    }


def _stored_terms(game: Game, stored: dict[str, Any]) -> dict[str, Any]:
    variants = sorted(one["name"] for one in stored["variants"] + stored["failed"])
    return upgraded_result(stored) | {"options": with_gained_options(stored["options"], game), "variants": variants}


def _usual_agent(variant: Variant, adapt: int | None) -> str:
    wanted = "pretrained" if adapt else "scripted"
    return wanted if wanted in built_in_agents(variant.game) else "search:simulations=50"


def _play_all(
    changes: list[Change], terms: Terms, ray: str | None, on_progress: Callable[[int, int], None] | None
) -> list[tuple[Change, Counts | str]]:
    """Variants that are the same game are played once."""
    distinct: list[Variant] = []
    for change in changes:
        if change.variant and not any(map(change.variant.plays_like, distinct)):
            distinct.append(change.variant)
    found: list[tuple[Variant, Counts | str]] = []
    for counts in play_here(distinct, terms) if ray is None else play_remotely(distinct, terms, ray):
        if isinstance(counts, str) and not found:
            raise InputError(counts)
        found.append((distinct[len(found)], counts))
        if on_progress:
            on_progress(len(found), len(distinct))
    return [
        (
            change,
            change.problem
            or next(counts for one, counts in found if change.variant and one.plays_like(change.variant)),
        )
        for change in changes
    ]


def _report(
    default: Variant, terms: Terms, unfamiliar: list[str], outcomes: list[tuple[Change, Counts | str]]
) -> Balance:
    played = [(change, counts) for change, counts in outcomes if isinstance(counts, Counts)]
    failed = [(change, reason) for change, reason in outcomes if isinstance(reason, str)]
    label = label_of(terms.agent)
    warnings = [f"{change.name} is not a playable game. {why}" for change, why in failed if change.kind != "ablate"]
    if kept := [str(change.key) for change, _ in failed if change.kind == "ablate"]:
        warnings.append(f"The game cannot be played without: {', '.join(kept)}.")
    warnings += [f"In {one.name}, {forfeit_notice(label, *counts[1:])}" for one, counts in played if counts.forfeits]
    if unfamiliar:
        warnings.append(unfamiliar_notice(label, unfamiliar))
    return Balance(
        **_asked(default, terms),
        hardware=hardware(),
        variants=compare_variants(default, played, bool(terms.adapt)),
        failed=[{"name": change.name, "reason": reason} for change, reason in failed],
        warnings=warnings + [NOT_ADAPTED.format(agent=label)] * (not terms.adapt and len(played) > 1),
        unfamiliar=unfamiliar,
    ).labelled(default.game)
