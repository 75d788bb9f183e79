"""Training recipes: what they may say, and reading one with overrides."""

import json
import math
from collections.abc import Mapping
from contextlib import suppress
from os import PathLike
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Any, NamedTuple, Self, cast

from pydantic import AfterValidator, BeforeValidator, Field, model_validator

from ...agents import Architecture, file_of, read_facts, resolve
from ...envs import GAMES, check_findable, find_game, find_variant
from ...envs.core import Game, InputError, Variant, features_of, format_version, size_of
from ...envs.core.runtime import MAX_SEED, MAX_SLOTS, Agent, is_neural
from ...envs.support import (
    Schema,
    absolute_reference,
    choose_name,
    is_reference,
    key_name,
    one_of,
    read_toml,
    unknown,
    user_path,
    with_plain_keys,
)
from ..evaluation.arena import MAX_AGENTS, MAX_GAMES

if TYPE_CHECKING:
    from ...agents.neural import Network, NeuralAgent

MAX_ROLLOUT_BYTES = 8 << 30
OWN_GAME = Path(__file__).with_name("own-game.toml")

Share = Annotated[float, Field(ge=0, le=1)]
Weight = Annotated[float, Field(ge=0, le=100)]
Table = BeforeValidator(lambda table: with_plain_keys(table) if isinstance(table, Mapping) else table)


class PPO(Schema):
    """Named as in Stable-Baselines3, where it has the setting."""

    slots: int = Field(default=1024, ge=1, le=MAX_SLOTS)
    n_steps: int = Field(default=32, ge=2, le=65_536)
    batch_size: int = Field(default=2048, ge=2, le=2**24)
    n_epochs: int = Field(default=2, ge=1, le=100)
    learning_rate: float = Field(default=2e-3, gt=0, le=1)
    optimizer: Annotated[str, one_of("optimizer", ("adam", "muon"))] = "adam"
    gamma: Share = 0.998
    gae_lambda: Share = 0.9
    clip_range: float = Field(default=0.2, gt=0, le=10)
    ent_coef: Weight = 0.005
    barrier_coef: Weight = 0.0
    prediction_coef: Weight = 1.0
    vf_coef: Weight = 0.5
    max_grad_norm: float = Field(default=0.5, gt=0, le=1000)
    skip_forced: bool = False
    # These three fall in a straight line, to this share of where they started.
    final_learning_rate_share: Share = 0.0
    final_exploration_share: Share = 1.0
    final_shaping_share: Share = 1.0


class Teacher(Schema):
    """An agent whose choices the learner is also trained to copy, with a weight that fades."""

    agent: str
    weight: Weight = 1.0
    until: float = Field(default=0.1, gt=0, le=1)  # the share of the run
    learning_rate: Share = 0.0  # added to PPO's meanwhile: copying is far less noisy than learning from results
    lasting_weight: Weight = 0.0  # keeps rare habits alive, which noise would otherwise wear away


def check_game(game: object) -> str:
    """A built-in game's name, or a user's `file.py:name` with its whole path."""
    return (
        absolute_reference(game) if isinstance(game, str) and is_reference(game) else choose_name("game", game, GAMES)
    )


class Start(Schema):
    """A neural agent whose weights the learner starts from."""

    agent: str
    game: Annotated[str, BeforeValidator(check_game)] | None = None  # whose built-in agent it is, if not the recipe's

    def file(self, game: str) -> Path | None:
        return file_of(self.agent, find_game(self.game or game))

    def load(self, game: str, stand_in: str | Path | None = None) -> tuple["Network", Game]:
        """Its network and its game, whatever options it learned with."""
        played, options = find_game(self.game or game), {}
        if path := file_of(stand_in, played) if stand_in else self.file(game):
            facts = read_facts(path)
            played = find_game(facts["game"]) if facts.get("game") in GAMES else played
            with suppress(KeyError, TypeError, ValueError):  # loading the file reports its damage
                options = dict(json.loads(facts["options"]))
        agent = resolve(path or self.agent, played.configure(options))
        if not is_neural(agent):
            raise InputError(f"start.agent: {self.agent} has no weights. Give a run folder or an agent file.")
        return cast("NeuralAgent", agent).network, played


class LeagueSettings(Schema):
    opponents: Annotated[tuple[str, ...], Field(max_length=MAX_AGENTS)] = ()
    past_selves: int = Field(default=20, ge=0, le=1000)
    on_call: int = Field(default=3, ge=1, le=1000)
    latest_share: Share = 0.3


class Checks(Schema):
    against: str | None = None
    select_against: Annotated[tuple[str, ...], Field(max_length=MAX_AGENTS)] = ()
    checkpoints: int = Field(default=10, ge=1, le=10_000)
    selection_games: int = Field(default=4096, ge=1, le=MAX_GAMES)
    games: int = Field(default=10_000, ge=1, le=MAX_GAMES)


def _check_device(device: str) -> str:
    kind, _, number = device.strip().partition(":")
    if number and not (number.isdecimal() and len(number) <= 2):
        raise InputError(f"A device is cpu, cuda or cuda:N, not {device!r}.")
    return choose_name("device", kind, ("cpu", "cuda")) + (f":{int(number)}" if number else "")


class Recipe(Schema):
    """These defaults are part of the format: a stored recipe must keep its meaning."""

    format: Annotated[int, format_version(1)] = 1
    game: Annotated[str, BeforeValidator(check_game)]
    steps: int = Field(default=5_000_000, ge=1, le=10**11)
    seed: int = Field(default=0, ge=0, le=MAX_SEED)
    threads: int = Field(default=1, ge=1, le=256)
    device: Annotated[str, AfterValidator(_check_device)] = "cpu"
    precision: Annotated[str, one_of("precision", ("auto", "float32", "bfloat16"))] = "auto"
    options: Annotated[dict[str, Any], Table] = Field(default_factory=dict)
    shaping: Annotated[dict[str, Annotated[float, Field(ge=-100, le=100)]], Table] = Field(default_factory=dict)
    network: Architecture = Architecture()
    ppo: PPO = PPO()
    league: LeagueSettings = LeagueSettings()
    teacher: Teacher | None = None
    start: Start | None = None
    evaluation: Checks = Checks()

    @model_validator(mode="after")
    def _fits_the_game(self) -> Self:
        game = self.variant().game
        for figure in self.shaping.keys() - features_of(game.figures).keys():
            raise unknown("shaping figure", figure, features_of(game.figures))
        self.network.check_fit(game)
        if self.steps_per_update * size_of(game.observation) * 4 > MAX_ROLLOUT_BYTES:
            raise InputError(
                f"A rollout would take over {MAX_ROLLOUT_BYTES >> 30} GiB. Lower ppo.slots or ppo.n_steps."
            )
        return self

    def variant(self) -> Variant:
        return find_variant(self.game, self.options)

    @property
    def opponent_names(self) -> list[str]:
        return [*self.league.opponents, *self.evaluation.select_against, *filter(None, [self.evaluation.against])]

    @property
    def agent_names(self) -> set[str]:
        return {*self.opponent_names, *([self.teacher.agent] if self.teacher else [])}

    def load_agents(self) -> dict[str, Agent]:
        variant = self.variant()
        if self.opponent_names and variant.seats == 1:
            raise InputError(f"{variant.game.name} is a solo game. Take the opponents out of the recipe.")
        return {name: resolve(name, variant) for name in sorted(self.agent_names)}

    @property
    def names_to_keep(self) -> set[str]:
        """The agents that must travel with a run, if they are files."""
        return self.agent_names | ({self.start.agent} if self.start and self.start.file(self.game) else set())

    @property
    def steps_per_update(self) -> int:
        return self.ppo.slots * self.ppo.n_steps

    @property
    def updates(self) -> int:
        """`steps` is rounded up to whole rollouts."""
        return math.ceil(self.steps / self.steps_per_update)


def shipped_recipes() -> dict[str, Path]:
    from ... import configs

    return {path.stem: path for path in sorted(Path(configs.__file__).parent.glob("*.toml"))}


def find_recipe(source: str | PathLike[str]) -> Path:
    """The file for a game, a shipped recipe's name, or a path."""
    path = user_path(source)
    if not isinstance(source, str) or path.suffix or len(path.parts) > 1:
        return path
    recipes = shipped_recipes()
    return recipes[choose_name("game or recipe", source, recipes)]


class Order(NamedTuple):
    """A recipe as it was asked for."""

    name: str
    path: Path
    overrides: dict[str, Any]
    stand_ins: Mapping[str, str] | None = None  # where this machine has the agents that the recipe names

    @classmethod
    def of(cls, source: str | PathLike[str] | Game, overrides: Mapping[str, Any] | None = None) -> "Order":
        """`source` is a game, a shipped recipe's name or a file. A user's game gets a general recipe."""
        if isinstance(source, Game):
            check_findable(source, "A run records where its game is written.")
            source = source.reference or source.name
        if is_reference(str(source)):
            return cls(find_game(str(source)).name, OWN_GAME, {"game": str(source), **(overrides or {})})
        path = find_recipe(source)
        return cls(path.stem, path, dict(overrides or {}))

    def load(self) -> Recipe:
        return load_recipe(self.path, self.overrides)

    @property
    def game(self) -> object:
        """As the file or the overrides name it, unchecked; None if the file is gone."""
        return _merged(self.path, self.overrides).get("game") if self.path.exists() else None


def load_recipe(path: Path, overrides: Mapping[str, Any] | None = None) -> Recipe:
    """`overrides` has dotted keys. A components or game path in the file is relative to the file."""
    return Recipe.parse(_merged(path, overrides or {}), f"Recipe {path.name}")


def _merged(path: Path, overrides: Mapping[str, Any]) -> dict[str, Any]:
    data = with_plain_keys(read_toml(path, "recipe"))
    if isinstance(data.get("game"), str):
        data["game"] = absolute_reference(data["game"], path.parent)
    if isinstance(data.get("options"), dict):
        options = data["options"] = with_plain_keys(data["options"])
        if isinstance(options.get("components"), str):
            options["components"] = str(path.parent / user_path(options["components"]))
    for key, value in overrides.items():
        _set(data, [key_name(part) for part in key.split(".")], value)
    return data


def _set(table: dict[str, Any], keys: list[str], value: Any) -> None:
    first, *rest = keys
    if rest or isinstance(value, Mapping):
        inner = table[first] = with_plain_keys(table[first]) if isinstance(table.get(first), dict) else {}
        for path, leaf in [(rest, value)] if rest else [([key_name(key)], value[key]) for key in value]:
            _set(inner, path, leaf)
    else:
        table[first] = value
