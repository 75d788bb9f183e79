"""One game in the browser, and what its viewer may be sent."""

import io
import itertools
import re
import threading
from collections.abc import Callable, Sequence
from typing import Any

from PIL import Image

from ...envs.core import InputError
from ...envs.core.runtime import StateBatch, is_neural
from ...envs.render import picture_of
from ...envs.support import whole_number
from ...evaluation.matches import Entrant, results_of
from ...evaluation.play import PlaySession, analyse_decisions, keys_of, move_typed
from ...evaluation.records import GameRecord, Match, legal_moves, result_in_words, view_of
from ...evaluation.review import Playouts
from .story import Story
from .win_chances import WinChances

THINKING_SECONDS = 0.05  # slower agents go on at the page's next request


class Forbidden(InputError):
    """The request would show the person what their seat cannot know."""


class Stale(InputError):
    """The request was made for an earlier position."""


class BrowserSession:
    """If a `person` holds a seat, only that seat's view is given out. Otherwise any may be, by default `focus`."""

    def __init__(
        self, play: PlaySession, adviser: Entrant, playouts: Callable[[int], Playouts], person: int | None, focus: int,
        warnings: Sequence[str],
    ) -> None:  # fmt: skip
        self.lock = threading.Lock()
        self._play, self._match, self._adviser, self._person = play, play.match, adviser, person
        self._focus, self._warnings = focus if person is None else person, list(dict.fromkeys(warnings))
        self._story, self._playouts = Story(play.match, person), playouts
        self._win_chances: dict[int, WinChances] = {}
        self._drawn: dict[tuple[int, int, int | None], Image.Image] = {}  # the last: a frame and a board share it

    def advance(self) -> None:
        self._play.advance(THINKING_SECONDS)

    def move(self, typed: str, at: int) -> None:
        match = self._match
        if at != len(match.actions) or match.to_act != self._person:
            raise Stale("It is not your move there. The game has moved on.")
        name = move_typed(typed, legal_moves(match.variant, match.batch))
        match.play(match.variant.game.action_names.index(name))
        self.advance()

    def hint(self) -> dict[str, str]:
        if self._match.to_act != self._person:
            raise Stale("It is not your move.")
        return {"agent": self._adviser.label, "action": self._play.hint(self._adviser)}

    def record(self) -> tuple[str, str]:
        """Return the record, and a name for its file."""
        match = self._match
        if self._person is not None and not match.over:
            raise Forbidden("A record holds the deal, so it can be saved only once the game is over.")
        result = results_of(match.batch.payoffs)[0, self._focus] if match.over else "unfinished"
        players = "-vs-".join(dict.fromkeys(name[-24:] for name in [match.names[self._focus], *match.names]))
        name = f"{match.variant.game.name}-{players}-{result}-{match.deal % 16**6:06x}"
        return GameRecord(match, self._focus).text(), re.sub(r"[^a-z0-9]+", "-", name.lower()) + ".json"

    def listing(self) -> dict[str, Any]:
        match = self._match
        stage = "finished" if match.over else "your move" if match.to_act == self._person else "in progress"
        return {"title": match.variant.game.title, "players": match.names, "moves": len(match.actions), "stage": stage}

    def state(self, seat: int | None = None) -> dict[str, Any]:
        match, seat = self._match, self._seat(seat)
        entrant = self._play.entrants.get(seat, self._adviser)
        analyst = next((one for one in (entrant, self._adviser) if is_neural(one.agent)), None)
        analyses = analyse_decisions(match, seat, analyst.agent) if analyst else {}
        return self._story.so_far() | {
            "title": match.variant.game.title,
            "guide": match.variant.game.guide or match.variant.game.summary,
            "players": match.names,
            "person": self._person,
            "seat": seat,
            "waiting": self._play.agent_to_act,
            "live": bool(self._play.entrants),
            "over": match.over,
            "result": result_in_words(match) if match.over else None,
            "errors": [f"{one.label} raised an error" for one in self._play.entrants.values() if one.first_error],
            "warnings": self._warnings,
            "judge": analyst and analyst.label,
            "opinions": {number: analysis._asdict() for number, analysis in analyses.items()},
        }

    def win_chances(self, seat: int | None) -> tuple[WinChances, Match]:
        if (seat := self._seat(seat)) not in self._win_chances:
            self._win_chances[seat] = WinChances(self._playouts(seat))
        return self._win_chances[seat], self._match.copy()

    def frame(self, number: int, seat: int | None, stop: int | None = None) -> dict[str, Any]:
        """Describe the position after `number` moves, or a `stop` within the next."""
        batch, seat, variant = self._after(number, stop), self._seat(seat), self._match.variant
        ours, view = stop is None and batch.to_act[0] == seat, view_of(batch, seat, self._person is None)
        played = self._match.actions[number : number + 1] if ours else []
        moves = legal_moves(variant, batch) if ours else {}
        return {
            "view": view,
            "text": variant.text(view),
            "moves": list(moves.items()),
            "keys": list(keys_of(moves)),
            "played": next((variant.game.action_names[action] for action in played if action >= 0), None),
            "notes": self._picture(batch, number, seat, stop).info.get("notes", []),
        }

    def board(self, number: int, seat: int | None, stop: int | None = None) -> tuple[bytes, dict[str, Any]]:
        """Return a PNG of the position, and the box in it that can be clicked for each legal move."""
        batch, seat, content = self._after(number, stop), self._seat(seat), io.BytesIO()
        picture = self._picture(batch, number, seat, stop)
        picture.save(content, "PNG", compress_level=1)
        legal = batch.legal_names(0) if batch.to_act[0] == seat else []
        return content.getvalue(), {name: box for name, box in picture.info.get("targets", {}).items() if name in legal}

    def _picture(self, batch: StateBatch, number: int, seat: int, stop: int | None) -> Image.Image:
        if (key := (number, seat, stop)) not in self._drawn:
            self._drawn = {key: picture_of(self._match.variant, view_of(batch, seat, self._person is None))}
        return self._drawn[key]

    def _after(self, number: int, stop: int | None) -> StateBatch:
        number = whole_number("The move", number, 0, len(self._match.actions))
        if stop is not None:
            return self._story.stop(number, stop)
        return next(itertools.islice(self._match.history(), number, None))

    def _seat(self, seat: int | None) -> int:
        if self._person is not None and seat not in (None, self._person):
            raise Forbidden("You can see only your own seat's view.")
        return self._focus if seat is None else whole_number("The seat", seat, 0, self._match.variant.seats - 1)
