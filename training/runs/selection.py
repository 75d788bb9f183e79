"""Model selection: scoring agents on deals that neither training nor the final evaluation uses."""

import math
from collections.abc import Mapping
from statistics import fmean

from ...envs.core.runtime import Agent
from ...evaluation.matches import Entrant, baseline_names, enter_opponents, selection_result
from ...evaluation.parallel import ALONE, WorkerGroup
from ..recipes.recipe import Recipe


class Selection:
    """`agents` holds the opponents by their names in the recipe."""

    def __init__(self, recipe: Recipe, agents: Mapping[str, Agent], group: WorkerGroup = ALONE) -> None:
        self._recipe, self._variant, self._agents, self._group = recipe, recipe.variant(), agents, group

    def opponents(self, name: str | None) -> list[Entrant]:
        """Return the opponent that the recipe names, or else the game's usual one. A solo game has none."""
        return [Entrant(name, self._agents[name])] if name else enter_opponents(None, self._variant)

    def scores(self, entrant: Entrant) -> dict[str, float]:
        """Return the win rate and the mean return, each averaged over the selection opponents."""
        config = self._recipe.evaluation
        opponents = [self.opponents(name) for name in config.select_against or [config.against]]
        games = math.ceil(config.selection_games / len(opponents) / self._group.size)
        seed = self._group.seed(self._recipe.seed)
        own = [selection_result(self._variant, entrant, other, games, seed) for other in opponents]
        results = [result for part in self._group.all_gather(own) for result in part]
        return {
            "selection_win_rate": fmean(result.win_rate for result in results),
            "selection_return": fmean(result.mean_return for result in results),
        }

    def baseline_scores(self, criterion: str) -> dict[str, float]:
        """Return one of `scores` for each of the game's baselines."""
        return {name: self.scores(Entrant.of(name, self._variant))[criterion] for name in baseline_names(self._variant)}
