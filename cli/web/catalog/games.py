"""The games, options and agents on offer."""

import threading
import warnings
from collections.abc import Mapping, Sequence
from contextlib import suppress
from dataclasses import replace
from pathlib import Path
from typing import Any

from ....agents import (
    built_in_agents,
    default_opponent,
    game_played_by,
    is_trusted,
    label_of,
    resolve,
    training_variants,
    trusting,
)
from ....envs import GAMES, find_game, without_version
from ....envs.core import Game, InputError, Variant
from ....envs.support import unknown
from ....evaluation.matches import Entrant
from ....evaluation.play import default_adviser
from .files import RunCatalog
from .options import configure, settable_options, with_labels


class GameCatalog:
    def __init__(self, games: Sequence[str], agents: Sequence[str], components: Path | None, runs: RunCatalog) -> None:
        self._runs, self._loading = runs, threading.Lock()
        self.by_name = {game.name: game for game in map(find_game, games or GAMES)}
        if components and len(games) != 1:
            raise InputError("--components needs exactly one GAME.")
        self._fixed = {"components": components} if components else {}
        for game in self.by_name.values():
            game.configure(self._fixed)
        self._trust = is_trusted()  # requests are answered on other threads
        self._agents = {agent: self._games_of(agent) for agent in agents}

    def _games_of(self, agent: str) -> list[str]:
        """An agent file says which game it plays. Any other agent is offered wherever it loads."""
        fitting, refusals = [], []
        for game in self.by_name.values():
            try:
                played = game_played_by(agent, game)
                if played is None:
                    resolve(agent, game.configure(self._fixed))
                if played in (None, game.name):
                    fitting.append(game.name)
            except InputError as error:
                refusals.append(error)
        if not fitting:
            raise refusals[0] if refusals else InputError(f"{agent} plays none of: {', '.join(self.by_name)}.")
        return fitting

    def _offers(self, game: Game) -> dict[str, str | Path]:
        """Map the names that a request may use to the agents that they mean."""
        offered = [agent for agent, games in self._agents.items() if game.name in games]
        return {label_of(name): name for name in (*offered, *built_in_agents(game))} | self._runs.agents(game.name)

    def fitting(self, variant: Variant) -> list[str]:
        """Return the names of the agents that can play this variant."""
        names = []
        for name, agent in self._offers(variant.game).items():
            with suppress(InputError):
                self._load(agent, variant, [])
                names.append(name)
        return names

    def listings(self) -> list[dict[str, Any]]:
        return list(map(self._listing, self.by_name.values()))

    def _listing(self, game: Game) -> dict[str, Any]:
        return {
            "name": game.name,
            "title": game.title,
            "summary": game.summary,
            "options": settable_options(game),
            "agents": list(self._offers(game)),
            "opponent": default_opponent(game),
            "solo": game.configure(self._fixed).seats == 1,
            "cooperative": game.cooperative,
        }

    def variant(self, name: str, options: Mapping[str, Any]) -> Variant:
        if (name := without_version(name)) not in self.by_name:
            raise unknown("game", name, self.by_name)
        return configure(self.by_name[name], options, self._fixed)

    def home_of(self, agent: str, game: str) -> Variant:
        """Return the game with the options that `agent` was last trained with."""
        usual = self.variant(game, {})
        trained = training_variants(self.entrant(agent, usual, []).agent)
        options, allowed = trained[-1]["options"] if trained else {}, settable_options(usual.game)
        return self.variant(game, {name: value for name, value in options.items() if name in allowed})

    def adviser(self, variant: Variant) -> str:
        with self._loading:  # it changes the warnings' filters too
            return default_adviser(variant)

    def entrant(self, name: str, variant: Variant, warned: list[str]) -> Entrant:
        """Load an agent, and add any warnings about it to `warned`."""
        if name not in (offers := self._offers(variant.game)):
            raise unknown("agent", name, offers)
        return replace(self._load(offers[name], variant, warned), label=name)

    def _load(self, agent: str | Path, variant: Variant, warned: list[str]) -> Entrant:
        # All threads share the warnings' filters.
        with self._loading, trusting(self._trust), warnings.catch_warnings(record=True, action="always") as caught:
            entrant = Entrant.of(agent, variant)
        messages = (str(one.message) for one in caught or () if issubclass(one.category, UserWarning))
        warned += [with_labels(message, variant.game) for message in messages]
        return entrant
