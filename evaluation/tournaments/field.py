"""Who is in a tournament: its earlier entrants, less those dropped, and the newcomers."""

import shlex
import warnings
from collections.abc import Iterable, Sequence
from contextlib import suppress
from dataclasses import dataclass, replace
from os import PathLike
from pathlib import Path
from typing import Any

from ...agents import built_in_name, check_stored_code, label_of
from ...envs.core import InputError, Variant
from ...envs.core.runtime import RandomAgent
from ...envs.support import unknown
from ..matches import unused_label
from ..matches.arena import Entrant
from ..migrations import tournament_format_1 as format_1
from .archive import ARCHIVE, Archive, unpack
from .entries import Entry, kind_of

MAX_ENTRANTS = 64


@dataclass
class Member:
    """An entrant. An earlier one is loaded only if it is given again, or has a game to play."""

    entry: Entry
    entrant: Entrant  # a stand-in until it is loaded
    agent: Any = None  # what it was loaded from
    is_copy: bool = False

    def take(self, other: "Member") -> None:
        """Play as `other`, which has the same content, under its own label and with its own games."""
        content = list(dict.fromkeys([*(self.entry.content or ())[:1], *(other.entry.content or ())]))
        fingerprint = self.entry.fingerprint or other.entry.fingerprint
        self.entry = replace(other.entry, label=self.entry.label, fingerprint=fingerprint, content=content)
        self.entrant, self.agent = replace(other.entrant, label=self.entry.label), other.agent


class Field:
    """The entrants, in the order that they entered.

    Attributes:
        anchor: The number of the member whose rating is fixed, if any.
        rules: The files of a user's game.
        dropped: Every label that has been dropped, so that the command which dropped it can be repeated.
    """

    def __init__(
        self, variant: Variant, agents: Sequence[Any], anchor: Any, earlier: Archive | None, drop: Sequence[str]
    ) -> None:
        self._variant, self._game, self._earlier = variant, variant.game, earlier
        self._named = [
            self._game.reference,
            *(str(one) for one in (*agents, anchor) if isinstance(one, str | PathLike)),
        ]
        self.rules = Entry.of(self._game.name, self._game.reference, self._game) if self._game.reference else None
        self.members: list[Member] = []
        self.dropped: list[str] = []
        if earlier:
            self._keep_earlier(earlier, drop)
        self._check_count(len(agents), least=0)
        given = [self._load(agent) for agent in agents]
        places = [self._admit(member, given[:index]) for index, member in enumerate(given)]
        self.anchor = self._find_anchor(anchor, agents, places)
        self._check_count(len(self.members), least=2)

    @staticmethod
    def _check_count(count: int, least: int) -> None:
        if not least <= count <= MAX_ENTRANTS:
            raise InputError(f"A tournament has from 2 to {MAX_ENTRANTS} agents, not {count}.")

    @property
    def labels(self) -> list[str]:
        return [member.entry.label for member in self.members]

    @property
    def entrants(self) -> list[Entrant]:
        return [member.entrant for member in self.members]

    def _keep_earlier(self, earlier: Archive, drop: Sequence[str]) -> None:
        labels = [entry.label for entry in earlier.entries]
        for name in drop:
            if name not in (*labels, *earlier.dropped):
                raise unknown(f"entrant in {earlier.folder}:", name, labels)
        self.dropped = list(dict.fromkeys([*earlier.dropped, *drop]))
        for entry in earlier.entries:
            if entry.label not in drop:
                self.members.append(Member(entry, Entrant(entry.label, RandomAgent())))
                if entry.content is None and entry.fingerprint:
                    with suppress(InputError):  # it is looked for again if it has to play
                        self._load_from(self.members[-1], entry.source)

    def game_has_changed(self) -> bool:
        if not self._earlier or not self._earlier.keys:
            return False
        if self._earlier.rules or not self.rules:
            return bool(self._earlier.rules and self.rules and not self._earlier.rules.is_same(self.rules))
        return format_1.game_has_changed(self._earlier.entries, self._game)

    def _load(self, agent: Any) -> Member:
        entrant = Entrant.of(agent, self._variant)
        return Member(Entry.of(entrant.label, agent, self._game, entrant.agent), entrant, agent)

    def _is(self, entry: Entry, other: Member) -> bool:
        if not entry.fingerprint:
            return entry.source in (other.entry.label, other.entry.source)
        if entry.content is None:
            return format_1.was_entered_as(entry, other.agent, other.entry.source, self._game)
        return entry.is_same(other.entry)

    def _admit(self, new: Member, before: Sequence[Member], once: bool = False) -> int:
        """Return the number of the member that `new` is, after entering it if need be.

        An extension enters no content twice, unless the command repeats one name, as in `thrifty thrifty`.
        """
        label = new.entry.label
        repeats = sum(other.entry.label == label and other.entry.is_same(new.entry) for other in before)
        same = [index for index, one in enumerate(self.members) if (self._earlier or once) and self._is(one.entry, new)]
        same.sort(key=lambda index: self.labels[index] != label)
        if len(same) > repeats:
            known = self.members[same[repeats]].entry
            if label != known.label and new.entry.source != known.source and known.fingerprint:
                warnings.warn(f"{label} has entered already, as {known.label}.", stacklevel=1)
            for index in same:
                if index == same[repeats] or self.members[index].agent is None:
                    self.members[index].take(new)
            return same[repeats]
        label = unused_label(label, self.labels)
        self.members.append(Member(replace(new.entry, label=label), replace(new.entrant, label=label), new.agent))
        return len(self.members) - 1

    def _find_anchor(self, anchor: Any, agents: Sequence[Any], places: Sequence[int]) -> int | None:
        if anchor is None and self._earlier and (stored := self._earlier.anchor):
            if stored in self.labels:
                return self.labels.index(stored)
            if stored in self.dropped:
                return None
            check_stored_code([anchor := stored], self._named, self._earlier.folder)
        if anchor is None:
            return None
        is_name = isinstance(anchor, str | PathLike)
        for agent, place in zip(agents, places, strict=True):
            if agent is anchor or (is_name and isinstance(agent, str | PathLike) and str(agent) == str(anchor)):
                return place
        *entered, wanted = (built_in_name(name, self._game) or name for name in [*self.labels, label_of(anchor)])
        return entered.index(wanted) if is_name and wanted in entered else self._admit(self._load(anchor), [], True)

    def load(self, numbers: Iterable[int], scratch: Path) -> None:
        """Make these members ready to play, each from its own file or else from the copy, unpacked in `scratch`."""
        for number in numbers:
            if (member := self.members[number]).agent is not None:
                continue
            self._check_code(source := member.entry.source)
            try:
                self._load_from(member, source)
            except InputError as error:
                if not (copy := unpack(member.entry, scratch / str(number))):
                    raise self._absent(member, str(error)) from None
                try:
                    self._load_from(member, copy)
                except InputError as again:
                    failure = str(again).replace(str(scratch / str(number)), f"<copy in {ARCHIVE}>")
                    reasons = [str(error), *([] if "--trust" in str(error) else [failure])]
                    raise self._absent(member, " ".join(reasons)) from None
                member.entry.source, member.is_copy = source, True

    def _check_code(self, source: str | None) -> None:
        check_stored_code([source], self._named, self._earlier and self._earlier.folder)

    def _load_from(self, member: Member, source: str | None) -> None:
        if source is None:
            raise InputError("It entered as a Python object, and none of those given is the same.")
        self._check_code(source)
        found = self._load(source)
        # A name with no file behind it is a built-in agent, whose fingerprint only ever told of the game.
        is_built_in = kind_of(source) == source == found.entry.source
        if member.entry.fingerprint and not is_built_in and not self._is(member.entry, found):
            raise InputError(f"{source} has changed since it entered.")
        member.take(found)

    def check_copies(self) -> None:
        """A copy that lacks a file would otherwise be rated on forfeits that its original never made."""
        for member in self.members:
            error = member.entrant.first_error or ""
            if member.is_copy and error.startswith(("FileNotFoundError", "ModuleNotFoundError")):
                raise self._absent(member, f"Its copy needs a file that was not kept: {error}.")

    @staticmethod
    def _absent(member: Member, reason: str) -> InputError:
        label = member.entry.label
        return InputError(
            f"The earlier entrant {label} cannot play. {reason} You can give it again as it was, "
            f"or remove it and its games with --drop {shlex.quote(label)}."
        )
