"""The training loop: update, score and save checkpoints, then evaluate. Importing it imports torch."""

import time
from collections.abc import Callable, Mapping
from dataclasses import replace
from typing import Any

import numpy as np

from ...agents import Arrays, training_variant, write_agent
from ...agents.neural import NeuralAgent
from ...evaluation.matches import Entrant, play_and_score
from ...evaluation.parallel import WorkerGroup
from ...evaluation.reports import write_json
from ..recipes.recipe import Recipe
from ..recipes.request import RunRequest
from .algorithm_source import check_unchanged
from .checkpoint import TrainingState
from .folder import Run
from .folder.learning_curve import draw_learning_curve
from .folder.stored import mark_finished, store_facts, store_recipe, stored_agents, stored_start
from .logger import logging_to
from .own_algorithm import blamed_on_algorithm
from .pipeline import learner_for
from .progress import Progress
from .selection import Selection


class TrainingLoop:
    """Starts from the folder's checkpoint, if it has one. Each worker of `group` runs one, in step with the others."""

    def __init__(self, run: Run, recipe: Recipe, request: RunRequest, group: WorkerGroup) -> None:
        self._run, self._recipe, self._request, self._group = run, recipe, request, group
        stand_ins = request.stand_ins or {}
        agents = stored_agents(run, recipe, stand_ins)
        self._learner = learner_for(recipe.with_code_from(stand_ins), agents, group)
        if recipe.algorithm and request.algorithm_digest and not stand_ins:  # a bundle's copy cannot change
            check_unchanged(recipe.algorithm, request.algorithm_digest)
        self._state, self._selection = TrainingState.initial(self._learner), Selection(recipe, agents, group)
        self._best_is_last = bool(run.facts.get("best_is_last"))  # a run goes on choosing as it began
        if run.checkpoint.exists():
            self._state.load(run.checkpoint)
        else:
            if group.leads:
                store_recipe(run, recipe)
            recipe.warm_start(self._learner.network, stored_start(run, recipe, stand_ins))

    def complete(self, report: Callable[[Progress], None], logger: Any = None) -> None:
        """Train to the recipe's last step, or until a callback stops it, and write the final evaluation."""
        with logging_to(logger, self._run) as log:
            self._learn(report, log)
        if self._request.pause_at is None:
            if self._group.leads:
                totals = self._state.metrics.rows[-1]
                outcome = {"steps": int(totals["steps"]), "training_seconds": round(totals["seconds"], 1)}
                store_facts(self._run, self._recipe, **outcome)
            if self._request.evaluates:
                self._evaluate()

    def _learn(self, report: Callable[[Progress], None], log: Callable[[Mapping[str, float]], None]) -> None:
        run, recipe, learner, metrics = self._run, self._recipe, self._learner, self._state.metrics
        baselines = self._selection.baseline_scores(metrics.criterion)
        rows_written, checkpoints = learner.updates_done, set(recipe.checkpoint_updates)
        started = time.monotonic() - (metrics.rows[-1]["seconds"] if metrics.rows else 0)
        callback = learner.begin(self._request.callback)
        if learner.updates_done >= recipe.updates:  # the files may be ahead of the checkpoint, or hold exploit's pick
            self._write_outputs(baselines, rows_written)
        while learner.updates_done < (self._request.pause_at or recipe.updates) and not callback.stopped:
            with blamed_on_algorithm(recipe):
                row = learner.update()
            if due := learner.updates_done in checkpoints or callback.stopped:
                row |= self._score_and_keep_if_best()
            metrics.add(row | {"seconds": time.monotonic() - started}, callback.take_records())
            if due:
                self._write_outputs(baselines, rows_written)
                self._state.save(run.checkpoint)  # last: a stop before this repeats the same work, to the same files
                rows_written = learner.updates_done
            log(metrics.rows[-1])
            scores = [metrics.recent_mean("training_win_rate"), row.get("selection_win_rate")]
            if not learner.variant.game.pays_by_result:
                scores += [metrics.recent_mean("episode_return"), row.get("selection_return")]
            report(Progress(run, int(row["steps"]), recipe.total_steps, *scores))
        callback.on_training_end()

    def _score_and_keep_if_best(self) -> dict[str, float]:
        state, criterion = self._state, self._state.metrics.criterion
        scores = self._selection.scores(self._entrant("learner", self._learner.weights()))
        if self._best_is_last or not (state.metrics.column(criterion) > scores[criterion]).any():
            state.best_weights = self._learner.weights()
        return scores

    def _entrant(self, label: str, weights: Arrays) -> Entrant:
        learner = self._learner
        learned = list(map(training_variant, learner.mix))
        return Entrant(label, NeuralAgent.playing(learner.variant, learner.network.copy(weights), learned))

    def _write_outputs(self, baselines: Mapping[str, float], rows_written: int) -> None:
        run, recipe, learner, state = self._run, self._recipe, self._learner, self._state
        if self._group.leads:
            latest = run.last, run.checkpoint_agent(learner.updates_done * recipe.steps_per_update)
            networks = dict.fromkeys(latest, learner.network) | {run.best: learner.network.copy(state.best_weights)}
            for path, network in networks.items():
                write_agent(path, learner.variant, network, recipe.network, mix=list(learner.mix))
            state.metrics.write(run, rows_written)
            title = f"{learner.variant.game.title}, seed {recipe.seed}"
            draw_learning_curve(run.learning_curve, title, state.metrics, baselines)

    def _evaluate(self) -> None:
        run, recipe = self._run, self._recipe
        best, last = self._state.best_weights, self._learner.weights()
        are_one = all(np.array_equal(best[name], last[name]) for name in last)
        entrants = [self._entrant("best", best), *([] if are_one else [self._entrant("last", last)])]
        opponents = self._selection.opponents(recipe.evaluation.against)
        games, group = recipe.evaluation.games, self._group
        evaluation = play_and_score(self._learner.variant, entrants, opponents, games, recipe.seed, group=group)
        if are_one:
            evaluation.results.append(replace(evaluation.results[0], agent="last"))
        if group.leads:
            write_json(run.evaluation_file, replace(evaluation, notes=[*run.notes, *evaluation.notes]).to_dict())
            mark_finished(run)
