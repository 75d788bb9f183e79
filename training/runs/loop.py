"""The training loop: update, score and save checkpoints, then evaluate. Importing it imports torch."""

import math
import time
from collections.abc import Callable, Mapping

from ...agents import read_agent, write_agent
from ...agents.neural import NeuralAgent
from ..evaluation.arena import Entrant
from ..evaluation.evaluator import compare
from ..reports.files import write_json
from .checkpoint import TrainingState
from .folder import Run
from .learner import Learner
from .learning_curve import draw_learning_curve
from .progress import Progress
from .recipe import Recipe
from .selection import Selection
from .stored import store_facts, store_recipe, stored_agents, stored_start


def complete(run: Run, recipe: Recipe, stand_ins: Mapping[str, str], report: Callable[[Progress], None]) -> None:
    """Train to the recipe's last step, from the folder's checkpoint if it has one, and write the final evaluation."""
    agents = stored_agents(run, recipe, stand_ins)
    state, selection = TrainingState.initial(Learner(recipe, agents)), Selection(recipe, agents)
    if run.checkpoint.exists():
        state.load(run.checkpoint)
    else:
        store_recipe(run, recipe)
        recipe.warm_start(state.learner.model.network, stored_start(run, recipe, stand_ins))
    _learn(run, state, selection, report)
    _evaluate(run, state, selection)


def _learn(run: Run, state: TrainingState, selection: Selection, report: Callable[[Progress], None]) -> None:
    learner, metrics, recipe = state.learner, state.metrics, state.learner.recipe
    count = recipe.evaluation.checkpoints
    checkpoints = {math.ceil(recipe.updates * number / count) for number in range(1, count + 1)}
    baselines = selection.baseline_scores(metrics.criterion)
    rows_written = learner.updates_done
    started = time.monotonic() - (metrics.rows[-1]["seconds"] if metrics.rows else 0)
    while learner.updates_done < recipe.updates:
        row = learner.update()
        if due := learner.updates_done in checkpoints:
            row |= _score_and_keep_if_best(state, selection)
        metrics.add(**row, seconds=time.monotonic() - started)
        if due:
            _write_outputs(run, state, baselines, rows_written)
            state.save(run.checkpoint)  # last: a stop before this repeats the same work, to the same files
            rows_written = learner.updates_done
        win_rates = metrics.recent_win_rate(), row.get("selection_win_rate")
        report(Progress(run, int(row["steps"]), recipe.total_steps, *win_rates))


def _score_and_keep_if_best(state: TrainingState, selection: Selection) -> dict[str, float]:
    learner, criterion = state.learner, state.metrics.criterion
    scores = selection.scores(Entrant("learner", NeuralAgent(learner.model.network, greedy=learner.variant.seats == 1)))
    if not (state.metrics.column(criterion) > scores[criterion]).any():
        state.best_weights = learner.weights()
    return scores


def _write_outputs(run: Run, state: TrainingState, baselines: Mapping[str, float], rows_written: int) -> None:
    variant, recipe = state.learner.variant, state.learner.recipe
    write_agent(run.last, variant, recipe.network, state.learner.weights())
    write_agent(run.best, variant, recipe.network, state.best_weights)
    state.metrics.write(run, rows_written)
    draw_learning_curve(run.learning_curve, f"{variant.game.title}, seed {recipe.seed}", state.metrics, baselines)


def _evaluate(run: Run, state: TrainingState, selection: Selection) -> None:
    variant, recipe, totals = state.learner.variant, state.learner.recipe, state.metrics.rows[-1]
    entrants = [Entrant("best", read_agent(run.best, variant)), Entrant("last", read_agent(run.last, variant))]
    opponent = selection.opponent(recipe.evaluation.against)
    evaluation = compare(variant, entrants, opponent, recipe.evaluation.games, recipe.seed)
    store_facts(run, recipe, steps=int(totals["steps"]), training_seconds=round(totals["seconds"], 1))
    write_json(run.evaluation_file, evaluation.to_dict())  # last: it marks the run as finished
