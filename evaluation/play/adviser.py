"""Who gives hints and plays a review's playouts, when the user names nobody."""

import warnings
from contextlib import suppress

from ...agents import UnfamiliarWarning, built_in_agents, unfamiliar_options
from ...envs.core import Game, InputError, Variant
from ..matches import Entrant
from ..matches.evaluator import enter_opponents, selection_result

# Scripts that beat `pretrained` even where it trained (results/clockworks). The first that can play is taken.
STRONGEST_SCRIPTS = {"clockworks": ("solver", "detective"), "clockworks-table": ("scripted",)}
TRIAL_GAMES = 64

_chosen: dict[tuple[Game, str, str], str] = {}


def default_adviser(variant: Variant) -> str:
    """Return the name of the strongest built-in agent at this table. A search is too slow, unless there is no other."""
    if "pretrained" not in (names := built_in_agents(variant.game)):
        return "scripted" if "scripted" in names else "search"
    if (key := (variant.game, repr(variant.options), variant.components_digest)) not in _chosen:
        with warnings.catch_warnings(action="ignore", category=UnfamiliarWarning):
            _chosen[key] = _strongest(variant)
    return _chosen[key]


def _strongest(variant: Variant) -> str:
    for name in (*STRONGEST_SCRIPTS.get(variant.game.name, ()), "pretrained"):
        with suppress(InputError):  # it cannot play with these options
            entrant = Entrant.of(name, variant)
            return _winner_of_trial(entrant, variant) if unfamiliar_options(entrant.agent, variant) else name
    return "scripted"


def _winner_of_trial(network: Entrant, variant: Variant) -> str:
    """Outside its training a network may still be far stronger than the script, or hopeless. Only play can tell."""
    rivals, entrants = enter_opponents(None, variant), [network, Entrant.of("scripted", variant)]  # in a tie, the first
    return max(entrants, key=lambda one: selection_result(variant, one, rivals, TRIAL_GAMES, 0).mean_return).label
