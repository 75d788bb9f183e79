"""Single games: playing one move by move, keeping its record, and replaying that."""

from .export import record_arrays, write_arrays, write_gif
from .match import PERSON, Match
from .narration import legal_moves, narrate, result_in_words, view_of
from .record import GameRecord, parse_record, read_record, record_files, replay
