"""One seat's game as chat messages. The text environment, text agents and transcripts take their words from here."""

import re
from collections.abc import Mapping
from contextlib import suppress
from typing import Any

import numpy as np

from ...core import YOU, InputError, Variant
from ...core.runtime import FORFEIT, LOGGED_MOVES, StateBatch, events_of, known_to
from ...render import notes_of, shown_view
from ...support import Picklable, canonical, whole_number
from .typed_moves import keys_of, legal_lines, move_typed

Message = dict[str, str]  # `role` and `content`

RETRIES, MAX_CHARS = 2, 32_000
HOW_TO_ANSWER = "End your reply with the number of one legal move, written as <move>NUMBER</move>."
_MARKED = re.compile(r"<move>([^<]*)</move>", re.IGNORECASE)


def check_limits(retries: object, max_chars: object) -> tuple[int, int]:
    return whole_number("retries", retries, 0, 100), whole_number("max_chars", max_chars, 0, 10**9)


class Conversation(Picklable):
    """A system message with the rules, then a user's message for each decision and the reply that settled it.

    It starts again from the rules whenever it would pass `max_chars`. Events come from the batch's log of moves, so
    that must be kept from the deal on. `options` are those that the game was dealt with.
    """

    def __init__(self, seat: int, retries: int, max_chars: int, options: Mapping[str, Any] | None = None) -> None:
        self.seat, self._retries, self._max_chars, self._options = seat, retries, max_chars, options or {}
        self._settled: list[Message] = []
        self._failed: list[Message] = []  # this decision's unreadable replies, each with the answer to it
        self._news: list[str] = []
        self._told: set[str] = set()  # the notes that the settled messages hold
        self._seen: np.ndarray | None = None  # the state at the last look
        self.moves_seen = 0

    @property
    def messages(self) -> list[Message]:
        """All that a model is sent for the decision at hand."""
        notes = _section("Notes", [note for note in self._notes if note not in self._told])
        turn = _paragraphs(_section("What happened", self._news), notes, self._position)
        return [*self._settled, _message("user", turn), *self._failed]

    def look(self, batch: StateBatch, slot: int) -> None:
        """Catch up with the game, at a decision of this seat or at its end."""
        variant, now = batch.variant, batch.copy(np.array([slot]))
        self._variant, self._failed, view = variant, [], shown_view(now, self.seat, _names(variant, self.seat))
        self._news += self._follow(batch, slot)
        if now.playing[0, self.seat]:
            self._notes = notes_of(variant, view)
            self._moves = {name: variant.describe(view, name) for name in now.legal_names(0)}
            last = "\n".join([variant.question(view), *legal_lines(self._moves), HOW_TO_ANSWER])
        else:
            self._notes, self._moves = [], {}
            last = f"Your game is over. Your payoff is {now.payoffs[0, self.seat]:+g}."
        self._position = _paragraphs(f"Position:\n{variant.text(view)}", last)
        self._fit()

    def hear(self, reply: str) -> int | None:
        """Return the action that `reply` names, or None if it may try again, or else FORFEIT."""
        said = _message("assistant", _without_reasoning(reply) or "(no answer)")  # some servers refuse an empty message
        try:
            action = self._variant.game.action_numbers[self._move_in(reply)]
        except InputError as error:
            self._failed += [said, _message("user", f"{error} {HOW_TO_ANSWER}")]
            self._fit()
            return None if len(self._failed) // 2 <= self._retries else FORFEIT
        self._failed = []
        self._settled, self._news = [*self.messages, said], []
        self._told.update(self._notes)
        return action

    def reply_for(self, name: str, words: str = "") -> str:
        """Return a reply that plays the legal move `name`: `words` if they do, or else the shortest."""
        with suppress(InputError):
            if self._move_in(words) == name:
                return words
        return f"<move>{next(key for key, move in keys_of(self._moves).items() if move == name)}</move>"

    def _move_in(self, reply: str) -> str:
        answer = _without_reasoning(reply)
        marked, lines = _MARKED.findall(answer), answer.splitlines() or [""]
        if not marked and len(lines) > 1 and all(re.match(r"\d+[.):] ", line) for line in lines[-2:]):
            raise InputError("Your reply ends in a list, and chooses nothing from it.")
        if not (line := (marked or lines)[-1].strip(" \t\r\n*`\"'")):
            raise InputError("Your reply names no move.")
        if canonical(line) in self._variant.game.action_numbers.keys() - self._moves.keys():
            raise InputError(f"{canonical(line)} is not legal now.")
        return move_typed(line, self._moves)

    def _fit(self) -> None:
        if not self._settled or sum(len(message["content"]) for message in self.messages) > self._max_chars:
            self._settled, self._told = [_message("system", self._rules())], set(self._notes)

    def _rules(self) -> str:
        game, seats = self._variant.game, self._variant.seats
        company = f", as one of {seats} players{' in one team' * game.cooperative}" * (seats > 1)
        task = (
            "At each decision you are told what happened, the position and the legal moves. A move that is the only "
            f"legal one is made for you. You may think first. {HOW_TO_ANSWER} "
            f"Further tries after a reply that names no legal move: {self._retries}. Then you forfeit."
        )
        intro = f"You are playing {game.title}{company}."
        return _paragraphs(intro, game.guide or game.summary, _section("Notes", self._notes), task)

    def _follow(self, batch: StateBatch, slot: int) -> list[str]:
        """Play the moves since the last look again, and tell them. If they do not lead here, nothing is told."""
        log, past, news = batch.keep_log(), batch.copy(np.array([slot])), []
        if self._seen is None:
            past.start(past.all, past.deals.copy(), {**self._options, **batch.arrangement(slot)})
        else:
            past.words[:] = self._seen
            past.refresh(past.all)
        numbers = np.arange(self.moves_seen, log.counts[slot])[-LOGGED_MOVES:]
        self._seen, self.moves_seen = batch.words[slot].copy(), int(log.counts[slot])
        for action in log.actions(np.array(slot), numbers).tolist():
            if not past.over[0]:
                news += _news_of(past, action if action >= 0 and past.masks[0, action] else FORFEIT, self.seat)
                past.move(past.all, np.array([action]))
        return news if np.array_equal(past.words[0], batch.words[slot]) else []


def _news_of(batch: StateBatch, action: int, seat: int) -> list[str]:
    """Return what `seat` learns from `action` in a batch of one: the move, unless it chose it, and the events."""
    variant, mover = batch.variant, int(batch.to_act[0])
    names, move = _names(variant, seat), []
    if action != FORFEIT and (batch.masks[0].sum() == 1 if mover == seat else variant.game.is_open(action)):
        words = variant.describe(shown_view(batch, seat, names), variant.game.action_names[action])
        move = [f"{names[mover]}: {words}"]
    return move + known_to(seat, events_of(batch, [action]), names)


def _without_reasoning(reply: str) -> str:
    """Return what follows a reasoning model's `<think>…</think>`. Nothing does if that was cut short."""
    return reply.rpartition("</think>")[2].partition("<think>")[0].strip()


def _names(variant: Variant, seat: int) -> list[str]:
    return [YOU if other == seat else f"player_{other}" for other in range(variant.seats)]


def _message(role: str, content: str) -> Message:
    return {"role": role, "content": content}


def _section(title: str, lines: list[str]) -> str:
    return "\n- ".join([f"{title}:", *lines]) if lines else ""


def _paragraphs(*texts: str) -> str:
    return "\n\n".join(text.strip() for text in texts if text)
