"""The help that a learner had, as facts for run.json and as sentences for its reports. Nothing here runs code."""

from collections.abc import Mapping
from pathlib import Path
from typing import Any

from ....agents import BEST_AGENT, split_name
from ....envs.support import canonical, user_path
from ....evaluation.matches import Evaluation


def training_facts(recipe: Mapping[str, Any], opponent: str | None, pretrained: str | None) -> dict[str, Any]:
    """Return the help that the learner had, and how well it knew the opponent of its final evaluation.

    Args:
        recipe: The tables of a run's recipe.toml.
        opponent: The opponent of the final evaluation, if there is one.
        pretrained: The generation that `pretrained` means in this run.
    """

    def identity(agent: str) -> object:
        if not (parts := split_name(agent)).search:
            agent = parts.core  # greedy or sampled, it is the same network
        if (path := user_path(agent)).suffix or len(path.parts) > 1 or path.is_dir():
            return (path.parent if path.name == BEST_AGENT else Path(path)).resolve()
        return pretrained if canonical(agent) == "pretrained" else canonical(agent)

    def is_among(agents: list[str]) -> bool:
        return opponent is not None and identity(opponent) in map(identity, agents)

    league, selectors = recipe.get("league", {}), recipe.get("evaluation", {}).get("select_against")
    scheduled = [point.get("latest_share", 1) for point in recipe.get("schedule", [])]
    return {
        "start": recipe.get("start", {}).get("agent"),
        "start_game": recipe.get("start", {}).get("game"),
        "teacher": recipe.get("teacher", {}).get("agent"),
        "shaping": list(recipe.get("shaping", {})),
        "reward": recipe.get("reward"),
        "opponent": opponent,
        "trained_against": min([league.get("latest_share", 0), *scheduled]) < 1
        and is_among(league.get("opponents", [])),
        "selected_against": is_among(selectors) if selectors else opponent is not None,
    }


def training_notes(facts: Mapping[str, Any]) -> list[str]:
    """Return `training_facts` as sentences."""
    notes = []
    if facts["start"]:
        game = f" ({facts['start_game']})" if facts["start_game"] else ""
        notes.append(f"Warm start: the learner begins with the trained weights of {facts['start']}{game}.")
    if facts["teacher"]:
        notes.append(f"Teacher: the learner is also trained to copy {facts['teacher']}.")
    if rewards := [*facts["shaping"], *filter(None, [facts["reward"]])]:
        notes.append(f"Reward shaping, in training only: {', '.join(rewards)}.")
    uses = ["in training"] * facts["trained_against"] + ["to select the best checkpoint"] * facts["selected_against"]
    if uses:
        notes.append(f"Not held out: {facts['opponent']} plays in the evaluation, and also {' and '.join(uses)}.")
    return notes


def algorithm_notes(facts: Mapping[str, Any]) -> list[str]:
    """Name the user's algorithm in the `facts` of run.json, with each version of its file that has trained."""
    if not (algorithm := facts.get("algorithm")):
        return []
    notes = [f"Algorithm: {algorithm['name']}, whose file has the digest {algorithm['digest']}."]
    if earlier := [f"{one['digest']} up to step {one['until_step']:,}" for one in algorithm["earlier"]]:
        notes.append(f"Mixed code: that file was edited during the run. It had the digest {', then '.join(earlier)}.")
    return notes


def failure_note(evaluation: Evaluation, has_stakes: bool) -> str | None:
    """Say so if the best response in `evaluation` does worse than a baseline."""
    measure = "mean_return" if has_stakes else "win_rate"
    baseline = max(evaluation.baselines, key=lambda result: getattr(result, measure))
    found, usual = (getattr(result, measure) for result in (evaluation.results[0], baseline))
    if found >= usual:
        return None
    score = "mean return is {:+.4f}, below {:+.4f}" if has_stakes else "win rate is {:.1%}, below {:.1%}"
    return (
        f"The best response failed: its {score.format(found, usual)} for {baseline.agent}. That does not show that "
        f"{evaluation.against} is hard to exploit. Try more --steps, or another --recipe."
    )
