"""The rest of `exploit` once its fresh learner has trained: a second learner, the pick, and its evaluation."""

from collections.abc import Callable
from dataclasses import replace
from typing import Any

from ...agents import resolve, write_agent
from ...agents.neural import NeuralAgent
from ...envs import Rules, find_game
from ...envs.core.runtime import is_neural
from ...envs.support import replacing_together
from ...evaluation.matches import Entrant, play_and_score, selection_result
from ...evaluation.reports import write_json
from ..recipes.machine import torch_threads
from ..recipes.recipe import Recipe
from ..recipes.request import RunRequest, game_in, load_recipe
from ..runs.folder import TARGET, WARM_START, Run
from ..runs.folder.notes import algorithm_notes, failure_note
from ..runs.folder.stored import mark_finished, stored_agents, stored_rules, write_recipe
from ..runs.progress import Progress
from ..runs.trainer import run_training

FORMAT_VERSION = 1


def finish_exploit(run: Run, on_progress: Callable[[Progress], None] | None) -> None:
    rules = stored_rules(run, find_game(game_in(run.recipe_file)))
    recipe = load_recipe(run.recipe_file, rules=rules)
    name, variant = str(recipe.evaluation.against), recipe.variant()
    target = stored_agents(run, recipe, {})[name]
    learners = {"given" if recipe.start else "fresh": run}
    if is_neural(target) and not recipe.start:
        learners["target"] = _train_from(target, run, recipe, on_progress)
    responses = [
        ({"start": start, "checkpoint": file.stem}, NeuralAgent(network, greedy, variant))
        for start, learner in learners.items()
        for file in {file.read_bytes(): file for file in (learner.last, learner.best)}.values()
        for network in [resolve(file, variant).network]  # pyright: ignore[reportAttributeAccessIssue]
        for greedy in (False, True)
    ]
    with torch_threads(recipe.threads):
        rows = [facts | _selection_scores(agent, target, recipe) for facts, agent in responses]
        scores = [row["win_rate" if variant.game.pays_by_result else "mean_return"] for row in rows]
        pick = scores.index(max(scores))
        entrants = [Entrant("best", best := responses[pick][1]), Entrant("last", resolve(run.last, variant))]
        evaluation = play_and_score(variant, entrants, [Entrant(name, target)], recipe.evaluation.games, recipe.seed)
    tried = [row | {"picked": index == pick} for index, row in enumerate(rows)]
    failed = failure_note(evaluation, run.has_stakes) is not None
    algorithms = dict.fromkeys(note for learner in learners.values() for note in algorithm_notes(learner.facts))
    notes = [
        *algorithms,
        *run.response_notes(run.facts["training"], tried, evaluation),
        *run.facts["notes"],
        *evaluation.notes,
    ]
    with replacing_together(run.folder, run.evaluation_file.name) as stage:
        write_agent(stage(run.best.name), variant, best.network, greedy=best.greedy)
        write_json(stage(run.responses_file.name), {"format": FORMAT_VERSION, "failed": failed, "responses": tried})
        write_json(stage(run.evaluation_file.name), replace(evaluation, notes=notes).to_dict())
    mark_finished(run)


def _selection_scores(agent: NeuralAgent, target: Any, recipe: Recipe) -> dict[str, Any]:
    players = Entrant("response", agent), [Entrant("target", target)]
    result = selection_result(recipe.variant(), *players, recipe.evaluation.games, recipe.seed)
    return {"policy": result.policy, "win_rate": result.win_rate, "mean_return": result.mean_return}


def _train_from(target: Any, run: Run, recipe: Recipe, on_progress: Callable[[Progress], None] | None) -> Run:
    file, recipe_file, folder = run.folder / TARGET, run.folder / f"{WARM_START}.toml", run.folder / WARM_START
    write_agent(file, recipe.variant(), target.network, greedy=target.greedy)
    changes = {
        "league": recipe.league.model_copy(update={"opponents": (str(file),)}),
        "evaluation": recipe.evaluation.model_copy(update={"against": str(file)}),
    }
    tuning = recipe.for_fine_tuning(str(file), target.network.trunk.architecture)
    write_recipe(recipe_file, tuning.model_copy(update=changes))
    overrides, rules = {"steps": recipe.steps, "workers": recipe.workers}, Rules.of(recipe.played_game())
    request = RunRequest(WARM_START, recipe_file, overrides, evaluates=False, rules=rules)
    return run_training(request, folder, folder.exists(), on_progress)
