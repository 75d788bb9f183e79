"""What a game gives the core, and a game with its options chosen."""

import functools
import hashlib
from collections.abc import Callable, Mapping
from dataclasses import dataclass
from enum import IntEnum
from pathlib import Path
from typing import TYPE_CHECKING, Any, ClassVar

import numpy as np

from .compiler import rule
from .errors import InputError, canonical, unknown
from .features import Features, features_of
from .files import read_toml, user_path
from .records import Record, blanks
from .schema import Schema, key_name
from .state import State, standard_forfeit, standard_payoff

if TYPE_CHECKING:
    from PIL.Image import Image

View = dict[str, Any]


class Options(Schema):
    """A game's keyword arguments."""

    learned_apart: ClassVar[tuple[str, ...]] = ()  # options whose values each need an agent of their own

    @property
    def seats(self) -> int:
        return 1


class EmptyKit(Record):
    unused: int


class NoFigures(Features):
    pass


@rule
def do_nothing(*_arguments: Any) -> None:
    pass


@dataclass(frozen=True, kw_only=True)
class Game:
    """A game is plain functions over a state `s` and a `kit`, the record of its options and components."""

    name: str
    title: str
    summary: str = ""
    version: int = 0
    state: type[State]
    actions: type[IntEnum]
    observation: type[Features]
    figures: type[Features] = NoFigures
    options: type[Options] = Options
    components: type[Schema] | None = None
    default_components: Path | None = None
    kit: type[Record] = EmptyKit
    simultaneous: bool = False  # all seats choose at once; they are asked in turn, and choices stay hidden

    # Rules, which are compiled. Output records and masks arrive zeroed.
    setup: Callable[[Any, Any], None]  # (s, kit)
    legal: Callable[[Any, Any, int, Any], None]  # (s, kit, seat, mask)
    apply: Callable[[Any, Any, int], None]  # (s, kit, action), for s.to_act
    observe: Callable[[Any, Any, int, Any], None]  # (s, kit, seat, observation)
    measure: Callable[[Any, Any, int, Any], None] = do_nothing  # (s, kit, seat, figures)
    forfeit: Callable[[Any, Any, int], None] = standard_forfeit  # (s, kit, seat)
    payoff: Callable[[Any, Any, int], float] = standard_payoff  # (s, kit, seat): the total so far
    redraw: Callable[[Any, Any, int], None] = do_nothing  # (s, kit, seat), after the streams are replaced

    # Plain Python. Text and pictures are made from a view, so they cannot show what it hides.
    pack: Callable[[Any, Any, Any], None] = do_nothing  # (kit, options, components)
    arrange: Callable[[Any, Any, Mapping[str, Any]], None] = do_nothing  # (s, kit, reset options)
    view: Callable[[Any, "Variant", int], View]  # (s, variant, seat)
    text: Callable[[View, "Variant"], str] | None = None
    picture: Callable[[View, "Variant"], "Image"] | None = None

    @property
    def action_names(self) -> list[str]:
        return [canonical(action.name) for action in self.actions]

    @property
    def option_names(self) -> list[str]:
        return [*self.options.model_fields, *(["components"] if self.components else [])]

    @functools.cached_property
    def encoding(self) -> str:
        """Names the layout of observations and actions. A network fits exactly one."""
        layout = [(name, field.positions.tolist()) for name, field in features_of(self.observation).items()]
        return f"v{self.version}-{_digest(repr((layout, self.action_names)).encode())}"

    def configure(self, options: Mapping[str, Any] | None = None) -> "Variant":
        """This game with `options` checked and its components loaded."""
        options = options or {}
        for key in options:
            if key_name(key) not in self.option_names:
                raise unknown(f"{self.name} option", key, self.option_names)
        given = {key: value for key, value in options.items() if key_name(key) != "components"}
        path = next((value for key, value in options.items() if key not in given), None)
        checked = self.options.parse(given, f"Options of {self.name}")
        components = self._load_components(path)
        kit = blanks(self.kit, 1)
        self.pack(kit[0], checked, components)
        return Variant(self, checked, components, kit)

    def _load_components(self, path: object) -> Schema | None:
        if self.components is None:
            return None
        path = self.default_components if path is None else path
        if not isinstance(path, str | Path):
            raise InputError(f"components must be the path of a TOML file, not {path!r}.")
        data = read_toml(user_path(path), "components file")
        return self.components.parse(data, f"Components file {path}")


@dataclass(frozen=True, eq=False)
class Variant:
    """A game with its options and components fixed."""

    game: Game
    options: Any
    components: Any
    kits: np.ndarray  # of length 1: a stored `kits[0]` would come loose from its array in a deep copy

    @property
    def seats(self) -> int:
        return self.options.seats

    @property
    def kit(self) -> Any:
        return self.kits[0]

    @property
    def components_digest(self) -> str:
        """Equal for components that play alike, whatever their files' layout, comments and sources."""
        if self.components is None:
            return ""
        kit = blanks(self.game.kit, 1)
        self.game.pack(kit[0], self.game.options(), self.components)
        return _digest(kit.tobytes())


def _digest(content: bytes) -> str:
    return hashlib.sha256(content).hexdigest()[:12]
