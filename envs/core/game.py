"""What a game gives the core, and a game with its options chosen."""

import functools
import hashlib
import json
import re
from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import dataclass, field, replace
from enum import IntEnum
from pathlib import Path
from typing import Any

import numpy as np
from gymnasium import spaces
from pydantic import BaseModel

from ..support import (
    InputError,
    Schema,
    Upgradable,
    absolute_reference,
    canonical,
    key_name,
    load_reference,
    parse_model,
    unknown,
    whole_number,
)
from .components import as_written, compress, decompress, load_components
from .events import Event
from .features import Features, bounds_of, features_of, scalar_of
from .jit import rule
from .records import Record, blanks, dtype_of
from .score_sheet import ScoreSheet
from .seat_names import DISPLAY_KEYS, NAMES, named
from .state import MAX_SEATS, State, standard_forfeit, standard_payoff, team_forfeit, team_payoff

View = dict[str, Any]

RULES = ("setup", "legal", "apply", "observe", "observe_overview", "measure", "forfeit", "payoff", "redraw")
# Environments and commands take these beside a game's options.
RESERVED = (
    "game", "slots", "num_envs", "n_envs", "seed", "seat", "strict", "threads", "opponents", "render_mode", "autoreset",
    "autoreset_mode", "agent", "agents", "against", "baseline", "games", "out", "ray", "record", "steps",
    "trust", "partners", "shaping", "reward", "extend", "anchor", "drop", "overwrite",
)  # fmt: skip


class Options(Schema):
    """The base class of a game's keyword arguments: a frozen pydantic model that refuses unknown keys.

    A field or property `seats` replaces the game's own number of seats.

    Example:
        >>> from pydantic import Field
        >>> from clockwork_rl.envs.core import Options
        >>> class NimOptions(Options):
        ...     stones: int = Field(default=21, ge=1, le=100)
        >>> NimOptions(stones=15).stones
        15
    """

    def _comes_up_with(self, name: str, other: Any) -> bool:
        """Whether games in which the option `name` is `other` often play as if it had its value here, by a draw."""
        return False


class HiddenInformationWarning(UserWarning):
    """A game has no `redraw` and does not say that it has no secrets, so an agent that looks ahead may cheat."""


class EmptyKit(Record):
    unused: int


class NoFigures(Features):
    pass


@rule
def do_nothing(*_arguments: Any) -> None:
    pass


@dataclass(frozen=True, kw_only=True)
class Game(Upgradable):
    """The definition of a game: its classes, its rules and its display.

    Rules are compiled. Each takes the state `s` and the `kit`, a record of the options and components. A mask or record
    that a rule must fill arrives zeroed. The other functions are plain Python. Text and pictures are made from a view,
    so they cannot show what it hides.

    Args:
        name: Up to 40 lower-case letters, digits and hyphens. It names runs, and the ids that `envs.register` makes.
        title: What reports call the game.
        state: A subclass of `State`.
        actions: An `IntEnum`, numbered from 0.
        observation: A subclass of `Features` or `ByteFeatures`.
        setup: The rule `(s, kit)` that starts a game.
        legal: The rule `(s, kit, seat, mask)` that marks the legal actions. There must be at least one.
        apply: The rule `(s, kit, action)` that plays for `s.to_act`, and then sets who is next or ends the game.
        observe: The rule `(s, kit, seat, observation)` that fills in what the seat may know.
        view: A function `(s, variant, seat)` that returns what the seat knows, as a JSON-ready dict.

    Optional facts:
        summary: One sentence about the game.
        guide: How to play, in a few paragraphs.
        version: The number in the game's ids, by default 0. Raise it when stored agents and records no longer fit.
        seats: The number of players, by default 1. A `seats` in the options replaces it.
        simultaneous: True if all seats choose at once. They are still asked in turn, and the rules hide their choices.
        perfect_information: True if every seat may know the whole state, except for future random draws.
        cooperative: True if all seats win or lose together. End the game with `core.finish` or `lose_together`.
        open_actions: The actions that other seats see by name. By default all, or none if the game has a `redraw`.

    Optional classes:
        options: A subclass of `Options`, for the game's keyword arguments.
        components: A subclass of `ComponentsFile`, or any pydantic model, that describes a TOML file.
        default_components: The path of the file that is used unless a user gives another.
        kit: A subclass of `Record` that holds what the rules need of the options and components.
        figures: A subclass of `Features` with statistics about a seat, for reports and shaping.
        overview: A base class of a long observation. A run whose network reads no more than this observes only this.

    Optional rules:
        redraw: `(s, kit, seat)` replaces what the seat cannot know with a consistent random guess. The streams are
            reseeded first. A game with hidden information needs it.
        payoff: `(s, kit, seat)` returns the seat's total reward so far. By default, that follows from who won.
        forfeit: `(s, kit, seat)` takes out a seat that played an illegal action. By default it loses, and the next
            seat moves.
        measure: `(s, kit, seat, figures)` fills in the `figures`.
        observe_overview: `(s, kit, seat, overview)` is the part of `observe` that fills in the `overview`.

    Optional functions:
        pack: `(kit, options, components)` fills in the kit.
        text: `(view, variant)` returns the position as text.
        picture: `(view, variant)` returns it as a Pillow image or a `render.Canvas`.
        describe: `(view, variant, action_name)` returns a legal move in words.
        question: `(view, variant)` returns what the seat to act is asked.
        words: `(variant, kind, value)` returns the text for a `{:kind}` field of `core.report`.
        ending: `(s, variant)` returns why the game ended, a colon, and the scores.
        score_sheet: `(s, variant, events)` returns the `ScoreSheet` of a finished game.
        badge: `(s, variant, seat)` returns the seat's colour or letter on the board.
        faction: `(s, variant, seat)` names what the seat played as, for win rates by starting choice.
        option_cards: `(variant)` returns `{option: {value: [title, line, ...]}}`, which the browser's lobby shows.

    Raises:
        InputError: A name, a class or a combination of fields cannot be used.

    Example:
        >>> from dataclasses import replace
        >>> from clockwork_rl import envs
        >>> from clockwork_rl.examples.connect_four import game
        >>> envs.make_batch(replace(game, title="Four in a Row"), slots=2).action_masks().shape
        (2, 7)
    """

    name: str
    title: str
    summary: str = ""
    guide: str = ""
    version: int = 0
    revision: int = 0  # of the rules. A kit's field `revision` gets it, so that stored games keep the old ones
    seats: int = 1
    state: type[State]
    actions: type[IntEnum]
    observation: type[Features]
    overview: type[Features] | None = None
    figures: type[Features] = NoFigures
    options: type[Options] = Options
    components: type[BaseModel] | None = None
    default_components: Path | None = None
    kit: type[Record] = EmptyKit
    simultaneous: bool = False
    perfect_information: bool = False
    cooperative: bool = False

    # Rules, which are compiled
    setup: Callable[[Any, Any], None]
    legal: Callable[[Any, Any, int, Any], None]
    apply: Callable[[Any, Any, int], None]
    observe: Callable[[Any, Any, int, Any], None]
    observe_overview: Callable[[Any, Any, int, Any], None] = do_nothing
    measure: Callable[[Any, Any, int, Any], None] = do_nothing
    forfeit: Callable[[Any, Any, int], None] = standard_forfeit
    payoff: Callable[[Any, Any, int], float] = standard_payoff
    redraw: Callable[[Any, Any, int], None] = do_nothing

    # Plain Python
    pack: Callable[[Any, Any, Any], None] = do_nothing
    arrange: Callable[[Any, Any, Mapping[str, Any]], None] = do_nothing  # (s, kit, reset options)
    arrangement: Callable[[Any], dict[str, Any]] | None = None  # (s): reset options for what agents announced
    view: Callable[[Any, "Variant", int], View]
    text: Callable[[View, "Variant"], str] | None = None
    picture: Callable[[View, "Variant"], Any] | None = None
    describe: Callable[[View, "Variant", str], str] | None = None
    words: Callable[["Variant", str, Any], str] | None = None
    ending: Callable[[Any, "Variant"], str] | None = None
    question: Callable[[View, "Variant"], str] | None = None
    score_sheet: Callable[[Any, "Variant", Sequence[Event]], ScoreSheet] | None = None
    badge: Callable[[Any, "Variant", int], str] | None = None
    option_cards: Callable[["Variant"], dict[str, dict[str, list[str]]]] | None = None
    faction: Callable[[Any, "Variant", int], str | None] | None = None
    open_actions: tuple[int, ...] | None = None

    reference: str | None = field(default=None, compare=False)  # the `file.py:name` that it was loaded by
    # `observe_overview`, with the `observation` and `observe` that it is a part of. `replace` hands it on.
    _overview_of: tuple[Any, Any, Any] | None = field(default=None, compare=False)

    def __post_init__(self) -> None:
        if not re.fullmatch(r"[a-z][a-z0-9-]{0,39}", self.name):
            raise InputError(f"A game's name is up to 40 small letters, digits and hyphens, not {self.name!r}.")
        kinds = {"state": State, "actions": IntEnum, "observation": Features, "figures": Features, "options": Options}
        for part, kind in kinds.items():
            if not isinstance(getattr(self, part), type) or not issubclass(getattr(self, part), kind):
                raise InputError(f"{part} must be a class that extends {kind.__name__}.")
        if self.components and not (isinstance(self.components, type) and issubclass(self.components, BaseModel)):
            raise InputError("components must be a class that extends pydantic's BaseModel.")
        self._drop_outdated_overview()
        if self.overview and (self.observe_overview is do_nothing or not issubclass(self.observation, self.overview)):
            raise InputError("overview must be a base class of the observation, and needs the rule observe_overview.")
        if self.perfect_information and (self.simultaneous or self.has_secrets):
            raise InputError("A game with a redraw or with simultaneous moves has secrets. Remove perfect_information.")
        if not self.actions.__members__ or list(self.actions) != list(range(len(self.actions))):
            raise InputError(f"Number the members of {self.actions.__name__} in order, from 0.")
        if taken := [name for name in self.option_names if name in RESERVED]:
            raise InputError(f"The environments have an argument {taken[0]!r} of their own. Rename the option.")
        dtype_of(self.state), features_of(self.observation), features_of(self.figures)  # pyright: ignore
        for name, alone, together in (
            ("payoff", standard_payoff, team_payoff),
            ("forfeit", standard_forfeit, team_forfeit),
        ):
            if getattr(self, name) in (alone, together):
                object.__setattr__(self, name, together if self.cooperative else alone)
        for name in RULES:
            rule(getattr(self, name))

    def _drop_outdated_overview(self) -> None:
        """A copy with another `observation` or `observe` has no overview, unless it has its own `observe_overview`."""
        before, now = self._overview_of, (self.observe_overview, self.observation, self.observe)
        if before and before[0] is now[0] and before != now:
            object.__setattr__(self, "overview", None)
        object.__setattr__(self, "_overview_of", now if self.overview else None)

    def __repr__(self) -> str:
        return f"<Game {self.name}>"

    def __hash__(self) -> int:
        return hash(self.name)  # a script finds its driver by the game at every call

    def __deepcopy__(self, _memo: object) -> "Game":
        return self

    @property
    def action_names(self) -> list[str]:
        return list(self._action_names)

    @functools.cached_property
    def action_numbers(self) -> Mapping[str, int]:
        return {name: number for number, name in enumerate(self._action_names)}

    @functools.cached_property
    def _action_names(self) -> tuple[str, ...]:
        return tuple(canonical(action.name) for action in self.actions)

    def observation_space(self) -> spaces.Box:
        """Return a new space for one seat's observation."""
        return spaces.Box(*bounds_of(self.observation), dtype=scalar_of(self.observation).type)

    def action_space(self) -> spaces.Discrete:
        """Return a new space for one seat's action."""
        return spaces.Discrete(len(self.actions))

    @property
    def pays_by_result(self) -> bool:
        """Whether winning is all that counts, rather than by how much."""
        return self.payoff in (standard_payoff, team_payoff)

    @property
    def has_secrets(self) -> bool:
        return self.redraw is not do_nothing

    @property
    def may_leak(self) -> bool:
        """Whether it may have secrets that a redraw would leave in place."""
        return not self.has_secrets and not self.perfect_information

    def is_open(self, action: int) -> bool:
        if self.open_actions is None:
            return not self.has_secrets and not self.simultaneous
        return action in self.open_actions

    @property
    def option_names(self) -> list[str]:
        return [*self.options.model_fields, *(["components"] if self.components else [])]

    @functools.cached_property
    def encoding(self) -> str:
        """Names the layout of observations and actions. A network fits exactly one."""
        layout = [(name, part.positions.tolist()) for name, part in features_of(self.observation).items()]
        return f"v{self.version}-{_digest(repr((layout, self.action_names)).encode())}"

    def configure(self, options: Mapping[str, Any] | None = None) -> "Variant":
        """This game with `options` checked and its components loaded."""
        options = options or {}
        for key in options:
            if key_name(key) not in self.option_names:
                raise unknown(f"{self.name} option", key, self.option_names)
        given = {key: value for key, value in options.items() if key_name(key) != "components"}
        path = next((value for key, value in options.items() if key not in given), None)
        return self._variant(self.options.parse(given, f"Options of {self.name}"), self.load_components(path))

    def with_components(self, options: Mapping[str, Any], values: Mapping[str, Any] | None) -> "Variant":
        """The same from the components' own values, or the defaults, so that no path is ever followed."""
        if self.components and values is not None:
            components = parse_model(self.components, values, "Components")
        else:
            components = self.load_components(None)
        return self._variant(self.options.parse(options, f"Options of {self.name}"), components)

    def with_compressed_components(self, options: Mapping[str, Any], text: str) -> "Variant":
        """The same from `Variant.compressed_components`. Many files may hold the same, which is checked once."""
        return _stored_variant(self, self.reference, json.dumps(options), text)

    def _variant(self, checked: Options, components: BaseModel | None) -> "Variant":
        variant = Variant(self, checked, components, self.packed(checked, components))
        whole_number(f"The seats of {self.name}", variant.seats, 1, MAX_SEATS)
        return variant

    def packed(self, options: Options, components: BaseModel | None) -> np.ndarray:
        """Return an array of one kit."""
        kits = blanks(self.kit, 1)
        kits.view(np.uint8)[self.revision_bytes].view(np.int64)[:] = self.revision
        self.pack(kits[0], options, components)
        return kits

    @property
    def revision_bytes(self) -> slice:
        """Where the kit's `revision` lies. It is empty for a game whose rules were never corrected."""
        start = _revision_offset(dtype_of(self.kit))
        return slice(0) if start is None else slice(start, start + 8)

    def load_components(self, given: object) -> BaseModel | None:
        return self.components and load_components(self.components, self.default_components, given)


@dataclass(frozen=True, eq=False)
class Variant(Upgradable):
    """A game with its options and components fixed. A game's `view`, `text` and `picture` are given one.

    Attributes:
        options: An instance of the game's `Options`.
        components: An instance of its components' model, or None.
        seats: How many seats play.

    Example:
        >>> from clockwork_rl.examples.kuhn_poker import game
        >>> game.configure().seats
        2
    """

    game: Game
    options: Any
    components: Any
    kits: np.ndarray  # of length 1, as the drivers take it

    def __deepcopy__(self, _memo: object) -> "Variant":
        return self

    @functools.cached_property
    def seats(self) -> int:
        return getattr(self.options, "seats", self.game.seats)

    @property
    def has_rivals(self) -> bool:
        """Whether anybody plays against a seat. In a solo or a co-operative game nobody does."""
        return self.seats > 1 and not self.game.cooperative

    @property
    def kit(self) -> Any:
        return self.kits[0]

    def text(self, view: View) -> str:
        if self.game.text:
            return named(self.game.text(view, self), view.get(NAMES, ()))
        return "\n".join(f"{key}: {json.dumps(value)}" for key, value in view.items() if key not in DISPLAY_KEYS)

    def describe(self, view: View, action: str) -> str:
        words = self.game.describe(view, self, action) if self.game.describe else plain_words(action)
        return named(words, view.get(NAMES, ()))

    def question(self, view: View) -> str:
        """What the seat to act is asked, from its own view."""
        words = self.game.question(view, self) if self.game.question else "What is your move?"
        return named(words, view.get(NAMES, ()))

    def option_cards(self) -> dict[str, dict[str, list[str]]]:
        """What options' values mean: by option and then by value, a title followed by lines of text."""
        return self.game.option_cards(self) if self.game.option_cards else {}

    @property
    def component_values(self) -> dict[str, Any] | None:
        """JSON-ready, for `Game.with_components`. They are whole, so that retuned defaults change nothing stored."""
        return self.components and self.components.model_dump(mode="json", exclude_defaults=True, by_alias=True)

    @functools.cached_property
    def compressed_components(self) -> str:
        return compress(self.component_values)

    @functools.cached_property
    def components_digest(self) -> str:
        """Equal for components that play alike, whatever their files' layout, comments and sources."""
        if self.components is None:
            return ""
        kit = self.game.packed(self.game.options(), self.components).view(np.uint8)
        content, first = np.delete(kit, self.game.revision_bytes).tobytes(), getattr(self.game.kit, "RELEASED_BYTES", 0)
        return _digest(content[:first] if first and not any(content[first:]) else content)

    @property
    def written_components(self) -> dict[str, Any]:
        return as_written(self.components) if self.components else {}

    def plays_like(self, other: "Variant") -> bool:
        same_options = self.options.model_dump() == other.options.model_dump()
        return same_options and self.kits.tobytes() == other.kits.tobytes()


@functools.lru_cache(maxsize=32)
def _stored_variant(game: Game, _reference: str | None, options: str, components: str) -> Variant:
    return game.with_components(json.loads(options), decompress(components))


def action_enum(names: Iterable[str], module: str) -> Any:
    """The enum `Action` of `module`, for a game with too many actions to write out."""
    return IntEnum("Action", [name.upper().replace("-", "_") for name in names], module=module, start=0)


def guide_beside(file: str) -> str:
    return Path(file).with_name("guide.txt").read_text(encoding="utf-8")


def plain_words(name: str) -> str:
    return name.replace("-", " ").capitalize()


def load_game(reference: str) -> Game:
    game = load_reference(reference)
    if not isinstance(game, Game):
        raise InputError(f"{reference} is not a game. Make one with clockwork_rl.envs.core.Game.")
    return replace(game, reference=absolute_reference(reference))


def _revision_offset(dtype: Any) -> int | None:
    """Find the field `revision` in a kit, or in the kit of the game that it builds on."""
    for name, (kind, offset, *_) in (dtype.fields or {}).items():
        if (inner := 0 if name == "revision" and kind == np.int64 else _revision_offset(kind)) is not None:
            return offset + inner
    return None


def _digest(content: bytes) -> str:
    return hashlib.sha256(content).hexdigest()[:12]
