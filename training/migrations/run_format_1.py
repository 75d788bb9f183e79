"""Runs whose run.json has format 1. It states no revision, and may name neither its command nor its training."""

from collections.abc import Iterable, Mapping
from pathlib import Path
from typing import Any

from ...envs import Rules
from ...envs.core import Game
from ...envs.migrations import REWORKED, plain_name, released_game
from ...envs.support import read_toml
from ...evaluation.matches import Evaluation
from ..runs.folder.notes import training_facts, training_notes


def upgraded_facts(facts: dict[str, Any], folder: Path) -> dict[str, Any]:
    """Return run.json with today's name for its game, and its command. It stays format 1 until the run goes on."""
    if facts.get("format") != 1 or not isinstance(name := facts.get("game"), str):
        return facts
    is_exploit = any((folder / mark).exists() for mark in ("responses.json", "warm-start.toml"))
    facts = {"command": "exploit" if is_exploit else "train"} | facts
    return facts if plain_name(name) == name else facts | {"game": plain_name(name), "released_as": name}


def rules_of(facts: Mapping[str, Any], game: Game) -> Rules:
    return Rules.of(released_game(facts.get("released_as", facts["game"]), game))


def training_of(run: Any, against: str | None) -> dict[str, Any]:
    """Return what a later run.json holds as `training`. `against` is the opponent of the final evaluation, if known."""
    recipe = read_toml(run.recipe_file, "recipe")
    return training_facts(recipe, against or recipe.get("evaluation", {}).get("against"), run.facts.get("pretrained"))


def evaluation_notes(run: Any, evaluation: Evaluation) -> list[str]:
    """Return the notes that a later evaluation.json holds."""
    facts = training_of(run, evaluation.against)
    return run.response_notes(facts, run.responses, evaluation) if run.responses else training_notes(facts)


def notes_on_replaced_agents(names: Iterable[str], game: Game) -> list[str]:
    """`names` are the agents that a run of `game` loads as it goes on."""
    if game.name in REWORKED and game.version == 0 and any(map(_is_pretrained, names)):
        return ["Version 0's pretrained is no longer shipped, so this run has gone on with today's in its place."]
    return []


def _is_pretrained(name: str) -> bool:
    return name.lower().rpartition("guide=")[2].partition(",")[0] in ("pretrained", "pretrained-1")
