"""Single games: playing one move by move, keeping its record, and replaying that."""

from .export import record_arrays
from .record import GameRecord, read_record

__all__ = ["GameRecord", "read_record", "record_arrays"]
