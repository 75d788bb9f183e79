"""One game in the browser, and what its viewer may be sent."""

import re
import threading
from collections.abc import Callable, Sequence
from contextlib import suppress
from typing import Any

from ...agents import ReplyError
from ...envs.adapters.text import keys_of, move_typed
from ...envs.core import InputError
from ...envs.core.runtime import StateBatch, is_neural
from ...envs.render import Part, parts_of, score_sheet_of
from ...envs.support import whole_number
from ...evaluation.matches import Entrant, results_of
from ...evaluation.play import PlaySession, move_probabilities
from ...evaluation.records import GameRecord, legal_moves, result_in_words
from ...evaluation.review import Playouts, Verdict
from .story import Story
from .win_chances import WinChances

THINKING_SECONDS = 0.05  # slower agents go on at the page's next request

Work = Callable[[], dict[str, Any]]  # slow, and so done once the session's lock is released


class Forbidden(InputError):
    """The request would show the person what their seat cannot know."""


class Stale(InputError):
    """The request was made for an earlier position."""


class BrowserSession:
    """If a `person` holds a seat, only that seat's view is given out. Otherwise any may be, by default `focus`.

    `playouts` makes those of a seat: by its own player if its second argument is true, and otherwise by the adviser.
    """

    def __init__(
        self, play: PlaySession, adviser: Entrant, playouts: Callable[[int, bool], Playouts], person: int | None,
        focus: int, warnings: Sequence[str],
    ) -> None:  # fmt: skip
        self.lock = threading.Lock()
        self._play, self._match, self._adviser, self._person = play, play.match, adviser, person
        self._focus, self._warnings = focus if person is None else person, list(dict.fromkeys(warnings))
        self._story, self._playouts = Story(play.match), playouts
        self._turns: list[int] = []  # the moves made before each of the person's clicks, which may play several
        self._win_chances: dict[int, WinChances] = {}
        self._verdicts: dict[int, Verdict] = {}

    def advance(self) -> None:
        self._play.advance(THINKING_SECONDS)

    def move(self, typed: str, then: Sequence[str], at: int) -> None:
        """Play the person's move, and `then` others for as long as they are the person's and legal."""
        match, numbers = self._match, self._match.variant.game.action_numbers
        if at != len(match.actions) or match.to_act != self._person:
            raise Stale("It is not your move there. The game has moved on.")
        is_name = typed in match.batch.legal_names(0)  # as a click sends it, which saves wording every move
        first = typed if is_name else move_typed(typed, legal_moves(match.variant, match.batch, match.seat_names))
        self._turns.append(at)
        for name in first, *then:
            if match.to_act != self._person or name not in match.batch.legal_names(0):
                break
            match.play(numbers[name])
        with suppress(ReplyError):  # the move stands, and the page's next request asks again
            self.advance()

    def take_back(self, at: int) -> None:
        if not self._turns or at != len(self._match.actions):
            raise Stale("There is no such move of yours to take back.")
        self._play = self._play.taken_back_to(number := self._turns.pop())
        self._story.cut(number)
        self._verdicts.clear()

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
        """How far a watched game has come would give away its length."""
        match = self._match
        stage = "finished" if match.over else "your move" if match.to_act == self._person else "in progress"
        progress = f"{stage}, after move {len(match.actions)}" if self._person is not None else "watched"
        return {"title": match.variant.game.title, "players": match.seat_names, "stage": progress}

    def about(self) -> dict[str, Any]:
        """Return what stays the same throughout the game."""
        game = self._match.variant.game
        return {
            "title": game.title,
            "guide": game.guide or game.summary,
            "names": self._match.seat_names,
            "person": self._person,
            "seat": self._focus,
            "live": bool(self._play.entrants) or self._person is not None,
            "warnings": self._warnings,
            "cards": self._cards(),
            "opening": self._story.opening(),
        }

    def state(self, seat: int | None, known: int) -> dict[str, Any]:
        """Return how the game stands, and its log as `seat` saw it, without the `known` first moves."""
        match, seat = self._match, self._seat(seat)
        analyst = self._analyst(seat)
        return {
            "seat": seat,
            "moves": len(match.actions),
            "known": known,
            "log": self._story.log(seat, with_replies=self._person is None)[known:],
            "replies": match.replies if match.over and self._person is not None else {},  # secrets until then
            "waiting": self._play.agent_to_act,
            "over": match.over,
            "out_at": None if self._person is None else self._story.out_at(seat),
            "taken_back": match.taken_back,
            "can_take_back": bool(self._turns),
            "errors": [f"{one.label} raised an error" for one in self._play.entrants.values() if one.first_error],
            "judge": analyst and analyst.label,
        }

    def frame(self, number: int, seat: int | None, stop: int | None = None) -> dict[str, Any]:
        """Describe the position after `number` moves, or a `stop` within the next."""
        match, batch, seat = self._match, self._story.position(number, stop), self._seat(seat)
        variant, ours = match.variant, stop is None and batch.to_act[0] == seat
        is_last = stop is None and bool(batch.over[0])
        since = self._last_look(seat, number) if ours or is_last else max(number - (stop is None), 0)
        view = self._story.view(batch, seat, since, number, stop)
        words = {name: variant.describe(view, name) for name in batch.legal_names(0)} if ours else {}
        chances, played = self._chances(batch, number) if len(words) > 1 else {}, match.actions[number : number + ours]
        return {
            "parts": [_with_legal_targets(part, words) for part in parts_of(variant, view)],
            "text": variant.text(view),
            "to_act": int(batch.to_act[0]),
            "question": variant.question(view) if ours else "",
            "moves": [
                {"name": name, "key": key, "words": words[name], "chance": chances.get(name)}
                for key, name in keys_of(words).items()
            ],
            "played": next((variant.game.action_names[action] for action in played if action >= 0), None),
            **(self._ending(seat) if is_last else {}),
        }

    def win_chances(self, seat: int | None, moves: int) -> Work:
        if (seat := self._seat(seat)) not in self._win_chances:
            self._win_chances[seat] = WinChances(self._playouts(seat, True))
        chances, match, movers = self._win_chances[seat], self._match.copy(), self._story.movers()
        return lambda: chances.extend(match, movers, moves)

    def verdict(self, seat: int | None) -> Work:
        match, seat = self._match, self._seat(seat)
        if not match.over or match.batch.payoffs[0, seat] >= 0:
            raise Stale("Only a lost game is reviewed.")
        if seat not in self._verdicts:
            self._verdicts[seat] = Verdict(match.copy(), self._playouts(seat, False))
        return self._verdicts[seat].extend

    def _ending(self, seat: int) -> dict[str, Any]:
        match = self._match
        sheet = score_sheet_of(match.batch, self._story.events(0, len(match.actions)), match.seat_names)
        return {"result": result_in_words(match), "sheet": sheet, "lost": bool(match.batch.payoffs[0, seat] < 0)}

    def _last_look(self, seat: int, number: int) -> int:
        """Return the moves made at the seat's last decision before `number`."""
        movers = self._story.movers()
        looks = self._turns if seat == self._person else [at for at, mover in enumerate(movers) if mover == seat]
        return max((at for at in looks if at < number), default=0)

    def _analyst(self, seat: int) -> Entrant | None:
        return next(
            (one for one in (self._play.entrants.get(seat), self._adviser) if one and is_neural(one.agent)), None
        )

    def _chances(self, batch: StateBatch, number: int) -> dict[str, float]:
        analyst = self._analyst(int(batch.to_act[0]))
        return move_probabilities(analyst.agent, self._match, number, batch) if analyst else {}

    def _cards(self) -> list[dict[str, Any]]:
        """Return the cards of the options as they are set, and of what each seat plays as."""
        variant, names, start = self._match.variant, self._match.seat_names, self._story.position(0).states[0]
        faction = variant.game.faction
        held = [(name, faction(start, variant, seat)) for seat, name in enumerate(names)] if faction else []
        return [
            {"lines": lines, "holders": holders}
            for option, cards in variant.option_cards().items()
            for value, lines in cards.items()
            if (holders := [name for name, own in held if own == value])
            or value == str(getattr(variant.options, option, ""))
        ]

    def _seat(self, seat: int | None) -> int:
        if self._person is not None and seat not in (None, self._person):
            raise Forbidden("You can see only your own seat's view.")
        return self._focus if seat is None else whole_number("The seat", seat, 0, self._match.variant.seats - 1)


def _with_legal_targets(part: Part, words: dict[str, str]) -> dict[str, Any]:
    targets = [
        {"actions": target.actions, "box": target.box, "words": target.words or words[target.actions[0]]}
        for target in part.targets
        if target.actions[0] in words
    ]
    return part._asdict() | {"targets": targets}
