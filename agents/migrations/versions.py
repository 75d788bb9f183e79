"""Agents that learned another version of a game. Observation fields and actions are matched by name.

Importing it imports torch.
"""

from typing import Any

import numpy as np

from ...envs import find_game
from ...envs.core import Game, InputError, Variant
from ...envs.migrations import REWORKED, version_0
from ..neural.building import build_network
from ..neural.warm_start import input_labels, warm_start

UNKNOWN_ACTION_LOGIT = -30.0  # a network takes an action that it never learned only if it has no other


def version_learned(game: Game, encoding: str | None = None, spaces: Any = None) -> Game:
    """Return the version of `game` that has this encoding, or these spaces. With none, return `game`."""

    def fits(one: Game) -> bool:
        return one.encoding == encoding if spaces is None else (one.observation_space(), one.action_space()) == spaces

    if game.name not in REWORKED or fits(game):
        return game
    return other if fits(other := version_0(game.name) if game.version else find_game(game.name)) else game


def translated_for(variant: Variant, agent: Any, learned: Game) -> Any:
    """Return `agent`, which takes the observations and actions of `learned`, as one that plays `variant`."""
    if learned.version == variant.game.version:
        return agent
    if not agent.training_variants:  # the release's models did not note them
        options, seats = variant.options.model_dump(mode="json"), variant.seats
        agent.training_variants = [
            {"game": learned.name, "version": learned.version, "seats": seats, "options": options, "components": ""}
        ]
    if hasattr(agent, "network") and not (old := agent.network.trunk.architecture).per_item and not old.custom:
        agent.network = _rewired(agent.network, learned, variant.game)
        return agent
    return (TranslatorWithMemory if hasattr(agent, "act_with_memory") else Translator)(agent, learned, variant.game)


def _rewired(network: Any, learned: Game, game: Game) -> Any:
    """A network of our own layers stays one, so that a search, an export or further training can use it."""
    rewired = build_network(game, network.trunk.architecture.model_copy(update={"up_to": None}))
    warm_start(network, learned, rewired, game)
    known = set(learned.action_names)
    unknown = [number for number, name in enumerate(game.action_names) if name not in known]
    logits: Any = list(rewired.policy.children())[-1]
    logits.bias.data[unknown] = UNKNOWN_ACTION_LOGIT
    return rewired.eval()


def _places(wanted: Any, given: Any) -> np.ndarray:
    places = {name: place for place, name in enumerate(given)}
    if missing := [name for name in wanted if name not in places]:
        raise InputError(f"This agent needs {missing[0]}, which this version of the game lacks. Train it again.")
    return np.array([places[name] for name in wanted])


class Translator:
    """Shows any other agent the observations and masks that it learned with."""

    def __init__(self, agent: Any, learned: Game, game: Game) -> None:
        self._agent, self.training_variants = agent, agent.training_variants
        self.can_sample = getattr(agent, "can_sample", True)
        self._inputs = _places(input_labels(learned), input_labels(game))
        self._actions = _places(learned.action_names, game.action_names)

    @property
    def greedy(self) -> bool:
        return self._agent.greedy

    @greedy.setter
    def greedy(self, greedy: bool) -> None:
        self._agent.greedy = greedy

    def act(self, observations: np.ndarray, masks: np.ndarray, rng: np.random.Generator) -> np.ndarray:
        return self._ask(self._agent.act, observations, masks, rng)

    def _ask(self, act: Any, observations: np.ndarray, masks: np.ndarray, *others: Any) -> np.ndarray:
        masks = np.asarray(masks)
        known = masks[..., self._actions] != 0
        has_choice = known.any(axis=-1)
        picks = act(np.asarray(observations)[..., self._inputs], known | ~has_choice[..., None], *others)
        return np.where(has_choice, self._actions[picks], masks.argmax(axis=-1))[()]


class TranslatorWithMemory(Translator):
    def act_with_memory(
        self, observations: np.ndarray, masks: np.ndarray, rng: np.random.Generator, game_ids: np.ndarray,
        first_moves: np.ndarray,
    ) -> np.ndarray:  # fmt: skip
        return self._ask(self._agent.act_with_memory, observations, masks, rng, game_ids, first_moves)
