"""One game in the browser, and what its viewer may be sent."""

import io
import itertools
import threading
from typing import Any

from ...envs.core import InputError
from ...envs.core.runtime import StateBatch, is_neural
from ...envs.render import picture_of
from ...envs.support import choose_name, whole_number
from ...training.evaluation import Entrant
from ...training.play import PlaySession, analyse_decisions
from ...training.records import GameRecord, legal_moves, narrate, result_in_words

THINKING_SECONDS = 0.05  # slower agents go on at the page's next request


class Forbidden(InputError):
    """The request would show the person what their seat cannot know."""


class Stale(InputError):
    """The request was made for an earlier position."""


class BrowserSession:
    """If a `person` holds a seat, only that seat's view is given out. Otherwise any may be, by default `focus`."""

    def __init__(self, play: PlaySession, adviser: Entrant, person: int | None, focus: int = 0) -> None:
        self.lock = threading.Lock()
        self._play, self._match, self._adviser, self._person = play, play.match, adviser, person
        self._focus = focus if person is None else person
        self._log: list[str] = []

    def advance(self) -> None:
        self._play.advance(THINKING_SECONDS)

    def move(self, action: str, at: int) -> None:
        match = self._match
        if at != len(match.actions) or match.to_act != self._person:
            raise Stale("It is not your move there. The game has moved on.")
        name = choose_name("move", "-".join(action.split()), match.batch.legal_names(0))
        match.play(match.variant.game.action_names.index(name))
        self.advance()

    def hint(self) -> dict[str, str]:
        if self._match.to_act != self._person:
            raise Stale("It is not your move.")
        return {"agent": self._adviser.label, "action": self._play.hint(self._adviser)}

    def record(self) -> str:
        if self._person is not None and not self._match.over:
            raise Forbidden("A record holds the deal, so it can be saved only once the game is over.")
        return GameRecord(self._match, self._focus).text()

    def state(self, seat: int | None = None) -> dict[str, Any]:
        match, seat = self._match, self._seat(seat)
        for number, batch in zip(range(len(match.actions)), match.history(), strict=False):
            if number == len(self._log):
                self._log.append(narrate(match, batch, number, self._person))
        entrant = self._play.entrants.get(seat, self._adviser)
        analyst = next((one for one in (entrant, self._adviser) if is_neural(one.agent)), None)
        analyses = analyse_decisions(match, seat, analyst.agent) if analyst else {}
        return {
            "title": match.variant.game.title,
            "players": match.names,
            "person": self._person,
            "seat": seat,
            "log": self._log,
            "waiting": self._play.agent_to_act,
            "live": bool(self._play.entrants),
            "over": match.over,
            "result": result_in_words(match) if match.over else None,
            "errors": [f"{one.label} raised an error" for one in self._play.entrants.values() if one.first_error],
            "judge": analyst and analyst.label,
            "opinions": {number: analysis._asdict() for number, analysis in analyses.items()},
        }

    def frame(self, number: int, seat: int | None) -> dict[str, Any]:
        """Describe the position after `number` moves."""
        batch, seat, variant = self._after(number), self._seat(seat), self._match.variant
        ours, view = batch.to_act[0] == seat, batch.view(0, seat)
        played = self._match.actions[number : number + 1] if ours else []
        return {
            "view": view,
            "text": variant.text(view),
            "moves": list(legal_moves(variant, batch).items()) if ours else [],
            "played": next((variant.game.action_names[action] for action in played if action >= 0), None),
        }

    def board(self, number: int, seat: int | None) -> tuple[bytes, dict[str, Any]]:
        """Return a PNG of the position, and the box in it that can be clicked for each legal move."""
        batch, seat, content = self._after(number), self._seat(seat), io.BytesIO()
        picture = picture_of(self._match.variant, batch.view(0, seat))
        picture.save(content, "PNG", compress_level=1)
        legal = batch.legal_names(0) if batch.to_act[0] == seat else []
        return content.getvalue(), {name: box for name, box in picture.info.get("targets", {}).items() if name in legal}

    def _after(self, number: int) -> StateBatch:
        number = whole_number("The move", number, 0, len(self._match.actions))
        return next(itertools.islice(self._match.history(), number, None))

    def _seat(self, seat: int | None) -> int:
        if self._person is not None and seat not in (None, self._person):
            raise Forbidden("You can see only your own seat's view.")
        return self._focus if seat is None else whole_number("The seat", seat, 0, self._match.variant.seats - 1)
