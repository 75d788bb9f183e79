"""The prompt loop of `clockwork play`."""

import itertools
import textwrap
from contextlib import chdir, suppress
from pathlib import Path

from ...agents import ReplyError
from ...envs.adapters.text import keys_of, move_typed
from ...envs.core import Event
from ...envs.core.runtime import events_of, known_to
from ...envs.render import score_sheet_of, shown_view
from ...envs.support import InputError, canonical, user_path
from ...evaluation.matches import Entrant
from ...evaluation.play import PlaySession
from ...evaluation.records import GameRecord, legal_moves, narrate, result_in_words
from ..terminal import print_events, print_position, print_score_sheet, printable, warn_of_forfeits

HELP = "Type a move's number, name or description, or: rules, hint, save [FILE], quit."
COMMANDS = ("rules", "hint", "save", "quit", "help")


class Quit(Exception):
    pass


class Prompt:
    def __init__(self, session: PlaySession, seat: int, adviser: Entrant, file: Path | None) -> None:
        self._session, self._match, self._seat, self._adviser = session, session.match, seat, adviser
        self._file = file and user_path(file).absolute()  # the one that this game may overwrite
        self._folder = Path.cwd()  # an agent may change the working directory
        self._told = len(self._match.actions)
        self._events: list[Event] = events_of(next(self._match.history()), self._match.actions)

    def run(self) -> None:
        match, names = self._match, self._match.seat_names
        print(f"{match.variant.game.title}. {HELP}")
        with suppress(Quit, EOFError):
            while True:
                self._let_agents_play()
                print_position(match.variant.text(view := shown_view(match.batch, self._seat, names)))
                if match.over:
                    break
                print(printable(match.variant.question(view)))
                match.play(match.variant.game.action_numbers[self._ask(legal_moves(match.variant, match.batch, names))])
            print_score_sheet(score_sheet_of(match.batch, self._events, names))
            print(printable(result_in_words(match)))
            for entrant in self._session.entrants.values():
                faults = entrant.first_error, entrant.first_illegal_move
                warn_of_forfeits(entrant.label, int(any(faults)), *faults)
            print("Type save [FILE] to keep its record, or press Enter to leave.")
            self._ask({})

    def _let_agents_play(self) -> None:
        while self._session.agent_to_act:
            try:
                self._session.advance()
            except ReplyError as error:
                print(printable(str(error)), "Press Enter to ask again, or type: save [FILE], quit.", sep="\n")
                self._ask({}, on_enter="again")
        for number, batch in enumerate(self._match.history()):
            if self._told <= number < len(self._match.actions):
                print(printable(narrate(self._match, batch, number, self._seat)))
                self._events += (events := events_of(batch, [self._match.actions[number]]))
                print_events(known_to(self._seat, events, self._match.seat_names))
        self._told = len(self._match.actions)

    def _ask(self, moves: dict[str, str], on_enter: str | None = None) -> str:
        for key, name in keys_of(moves).items():
            print(printable(f"{key:>3}. {moves[name]}  [{name}]"))
        while True:
            try:
                if not (line := input("> ").strip()) and on_enter:
                    return on_enter
                if move := self._handle_line(line, moves):
                    return move
            except (InputError, UnicodeError) as error:
                print(printable(str(error)))
            except OSError as error:
                print(printable(f"Cannot write {error.filename}: {error.strerror}. Try another place."))

    def _handle_line(self, line: str, moves: dict[str, str]) -> str | None:
        """Return the move that `line` names, or run its command and return None."""
        spelled, (command, _, rest) = "-".join(canonical(line).split()), line.partition(" ")
        if spelled in moves:
            return spelled
        if spelled in ("quit", "q", "exit") or not (line or moves):
            raise Quit
        if spelled == "hint" and moves:
            name = self._session.hint(self._adviser)
            key = list(keys_of(moves))[list(moves).index(name)]
            print(printable(f"{self._adviser.label} suggests {key}: {moves[name]}"))
        elif command.lower() == "save":
            with chdir(self._folder):
                self._save(rest.strip().strip("'\""))
        elif spelled in ("", "help", "?"):
            print(HELP)
        elif spelled == "rules":
            print("\n\n".join(map(textwrap.fill, (self._match.variant.game.guide or HELP).split("\n\n"))))
        else:
            return move_typed(line, moves, COMMANDS)
        return None

    def _save(self, name: str) -> None:
        spare = (user_path(f"{self._match.variant.game.name}-{number}.json") for number in itertools.count(1))
        path = user_path(name) if name else self._file or next(path for path in spare if not path.exists())
        if "\0" in name or (path.exists() and path.absolute() != self._file):
            raise InputError(f"{path} exists already, or is not a file name. Give another.")
        GameRecord(self._match, self._seat).save(path)
        self._file = path.absolute()
        print(printable(f"Saved {path}"))
