"""What a training recipe may say. The text under each field is its entry in docs/reference/recipes.md."""

import json
import math
import warnings
from collections import Counter
from collections.abc import Iterator, Mapping
from contextlib import suppress
from itertools import chain
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Any, Self, cast

import tomli_w
from pydantic import AfterValidator, BeforeValidator, Field, model_validator

from ...agents import (
    Architecture,
    built_in_name,
    file_of,
    generations_of,
    is_zip,
    naming,
    read_facts,
    resolve,
    split_name,
)
from ...envs import GAMES, Rules, built_in_game, find_game
from ...envs.core import Game, InputError, Variant, format_version, size_of
from ...envs.core.runtime import MAX_SEED, Agent, is_neural
from ...envs.support import (
    PlainKeys,
    Reference,
    Schema,
    absolute_reference,
    canonical,
    choose_name,
    is_reference,
    one_of,
    whole_number,
)
from ...evaluation.matches import MAX_AGENTS, MAX_GAMES
from ..environment import LeagueSettings, Reward, Shaping, ShapingTerms
from ..ppo import PPOSettings, SchedulePoints, TeacherSettings
from ..ppo.settings import check_kept_share

if TYPE_CHECKING:
    from ...agents.neural import Network, NeuralAgent

MAX_ROLLOUT_BYTES = 8 << 30
MAX_WORKERS, FEWEST_ROWS_A_WORKER = 256, 8
FEWEST_USEFUL_UPDATES, FEWEST_USEFUL_SLOTS = 50, 32
MAX_MIX = 32


def check_game(game: object) -> str:
    """A built-in game's name, or a user's `file.py:name` with its whole path."""
    return absolute_reference(game) if isinstance(game, str) and is_reference(game) else built_in_game(game)


class StartConfig(Schema):
    """A neural agent whose weights the learner starts from."""

    agent: str
    """A neural agent with the same `network` as the recipe: a built-in name, a run folder or an agent file."""
    game: Annotated[str, BeforeValidator(check_game)] | None = None
    """The game whose built-in agent that is. By default, the recipe's game."""

    def file(self, game: str) -> Path | None:
        return file_of(self.agent, find_game(self.game or game))

    def load(self, recipe: "Recipe", stand_in: str | Path | None = None) -> tuple[Iterator["Network"], Game]:
        """Return the agent's network and its game. For `pretrained`, return every generation, newest first.

        Each is loaded only when it is reached, so that a generation which is not used gives no warning.
        `stand_in` is a copy of the agent's file, to be read instead.
        """
        played, options = find_game(self.game or recipe.game), {}
        if (path := file_of(stand_in or self.agent, played)) and not is_zip(path):
            facts = read_facts(path)
            with suppress(KeyError, TypeError, ValueError):  # loading the file reports its damage
                if facts["game"] in GAMES:
                    played = find_game(facts["game"])
                    played = Rules(int(facts["version"]), int(facts["revision"])).apply_to(played)
                options = dict(json.loads(facts["options"]))
        name = None if path else built_in_name(self.agent.removesuffix(split_name(self.agent, played).suffix), played)
        if name in generations_of(played) and not self.game:
            options = recipe.options
        is_pretrained = name == "pretrained"
        names = reversed(generations_of(played)) if is_pretrained else [path or self.agent]
        return (self._network_of(resolve(name, played.configure(options))) for name in names), played

    def _network_of(self, agent: Agent) -> "Network":
        if not is_neural(agent):
            raise InputError(f"start.agent: {self.agent} has no weights. Give a run folder or an agent file.")
        return cast("NeuralAgent", agent).network


class EvaluationConfig(Schema):
    """How checkpoints are scored, and how the finished run is."""

    against: str | None = None
    """The agent in the other seats of the final evaluation. By default, the game's usual opponent."""
    select_against: Annotated[tuple[str, ...], Field(max_length=MAX_AGENTS)] = ()
    """The opponents against which the best checkpoint is chosen. The games are split among them. By default, the
    opponent of the final evaluation."""
    checkpoints: int = Field(default=10, ge=1, le=10_000)
    """How many checkpoints to save and score, evenly spaced over the run."""
    selection_games: int = Field(default=4096, ge=1, le=MAX_GAMES)
    """How many games each checkpoint plays to get its score."""
    games: int = Field(default=10_000, ge=1, le=MAX_GAMES)
    """How many games each agent plays in the final evaluation."""


def _check_device(device: str) -> str:
    kind, _, number = device.strip().partition(":")
    if number and not (number.isdecimal() and len(number) <= 2):
        raise InputError(f"A device is cpu, cuda or cuda:N, not {device!r}.")
    return choose_name("device", kind, ("cpu", "cuda")) + (f":{int(number)}" if number else "")


def _check_workers(workers: object) -> int | str:
    if isinstance(workers, str) and not workers.strip().isdecimal():
        return choose_name("number of workers", workers, ["auto"])
    return whole_number("workers", int(workers) if isinstance(workers, str) else workers, 1, MAX_WORKERS)


def _check_overlap(overlap: object) -> bool | str:
    choices = {"auto": "auto", "true": True, "false": False}
    return choices[choose_name("value", str(overlap), choices)]


def is_built_in_algorithm(name: object) -> bool:
    return name is None or (isinstance(name, str) and canonical(name) == "ppo")


def _check_algorithm(name: object) -> object:
    if isinstance(name, str) and not is_built_in_algorithm(name) and not is_reference(name):
        raise InputError(
            f"Give ppo, or a Python file and a subclass of PPO in it, as in mine.py:Variant, not {name!r}."
        )
    return None if is_built_in_algorithm(name) else name


def _check_arguments(arguments: dict[str, Any]) -> dict[str, Any]:
    """Return them as the run's recipe.toml will give them back."""
    for key, value in arguments.items():
        try:
            tomli_w.dumps({key: json.loads(json.dumps(value, allow_nan=False))})
        except (TypeError, ValueError):
            raise InputError(
                f"{key} must be a finite number, text, true or false, or a list or table of those, not {value!r:.60}."
            ) from None
    return json.loads(json.dumps(arguments))


class Recipe(Schema):
    """All the settings of a run. The defaults are part of the format: a stored recipe must keep its meaning."""

    format: Annotated[int, format_version(1)] = 1
    """The version of the recipe format."""
    game: Annotated[str, BeforeValidator(check_game)]
    """A name from `clockwork games`, or the `file.py:name` of your own game, relative to the recipe."""
    steps: int = Field(default=5_000_000, ge=1, le=10**11)
    """How many of the learner's decisions to train on, rounded up to whole rollouts. A run of under 50 updates gives a
    warning that says what to set."""
    fade_steps: int | None = Field(default=None, ge=1, le=10**11)
    """The number of steps over which shaping and the teacher fade, and past selves are saved. By default, `steps`,
    or `min_fade_steps` if that is more. Extending a run sets it, so that what has faded does not come back."""
    min_fade_steps: int | None = Field(default=None, ge=1, le=10**11)
    """A run with fewer `steps` fades only as fast as a run of this length. Set it where the learner needs its shaping
    for a fixed number of steps, however short the run is. It does not apply to a warm start."""
    seed: int = Field(default=0, ge=0, le=MAX_SEED)
    """The seed of the initial weights, the training games and all sampling."""
    workers: Annotated[int | str, BeforeValidator(_check_workers)] = "auto"
    """The number of worker processes, from 1 to 256. `auto` uses as many of the available cores as the run can keep
    busy."""
    overlap: Annotated[bool | str, BeforeValidator(_check_overlap)] = "auto"
    """Whether workers form pairs, in which one collects the next rollout while the other learns from the last. `auto`
    decides by the size of an update."""
    threads: int = Field(default=1, ge=1, le=256)
    """The number of torch threads in each worker."""
    device: Annotated[str, AfterValidator(_check_device)] = "cpu"
    """Where the network runs: `cpu`, `cuda` or `cuda:N`. The games always run on the CPU, so a GPU helps most with a
    large network."""
    precision: Annotated[str, one_of("precision", ("auto", "float32", "bfloat16"))] = "auto"
    """The number format of the network during training, and of its copies in the league. `auto` takes `bfloat16` on a
    CPU with AVX-512 BF16, where it is faster. Saved agents are always `float32`."""
    options: Annotated[dict[str, Any], PlainKeys] = Field(default_factory=dict)
    """The game's options, such as `players = 3`. A `components` path is relative to the recipe."""
    mix: Annotated[tuple[Annotated[dict[str, Any], PlainKeys], ...], Field(max_length=MAX_MIX)] | None = None
    """Trains one agent on several variants of the game. Each table lists changes to `options`, as in
    `[{}, { players = 3 }]`, and may describe a solo game. The variants share the parallel games equally, so repeat a
    table to give it more. Checkpoint selection and the final evaluation use `options` alone."""
    shaping: ShapingTerms = Field(default_factory=dict)
    """Extra rewards for training. See [Shaping keys](#shaping-keys)."""
    reward: Reference | None = None
    """The `file.py:name` of your own reward function, relative to the recipe."""
    algorithm: Annotated[Reference | None, BeforeValidator(_check_algorithm)] = None
    """The `file.py:name` of your own subclass of `PPO`, relative to the recipe. By default `ppo`, the built-in one."""
    algorithm_arguments: Annotated[dict[str, Any], AfterValidator(_check_arguments)] = Field(default_factory=dict)
    """Keyword arguments for that subclass, spelled as in its `__init__`."""
    network: Architecture = Architecture()
    ppo: PPOSettings = PPOSettings()
    schedule: SchedulePoints = ()
    """Changes to some settings during the run. See [Schedule keys](#schedule-keys)."""
    league: LeagueSettings = LeagueSettings()
    teacher: TeacherSettings | None = None
    start: StartConfig | None = None
    evaluation: EvaluationConfig = EvaluationConfig()

    @model_validator(mode="after")
    def _fits_the_game(self) -> Self:
        game = self.variant().game
        Shaping(game, self.shaping)
        self.network.check_fit(game)
        check_kept_share(self.ppo.kept_share, bool(self.network.memory), "ppo.kept_share")
        if self.steps_per_update * size_of(game.observation) * 4 > MAX_ROLLOUT_BYTES:
            raise InputError(
                f"A rollout would take over {MAX_ROLLOUT_BYTES >> 30} GiB. Lower ppo.slots or ppo.n_steps."
            )
        if self.worker_count > (most := max(min(self.ppo.slots, self.minibatch_rows // FEWEST_ROWS_A_WORKER), 1)):
            raise InputError(f"These ppo.slots and ppo.batch_size can be shared among at most {most} workers.")
        return self

    @model_validator(mode="after")
    def _can_be_mixed(self) -> Self:
        if not self.mix:
            return self
        if any("components" in changes for changes in self.mix):
            raise InputError("mix: all entries must use the same components. Give them under options.")
        if self.ppo.slots < len(self.mix) * self.worker_count:
            raise InputError("mix: each worker needs a slot for each entry. Raise ppo.slots.")
        if any(one.seats > 1 for one in self.mixed_slots(len(self.mix))) and self.variant().seats == 1:
            raise InputError(
                "mix has multi-player entries, so options must be multi-player too. Put the solo game in mix."
            )
        return self

    def mixed_slots(self, slots: int) -> dict[Variant, int]:
        """Share `slots` equally among the tables of `mix`. Tables that are alike are one variant."""
        mix, counts = self.mix or (), Counter[int]()
        for number, changes in enumerate(mix):
            counts[mix.index(changes)] += len(range(number, slots, len(mix)))
        return {self.played_game().configure(self.options | mix[first]): count for first, count in counts.items()}

    @property
    def worker_count(self) -> int:
        """A new run settles `auto` as it begins. A stored run that has no number began with one process."""
        return self.workers if isinstance(self.workers, int) else 1

    @property
    def cores(self) -> int:
        return self.worker_count * self.threads

    def played_game(self) -> Game:
        return find_game(self.game)

    def variant(self) -> Variant:
        return self.played_game().configure(self.options)

    @property
    def opponent_names(self) -> list[str]:
        return [*self.league.opponents, *self.evaluation.select_against, *filter(None, [self.evaluation.against])]

    @property
    def agent_names(self) -> set[str]:
        return {*self.opponent_names, *([self.teacher.agent] if self.teacher else [])}

    @property
    def code(self) -> list[str]:
        """The `file.py:name` of the user's own network, reward and algorithm."""
        return list(filter(None, [self.network.custom, self.reward, self.algorithm]))

    @property
    def names(self) -> list[str]:
        """All that the recipe loads by name, any of which may be a `file.py:name`."""
        start = [self.start.agent, self.start.game or self.game] if self.start else []
        return [self.game, *self.code, *sorted(self.agent_names), *start]

    def with_code_from(self, stand_ins: Mapping[str, str]) -> Self:
        """Return the recipe with its `code` in the places where this machine has it."""
        names = self.network.custom, self.reward, self.algorithm
        custom, reward, algorithm = (name and stand_ins.get(name, name) for name in names)
        network = self.network.model_copy(update={"custom": custom})
        return self.model_copy(update={"network": network, "reward": reward, "algorithm": algorithm})

    def for_fine_tuning(self, agent: str, network: Architecture) -> Self:
        """Weights that are good already need smaller steps, less exploration, and no shaping or teacher."""
        gentler = {"learning_rate": self.ppo.learning_rate / 4, "ent_coef": self.ppo.ent_coef / 6}
        ppo = self.ppo.model_copy(update=gentler | {"final_exploration_share": 0.0})
        left_out = {"shaping": {}, "teacher": None, "schedule": ()}
        return self.model_copy(update={"start": StartConfig(agent=agent), "network": network, "ppo": ppo} | left_out)

    def try_out(self) -> None:
        """Load all that the recipe names, so that a mistake shows before a run has a folder."""
        self.load_agents()
        if self.algorithm_arguments and not self.algorithm:
            raise InputError(
                "algorithm_arguments are for a class of your own. Name it, as in algorithm=mine.py:Variant."
            )
        if self.reward:
            Reward(self.reward)
        if self.start or self.network.custom:
            from ...agents.neural import CustomNetwork, build_network

            self.warm_start(network := build_network(self.variant().game, self.network))
            if isinstance(network, CustomNetwork):
                network.try_out(self.variant().game)

    def load_agents(self) -> dict[str, Agent]:
        variant = self.variant()
        if self.opponent_names and variant.seats == 1:
            raise InputError(f"{variant.game.name} is a solo game. Remove the opponents from the recipe.")
        with naming(self.code):
            return {name: resolve(name, variant) for name in sorted(self.agent_names)}

    def warm_start(self, network: "Network", stand_in: str | Path | None = None) -> None:
        """Give `network` the weights of `start.agent`, if there is one."""
        from ...agents.neural import warm_start

        if self.start:
            with naming(self.code):
                sources, game = self.start.load(self, stand_in)
                newest = next(sources)
                fitting = (one for one in chain([newest], sources) if one.trunk.architecture.fits(self.network))
                source = next(fitting, newest)
            warm_start(source, game, network, self.variant().game)

    @property
    def names_to_keep(self) -> set[str]:
        """The agents that a run folder keeps a copy of, if they are files."""
        return self.agent_names | ({self.start.agent} if self.start and self.start.file(self.game) else set())

    def warn_of_likely_mistakes(self) -> None:
        is_scheduled = any(point.latest_share is not None for point in self.schedule)
        if self.league.opponents and self.league.latest_share == 1 and not is_scheduled:
            warnings.warn("league.latest_share is 1, so league.opponents will never play. Lower it.", stacklevel=1)
        if self.updates >= FEWEST_USEFUL_UPDATES or self.start:
            return
        slots = self.steps // (FEWEST_USEFUL_UPDATES * self.ppo.n_steps)
        warnings.warn(
            f"This run has only {self.updates} PPO update(s), each of {self.steps_per_update:,} steps, "
            f"and will learn little. Set steps to at least {FEWEST_USEFUL_UPDATES * self.steps_per_update:,}"
            + (f", or ppo.slots to {slots}." if slots >= FEWEST_USEFUL_SLOTS else "."),
            stacklevel=1,
        )

    @property
    def steps_per_update(self) -> int:
        return self.ppo.slots * self.ppo.n_steps

    @property
    def minibatch_rows(self) -> int:
        return min(self.ppo.batch_size, self.steps_per_update)

    @property
    def updates(self) -> int:
        """`steps` is rounded up to whole rollouts."""
        return math.ceil(self.steps / self.steps_per_update)

    @property
    def fade_length(self) -> int:
        least = 0 if self.start else self.min_fade_steps or 0
        return self.fade_steps or max(self.steps, least)

    @property
    def fade_updates(self) -> int:
        return math.ceil(self.fade_length / self.steps_per_update)

    @property
    def checkpoint_updates(self) -> list[int]:
        count = self.evaluation.checkpoints
        return sorted({math.ceil(self.updates * number / count) for number in range(1, count + 1)})

    @property
    def total_steps(self) -> int:
        return self.updates * self.steps_per_update


class StoredRecipe(Recipe):
    """The recipe of a run or sweep that exists, which goes on under the rules that it began with."""

    rules: Any = Field(exclude=True)  # `Rules`

    def played_game(self) -> Game:
        return self.rules.apply_to(find_game(self.game))
