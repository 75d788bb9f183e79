"""What the command line offered. A request can pick among these, and can name nothing else."""

import hashlib
import os
from collections.abc import Mapping, Sequence
from pathlib import Path
from typing import Any

import numpy as np

from ...agents import built_in_agents, default_opponent, game_played_by, resolve
from ...envs import GAMES, find_game
from ...envs.core import Game, InputError, Variant
from ...envs.support import choices_of, unknown, user_path
from ...training.evaluation import Entrant, results_of
from ...training.play import default_adviser
from ...training.records import GameRecord, parse_record, record_files, replay
from ...training.runs import RUNS, Run, find_runs

MAX_RECORDS = 20_000


class Offers:
    def __init__(
        self, games: Sequence[str], agents: Sequence[str], records: Sequence[Path], runs: Path | None,
        components: Path | None,
    ) -> None:  # fmt: skip
        self.games = {game.name: game for game in map(find_game, games or GAMES)}
        if components and len(games) != 1:
            raise InputError("--components needs exactly one GAME.")
        self._fixed = {"components": components} if components else {}
        for game in self.games.values():
            game.configure(self._fixed)
        self._agents = {agent: self._games_of(agent) for agent in agents}
        if len(files := record_files(records)) > MAX_RECORDS:
            raise InputError(f"Offer at most {MAX_RECORDS:,} records, not {len(files):,}.")
        self._records = {_key(file): file for file in files}
        self.records = [_summary(key, file) for key, file in self._records.items()]
        self._runs = user_path(runs or RUNS)
        if runs and not os.path.isdir(self._runs):  # noqa: PTH112 (Path.is_dir raises on overlong names)
            raise InputError(f"There is no folder {runs}. Check --runs.")

    def _games_of(self, agent: str) -> list[str]:
        """An agent file says which game it plays. Any other agent is offered wherever it loads."""
        fitting, refusals = [], []
        for game in self.games.values():
            try:
                played = game_played_by(agent, game)
                if played is None:
                    resolve(agent, game.configure(self._fixed))
                fitting += [game.name] * (played in (None, game.name))
            except InputError as error:
                refusals.append(error)
        if not fitting:
            raise refusals[0] if refusals else InputError(f"{agent} plays none of: {', '.join(self.games)}.")
        return fitting

    def _agent_names(self, game: Game) -> list[str]:
        offered = [agent for agent, games in self._agents.items() if game.name in games]
        return list(dict.fromkeys([*offered, *built_in_agents(game)]))

    def listing(self, game: Game) -> dict[str, Any]:
        return {
            "name": game.name,
            "title": game.title,
            "summary": game.summary,
            "options": _open_options(game),
            "agents": self._agent_names(game),
            "opponent": default_opponent(game),
            "adviser": default_adviser(game),
        }

    def variant(self, name: str, options: Mapping[str, Any]) -> Variant:
        if name not in self.games:
            raise unknown("game", name, self.games)
        allowed = _open_options(self.games[name])
        for key in options.keys() - allowed.keys():
            raise unknown("option", key, allowed)
        return self.games[name].configure({**options, **self._fixed})

    def entrant(self, name: str, variant: Variant) -> Entrant:
        if name not in self._agent_names(variant.game):
            raise unknown("agent", name, self._agent_names(variant.game))
        return Entrant.of(name, variant)

    def record(self, key: str) -> GameRecord:
        if key not in self._records:
            raise InputError("That record was not offered. Start the server with --records.")
        return replay(self._records[key], list(self.games.values()))

    def runs(self) -> dict[str, tuple[str, Run]]:
        """Each with its name within the folder."""
        return {_key(run.folder): (os.path.relpath(run.folder, self._runs), run) for run in find_runs(self._runs)}


def _key(path: Path) -> str:
    return hashlib.sha256(bytes(path)).hexdigest()[:16]


def _open_options(game: Game) -> dict[str, dict[str, Any]]:
    """Numbers, switches, and text with listed choices or examples. Other text might be a path."""
    options = {}
    for name, field in game.options.model_fields.items():
        choices = choices_of(field) or tuple(field.examples or ())
        if choices or field.annotation in (int, float, bool, int | None):
            options[name] = {"default": field.default, "choices": choices}
    return options


def _summary(key: str, file: Path) -> dict[str, Any]:
    """A damaged record is listed, and refused when it is opened."""
    try:
        record = parse_record(file)
    except InputError:
        if not os.path.isfile(file):  # noqa: PTH113
            raise
        return {"id": key, "file": file.name, "game": "", "agents": [], "moves": 0, "result": "unreadable"}
    payoffs = np.array([record.result.payoffs if record.result else []])
    result = str(results_of(payoffs)[0, record.seat]) if record.seat < payoffs.size else "unfinished"
    facts = {"game": record.game, "agents": record.agents, "moves": len(record.actions), "result": result}
    return {"id": key, "file": file.name, **facts}
