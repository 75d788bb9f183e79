"""Saving the records of an evaluation's or a tournament's games."""

import hashlib
import os
import re
from collections.abc import Sequence

import numpy as np

from ...envs.core import InputError, Variant
from ...envs.support import user_path, write_file
from ..records.file import Ending
from ..records.record import RecordWriter
from .arena import Outcomes


class Recorder:
    def __init__(self, folder: str | os.PathLike[str], variant: Variant, only_losses: bool) -> None:
        self._folder = user_path(folder).absolute()
        self._writer, self._only_losses = RecordWriter(variant), only_losses
        self._folder.mkdir(parents=True, exist_ok=True)

    @classmethod
    def of(cls, folder: str | os.PathLike[str] | None, variant: Variant, only_losses: bool) -> "Recorder | None":
        if folder is None and only_losses:
            raise InputError("--only-losses chooses which games are recorded. Add --record DIR.")
        return None if folder is None else cls(folder, variant, only_losses)

    def add(self, outcomes: Outcomes, labels: Sequence[str], seating: np.ndarray, numbers: np.ndarray) -> None:
        """Save each game, viewed from the seat of its player that comes first in `labels`.

        With `only_losses`, save just the games that `labels[0]` lost.
        """
        seats, losses = seating.argmin(axis=1), outcomes.losses & (seating == 0)
        seats = np.where(losses.any(axis=1), losses.argmax(axis=1), seats)
        batch, actions, results = outcomes.batch, outcomes.actions(), outcomes.results(seats)
        for slot in np.flatnonzero(losses.any(axis=1) | (not self._only_losses)).tolist():
            names, seat = [labels[int(index)] for index in seating[slot]], int(seats[slot])
            ending = Ending(payoffs=batch.payoffs[slot].tolist(), truncated=bool(batch.truncated[slot]))
            text = self._writer.text(
                int(batch.deals[slot]), batch.arrangement(slot), names, seat, actions[slot], ending,
                replies=outcomes.replies.get(slot),
            )  # fmt: skip
            # With the digest in the name, no other game's record is ever replaced.
            who = re.sub(r"[^a-z0-9]+", "-", names[seat].lower())[-40:].strip("-") or "agent"
            name = f"{who}-{numbers[slot]:06d}-{results[slot]}-{hashlib.sha256(text.encode()).hexdigest()[:8]}.json"
            write_file(self._folder / name, text, flush=False)
